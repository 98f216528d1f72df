"""Changes that no end of a turn sees: after an interruption, or by a command in the background."""

import json
import time
from datetime import datetime, timezone

import pytest

from fdd_hooks import clients
from fdd_hooks.gates.agent.turn import background, calls
from testing.agent import Agent

TASKS = [{'id': 'b0neit1q2', 'type': 'shell', 'status': 'running', 'command': './watch'}]
DOUBT = "may be the user's own"


@pytest.fixture
def topic(guarded):
    guarded.rule('env', kind='protect', paths='.env')
    guarded.rule('todo', kind='content', pattern='TODO')
    guarded.write('.gitignore', '.env\n')
    guarded.write('.env', 'A=1\n')
    guarded.save()
    guarded.git('switch', '-qc', 'topic')
    return guarded


def started(repo, client='claude', session='s1'):
    agent = Agent(repo, client, session)
    agent.send('start')
    agent.send('prompt')
    return agent


def run_script(agent, path, content='changed\n', *, finishes=True):
    assert agent.shell('./script').verdict == 'allow'
    agent.repo.write(path, content)
    if finishes:
        agent.finish()


def later():
    time.sleep(0.02)  # a file's time moves in ticks


def add_record(agent, record):
    transcript = agent.repo.path.parent / 'transcript.jsonl'
    agent.extra['transcript_path'] = str(transcript)
    later()
    with transcript.open('a') as stream:
        print(
            json.dumps({**record, 'timestamp': datetime.now(timezone.utc).isoformat()}), file=stream
        )
    later()


@pytest.mark.slow
@pytest.mark.parametrize('client', clients.NAMES)
@pytest.mark.parametrize('finishes', [True, False])
def test_an_interrupted_turn_is_judged_at_the_next_prompt(topic, client, finishes):
    agent = started(topic, client)
    run_script(agent, '.env', finishes=finishes)
    reply = agent.send('prompt')
    assert reply.verdict == 'allow'
    assert '.env: updated' in reply.message and '.env: updated' in reply.context
    reason = agent.send('stop').reason
    assert '.env: updated' in reason
    assert (DOUBT in reason) is not finishes


@pytest.mark.slow
def test_it_is_not_brought_up_in_later_turns(topic):
    agent = started(topic)
    run_script(agent, 'migrations/1.sql')
    agent.send('prompt')
    assert agent.send('stop').verdict == 'deny'
    assert 'still open' in agent.send('stop', stop_hook_active=True).message
    assert agent.send('prompt').raw == agent.send('stop').raw == {}


def test_the_agent_may_undo_it_in_the_next_turn(topic):
    agent = started(topic)
    run_script(agent, 'migrations/1.sql')
    agent.send('prompt')
    assert agent.shell('git restore migrations/1.sql').verdict == 'allow'
    topic.git('restore', 'migrations/1.sql')
    assert agent.send('stop').raw == {}


def test_what_may_be_the_persons_work_cannot_be_restored_away(topic):
    agent = started(topic)
    run_script(agent, 'migrations/1.sql', finishes=False)
    agent.send('prompt')
    agent.send('stop')
    assert agent.shell('git restore migrations/1.sql').verdict == 'deny'


@pytest.mark.slow
def test_a_second_interruption_loses_nothing(topic):
    agent = started(topic)
    run_script(agent, '.env')
    agent.send('prompt')
    run_script(agent, 'src/a.py', 'TODO\n')
    assert '.env' not in agent.send('prompt').message
    reason = agent.send('stop').reason
    assert '.env: updated' in reason and 'src/a.py:1' in reason


def test_work_after_a_send_back_is_judged_though_interrupted(topic):
    agent = started(topic)
    run_script(agent, 'src/a.py', 'TODO\n')
    assert agent.send('stop').verdict == 'deny'
    run_script(agent, '.env')
    assert '.env: updated' in agent.send('prompt').message


def test_a_commit_of_an_interrupted_turn_is_judged(topic):
    topic.rule('no-wip', kind='commit-message', pattern='^WIP')
    agent = started(topic)
    agent.shell('./script')
    topic.save('WIP')
    agent.finish()
    assert '"WIP"' in agent.send('prompt').message


@pytest.mark.slow
@pytest.mark.parametrize('is_met', [True, False])
def test_a_requirement_of_an_interrupted_turn_waits_for_the_next_end(topic, is_met):
    topic.rule(kind='change', when_changed='src/**', must_change='CHANGES')
    agent = started(topic)
    run_script(agent, 'src/a.py')
    assert agent.send('prompt').raw == {}
    if is_met:
        topic.write('CHANGES')
    assert ('CHANGES' in agent.send('stop').reason) is not is_met


@pytest.mark.slow
@pytest.mark.parametrize('client', clients.NAMES)
def test_an_edit_after_the_last_command_is_the_persons(topic, client):
    agent = started(topic, client)
    run_script(agent, 'web/a.js', 'TODO\n')
    later()
    topic.write('migrations/1.sql', 'by the person')
    assert 'your own work: migrations/1.sql' in agent.send('prompt').message
    reason = agent.send('stop').reason
    assert 'web/a.js' in reason and 'migrations' not in reason


def test_the_transcript_tells_when_the_person_stopped_a_command(topic):
    agent = started(topic)
    agent.send('before', tool_name='Bash', tool_input={'command': './slow'}, tool_use_id='t1')
    topic.write('.env', 'by the script')
    result = {'type': 'tool_result', 'tool_use_id': 't1', 'is_error': True}
    add_record(agent, {'type': 'user', 'message': {'content': [result]}})
    topic.write('migrations/1.sql', 'by the person')
    agent.send('prompt')
    reason = agent.send('stop').reason
    assert '.env' in reason and 'migrations' not in reason and DOUBT not in reason


def test_a_resumed_session_answers_for_what_came_before_its_end(topic):
    agent = started(topic)
    run_script(agent, '.env', finishes=False)
    agent.send('end')
    later()
    topic.write('migrations/1.sql', 'by the person')
    agent.send('start', source='resume')
    assert 'migrations' not in agent.send('prompt').message
    reason = agent.send('stop').reason
    assert '.env' in reason and 'migrations' not in reason


@pytest.mark.slow
@pytest.mark.parametrize('how', ['ended', 'killed'])
def test_the_next_session_tells_once_of_an_abandoned_turn(topic, monkeypatch, how):
    agent = started(topic)
    run_script(agent, '.env')
    other = Agent(topic, session='s2')
    assert other.send('prompt').raw == other.send('stop').raw == {}
    if how == 'ended':
        agent.send('end')
    else:
        monkeypatch.setattr(calls, '_LONGEST_PAUSE', 0)
    assert '.env: updated' in other.send('prompt').message
    assert other.send('stop').raw == other.send('prompt').raw == {}


@pytest.mark.slow
@pytest.mark.parametrize('prompt', ['Go on.', '<task-notification>done</task-notification>'])
def test_a_background_command_is_judged_at_the_next_stop(topic, prompt):
    agent = started(topic)
    assert agent.send('stop', background_tasks=TASKS).raw == {}
    topic.write('migrations/1.sql', 'changed')
    assert 'migrations/1.sql' in agent.send('prompt', prompt=prompt).message
    reason = agent.send('stop', background_tasks=[]).reason
    assert 'migrations/1.sql: updated' in reason and DOUBT in reason
    agent.send('stop', background_tasks=[], stop_hook_active=True)
    topic.write('.env', 'by the person')
    assert agent.send('prompt').raw == agent.send('stop').raw == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    ('client', 'tool', 'arguments'),
    [
        ('claude', 'Bash', {'run_in_background': True}),
        ('claude', 'Monitor', {}),
        ('gemini', 'run_shell_command', {'is_background': True}),
        ('copilot', 'Bash', {'mode': 'async'}),
        ('copilot', 'run_in_terminal', {'isBackground': True}),
        ('cursor', 'Shell', {'is_background': True}),
        ('opencode', 'bash', {'background': True}),
    ],
)
def test_each_clients_background_command_is_watched(topic, client, tool, arguments):
    agent = started(topic, client)
    agent.call(tool, command='./watch', **arguments)
    agent.finish()
    agent.send('stop')
    topic.write('migrations/1.sql', 'changed')
    agent.send('prompt')
    assert 'migrations/1.sql' in agent.send('stop').reason


def test_a_command_that_codex_leaves_running_is_watched_until_it_ends(topic):
    agent = started(topic, 'codex')
    add_record(agent, {})
    agent.send('before', tool_name='Bash', tool_input={'command': './slow'}, tool_use_id='e1')
    agent.send('stop')
    topic.write('.env', 'by the script')
    add_record(agent, {'payload': {'type': 'item_completed', 'item': {'id': 'e1'}}})
    topic.write('migrations/1.sql', 'by the person')
    agent.send('prompt')
    reason = agent.send('stop').reason
    assert '.env' in reason and 'migrations' not in reason


@pytest.mark.slow
@pytest.mark.parametrize(
    ('line', 'runs_on'),
    [
        ('./watch &', True),
        ('nohup ./watch >log 2>&1 &', True),
        ('pkill watch; (./watch &)', True),
        ('setsid ./watch', True),
        ('./a && ./b 2>&1', False),
        ('./a & ./b & wait', False),
        ('./serve & ./probe; kill $!', False),
    ],
)
def test_a_process_that_the_line_leaves_behind(topic, line, runs_on):
    agent = started(topic)
    agent.shell(line)
    agent.finish()
    agent.send('stop', background_tasks=[])
    topic.write('migrations/1.sql', 'changed')
    agent.send('prompt')
    assert ('migrations/1.sql' in agent.send('stop').reason) is runs_on


@pytest.mark.slow
def test_a_running_server_repeats_no_finding_and_sets_no_requirement(topic):
    topic.rule(kind='change', when_changed='src/**', must_change='CHANGES')
    agent = started(topic)
    run_script(agent, '.env')
    agent.send('stop', background_tasks=TASKS)
    agent.send('stop', background_tasks=TASKS, stop_hook_active=True)
    topic.write('src/a.py', 'by the person')
    assert agent.send('prompt').raw == agent.send('stop', background_tasks=TASKS).raw == {}


@pytest.mark.slow
def test_a_listed_task_is_blamed_once_however_late(topic):
    agent = started(topic)
    for _ in range(2):
        agent.send('stop', background_tasks=TASKS)
        agent.send('prompt')
    agent.send('stop', background_tasks=TASKS)
    topic.write('migrations/1.sql', 'by the task')
    agent.send('prompt')
    assert agent.send('stop', background_tasks=TASKS).verdict == 'deny'
    agent.send('stop', background_tasks=TASKS, stop_hook_active=True)

    topic.write('.env', 'by the person')
    assert 'your own work: .env' in agent.send('prompt').message
    agent.call('Bash', command='./another', run_in_background=True)
    assert agent.send('stop', background_tasks=TASKS).raw == {}

    topic.write('.env', 'by the new task')
    agent.send('prompt')
    assert '.env' in agent.send('stop', background_tasks=[]).reason


@pytest.mark.slow
@pytest.mark.parametrize('client', clients.NAMES)
def test_later_edits_beside_a_detached_process_are_only_listed_and_once(topic, client):
    agent = started(topic, client)
    agent.shell('./serve &')
    agent.finish()
    agent.send('stop')
    agent.send('prompt')
    agent.send('stop')
    for is_first in (True, False):
        topic.write('migrations/1.sql', f'by the person {is_first}')
        assert ('migrations/1.sql' in agent.send('prompt').message) is is_first
        assert agent.send('stop').verdict == 'allow'


@pytest.mark.slow
def test_a_detached_process_is_forgotten_in_time(topic, monkeypatch):
    monkeypatch.setattr(background, '_LONGEST_UNLISTED', 0)
    agent = started(topic)
    agent.shell('./serve &')
    for event in ('stop', 'prompt', 'stop', 'prompt', 'stop'):
        agent.send(event)
    topic.write('migrations/1.sql', 'by the person')
    assert agent.send('prompt').raw == agent.send('stop').raw == {}


@pytest.mark.slow
def test_a_command_that_codex_never_ends_is_blamed_once(topic):
    agent = started(topic, 'codex')
    add_record(agent, {})
    agent.send('before', tool_name='Bash', tool_input={'command': './serve'}, tool_use_id='e1')
    for path, verdict in (('.env', 'deny'), ('migrations/1.sql', 'allow')):
        agent.send('stop')
        topic.write(path, 'changed')
        assert path in agent.send('prompt').message
        assert agent.send('stop').verdict == verdict


def test_a_listed_task_that_is_over_is_not_suspected(topic):
    agent = started(topic)
    agent.send('stop', background_tasks=[{**TASKS[0], 'status': 'completed'}])
    topic.write('migrations/1.sql', 'by the person')
    assert agent.send('prompt').raw == agent.send('stop').raw == {}
