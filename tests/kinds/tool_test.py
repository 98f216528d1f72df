import json

import pytest

from fdd_hooks.clients.event import BEFORE_TOOL, Event
from fdd_hooks.kinds.shared import tool_names
from testing.agent import Agent
from testing.samples import Sample

SAMPLE = Sample(
    {'kind': 'tool', 'tools': ['mcp:team-db/*'], 'arguments': {'sql': r'(?i)\bdrop\b'}},
    fires='call-tool mcp:team-db/run_query {"sql": "DROP TABLE users"}',
    passes='call-tool mcp:team-db/run_query {"sql": "select dropped from users"}',
)
RESOURCE = {'server': 'team-db', 'uri': 'db://x'}
NAMES = [
    ('mcp:team-db/notes.add', 'claude', 'mcp__team-db__notes_add', {}, True),
    ('mcp:team-db/notes.add', 'codex', 'mcp__team_db__notes_add', {}, True),
    ('mcp:team-db/notes.add', 'gemini', 'mcp_team-db_notes.add', {}, True),
    ('mcp:Team_DB', 'claude', 'mcp__team-db__run_query', {}, True),
    ('mcp:*/{drop,delete}-*', 'codex', 'mcp__github__delete_file', {}, True),
    ('mcp:db-[0-9]/*', 'codex', 'mcp__db_5__run', {}, True),
    ('mcp:*', 'claude', 'mcp__a__b', {}, True),
    ('mcp:*', 'claude', 'WebSearch', {}, False),
    ('mcp:team/*', 'codex', 'mcp__team_db__run_query', {}, False),
    ('mcp:team-db/run', 'claude', 'mcp__team-db__run_query', {}, False),
    ('mcp:team-db/*', 'claude', 'mcp__team-db-test__run_query', {}, False),
    ('mcp:team-db/*', 'codex', 'read_mcp_resource', RESOURCE, True),
    ('mcp:team-db/read_mcp_resource', 'claude', 'ReadMcpResourceTool', RESOURCE, True),
    ('mcp:team-db/*', 'gemini', 'read_mcp_resource', {'uri': 'team-db:db://x'}, True),
    ('mcp:team-db/run_query', 'codex', 'read_mcp_resource', RESOURCE, False),
    ('mcp:wiki/*', 'codex', 'read_mcp_resource', RESOURCE, False),
    ('web-search', 'claude', 'WebSearch', {}, True),
    ('web-search', 'gemini', 'google_web_search', {}, True),
    ('web-search', 'claude', 'WebFetch', {'url': 'https://a.test'}, False),
    ('web-fetch', 'gemini', 'web_fetch', {'prompt': 'no address'}, True),
    ('shell', 'gemini', 'run_shell_command', {'command': 'ls'}, True),
    ('shell', 'claude', 'mcp__a__shell', {}, False),
    ('Agent', 'claude', 'Agent', {}, True),
    ('Read', 'claude', 'Read', {'file_path': '/elsewhere'}, True),
]


@pytest.mark.parametrize(('entry', 'client', 'tool', 'arguments', 'fires'), NAMES)
def test_one_spelling_serves_every_client(repo, entry, client, tool, arguments, fires):
    repo.rule(kind='tool', tools=entry)
    assert (Agent(repo, client).call(tool, **arguments).verdict == 'deny') == fires


def test_the_true_names_settle_where_a_server_ends(repo):
    repo.rule(kind='tool', tools='mcp:team/*')
    agent = Agent(repo, 'gemini')
    agent.extra = {'mcp_context': {'server_name': 'team-db', 'tool_name': 'run'}}
    assert agent.call('mcp_team-db_run').raw == {}


@pytest.mark.parametrize(
    ('entry', 'when_joined', 'without_server'),
    [
        ('mcp:team-db/run_query', True, True),
        ('mcp:*/run_*', True, True),
        ('mcp:*/*', True, True),
        ('mcp:team-db/*', True, False),
        ('mcp:wiki/*', False, False),
        ('mcp:team-db/notes.add', False, False),
    ],
)
def test_a_client_that_says_less(entry, when_joined, without_server):
    joined, bare = Event(BEFORE_TOOL, {}), Event(BEFORE_TOOL, {})
    joined.set_joined_mcp('team-db-run_query', '-')
    bare.set_mcp('', 'run_query')
    assert bool(tool_names.first_match([entry], joined.tool_names())) == when_joined
    assert bool(tool_names.first_match([entry], bare.tool_names())) == without_server


@pytest.mark.parametrize(
    ('patterns', 'arguments', 'fires', 'exempts'),
    [
        ({'dryRun': '^true$'}, {'dryRun': True}, True, True),
        ({'dryRun': '^true$'}, {'dryRun': False}, False, False),
        ({'dryRun': '.*'}, {}, False, False),
        ({'limit': '^100$'}, {'limit': 100}, True, True),
        ({'limit': '^null$'}, {'limit': None}, True, True),
        ({'a': 'x', 'b': 'y'}, {'a': 'x', 'b': 'y'}, True, True),
        ({'a': 'x', 'b': 'y'}, {'a': 'x', 'b': 'z'}, False, False),
        ({'paths': '^docs/'}, {'paths': ['docs/a', 'src/b']}, True, False),
        ({'paths': '^docs/'}, {'paths': ['docs/a', 'docs/b']}, True, True),
        ({'paths': '^docs/'}, {'paths': []}, False, False),
        ({'batch': r'\bdrop\b'}, {'batch': [{'sql': 'begin;\ndrop'}, {}]}, True, False),
        ({'options': '"force":true'}, {'options': {'force': True}}, True, True),
        ({'options.force': '^true$'}, {'options': {'force': True}}, True, True),
        ({'steps.dry': '^true$'}, {'steps': [{'dry': True}, {}]}, True, False),
        ({'a.b': 'x'}, {'a.b': 'x'}, True, True),
    ],
)
def test_arguments_of_any_type(repo, patterns, arguments, fires, exempts):
    repo.rule('only-if', kind='tool', tools='mcp:db/*', arguments=patterns)
    repo.rule('all-but', kind='tool', tools='mcp:db/*', unless_arguments=patterns)
    reason = Agent(repo).call('mcp__db__run', **arguments).reason
    assert ('only-if' in reason, 'all-but' not in reason) == (fires, exempts)


@pytest.mark.parametrize(
    ('prompt', 'verdict'),
    [
        ('Read https://docs.test/a, then (https://docs.test).', 'allow'),
        ('Read HTTPS://Docs.Test/A', 'allow'),
        ('Compare https://docs.test/a with https://other.test/b', 'deny'),
        ('See [https://docs.test/](https://other.test)', 'deny'),
        ('https://docs.test/a,https://other.test', 'deny'),
    ],
)
def test_each_address_in_a_prompt_is_judged_alone(repo, prompt, verdict):
    repo.rule(kind='tool', tools='web-fetch', unless_arguments={'url': r'^https://docs\.test(/|$)'})
    assert Agent(repo, 'gemini').call('web_fetch', prompt=prompt).verdict == verdict


@pytest.mark.parametrize(
    ('line', 'said'),
    [
        ('tools: team-db/run', 'lacks its `mcp:`'),
        ("tools: 'mcp:'", 'names no MCP tool'),
        ("tools: 'Bash(git push:*)'", 'goes under `arguments`'),
        ('arguments: drop', 'must be `key: value` lines'),
        ('arguments: {}', 'is empty'),
        ("arguments: {sql: '('}", 'not a usable regular expression'),
        ('arguments: {sql: a, sql: b}', 'Keep one'),
    ],
)
def test_bad_input_names_its_line(repo, line, said):
    rest = '' if line.startswith('tools') else '\n    tools: shell'
    repo.pit('rule', f'trigger:\n  - kind: tool\n    {line}{rest}')
    result = repo.fdd('validate')
    assert result.code == 1 and 'rule.md:4' in result.said and said in result.said


@pytest.mark.parametrize(
    ('fields', 'said'),
    [
        ({'tools': 'shell', 'gates': 'ci'}, 'would never fire'),
        ({'tools': 'web-fetsh'}, 'Did you mean `web-fetch`?'),
        ({'tools': 'mcp__db__run'}, 'only some clients'),
        ({'tools': 'mcp:db:run'}, 'taken for the name of a server'),
    ],
)
def test_a_likely_mistake_is_warned_of(repo, fields, said):
    repo.rule(kind='tool', **fields)
    result = repo.fdd('validate')
    assert result.code == 0 and said in result.said


def test_the_hook_id_wants_an_agent_that_enforces_it(repo, monkeypatch, tmp_path):
    monkeypatch.setenv('HOME', str(tmp_path))  # the user's settings may hold an off switch
    repo.write('.fdd/config.yaml', '')
    assert repo.in_ci('fdd-tool').code == 0
    added = repo.fdd('add', 'No search', '--tools', 'web-search')
    assert 'no agent is set up' in added.said
    for result in (repo.at_commit('fdd-tool'), repo.in_ci('fdd-all'), repo.fdd('check', '--all')):
        assert result.code == 1 and 'no agent is set up' in result.said
    repo.fdd('generate')
    assert repo.at_commit('fdd-tool').code == 0
    settings = json.loads(repo.read('.claude/settings.json'))
    repo.write('.claude/settings.json', json.dumps(settings | {'disableAllHooks': True}))
    assert 'turns the hooks off' in repo.at_commit('fdd-tool').said


def test_arguments_stand_in_for_a_server_that_is_not_named(repo):
    repo.rule(**SAMPLE.trigger)
    for sql, action in (('drop table t', 'block'), ('select 1', 'allow')):
        found = repo.fdd('explain', '--json', '--tool', f'mcp:/run_query {{"sql": "{sql}"}}').json()
        assert found['verdicts'][0]['action'] == action


def test_an_ack_lifts_the_rule_on_its_branch(repo):
    repo.rule(kind='tool', tools='web-search')
    repo.save()
    repo.git('switch', '-qc', 'work')
    assert repo.fdd('ack', 'rule', '--reason', 'Research.').code == 0
    assert Agent(repo).call('WebSearch', query='a').verdict == 'allow'


def test_explain_takes_a_call(repo):
    repo.rule(**SAMPLE.trigger)
    for example, action in ((SAMPLE.fires, 'block'), (SAMPLE.passes, 'allow')):
        found = repo.fdd('explain', '--json', '--tool', example.partition(' ')[2]).json()
        assert [row['action'] for row in found['verdicts']] == [action]
    assert repo.fdd('explain', '--tool', 'mcp:a/b {"sql"').code == 2
