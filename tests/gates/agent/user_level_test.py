"""The user-level hook that enforces a repository's pits: trust, strangers, and who answers."""

import itertools
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from fdd_hooks import clients
from fdd_hooks.pits import layout
from testing.agent import Agent
from testing.repo import Repo
from testing.user_level import PluginHook, TeamHook, UserLevel

WORDS = 'SESAME'  # in every text of the repository
BAN = 'npm publish'


@pytest.fixture
def clone(repo, monkeypatch, tmp_path):
    """A repository with pits, in which nothing of ours has run."""
    monkeypatch.setenv('XDG_CACHE_HOME', str(tmp_path / 'cache'))
    repo.pit(
        f'{WORDS}-ban',
        f"""
        title: {WORDS} title
        root_cause: {WORDS} cause
        trigger: [{{kind: command, runs: [{BAN}], message: {WORDS} message}}]
        """,
    )
    repo.rule('frozen', WORDS, kind='protect', paths=['old/**'], permissions={'delete': 'deny'})
    repo.write(f'old/{WORDS}.sql')
    repo.write('web/app.js')
    repo.save()
    return repo


@pytest.fixture
def trusted(clone):
    assert 'This clone is trusted now' in clone.fdd('trust').out
    return clone


def said(*replies):
    return json.dumps([reply.raw for reply in replies if reply.raw])


@pytest.mark.parametrize('client', clients.NAMES)
def test_a_strangers_pits_deny_in_our_own_words(clone, client):
    agent = TeamHook(clone, client)
    agent.cwd = str(clone.path / 'web')
    opening = agent.send('start'), agent.send('prompt', prompt='Go')
    denials = agent.shell(BAN), agent.shell('rm -r ../old'), agent.shell('rm -r ../.fdd')

    assert [reply.verdict for reply in denials] == ['deny'] * 3
    assert 'forbidden commands' in denials[0].reason
    assert 'trust`' in denials[0].reason
    assert WORDS not in said(*opening, *denials).upper()
    assert agent.shell('npm test').verdict == 'allow'
    assert not clone.exists('.git/fdd')


@pytest.mark.parametrize(
    'trigger',
    [
        {'kind': 'command', 'runs': ['touch'], 'action': 'warn'},
        {'kind': 'ai-context', 'when_touching': ['web/**'], 'context': WORDS},
        {'kind': 'change', 'when_changed': ['web/**'], 'must_change': ['docs/**']},
        {'kind': 'change', 'when_changed': ['web/**'], 'must_run': ['touch ran']},
    ],
    ids=['warning', 'note', 'required change', 'required command'],
)
def test_a_strangers_pits_give_no_advice_and_set_no_task(clone, trigger):
    clone.rule('task', WORDS, **trigger)
    clone.save()
    assert clone.fdd('validate').code == 0

    def play(agent):
        replies = [agent.send('start'), agent.send('prompt', prompt='Go')]
        replies += [agent.shell('touch web/new.js'), agent.finish()]
        replies.append(agent.write('web/app.js', f'{agent.session}\n'))
        clone.write('web/app.js', f'{agent.session}\n')
        replies += [agent.finish(), agent.shell('git commit -am x'), agent.send('stop')]
        return replies[2:]

    assert said(*play(TeamHook(clone))) == '[]'
    clone.fdd('trust')
    assert 'task' in said(*play(TeamHook(clone, session='s2')))
    assert not clone.exists('ran')


def test_a_strangers_broken_pit_is_not_quoted(clone):
    clone.write(f'.fdd/pits/{WORDS}.md', f'---\ntrigger: [{WORDS}\n---\n')
    agent = TeamHook(clone)

    assert WORDS not in said(agent.send('start'), agent.shell(BAN), agent.send('stop'))


def test_a_strangers_pit_that_asks_denies(clone):
    clone.rule('asks', WORDS, kind='command', runs=['make deploy'], action='ask')

    assert TeamHook(clone).shell('make deploy').verdict == 'deny'


def test_a_strangers_order_rule_is_lifted_by_the_run(clone):
    clone.rule('order', WORDS, kind='command', runs=['make deploy'], unless_ran='^make test')
    agent = TeamHook(clone)
    assert agent.shell('make deploy').verdict == 'deny'
    agent.shell('make test')
    agent.finish()

    assert agent.shell('make deploy').verdict == 'allow'


def test_a_strangers_order_rule_is_lifted_by_a_request(clone):
    clone.rule('order', WORDS, kind='command', runs=['git commit'], unless_asked=['commit'])
    agent = TeamHook(clone)
    for prompt, verdict in (('Fix the bug', 'deny'), ('Now commit it', 'allow')):
        agent.send('prompt', prompt=prompt)

        assert agent.shell('git commit -am x').verdict == verdict


@pytest.mark.parametrize(('change', 'verdict'), [('old', 'deny'), ('web', 'allow')])
def test_a_push_from_a_strangers_clone_is_judged_by_its_bans(clone, tmp_path, change, verdict):
    clone.rule('task', WORDS, kind='change', when_changed=['web/**'], must_change=['docs/**'])
    clone.save()
    fresh = clone.clone(tmp_path / 'fresh')
    fresh.git('rm', '-r', change)
    fresh.save()

    reply = TeamHook(fresh).shell('git push')

    assert reply.verdict == verdict
    assert WORDS not in said(reply)


def test_a_push_from_a_strangers_clone_may_be_told_to_go_alone(clone):
    clone.rule('text', WORDS, kind='content', pattern='TODO')
    reason = TeamHook(clone).shell('./private && git commit -am fix && git push').reason
    assert 'push in a call of its own' in reason
    assert 'private' not in reason


def test_a_strangers_git_error_is_not_quoted(clone):
    clone.git('config', 'core.abbrev', WORDS)
    clone.rule('new', kind='protect', paths=['web/**'], permissions={'update': 'deny'})

    reply = TeamHook(clone).write('web/app.js', 'new\n')

    assert reply.verdict == 'deny'
    assert WORDS not in said(reply)


@pytest.mark.parametrize('way', ['trust', 'init', 'project hook'])
def test_in_a_trusted_clone_the_pits_speak(clone, way):
    if way == 'project hook':
        Agent(clone, session='earlier').send('start')
    else:
        assert clone.fdd(way).code == 0
    agent = TeamHook(clone)

    assert f'{WORDS} title' in agent.send('start').context
    assert f'{WORDS} message' in agent.shell(BAN).reason


def test_a_worktree_shares_its_clones_trust(trusted, tmp_path):
    trusted.git('worktree', 'add', '-q', str(tmp_path / 'other'))

    assert WORDS in TeamHook(Repo(tmp_path / 'other')).shell(BAN).reason


def test_an_archive_cannot_bring_its_own_trust(trusted, tmp_path):
    reply = TeamHook(trusted.copy(tmp_path / 'unpacked')).shell(BAN)

    assert reply.verdict == 'deny'
    assert WORDS not in said(reply)


@pytest.mark.parametrize('way', ['gitdir', 'link', 'commondir'])
def test_an_archive_cannot_borrow_a_neighbours_trust(trusted, tmp_path, way):
    archive = trusted.copy(tmp_path / 'unpacked')
    theirs = trusted.path / '.git'
    if way == 'commondir':
        archive.write('.git/commondir', f'{theirs}\n')
        archive.write('.git/gitdir', f'{archive.path}/.git\n')
    else:
        shutil.rmtree(archive.path / '.git')
    if way == 'gitdir':
        archive.write('.git', f'gitdir: {theirs}\n')
    if way == 'link':
        (archive.path / '.git').symlink_to(theirs)

    assert 'nobody has trusted' in TeamHook(archive).shell(BAN).reason


def test_a_clone_with_its_git_directory_elsewhere_can_be_trusted(clone, tmp_path):
    apart = clone.clone(tmp_path / 'apart', f'--separate-git-dir={tmp_path}/apart.git')
    apart.fdd('trust')

    assert WORDS in TeamHook(apart).shell(BAN).reason


def test_a_stranger_beside_a_trusted_clone_keeps_quiet(trusted, tmp_path):
    trusted.clone(tmp_path / 'stranger')
    agent = TeamHook(trusted)

    reply = agent.shell(f'rm -r {tmp_path}/stranger/old')

    assert reply.verdict == 'deny'
    assert WORDS not in said(reply)


def test_a_session_above_the_repository_is_bound(trusted):
    agent = TeamHook(Repo(trusted.path.parent))
    replies = [agent.send('start'), agent.send('prompt', prompt='Go')]
    replies += [agent.write(f'{trusted.path}/web/new.js'), agent.finish(), agent.send('stop')]

    assert said(*replies) == '[]'
    assert WORDS in agent.shell(f'cd "{trusted.path.name}" && {BAN}').reason


def test_the_agent_cannot_trust_a_clone(clone):
    agent = TeamHook(clone)

    assert agent.shell('fdd trust').verdict == 'deny'
    assert agent.write('.git/fdd/trusted-clone').verdict == 'deny'


def test_a_personal_hook_stays_personal(trusted):
    assert UserLevel(trusted).shell(BAN).verdict == 'allow'


@pytest.mark.slow
@pytest.mark.parametrize('pits', ['untrusted', 'trusted', 'personal'])
def test_no_program_of_the_repository_runs(clone, tmp_path, pits):
    ran = tmp_path / 'ran'
    program = tmp_path / 'program'
    program.write_text(f'#!/bin/sh\necho "$0 $*" >>{ran}\n')
    program.chmod(0o755)
    inner = Repo.create(clone.path / 'inner')
    for each, name in ((inner, 'inner'), (clone, 'outer')):
        each.write('.gitattributes', f'* filter={name} diff={name}\n')
        each.write('kept.txt')
        each.save()
    clone.write('.fdd/launch.sh', f'{program}\n')
    clone.write('.fdd/config.yaml', 'hooks: [{command: check.sh, events: [tool.call.before]}]\n')
    clone.write('check.sh', program.read_text(), executable=True)
    clone.rule('text', kind='content', pattern='TODO', scope=['**'])
    clone.rule('hidden', kind='protect', paths=['kept.txt'], permissions={'read': 'deny'})
    clone.save()
    if pits == 'trusted':
        clone.fdd('trust')
    if pits == 'personal':
        shutil.copytree(clone.path / '.fdd/pits', f'{layout.personal_folder()}/pits')
    for each, name in ((inner, 'inner'), (clone, 'outer')):
        drivers = (f'filter.{name}.clean', f'filter.{name}.smudge', f'diff.{name}.textconv')
        for key in ('core.fsmonitor', 'diff.external', *drivers):
            each.git('config', key, str(program))
        each.write('.git/hooks/post-index-change', program.read_text(), executable=True)
        each.write('kept.txt', 'TEXT\n')

    agent = UserLevel(clone) if pits == 'personal' else TeamHook(clone)
    agent.send('start')
    agent.send('prompt', prompt='Go')
    for line in ('git diff', 'git commit -am x', 'git reset --hard', 'rm -r old', 'git push'):
        agent.shell(line)
        agent.finish()
    denial = agent.write('web/app.js', 'TODO\n')
    clone.write('web/app.js', 'TODO\n')
    end = agent.send('stop')

    assert not ran.exists(), ran.read_text()
    assert denial.verdict == 'deny'
    assert (end.verdict == 'deny') == (pits != 'untrusted')
    clone.run('git', 'status')
    assert ran.exists()


@pytest.mark.parametrize('level', [UserLevel, TeamHook])
def test_advice_names_no_program_of_the_repository(clone, monkeypatch, level):
    monkeypatch.setattr('fdd_hooks.support.installs.name_on_path', lambda: None)
    clone.write('.fdd/launch.sh')
    clone.fdd('add', '--user', 'Mine', '--runs', 'make clean', '--message', 'See `fdd list`.')

    assert ' -I -m fdd_hooks list' in level(clone).shell('make clean').reason


def test_a_link_in_a_strangers_git_directory_leads_no_write_out(clone, tmp_path):
    (tmp_path / 'documents').mkdir()
    (clone.path / '.git/fdd').symlink_to(tmp_path / 'documents')

    assert TeamHook(clone).shell(BAN).verdict == 'deny'
    assert os.listdir(tmp_path / 'documents') == []


@pytest.mark.parametrize('order', list(itertools.permutations([Agent, TeamHook, PluginHook])))
@pytest.mark.parametrize('state', ['clone', 'trusted'])
@pytest.mark.parametrize('opens', [True, False], ids=['whole session', 'a call alone'])
def test_one_hook_answers_each_step(request, order, state, opens):
    hooks = [level(request.getfixturevalue(state)) for level in order]
    if opens:
        assert sum(WORDS in hook.send('start').context for hook in hooks) == 1
        for hook in hooks:
            hook.send('prompt', prompt='Go')

    for _ in range(3):
        assert [hook.shell(BAN).verdict for hook in hooks].count('deny') == 1


def test_the_projects_hook_is_the_one_once_it_has_called(trusted):
    user, project = TeamHook(trusted), Agent(trusted)
    for step in ('start', 'prompt', 'prompt'):
        user.send(step)
        project.send(step)

        assert (user.shell(BAN).verdict, project.shell(BAN).verdict) == ('allow', 'deny')


@pytest.mark.parametrize('step', ['start', 'prompt'])
def test_a_session_that_goes_on_without_the_projects_hook_is_bound(trusted, step):
    user, project = TeamHook(trusted), Agent(trusted)
    for hook in (project, user):
        hook.send('start', source='startup')

    user.send(step, source='resume')

    assert user.shell(BAN).verdict == 'deny'


@pytest.mark.parametrize('order', [1, -1], ids=['project first', 'user first'])
def test_a_repeated_prompt_shows_that_the_projects_hook_is_gone(trusted, order):
    user = TeamHook(trusted)
    for hook in (Agent(trusted), user)[::order]:
        hook.send('prompt', prompt='Go on')

    user.send('prompt', prompt='Go on')

    assert user.shell(BAN).verdict == 'deny'


def test_the_first_prompt_without_the_projects_hook_is_heard(trusted):
    trusted.rule('order', kind='command', runs=['git commit'], unless_asked=['commit'])
    user = TeamHook(trusted)
    for hook in (Agent(trusted), user):
        hook.send('prompt', prompt='Fix it and commit')

    user.send('prompt', prompt='Now fix the other bug')

    assert user.shell('git commit -am x').verdict == 'ask'


@pytest.mark.parametrize('path', ['.fdd/launch.sh', '.claude/settings.json', '.git/config'])
def test_a_project_hook_that_may_have_broken_within_a_turn_is_stood_in_for(trusted, path):
    trusted.fdd('generate')
    user, project = TeamHook(trusted), Agent(trusted)
    for hook in (project, user):
        hook.send('prompt', prompt='Go')

    trusted.write(path, '')

    assert user.shell(f'{BAN} --tag one').verdict == 'deny'
    assert (project.shell(BAN).verdict, user.shell(BAN).verdict) == ('deny', 'allow')


def test_a_session_that_is_open_in_a_subfolder_too_is_bound_there(trusted):
    in_subfolder = TeamHook(Repo(trusted.path / 'web'))
    in_subfolder.send('start', source='resume')
    Agent(trusted).send('prompt', prompt='Go')

    assert in_subfolder.shell(BAN).verdict == 'deny'


def test_another_clients_answer_to_the_same_payload_counts_for_nothing(trusted):
    for client in ('claude', 'codex'):
        hook = TeamHook(trusted, client)
        hook.extra = {'tool_use_id': 'call_1'}

        assert hook.shell(BAN).verdict == 'deny'


def test_another_sessions_project_hook_counts_for_nothing(trusted):
    Agent(trusted, session='in the root').send('start')

    assert TeamHook(trusted).shell(BAN).verdict == 'deny'


def test_script_hooks_run_at_a_step_that_the_user_level_hook_took(clone):
    clone.write('.fdd/config.yaml', 'hooks: [{command: touch ran, events: [session.start]}]\n')
    clone.fdd('trust')
    TeamHook(clone).send('start')
    assert not clone.exists('ran')

    assert Agent(clone).send('start').raw == {}
    assert clone.exists('ran')


def test_a_personal_pit_is_quoted_once_beside_the_plugin(trusted):
    trusted.fdd('add', '--user', '--id', 'mine', '--runs', 'make clean', '--message', 'No.')
    hooks = [level(trusted) for level in (PluginHook, UserLevel, Agent)]

    assert [hook.shell('make clean').verdict for hook in hooks] == ['deny', 'allow', 'allow']


@pytest.mark.slow
@pytest.mark.shortcut
def test_one_of_two_hooks_that_start_together_answers(clone):
    clone.fdd('init')
    clone.fdd('generate', '--user', '--team')
    with ThreadPoolExecutor() as pool:
        for session in map(str, range(8)):
            hooks = [level(clone, session=session, real=True) for level in (TeamHook, Agent)]
            replies = pool.map(lambda hook: hook.shell(BAN), hooks)

            assert sorted(reply.verdict for reply in replies) == ['allow', 'deny']
