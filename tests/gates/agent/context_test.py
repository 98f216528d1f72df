"""What reaches the model without stopping a call: notes, and the briefing."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from fdd_hooks import clients
from testing.agent import Agent
from testing.repo import FROZEN, NO_NPM

every_client = pytest.mark.parametrize('client', clients.NAMES)


def add_note(repo, name, said=None, severity='medium', glob='db/**'):
    trigger = {'kind': 'ai-context', 'when_touching': glob}
    repo.pit(name, f'severity: {severity}\ntrigger: [{json.dumps(trigger)}]', said or 'Take care.')


def notes_in(context):
    return re.findall(r'^fdd note on .*: (\S+)$', context, re.MULTILINE)


def read(agent, path='db/a.sql'):
    """The notes in each of the two replies to one call."""
    return notes_in(agent.read(path).context), notes_in(agent.finish().context)


def told(agent, path='db/a.sql'):
    return notes_in(agent.context_of(agent.read(path)))


@pytest.fixture
def project(repo):
    for name in ('db/a.sql', 'db/b.sql', 'other.txt'):
        repo.write(name)
    add_note(repo, 'tip')
    repo.save()
    return repo


@every_client
@pytest.mark.parametrize(
    'touch',
    [
        lambda agent: agent.read('db/a.sql'),
        lambda agent: agent.edit('db/a.sql'),
        lambda agent: agent.write('db/new.sql'),
        lambda agent: agent.shell('grep -r text db'),
    ],
)
def test_a_note_comes_without_a_denial(project, client, touch):
    agent = Agent(project, client)
    reply = touch(agent)
    assert (reply.verdict, reply.message) == ('allow', '')
    assert notes_in(agent.context_of(reply)) == ['tip']


@every_client
def test_once_for_each_pit_and_session(project, client):
    agent = Agent(project, client)
    assert told(agent, 'other.txt') == []
    assert told(agent) == ['tip']
    agent.send('prompt')
    agent.send('start', source='resume')
    assert told(agent) == told(agent, 'db/b.sql') == []
    add_note(project, 'new')
    assert told(agent) == ['new']
    assert sorted(told(Agent(project, client, 's2'))) == ['new', 'tip']


@pytest.mark.parametrize('client', ['claude', 'codex'])
def test_once_for_each_sub_agent(project, client):
    agent = Agent(project, client)
    for expected in (['tip'], []):
        for extra in ({}, {'agent_id': 'a1'}, {'agent_id': 'a2'}):
            agent.extra = extra
            assert told(agent) == expected


def test_a_gemini_sub_agent_is_known_by_the_call_around_it(project):
    agent = Agent(project, 'gemini')
    call = {'tool_name': 'invoke_agent', 'tool_input': {'agent_name': 'generalist'}}
    for _ in range(2):
        agent.send('before', **call)
        assert (told(agent), told(agent)) == (['tip'], [])
        agent.send('after', **call, tool_response={})
    assert (told(agent), told(agent)) == (['tip'], [])


@pytest.mark.parametrize(
    ('client', 'event', 'fields', 'expected'),
    [
        ('claude', 'start', {'source': 'compact'}, ['tip']),
        ('codex', 'start', {'source': 'compact'}, ['tip']),
        ('gemini', 'PreCompress', {'trigger': 'manual'}, ['tip']),
        ('gemini', 'PreCompress', {'trigger': 'auto'}, []),
    ],
)
def test_again_after_compaction(project, client, event, fields, expected):
    agent = Agent(project, client)
    told(agent)
    agent.send(event, **fields)
    assert (told(agent), told(agent)) == (expected, [])


def test_gemini_gets_a_note_after_the_tool_and_not_with_a_failed_read(project):
    agent = Agent(project, 'gemini')
    assert agent.read('db/absent.sql').raw == {}
    failure = {'error': {'type': 'file_not_found'}}
    assert agent.send('after', **agent.last_call, tool_response=failure).raw == {}
    assert read(agent, 'other.txt') == ([], ['tip'])


@every_client
def test_a_denied_call_does_not_use_a_note_up(project, client):
    project.rule(kind='protect', paths='db/a.sql')
    agent = Agent(project, client)
    assert agent.edit('db/a.sql').verdict == 'deny'
    assert told(agent) == ['tip']


def test_a_note_waits_for_the_answer_to_an_ask(project):
    project.rule(kind='protect', paths='db/a.sql', action='ask')
    agent = Agent(project)
    reply = agent.edit('db/a.sql')
    assert (reply.verdict, notes_in(reply.context)) == ('ask', [])
    assert notes_in(agent.finish().context) == ['tip']


@every_client
def test_five_in_a_reply_the_most_severe_first_and_the_rest_with_the_next(project, client):
    names = {'low': 'ab', 'critical': 'cd', 'high': 'ef'}
    for severity, letters in names.items():
        for letter in letters:
            add_note(project, letter, severity=severity)
    agent = Agent(project, client)
    replies = [notes for notes in (*read(agent), *read(agent, 'other.txt')) if notes]
    assert [sorted(notes) for notes in replies] == [[*'cdef', 'tip'], [*'ab']]
    assert replies[0] == [*'cdef', 'tip']


def test_the_limit_is_a_setting(project):
    project.write('.fdd/config.yaml', 'limits: {max_pitfalls_in_context: 1}')
    add_note(project, 'urgent', severity='high')
    assert read(Agent(project)) == (['urgent'], ['tip'])


def test_what_is_held_for_a_sub_agent_does_not_go_to_its_parent(project):
    project.write('.fdd/config.yaml', 'limits: {max_pitfalls_in_context: 1}')
    add_note(project, 'urgent', severity='high')
    child = Agent(project)
    child.extra = {'agent_id': 'a1'}
    child.read('db/a.sql')
    assert told(Agent(project), 'other.txt') == []
    assert notes_in(child.finish().context) == ['tip']


@every_client
@pytest.mark.parametrize('letter', ['x', 'あ', '🙂'])
def test_each_reply_fits_the_clients_limit(project, client, letter):
    add_note(project, 'huge', letter * 30_000, 'critical')
    for name in 'ab':
        add_note(project, name, letter * (6000 // len(letter.encode())), 'high')
    agent = Agent(project, client)
    contexts = []
    for path in ('db/a.sql', 'other.txt', 'other.txt', 'other.txt'):
        contexts += filter(None, (agent.read(path).context, agent.finish().context))
    assert max(len(context.encode()) for context in contexts) <= agent.client.CONTEXT_LIMIT
    assert contexts[0].endswith(f'{letter}\n(cut short; the rest is in .fdd/pits/huge.md)')
    assert sorted(notes_in('\n'.join(contexts))) == ['a', 'b', 'huge', 'tip']


@pytest.mark.slow
def test_calls_that_run_at_once_share_one_note(project):
    project.fdd('generate')
    with ThreadPoolExecutor(6) as pool:
        replies = pool.map(lambda _: Agent(project, real=True).read('db/a.sql'), range(6))
    assert notes_in('\n'.join(reply.context for reply in replies)) == ['tip']


@every_client
def test_the_briefing(project, client):
    project.pit('frozen', FROZEN)
    project.pit('no-npm', f'{NO_NPM}    severity: high')
    project.rule('ci-only', kind='content', pattern='x', gates='ci')
    project.pit('elsewhere', f'{FROZEN}    scope: {{type: temporary, branch: other}}')
    reply = Agent(project, client).send('start', source='startup')
    assert reply.verdict == 'allow' and 'systemMessage' not in reply.raw
    assert reply.context.startswith('fdd enforces 4 rules')
    assert briefed(reply.context) == ['no-npm', 'ci-only', 'frozen', 'tip']


def briefed(context):
    return re.findall(r'^- \[(.*?)\]', context, re.MULTILINE)


@pytest.mark.parametrize(
    ('trigger', 'body', 'line'),
    [
        ({'kind': 'command', 'pattern': '^npm', 'message': 'Use bun.'}, 'Other.', 'Use bun.'),
        ({'kind': 'command', 'pattern': '^npm'}, '# Why\nUse\nbun.\n\nMore.', 'Use bun.'),
        ({'kind': 'command', 'pattern': '^npm'}, '', 'See .fdd/pits/rule.md.'),
        ({'kind': 'command', 'runs': 'npm ci'}, 'Use bun.', 'Use bun. (blocks `npm ci`)'),
        ({'kind': 'command', 'runs': 'npm ci', 'unless_ran': '^x'}, 'Test.', 'Test.'),
        ({'kind': 'content', 'pattern': 'a+', 'scope': 'db/**'}, 'No.', 'No. (in db/**)'),
        ({'kind': 'tool', 'tools': 'shell', 'arguments': {'command': 'a+'}}, 'No.', 'No.'),
        ({'kind': 'ai-context', 'when_touching': 'db/**'}, 'Later.', '(gives a note on db/**)'),
    ],
)
def test_the_briefing_gives_the_advice_and_no_pattern(repo, trigger, body, line):
    repo.rule('rule', body, **trigger)
    assert Agent(repo).send('start').context.split('\n')[1] == f'- [rule] {line}'


@pytest.mark.parametrize(('count', 'fit'), [(25, True), (100, False)])
def test_the_briefing_fits_each_client_and_counts_what_it_leaves_out(repo, count, fit):
    for number in range(count):
        trigger = {'kind': 'command', 'pattern': 'x', 'message': 'Größe ' * 100}
        repo.pit(f'p{number}', f'title: {"long " * 100}\ntrigger: [{json.dumps(trigger)}]')
    for client in ('claude', 'codex', 'gemini'):
        agent = Agent(repo, client, session=client)
        context = agent.send('start').context
        more = re.findall(r'- and (\d+) more; `fdd list` shows them', context)

        assert len(context.encode()) <= agent.client.CONTEXT_LIMIT
        assert context.endswith('Do not work around it.') and bool(more) != fit
        assert len(briefed(context)) + sum(map(int, more)) == count


@every_client
def test_the_briefing_is_repeated_after_compaction(project, client):
    agent = Agent(project, client)
    agent.send('start', source='startup')
    if client == 'gemini':
        assert agent.send('PreCompress', trigger='manual').raw == {}
        reply = agent.send('prompt')
    else:
        reply = agent.send('start', source='compact')
    assert reply.context.startswith('fdd enforces 1 rule')


@every_client
def test_no_pits_no_briefing(repo, client):
    repo.write('.fdd/config.yaml', 'version: 1\n')
    assert Agent(repo, client).send('start').raw == {}
