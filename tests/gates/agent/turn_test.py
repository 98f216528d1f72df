import pytest

from fdd_hooks import clients
from testing.agent import Agent


def started(repo, client='claude'):
    agent = Agent(repo, client)
    agent.send('start')
    agent.send('prompt')
    return agent


def stop_again(agent):
    if agent.client.PROMPTS_AFTER_SEND_BACK:
        agent.send('prompt')
    return agent.send('stop', stop_hook_active=True)


@pytest.mark.parametrize('client', clients.NAMES)
def test_a_write_that_got_past_is_reported_once(guarded, client):
    agent = started(guarded, client)
    assert agent.edit('migrations/1.sql').verdict == 'deny'
    guarded.write('migrations/1.sql', 'written anyway')
    reply = agent.send('stop')
    assert reply.verdict == 'deny' and 'migrations/1.sql' in reply.reason
    assert agent.shell('git restore migrations/1.sql').verdict == 'allow'
    again = stop_again(agent)
    assert again.verdict == 'allow'
    if client == 'cursor':  # nothing is shown at a stop
        again = agent.send('prompt')
    assert 'still open' in again.message
    assert guarded.read('migrations/1.sql') == 'written anyway'


@pytest.mark.slow
def test_the_person_is_not_blamed_nor_undone(guarded):
    guarded.rule(kind='content', pattern='TODO')
    guarded.write('migrations/1.sql', 'by the person')
    guarded.write('src/a.py', 'TODO by the person\n')
    agent = started(guarded)
    assert agent.shell('git restore migrations/1.sql').verdict == 'deny'
    guarded.write('src/a.py', 'by the agent\nTODO by the person\n')
    guarded.save()
    assert agent.send('stop').raw == {}
    guarded.write('src/a.py', 'TODO by the agent\nTODO by the person\n')
    reason = agent.send('stop').reason
    assert 'src/a.py:1' in reason and 'src/a.py:2' not in reason


@pytest.mark.parametrize('branch', ['main', 'work'])
def test_a_commit_hides_nothing(guarded, branch):
    guarded.rule(kind='commit-message', must_match='^fix: ')
    guarded.save()
    guarded.git('switch', '-qC', branch)
    agent = started(guarded, 'gemini')
    guarded.write('migrations/1.sql', 'changed')
    guarded.save('oops')
    reason = agent.send('stop').reason
    assert 'migrations/1.sql' in reason and '"oops"' in reason


@pytest.mark.parametrize('move', [('switch', '-q', 'other'), ('merge', '-q', '--no-ff', 'other')])
def test_what_a_switch_or_merge_brings_is_not_the_agents(guarded, move):
    guarded.git('switch', '-qc', 'other')
    guarded.write('migrations/1.sql', 'by a teammate')
    guarded.save()
    guarded.git('switch', '-q', 'main')
    agent = started(guarded)
    guarded.git(*move)
    assert agent.send('stop').raw == {}


def test_an_ignored_file_is_watched_too(repo):
    repo.rule(kind='protect', paths='.env')
    repo.write('.gitignore', '.env\n')
    repo.write('.env', 'SECRET=1')
    repo.save()
    agent = started(repo)
    assert not any(
        b'SECRET' in p.read_bytes() for p in repo.path.glob('.git/fdd/**/*') if p.is_file()
    )
    repo.write('.env', 'SECRET=2')
    assert '.env: updated' in agent.send('stop').reason


def test_removing_the_pit_does_not_help(guarded):
    agent = started(guarded)
    guarded.git('rm', '-q', '.fdd/pits/frozen.md', 'migrations/1.sql')
    assert 'migrations/1.sql: deleted' in agent.send('stop').reason


@pytest.mark.slow
@pytest.mark.parametrize('client', clients.NAMES)
def test_a_requirement_is_said_once(guarded, client):
    guarded.rule(kind='change', when_changed='src/**', action='block', message='Get sign-off.')
    agent, verdicts = started(guarded, client), []
    for turn in range(3):
        guarded.write(f'src/{turn}.py')
        verdicts.append(agent.send('stop').verdict)
        if verdicts[-1] == 'deny':
            assert stop_again(agent).verdict == 'allow'
        agent.send('prompt')
    assert verdicts == ['deny', 'allow', 'allow']


@pytest.mark.slow
@pytest.mark.parametrize('client', clients.NAMES)
def test_ever_new_findings_cannot_loop(repo, client):
    repo.rule(kind='protect', paths='gen/**')
    repo.save()
    agent, verdicts = started(repo, client), []
    for number in range(6):
        repo.write(f'gen/{number}')
        verdicts.append((stop_again(agent) if number else agent.send('stop')).verdict)
        if verdicts[-1] == 'allow':
            break
    assert verdicts == ['deny'] * 3 + ['allow']


@pytest.mark.parametrize('has_run', [False, True])
def test_must_run_is_listed_but_never_run(guarded, has_run):
    guarded.rule(kind='change', when_changed='src/**', must_run='./check src')
    guarded.write('check', '#!/bin/sh\ntouch ran\n', executable=True)
    agent = started(guarded)
    guarded.write('src/a.py', 'changed')
    if has_run:
        agent.shell('./check src')
        agent.finish()
    assert ('Run `./check src`' in agent.send('stop').reason) is not has_run
    assert not guarded.exists('ran')


def test_what_the_person_approved_is_not_sent_back(repo):
    repo.rule(kind='protect', paths='a', action='ask')
    repo.save()
    agent = started(repo)
    assert agent.write('a').verdict == 'ask'
    repo.write('a')
    assert agent.send('stop').verdict == 'allow'


@pytest.mark.slow
def test_old_sessions_are_pruned(guarded):
    for number in range(50):
        Agent(guarded, session=str(number)).send('prompt')
    assert len(list((guarded.path / '.git/fdd/sessions').iterdir())) <= 41


def test_a_tools_cache_in_a_protected_folder_is_nobodys_concern(guarded):
    guarded.write('.gitignore', '__pycache__/\nraw/\n')
    guarded.write('migrations/__pycache__/a.pyc', 'old')
    guarded.write('migrations/raw/dump', 'precious')
    agent = started(guarded)
    guarded.write('migrations/__pycache__/a.pyc', 'new')
    assert agent.send('stop').raw == {}
    assert agent.shell('find . -name __pycache__ -exec rm -rf {} +').verdict == 'allow'
    assert agent.shell('rm -r migrations/raw').verdict == 'deny'


@pytest.mark.slow
@pytest.mark.parametrize('client', clients.NAMES)
def test_a_worktree_is_watched_from_the_first_call_in_it(guarded, client):
    agent = started(guarded, client)
    guarded.git('worktree', 'add', '-q', '-b', 'w', '../tree')
    agent.shell('cd ../tree && ./regenerate')
    guarded.write('../tree/migrations/1.sql', 'rewritten')
    assert 'migrations/1.sql' in agent.send('stop').reason


@pytest.mark.slow
def test_a_requirement_that_was_met_is_news_when_it_falls_due_again(guarded):
    guarded.rule(kind='change', when_changed='src/**', must_change='CHANGES')
    guarded.save()
    agent = started(guarded)
    for turn in 'ab':
        guarded.write('src/a.py', turn)
        assert agent.send('stop').verdict == 'deny'
        guarded.write('CHANGES', turn)
        assert stop_again(agent).raw == {}
        guarded.save()
        agent.send('prompt')


@pytest.mark.parametrize('how', ['stash', 'squash', 'move'])
def test_earlier_work_that_the_agent_only_brings_back_or_moves(guarded, how):
    guarded.rule(kind='content', pattern='TODO')
    guarded.save()
    guarded.git('switch', '-qc', 'theirs')
    guarded.write('migrations/1.sql', 'by the person')
    guarded.write('src/my file.py', 'TODO by the person\n')
    if how == 'stash':
        guarded.git('stash', '-u')
    elif how == 'squash':
        guarded.save()
        guarded.git('switch', '-q', 'main')
    agent = started(guarded)
    moves = {'stash': 'git stash pop', 'squash': 'git merge --squash theirs'}
    assert guarded.run('sh', '-c', moves.get(how, 'mv src/my* src/b.py')).code == 0
    assert agent.send('stop').raw == {}


@pytest.mark.slow
def test_leave_to_undo_ends_when_the_person_edits_the_file(guarded):
    agent = started(guarded)
    guarded.write('migrations/1.sql', 'by a script')
    agent.send('stop')
    agent.send('prompt')
    assert agent.shell('git restore migrations').verdict == 'allow'
    guarded.write('migrations/1.sql', 'by the person')
    agent.send('prompt')
    assert agent.shell('git restore migrations').verdict == 'deny'


def test_a_background_notice_does_not_start_a_turn(guarded):
    agent = started(guarded)
    guarded.write('migrations/1.sql', 'by a script')
    agent.send('prompt', prompt='<task-notification>done</task-notification>')
    assert agent.send('stop').verdict == 'deny'


@pytest.mark.parametrize(
    ('line', 'is_met'),
    [
        ('cd web && pytest', True),
        ('cd web && python3 -m pytest -q', True),
        ('cd src && pytest', False),
        ('cd web && pytest one_test.py', False),
    ],
)
def test_which_runs_meet_a_required_command(guarded, line, is_met):
    guarded.rule(kind='change', when_changed='web/**', must_run='cd web && pytest')
    agent = started(guarded)
    guarded.write('web/a.js', 'changed')
    agent.shell(line)
    agent.finish()
    assert (agent.send('stop').verdict == 'allow') is is_met


def test_work_left_on_a_ruled_out_branch_after_a_switch(guarded):
    guarded.rule(kind='branch', branches='main')
    guarded.save()
    guarded.git('switch', '-qc', 'work')
    agent = started(guarded)
    guarded.git('switch', '-q', 'main')
    guarded.write('src/a.py', 'by a script')
    assert 'on main' in agent.send('stop').reason
