"""Script hooks: a team's own programs, on an agent's events."""

import fcntl
import json
import sys

import pytest

from fdd_hooks import clients
from fdd_hooks.gates.agent import scripts
from fdd_hooks.pits.config_file import EVENTS
from testing.agent import Agent
from testing.repo import NO_NPM

every_client = pytest.mark.parametrize('client', clients.NAMES)
LOG = 'cat >>../events; echo >>../events'


def says(**decision):
    return f"cat <<'END'\n{json.dumps(decision)}\nEND"


def hook(repo, body, name='check', **fields):
    """Add a shell script, and its entry in the config."""
    repo.write(f'hooks/{name}', f'#!/bin/sh\n{body}\n', executable=True)
    entry = {'name': name, 'command': f'hooks/{name}', 'events': 'before-tool', 'timeout': 60}
    config = repo.read('.fdd/config.yaml') if repo.exists('.fdd/config.yaml') else 'hooks:\n'
    repo.write('.fdd/config.yaml', f'{config}- {json.dumps(entry | fields)}\n')


def logged(repo):
    lines = repo.read('../events').splitlines() if repo.exists('../events') else []
    return [json.loads(line) for line in lines]


@every_client
@pytest.mark.parametrize('names', [list(EVENTS), list(EVENTS.values())])
def test_every_event_by_name_and_by_alias(repo, client, names):
    hook(repo, LOG, events=names)
    agent = Agent(repo, client)
    agent.send('start')
    agent.send('prompt', prompt='Do it.')
    agent.shell('ls')
    agent.finish(succeeds=False)
    agent.send('PreCompress', trigger='manual')
    agent.send('stop')
    agent.send('end')
    assert [(event['event'], event['input'], event['succeeded']) for event in logged(repo)] == [
        ('session.start', {}, None),
        ('agent.start', {'prompt': 'Do it.'}, None),
        ('tool.call.before', {'command': 'ls'}, None),
        ('tool.call.after', {'command': 'ls'}, False),
        ('agent.complete', {}, None),
        ('session.end', {}, None),
    ]


@every_client
def test_the_event_is_the_same_from_every_client(repo, client):
    hook(repo, f'{LOG}; echo "$PWD"')
    repo.write('web/a.txt')
    agent = Agent(repo, client)
    agent.cwd += '/web'
    assert agent.edit('a.txt').message == f'check: {repo.path}'
    [event] = logged(repo)
    assert event.pop('timestamp').endswith('+00:00')
    assert event == {
        'version': 1,
        'event': 'tool.call.before',
        'agent': client,
        'session_id': 's1',
        'cwd': agent.cwd,
        'tool': 'write' if client == 'cursor' else 'edit',
        'input': {'paths': ['web/a.txt']},
        'succeeded': None,
        'env': {'branch': 'main', 'root': str(repo.path)},
        'metadata': agent.payload('before', **agent.last_call),
    }


@pytest.mark.parametrize(
    'arguments', [{'content': 'x' * 3_000_000}, {f'key{n}': 'x' * 100 for n in range(5000)}]
)
def test_the_variable_leaves_large_fields_out(repo, arguments):
    hook(repo, f"""{LOG}; printf '%s\\n' "$FDD_EVENT" >>../events""")
    assert Agent(repo).call('Write', file_path='a.txt', **arguments).raw == {}
    whole, small = logged(repo)
    assert whole.pop('metadata')['tool_input'] == {'file_path': 'a.txt', **arguments}
    assert len(json.dumps(small.pop('metadata'))) < 1000
    assert small == whole


@pytest.mark.parametrize(
    ('when', 'act', 'runs'),
    [
        ({'command': r'^git commit\b'}, ('shell', 'cd . && git commit -m x'), True),
        ({'command': r'^git commit\b'}, ('shell', 'sh -c "git commit"'), True),
        ({'command': r'^git commit\b'}, ('shell', 'echo "git commit"'), False),
        ({'command': '.'}, ('write', 'a.txt'), False),
        ({'tool': ['write', 'edit']}, ('write', 'a.txt'), True),
        ({'tool': ['write', 'edit']}, ('shell', 'ls'), False),
        ({'tool': 'mcp__tracker__close'}, ('call', 'mcp__tracker__close'), True),
        ({'paths': 'db/**'}, ('write', 'db/a.sql'), True),
        ({'paths': 'db/**'}, ('shell', 'echo >db/a.sql'), True),
        ({'paths': 'db/**'}, ('write', 'a.sql'), False),
        ({'paths': 'db/**', 'tool': 'shell'}, ('write', 'db/a.sql'), False),
    ],
)
@every_client
def test_when(repo, client, when, act, runs):
    hook(repo, LOG, when=when)
    getattr(Agent(repo, client), act[0])(act[1])
    assert len(logged(repo)) == runs


def test_arguments_pass_through_no_shell(repo):
    hook(repo, """printf '<%s>' "$@" """, args=['a b', '$HOME', '*', '; ls', '010', ''])
    assert Agent(repo).shell('ls').message == 'check: <a b><$HOME><*><; ls><010><>'


def test_a_command_may_name_an_interpreter(repo):
    hook(repo, 'echo "$1 $2"', command='sh hooks/check one', args=['two'])
    assert Agent(repo).shell('ls').message == 'check: one two'


def test_higher_priority_first_then_as_listed(repo):
    for name, priority in {'a': -1, 'b': 0, 'c': 10, 'd': 0}.items():
        hook(repo, 'echo ran', name, priority=priority)
    assert Agent(repo).shell('ls').message == 'c: ran\nb: ran\nd: ran\na: ran'


@pytest.mark.parametrize(
    ('first', 'verdict', 'goes_on'),
    [
        (says(decision='allow'), 'allow', True),
        (says(decision='ask'), 'ask', True),
        (says(decision='deny'), 'deny', False),
        (says(decision='DENY') + '\nexit 1', 'deny', False),
        (says(**{'continue': False}), 'allow', False),
        ('exit 2', 'allow', True),
    ],
)
def test_what_ends_the_chain(repo, first, verdict, goes_on):
    hook(repo, first, 'first')
    hook(repo, f'{LOG}\n{says(decision="allow")}', 'second')
    assert Agent(repo).shell('ls').verdict == verdict
    assert len(logged(repo)) == goes_on


@pytest.mark.parametrize('client', [name for name in clients.NAMES if name != 'cursor'])
def test_each_field_of_a_decision_reaches_its_reader(repo, client):
    fields = {'reason': 'Why.', 'message': 'Person.', 'metadata': {'additionalContext': 'Model.'}}
    hook(repo, says(decision='allow', **fields), 'yes', when={'command': '^ls'})
    hook(repo, says(decision='deny', **fields), 'no', when={'command': '^pwd'})
    agent = Agent(repo, client)
    reply = agent.shell('ls')
    assert 'allow' not in json.dumps(reply.raw)
    assert (reply.message, agent.context_of(reply)) == ('yes: Person.', 'Model.')
    reply = agent.shell('pwd')
    assert (reply.verdict, reply.reason) == ('deny', 'no: Why.\n\nModel.')
    assert reply.message.endswith('no: Person.')


def test_output_around_a_decision_is_the_message(repo):
    decision = json.dumps({'decision': 'deny', 'reason': 'No.', 'metadata': {}}, indent=2)
    hook(repo, f"""echo before; echo '{decision}'; echo '{{"log": 1}}'; echo noise >&2""")
    reply = Agent(repo).shell('ls')
    assert (reply.verdict, reply.reason) == ('deny', 'check: No.')
    assert reply.message == 'check: before\n{"log": 1}\nnoise'


def test_no_script_overrules_a_pit(repo):
    repo.pit('no-npm', NO_NPM)
    repo.rule(kind='command', pattern='^make', action='ask')
    hook(repo, says(decision='allow', **{'continue': False}), priority=1000)
    assert Agent(repo).shell('npm install').verdict == 'deny'
    assert Agent(repo).shell('make').verdict == 'ask'


FAULTS = [
    ('echo oops >&2; exit 3', {}, 'failed with exit code 3.\noops'),
    ('kill -9 $$', {}, 'failed with exit code -9'),
    ('exec sleep 600', {'timeout': 0.1}, 'timed out after 0.1 seconds'),
    ('exec yes', {'timeout': 0.1}, 'timed out'),
    ('', {'command': 'hooks/absent'}, '.fdd/config.yaml:2'),
    ('', {'command': 'no-such-program --flag'}, 'cannot be started'),
    ('', {'command': '.fdd/config.yaml'}, 'Permission denied'),
    (says(decision='maybe'), {}, 'use allow, deny or ask'),
    (says(decision=False), {}, 'use allow, deny or ask'),
    ("""echo '{"decision": "deny", "reason": "a "b" c"}'""", {}, 'not valid JSON'),
    ('''echo "{'decision': 'deny'}"''', {}, 'not valid JSON'),
]


@pytest.mark.parametrize(('body', 'fields', 'report'), FAULTS)
@pytest.mark.parametrize('on_error', ['warn', 'deny'])
def test_a_script_that_fails_is_reported(repo, body, fields, report, on_error):
    hook(repo, body, on_error=on_error, **fields)
    hook(repo, LOG, 'next')
    reply = Agent(repo).shell('ls')
    assert reply.message.startswith('fdd: the script hook `check` ')
    assert report in reply.message
    assert (reply.verdict, len(logged(repo))) == (
        ('deny', 0) if on_error == 'deny' else ('allow', 1)
    )


def test_a_timeout_ends_the_scripts_children_too(repo):
    """They inherit a lock, which is free only once all of them are gone."""
    program = (
        'import fcntl, os, time; lock = open("../lock", "w"); fcntl.flock(lock, fcntl.LOCK_EX); '
        'os.fork(); print("started", flush=True); time.sleep(60); open("../survived", "w")'
    )
    for seconds in (0.5, 10):  # the second is for a machine too busy to start it in time
        repo.write('.fdd/config.yaml', 'hooks:\n')
        hook(repo, '', command=sys.executable, args=['-c', program], timeout=seconds)
        if Agent(repo).shell('ls').message.count('started') == 2:
            break
    with open(repo.path / '../lock') as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
    assert not repo.exists('../survived')


@pytest.mark.slow
def test_a_child_left_running_does_not_hold_the_reply_up(repo):
    waits = 'for _ in $(seq 600); do [ -e ../go ] && exit; sleep 0.1; done; touch ../gave-up'
    hook(repo, f'({waits}) &\n{says(decision="deny")}')
    assert Agent(repo).shell('ls').verdict == 'deny'
    assert not repo.exists('../gave-up')
    repo.write('../go')


def test_the_chain_has_a_deadline_of_its_own(repo, monkeypatch):
    monkeypatch.setattr(scripts, 'CHAIN_SECONDS', 0)
    hook(repo, 'exec sleep 600')
    assert 'timed out after 0.01 seconds' in Agent(repo).shell('ls').message


@pytest.mark.parametrize(
    'body',
    [
        r"printf '\377\376\000\033[2J\007 rubbish'",
        r"printf '\033[2J \355\241\200 rubbish'",
        'echo "[1, 2]"',
        'yes "[" | head -c 200000 | tr -d "\\n"',
        """yes '{"a":' | head -c 900000""",
        'yes | head -c 30000000',
        'yes | head -c 30000000 >&2',
    ],
)
def test_rubbish_and_megabytes_become_a_short_message(repo, body):
    hook(repo, body)
    reply = Agent(repo).shell('ls')
    assert list(reply.raw) == ['systemMessage']
    assert len(reply.message) < 5000
    assert reply.message.replace('\n', '').isprintable()


def test_fields_of_the_wrong_type_do_not_lose_a_deny(repo):
    hook(repo, says(decision='deny', reason=7, message=None, metadata=[]))
    assert Agent(repo).shell('ls').reason == 'check: it gave no reason'


def test_a_script_need_not_read_a_large_event(repo):
    hook(repo, says(decision='deny'))
    assert Agent(repo).write('a.txt', 'x' * 5_000_000).verdict == 'deny'


@pytest.mark.parametrize('decision', ['allow', 'ask'])
def test_long_context_is_cut_to_the_clients_limit(repo, decision):
    for name in 'ab':
        hook(repo, says(decision=decision, metadata={'additionalContext': name * 50_000}), name)
    agent = Agent(repo)
    assert 0 < len(agent.shell('ls').context) <= agent.client.CONTEXT_LIMIT


@every_client
def test_a_deny_where_there_is_nothing_to_stop_is_a_warning(repo, client):
    hook(repo, says(decision='deny', reason='No.'), events=['session-start', 'after-tool'])
    agent = Agent(repo, client)
    agent.shell('ls')
    for reply in (agent.send('start'), agent.finish()):
        assert (reply.verdict, reply.message, reply.context) == (
            'allow',
            'check: No.',
            'check: No.',
        )


@every_client
def test_a_deny_refuses_a_prompt(repo, client):
    hook(repo, says(decision='deny', reason='No.'), events='before-agent')
    reply = Agent(repo, client).send('prompt')
    assert (reply.verdict, reply.reason) == ('deny', 'check: No.')


@every_client
@pytest.mark.parametrize(('reason', 'times'), [('Not yet.', 1), ('Attempt $$.', 3)])
def test_a_deny_at_the_end_of_a_turn_cannot_loop(repo, client, reason, times):
    decision = json.dumps({'decision': 'deny', 'reason': reason})
    hook(repo, f'cat <<END\n{decision}\nEND', events='after-agent')
    agent = Agent(repo, client)
    for _turn in range(2):
        agent.send('prompt')
        count = 0
        while count < 10 and agent.send('stop', stop_hook_active=count > 0).verdict == 'deny':
            count += 1
            if agent.client.PROMPTS_AFTER_SEND_BACK:
                agent.send('prompt')
        assert count == times


def test_a_broken_entry_is_reported_and_the_others_run(repo):
    hook(repo, LOG, 'broken', events='before-tol')
    hook(repo, LOG)
    assert '.fdd/config.yaml:2' in Agent(repo).shell('ls').message
    assert len(logged(repo)) == 1


def test_another_repositorys_scripts_are_not_run(repo):
    repo.pit('no-npm', NO_NPM)
    other = repo.create(repo.path.parent / 'other')
    hook(other, LOG)
    Agent(repo).shell('cd ../other && touch a.txt')
    assert logged(other) == []


def test_an_object_with_no_known_key_is_reported(repo):
    hook(repo, says(permissionDecision='deny'))
    assert 'none of decision, reason' in Agent(repo).shell('ls').message


def test_after_a_removal_the_paths_are_still_known(repo):
    hook(repo, LOG, events='after-tool', when={'paths': 'src/**'})
    repo.write('src/a')
    agent = Agent(repo)
    agent.shell('rm src/a')
    (repo.path / 'src/a').unlink()
    agent.finish()
    assert [event['input']['paths'] for event in logged(repo)] == [['src/a']]
