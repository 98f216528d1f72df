"""`action: confirm`: the model is asked once, and the log says what it did."""

import json
import shutil
from pathlib import Path

import pytest

from fdd_hooks.pits import layout
from testing.agent import Agent

QUESTION = 'Is there really no other way?'
NEW_PACKAGE = {'kind': 'command', 'runs': ['npm install *']}
RETRY = {'kind': 'content', 'pattern': 'retry'}
FROZEN = {'kind': 'protect', 'paths': ['api/**']}


def confirming(repo, trigger, client='claude'):
    repo.rule('think', **trigger, action='confirm', message=QUESTION)
    repo.write('api/a.txt', 'one\ntwo\n')
    repo.save()
    agent = Agent(repo, client)
    agent.send('prompt', prompt='go')
    return agent


def outcomes(repo):
    """The oldest first."""
    result = repo.fdd('log', '--json')
    assert result.err == ''
    return [entry['outcome'] for entry in reversed(result.json()) if entry['action'] == 'confirm']


def add_personal(name, **trigger):
    path = Path(layout.personal_folder(), 'pits', f'{name}.md')
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'---\ntrigger: [{json.dumps(trigger)}]\n---\n')


CALLS = {
    'command': (NEW_PACKAGE, lambda agent: agent.shell('npm install left-pad')),
    'content': (RETRY, lambda agent: agent.write('a.py', 'retry()\n')),
    'protect': (FROZEN, lambda agent: agent.edit('api/a.txt', 'one', 'three')),
    'read': (FROZEN | {'permissions': {'read': 'deny'}}, lambda agent: agent.read('api/a.txt')),
    'branch': ({'kind': 'branch', 'branches': ['main']}, lambda agent: agent.write('b.txt')),
    'tool': ({'kind': 'tool', 'tools': ['mcp:db/*']}, lambda agent: agent.call('mcp__db__drop')),
    'pull-request': (
        {'kind': 'pull-request', 'part': 'title', 'pattern': 'WIP'},
        lambda agent: agent.shell('gh pr create --title WIP --body b'),
    ),
}


@pytest.mark.parametrize('name', CALLS)
def test_a_call_is_denied_once_and_then_goes_ahead_in_silence(repo, name):
    trigger, call = CALLS[name]
    agent = confirming(repo, trigger)
    first = call(agent)
    assert first.verdict == 'deny'
    assert QUESTION in first.reason and 'repeat the same call' in first.reason
    assert 'Do not' not in first.reason and 'fdd ack' not in first.reason
    assert outcomes(repo) == [None]
    assert call(agent).raw == {}
    agent.send('stop')
    agent.send('prompt', prompt='again')
    assert call(agent).raw == {}
    assert outcomes(repo) == ['went on']
    assert call(Agent(repo, session='another')).verdict == 'deny'


@pytest.mark.parametrize('client', ['codex', 'gemini', 'copilot', 'cursor', 'opencode'])
def test_in_every_client(repo, client):
    agent = confirming(repo, NEW_PACKAGE, client)
    assert [agent.shell('npm install a').verdict for _ in range(2)] == ['deny', 'allow']


def test_another_command_line_or_argument_is_another_finding(repo):
    agent = confirming(repo, NEW_PACKAGE)
    repo.rule('text', **RETRY, action='confirm')
    repo.rule('tool', kind='tool', tools=['mcp:db/*'], action='confirm')
    for name in ('a', 'b'):
        for verdict in ('deny', 'allow'):
            assert agent.shell(f'npm install {name}').verdict == verdict
            assert agent.write('a.py', f'retry({name})\n').verdict == verdict
            assert agent.call('mcp__db__drop', table=name, description=verdict).verdict == verdict


def test_the_same_line_in_another_place_is_the_same_finding(repo):
    agent = confirming(repo, RETRY)
    agent.write('a.py', 'retry()\n')
    assert agent.write('a.py', '# The server drops a call now and then.\nretry()\n').raw == {}


def test_a_branch_is_asked_about_once_for_all_files(repo):
    agent = confirming(repo, {'kind': 'branch', 'branches': ['main']})
    assert [agent.write(name).verdict for name in 'aab'] == ['deny', 'allow', 'allow']


def test_the_second_edit_of_one_reply_does_not_answer_for_the_first(repo):
    agent = confirming(repo, FROZEN)
    assert [agent.edit('api/a.txt', old).verdict for old in ('one', 'two')] == ['deny', 'deny']
    assert [agent.edit('api/a.txt', old).verdict for old in ('one', 'ne')] == ['allow', 'allow']
    assert outcomes(repo) == ['went on']


def test_a_sub_agent_is_asked_itself_but_an_answer_holds_for_all(repo):
    agent = confirming(repo, NEW_PACKAGE)
    helper = Agent(repo)
    helper.extra = {'agent_id': 'a1'}
    agent.shell('npm install a')
    assert [helper.shell('npm install a').verdict for _ in range(2)] == ['deny', 'allow']
    assert agent.shell('npm install a').raw == {}


def test_a_try_that_a_block_denies_does_not_count(repo):
    agent = confirming(repo, NEW_PACKAGE)
    repo.rule('ban', kind='command', runs=['sudo'])
    for _ in range(2):
        reply = agent.shell('npm install a && sudo ls')
        assert reply.verdict == 'deny' and QUESTION in reply.reason
        assert 'repeat the same call' not in reply.reason
    assert outcomes(repo) == []
    assert agent.shell('npm install a').verdict == 'deny'


def test_the_model_is_asked_before_the_person(repo):
    agent = confirming(repo, NEW_PACKAGE)
    repo.rule('approve', kind='command', runs=['npm'], action='ask')
    assert [agent.shell('npm install a').verdict for _ in range(3)] == ['deny', 'ask', 'ask']


def test_a_team_and_a_personal_copy_ask_once(repo):
    add_personal('think', **NEW_PACKAGE, action='confirm', message=QUESTION)
    agent = confirming(repo, NEW_PACKAGE)
    assert agent.shell('npm install a').reason.count(QUESTION) == 1
    assert agent.shell('npm install a').raw == {}


def test_a_personal_pit_is_logged_with_its_outcome(repo):
    add_personal('mine', kind='command', runs=['make'], action='confirm')
    agent = confirming(repo, NEW_PACKAGE)
    assert [agent.shell('make').verdict for _ in range(2)] == ['deny', 'allow']
    assert outcomes(repo) == ['went on']


@pytest.mark.parametrize('trigger', [RETRY, FROZEN])
def test_the_end_of_the_turn_does_not_ask_again(repo, trigger):
    agent = confirming(repo, trigger)
    for _ in range(2):
        agent.write('api/a.txt', 'retry()\n')
    repo.write('api/a.txt', 'retry( )\n')  # as a formatter leaves it
    agent.finish()
    assert agent.send('stop').raw == {}


def test_the_end_of_the_turn_asks_about_another_line_of_that_file(repo):
    agent = confirming(repo, RETRY)
    for _ in range(2):
        agent.write('a.py', 'retry(first)\n')
    repo.write('a.py', 'retry(first)\n')
    agent.finish()
    agent.shell('./script')
    repo.write('a.py', 'retry(\n    first,\n)\nretry(other)\n')
    agent.finish()
    reason = agent.send('stop').reason
    assert 'retry(other)' in reason
    assert 'a.py:1' not in reason


UNSEEN = [RETRY, FROZEN, {'kind': 'change', 'when_changed': ['api/**']}]
UNSEEN += [UNSEEN[-1] | {'must_change': ['docs/**']}, UNSEEN[-1] | {'must_run': ['make']}]


@pytest.mark.parametrize('trigger', UNSEEN)
@pytest.mark.parametrize('outcome', ['went on', 'changed course'])
def test_what_no_call_showed_is_asked_at_the_end_of_the_turn(repo, trigger, outcome):
    agent = confirming(repo, trigger)
    agent.shell('./generate')
    repo.write('api/a.txt', 'retry()\n')
    agent.finish()
    reply = agent.send('stop')
    assert reply.verdict == 'deny' and QUESTION in reply.reason
    if outcome == 'changed course':
        repo.git('restore', 'api')
    assert agent.send('stop', stop_hook_active=True).raw == {}
    assert outcomes(repo) == [outcome]


def test_an_answer_at_the_end_of_a_turn_holds_in_the_next(repo):
    agent = confirming(repo, FROZEN)
    verdicts = []
    for text in ('a', 'b'):
        agent.shell('./generate')
        repo.write('api/a.txt', text)
        agent.finish()
        verdicts += [agent.send('stop').verdict, agent.send('stop', stop_hook_active=True).verdict]
        agent.send('prompt', prompt='more')
    assert verdicts == ['deny', 'allow', 'allow', 'allow']


def test_a_commit_message_is_asked_about_at_the_end_of_the_turn(repo):
    agent = confirming(repo, {'kind': 'commit-message', 'pattern': 'WIP'})
    agent.shell('git commit --allow-empty -m WIP')
    repo.save('WIP')
    agent.finish()
    assert QUESTION in agent.send('stop').reason
    assert agent.send('stop', stop_hook_active=True).raw == {}


@pytest.mark.parametrize('ending', ['stop', 'prompt', 'end'])
def test_a_question_that_is_left_is_a_change_of_course_until_the_agent_goes_on(repo, ending):
    agent = confirming(repo, NEW_PACKAGE)
    agent.shell('npm install a')
    agent.send(ending)
    assert outcomes(repo) == ['changed course']
    assert agent.shell('npm install a').verdict == 'allow'
    assert outcomes(repo) == ['went on']


def test_log_and_stats_show_the_outcomes(repo):
    agent = confirming(repo, NEW_PACKAGE)
    for name in 'aabcd':
        agent.shell(f'npm install {name}')
    agent.send('stop')
    shown = repo.fdd('log').out
    assert (shown.count('(went on)'), shown.count('(changed course)')) == (1, 3)
    assert 'changed course 3 (75%)' in repo.fdd('stats').out
    [pit] = repo.fdd('stats', '--json').json()
    assert pit['confirm'] == {'went_on': 1, 'changed_course': 3, 'share_changed': 0.75}
    assert pit['fired']['agent'] == 4


def test_nothing_is_logged_with_the_log_off(repo):
    repo.write('.fdd/config.yaml', 'log: false\n')
    agent = confirming(repo, NEW_PACKAGE)
    assert [agent.shell('npm install a').verdict for _ in range(2)] == ['deny', 'allow']
    assert not list(repo.path.glob('.git/fdd/log-*'))


def test_with_no_memory_it_warns_rather_than_deny_for_ever(repo):
    agent = confirming(repo, NEW_PACKAGE)
    shutil.rmtree(repo.path / '.git/fdd/sessions')
    repo.write('.git/fdd/sessions')
    reply = agent.shell('npm install a')
    assert reply.verdict == 'allow' and QUESTION in reply.context


def test_at_commit_and_in_ci_it_is_a_warning(repo):
    confirming(repo, RETRY)
    repo.write('a.py', 'retry()\n')
    repo.git('add', '-A')
    for result in (repo.at_commit(), repo.in_ci()):
        assert result.code == 0 and 'warning: think' in result.out and QUESTION in result.out


def test_an_override_can_set_it(repo):
    repo.rule('ban', **NEW_PACKAGE)
    repo.write('.fdd/config.yaml', 'overrides: {ban: {action: confirm, reason: Too strict.}}\n')
    agent = Agent(repo)
    assert [agent.shell('npm install a').verdict for _ in range(2)] == ['deny', 'allow']


def test_the_verbs_know_it(repo):
    repo.write('.fdd/config.yaml', '')
    added = repo.fdd('add', 'Few packages', '--runs', 'npm install', '--action', 'confirm')
    assert added.code == 0, added.said
    assert 'has the agent confirm `npm install`' in repo.fdd('list').out
    assert 'has the agent confirm' in Agent(repo).send('start').context
    verdicts = repo.fdd('explain', '--json', '--command', 'npm install').json()['verdicts']
    assert {each['gate']: each['action'] for each in verdicts} == {
        'agent': 'confirm',
        'commit': 'warn',
        'ci': 'warn',
    }
    assert repo.fdd('guard', 'npm install').code == 2
