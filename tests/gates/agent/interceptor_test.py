"""No payload and no fault of ours wedges the agent."""

import json
import sys
import time

import pytest

from fdd_hooks import clients
from fdd_hooks.gates.agent import deciding
from fdd_hooks.support import fast_json
from testing.agent import Agent
from testing.repo import FROZEN, NO_NPM, PROJECT

every_client = pytest.mark.parametrize('client', clients.NAMES)


@pytest.fixture
def project(repo):
    repo.write('migrations/1.sql')
    repo.pit('frozen', FROZEN)
    repo.pit('no-npm', NO_NPM)
    repo.fdd('generate', *(f'--agent={name}' for name in clients.NAMES))
    repo.save()
    return repo


def npm_install(agent):
    agent.shell('npm install')
    return agent.payload('before', **agent.last_call)


@pytest.mark.parametrize(
    ('data', 'report'),
    [
        (b'', 'is empty'),
        (b' \n', 'is empty'),
        (b'{"hook_event_name": "PreToolUse", "tool_na', 'cut short'),
        (b'hello', 'not JSON'),
        (b'\xff\xfe\0\x1b[2J', 'not JSON'),
        pytest.param(b'[' * 200_000, 'not JSON', id='deep'),
        (b'[]', 'not a JSON object'),
        (b'null', 'not a JSON object'),
        (b'{}', 'names no event'),
        (b'{"hook_event_name": 7}', 'names no event'),
        (b'{"hook_event_name": "PreToolUse", "tool_name": "Bash"}', '`tool_input.command`'),
    ],
)
def test_a_bad_payload_is_reported_and_the_call_goes_ahead(project, data, report):
    reply = Agent(project).send_bytes(data)
    assert list(reply.raw) == ['systemMessage']
    assert report in reply.message


@every_client
def test_an_odd_field_does_not_lose_a_denial(project, client):
    agent = Agent(project, client)
    for value in (None, 7, [], ''):
        agent.extra = dict.fromkeys(('cwd', 'session_id', 'agent_id', 'transcript_path'), value)
        assert agent.shell('npm install').verdict == 'deny'
    for value in ('\ud800', '../../x', 'a\0b'):
        agent.extra = dict.fromkeys(('session_id', 'agent_id', 'transcript_path'), value)
        assert agent.shell('npm install').verdict == 'deny'


@every_client
def test_a_mark_and_stray_bytes_do_not_lose_a_denial(project, client):
    agent = Agent(project, client)
    data = json.dumps(npm_install(agent)).encode().replace(b'install', b'install \xff\\ud83d')
    reply = agent.send_bytes(b'\xef\xbb\xbf' + data + b'\r\n')
    assert reply.verdict == 'deny'
    assert reply.reason.encode()


@every_client
def test_unknown_events_and_tools_pass_untouched(project, client):
    agent = Agent(project, client)
    assert agent.send('SomethingNew', tool_input={'command': 'npm install'}).raw == {}
    assert agent.call('mcp__db__query', command='npm install', path='migrations/1.sql').raw == {}
    assert agent.finish().raw == {}
    assert agent.send('before', tool_name='new', tool_input='plain text').raw == {}
    assert agent.send('before').raw == {}


@every_client
def test_the_client_need_not_be_named(project, client):
    agent = Agent(project, client)
    agent.extra = {'codex': {'turn_id': 't1'}, 'opencode': {'client': client}}.get(client, {})
    result = project.run('fdd', 'intercept', stdin=json.dumps(npm_install(agent)))
    assert (result.code, result.json()) == (0, agent.shell('npm install').raw)


@pytest.mark.slow
@every_client
def test_fifty_megabytes_are_judged(project, client):
    agent = Agent(project, client, real=True)
    content = f'{"x" * 999}\n' * 50_000
    assert agent.write('data.txt', content).raw == {}
    assert 'Add a new migration' in agent.write('migrations/1.sql', content).reason


@pytest.mark.slow
@pytest.mark.parametrize(
    ('client', 'event', 'verdict'),
    [
        ('claude', 'before', 'deny'),
        ('gemini', 'before', 'deny'),
        ('codex', 'after', 'allow'),
        ('claude', 'stop', 'allow'),
    ],
)
def test_a_payload_past_the_limit_stops_only_a_tool(project, client, event, verdict):
    reply = Agent(project, client, real=True).send(event, filler='x' * fast_json.MAX_PAYLOAD)
    assert reply.verdict == verdict
    assert 'larger than 64 MB' in reply.message


def hang(_hook):
    time.sleep(600)


def spin(_hook):
    while True:
        pass


def crash(_hook):
    raise KeyError('a bug')


@pytest.mark.parametrize(
    ('client', 'verdict'), [('claude', 'ask'), ('gemini', 'deny'), ('codex', 'deny')]
)
@pytest.mark.parametrize(
    ('step', 'fault', 'limit'),
    [
        ('_judge', spin, 'TOOL_SECONDS'),
        ('_judge', hang, 'CALL_SECONDS'),
        ('_after_judging', hang, 'CALL_SECONDS'),
    ],
)
def test_past_the_deadline_a_person_decides(
    project, monkeypatch, client, verdict, step, fault, limit
):
    monkeypatch.setattr(deciding, step, fault)
    monkeypatch.setattr(deciding, limit, 0.01)
    agent = Agent(project, client)
    reply = agent.shell('ls')
    assert reply.verdict == verdict
    assert 'within 0.01 seconds' in reply.reason
    assert 'within 0.01 seconds' in agent.finish().message


def test_waiting_for_a_busy_machine_changes_no_verdict(project, monkeypatch):
    monkeypatch.setattr(deciding, '_judge', lambda _hook: time.sleep(0.3))
    monkeypatch.setattr(deciding, 'TOOL_SECONDS', 0.1)
    assert Agent(project).shell('ls').verdict == 'allow'


def test_past_the_deadline_a_turn_may_end(project, monkeypatch):
    monkeypatch.setattr(deciding, '_judge', spin)
    monkeypatch.setattr(deciding, 'TURN_SECONDS', 0.01)
    assert list(Agent(project).send('stop').raw) == ['systemMessage']


@pytest.mark.parametrize('client', ['claude', 'gemini', 'codex'])
def test_our_deadlines_are_inside_the_clients(project, client):
    adapter = clients.get(client)
    groups = json.loads(project.read(adapter.CONFIG))['hooks'].values()
    allowed = (
        min(group[0].get('hooks', group)[0]['timeout'] for group in groups)
        / adapter.config().timeout_unit
    )
    assert deciding.TURN_SECONDS < deciding.CALL_SECONDS < allowed


@every_client
def test_after_a_fault_of_ours_the_call_goes_ahead(project, monkeypatch, client):
    monkeypatch.setattr(deciding, '_judge', crash)
    reply = Agent(project, client).shell('npm install')
    assert reply.verdict == 'allow'
    assert reply.message.startswith('fdd could not check this step')


@pytest.mark.parametrize('step', ['_after_judging', '_conclude'])
def test_a_later_fault_does_not_undo_a_denial(project, monkeypatch, step):
    monkeypatch.setattr(deciding, step, crash)
    reply = Agent(project).shell('npm install')
    assert reply.verdict == 'deny'
    assert 'goes ahead' not in reply.message


@pytest.mark.parametrize('client', ['gemini', 'codex'])
def test_a_fault_never_sends_an_ask_to_a_client_that_cannot_ask(project, monkeypatch, client):
    project.rule(kind='command', pattern='^make', action='ask')
    monkeypatch.setattr(deciding, '_conclude', crash)
    assert Agent(project, client).shell('make').verdict == 'deny'


@every_client
@pytest.mark.shortcut
def test_a_harmless_call_imports_nothing_slow(project, client):
    project.rule('todo', kind='content', pattern='TODO')
    project.rule('push', kind='command', pattern='^git push', unless_ran='^pytest')
    project.write('a.txt', 'TODO\nold\n')
    agent = Agent(project, client, real=True)
    time.sleep(0.1)  # the cache does not trust a pit that was written in this clock tick
    launch = (sys.executable, '-I', '-S', '-X', 'importtime', str(PROJECT / 'fdd_hooks/launch.py'))
    for act in (lambda: agent.shell('ls -l'), lambda: agent.write('a.txt', 'TODO\nnew\n')):
        act()  # also fills the cache
        for event in ('before', 'after'):
            payload = json.dumps(agent.payload(event, **agent.last_call))
            result = project.run(*launch, str(PROJECT), client, stdin=payload)
            imported = {line.rpartition('|')[2].strip() for line in result.err.splitlines()}
            assert result.out == ('{}\n' if client in ('cursor', 'opencode') else '')
            if client == clients.DEFAULT:
                assert not [name for name in imported if name.endswith(clients.NAMES[1:])]
            assert 'fdd_hooks.gates.agent.screen' in imported
            assert not imported & {
                're',
                'json',
                'typing',
                'subprocess',
                'yaml',
                'enum',
                'collections',
                'fdd_hooks.kinds',
                'fdd_hooks.repo.git',
            }
