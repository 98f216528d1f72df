import json

import pytest

from fdd_hooks.model import Pit
from fdd_hooks.pits import pit_file, strictness
from testing.agent import Agent

PUSH = {'kind': 'command', 'runs': 'git push', 'unless_called': 'mcp:ci/run_tests'}
SCHEMA = {'kind': 'protect', 'paths': 'db/**', 'unless_called': 'mcp:ci/*'}
TESTS = 'mcp__ci__run_tests'
SPELLINGS = {
    'claude': TESTS,
    'codex': TESTS,
    'gemini': 'mcp_ci_run_tests',
    'copilot': 'ci-run_tests',
    'opencode': 'ci_run_tests',
    'cursor': 'MCP:run_tests',
}


def start(repo, rule, client='claude', **options):
    repo.rule(**rule)
    repo.write('src/a.py')
    repo.write('db/schema.sql')
    repo.save()
    repo.git('switch', '-qc', 'work')
    agent = Agent(repo, client, **options)
    agent.send('prompt')
    return agent


def call(agent, tool=TESTS, *, succeeds=True, **arguments):
    assert agent.call(tool, **arguments).verdict == 'allow'
    if agent.client.NAME == 'gemini':
        agent.send('after', **agent.last_call, tool_response={'error': not succeeds})
    elif agent.client.NAME == 'codex':
        agent.send('after', **agent.last_call, tool_response={'isError': not succeeds})
    else:
        agent.finish(succeeds=succeeds)


def write(agent, path, content='new\n'):
    reply = agent.write(path, content)
    if reply.verdict == 'allow':
        agent.repo.write(path, content)
        agent.finish()
    return reply.verdict


def push(agent, line='git push'):
    return agent.shell(line).verdict


@pytest.mark.parametrize('client', SPELLINGS)
def test_a_call_that_succeeded_lifts_the_rule_until_an_edit(repo, client):
    agent = start(repo, PUSH, client)
    assert 'First call mcp:ci/run_tests, after your last edit.' in agent.shell('git push').reason
    call(agent, SPELLINGS[client].replace('run_tests', 'list'))
    assert push(agent) == 'deny'
    call(agent, SPELLINGS[client], succeeds=False)
    assert 'did not count: it failed' in agent.shell('git push').reason
    call(agent, SPELLINGS[client])
    assert push(agent) == 'allow'
    write(agent, 'src/a.py')
    assert 'src/a.py changed after it' in agent.shell('git push').reason


def test_the_generated_hook_hears_the_end_of_the_call(repo):
    repo.rule(**PUSH)
    assert repo.fdd('generate', '--agent', 'claude').code == 0
    agent = start(repo, PUSH, real=True)
    assert push(agent) == 'deny'
    call(agent)
    assert push(agent) == 'allow'


def test_a_call_counts_only_from_its_end_and_only_in_its_session(repo):
    agent = start(repo, PUSH)
    agent.call(TESTS)
    under_way = agent.last_call
    assert push(agent) == 'deny'
    agent.send('after', **under_way, tool_response={})
    assert (push(agent), push(Agent(repo, session='other'))) == ('allow', 'deny')


def test_a_call_is_heard_though_a_prompt_came_meanwhile(repo):
    agent = start(repo, PUSH)
    agent.call(TESTS)
    agent.send('prompt')
    agent.finish()
    assert push(agent) == 'allow'


def test_each_of_two_calls_at_once_is_heard(repo):
    agent = start(repo, PUSH)
    calls = []
    for number in range(2):
        agent.call(TESTS, shard=number)
        calls.append(agent.last_call)
    agent.send('PostToolUseFailure', **calls[1])
    agent.send('after', **calls[0], tool_response={})
    assert push(agent) == 'allow'


def test_an_edit_while_it_runs_voids_it(repo):
    agent = start(repo, PUSH)
    agent.call(TESTS)
    under_way = agent.last_call
    write(agent, 'src/a.py')
    agent.send('after', **under_way, tool_response={})
    assert 'changed while its call ran' in agent.shell('git push').reason


def test_a_later_failure_leaves_a_success_standing(repo):
    agent = start(repo, PUSH)
    call(agent)
    call(agent, succeeds=False)
    assert push(agent) == 'allow'


@pytest.mark.parametrize(
    ('since', 'path', 'verdict'),
    [
        ('edit', 'notes.md', 'deny'),
        ('src/**', 'notes.md', 'allow'),
        ('src/**', 'src/a.py', 'deny'),
        ('session', 'src/a.py', 'allow'),
    ],
)
def test_since_says_which_changes_void_it(repo, since, path, verdict):
    agent = start(repo, PUSH | {'since': since})
    call(agent)
    assert push(agent, f'echo a > {path} && git push') == verdict
    repo.write(path, 'by a script\n')
    assert push(agent) == verdict


def test_a_run_or_a_call_will_do(repo):
    agent = start(repo, PUSH | {'unless_ran': '^pytest'})
    assert 'or run a command' in agent.shell('git push').reason
    assert push(agent, 'pytest && git push') == 'allow'
    agent.finish(succeeds=False)
    assert push(agent) == 'deny'
    call(agent)
    assert push(agent) == 'allow'


@pytest.mark.parametrize(
    ('entry', 'tool', 'arguments'),
    [
        ('web-search', 'WebSearch', {'query': 'a'}),
        ('web-fetch', 'WebFetch', {'url': 'http://localhost/a'}),
        ('Skill', 'Skill', {'skill': 'review'}),
        ('Grep', 'Grep', {'pattern': 'a'}),
    ],
)
def test_a_tool_rule_waits_for_any_tool(repo, entry, tool, arguments):
    agent = start(repo, {'kind': 'tool', 'tools': 'mcp:db/*', 'unless_called': entry})
    assert agent.call('mcp__db__query').verdict == 'deny'
    call(agent, tool, **arguments)
    assert agent.call('mcp__db__query').verdict == 'allow'


@pytest.mark.parametrize('entry', ['mcp:ci/*', 'mcp:ci/run_tests'])
@pytest.mark.parametrize(('server', 'verdict'), [('ci', 'allow'), ('other', 'deny')])
def test_cursor_names_the_server_only_before_the_call(repo, entry, server, verdict):
    agent = start(repo, PUSH | {'unless_called': entry}, 'cursor')
    agent.call('MCP:run_tests')
    agent.send('beforeMCPExecution', tool_name='run_tests', mcp_server_name=server)
    agent.finish()
    assert push(agent) == verdict


@pytest.mark.parametrize('since', ['edit', 'session'])
def test_a_protected_file_may_change_after_the_call(repo, since):
    agent = start(repo, SCHEMA | {'since': since})
    assert write(agent, 'db/schema.sql') == 'deny'
    call(agent)
    assert write(agent, 'db/schema.sql') == 'allow'
    assert agent.send('stop').verdict == 'allow'
    assert repo.at_commit().code == repo.in_ci().code == 0


@pytest.mark.parametrize(
    ('order', 'verdict'),
    [('script call', 'deny'), ('call script', 'allow'), ('script', 'deny'), ('tool', 'allow')],
)
def test_the_end_of_a_turn_knows_what_came_first(repo, order, verdict):
    agent = start(repo, SCHEMA)
    for step in order.split():
        if step == 'script':
            agent.shell('make')
        else:
            agent.call(TESTS)
        if step != 'call':
            repo.write('db/schema.sql', 'new\n')
        agent.finish()
    assert agent.send('stop').verdict == verdict


@pytest.mark.parametrize('since', ['edit', 'session'])
def test_a_call_counts_in_another_worktree(repo, since):
    agent = start(repo, PUSH | {'since': since})
    repo.git('worktree', 'add', '-q', '../side')
    assert push(agent, 'cd ../side && git push') == 'deny'
    call(agent)
    assert push(agent, 'cd ../side && git push') == 'allow'


@pytest.mark.parametrize(
    ('fields', 'code', 'said'),
    [
        ({'unless_called': 'ci/run_tests'}, 1, 'lacks its `mcp:`'),
        ({'unless_called': 'Bash(pytest)'}, 1, 'no name of a tool'),
        ({'unless_called': TESTS}, 0, 'only some clients spell it'),
        ({'unless_called': 'npm test'}, 0, 'goes under `unless_ran`'),
        ({'unless_called': []}, 0, 'has no effect'),
        ({'action': 'allow'}, 1, 'does nothing on an `allow`'),
        ({'gates': ['ci']}, 0, 'binds agents only'),
    ],
)
def test_mistakes_are_named(repo, fields, code, said):
    repo.rule(**PUSH | fields)
    result = repo.fdd('validate')
    assert result.code == code and said in result.said


def test_one_more_tool_loosens_the_rule():
    def trigger(*tools):
        pit = json.dumps({'trigger': PUSH | {'unless_called': tools}})
        record, _ = pit_file.parse(f'---\n{pit}\n---\n'.encode(), 'pit.md')
        return Pit(record).triggers[0]

    assert strictness.keeps(trigger('a'), trigger('a', 'b'))
    assert not strictness.keeps(trigger('a', 'b'), trigger('a'))


@pytest.mark.parametrize(
    ('rule', 'act'),
    [
        (PUSH, 'run git push'),
        (SCHEMA, 'update db/a.sql'),
        ({'kind': 'tool', 'tools': 'mcp:db/*', 'unless_called': 'mcp:ci/*'}, 'call-tool mcp:db/a'),
    ],
)
def test_an_example_has_the_call_as_a_step(repo, rule, act):
    step = 'call-tool mcp:ci/run_tests {"all": true}'
    fires = [act, f'call-tool mcp:docs/a\n{act}', f'{step}\nupdate a.py\n{act}']
    fires.append(f'{step}\nrun git pull\n{act}')
    passes = [f'{step}\n{act}', f'update a.py\n{step}\nrun ls\n{act}']
    repo.pit('rule', json.dumps({'trigger': rule, 'examples': {'fires': fires, 'passes': passes}}))
    result = repo.fdd('test')
    assert result.code == 0, result.said


def test_a_tool_rule_is_warned_of_a_tool_in_unless_ran(repo):
    repo.rule(kind='tool', tools='mcp:db/*', unless_ran=TESTS)
    assert 'under `unless_called`' in repo.fdd('validate').said


def test_a_call_lifts_the_rule_of_a_folder(repo):
    agent = start(repo, PUSH)
    repo.pit('rule', json.dumps({'within': 'src', 'trigger': PUSH}))
    repo.git('update-ref', 'refs/remotes/origin/main', 'HEAD')  # so no push sends a change there
    assert (push(agent), push(agent, 'cd src && git push')) == ('allow', 'deny')
    call(agent)
    assert push(agent, 'cd src && git push') == 'allow'
