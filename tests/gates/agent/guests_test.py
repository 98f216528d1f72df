"""Copilot, VS Code and Cursor: their tools, their replies, and their use of Claude Code's config.

The payloads of VS Code and Cursor are written from their docs and source, not recorded.
"""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from fdd_hooks import clients
from fdd_hooks.gates.agent import interceptor
from testing import payloads
from testing.agent import Agent, Reply
from testing.repo import FROZEN, NO_NPM, PROJECT, process_state

FIRST_RELEASE = PROJECT / 'tests/fixtures/e76ff31/repo'
CLAUDE = '.claude/settings.json'
SQL = 'migrations/1.sql'
PATCH = f'*** Begin Patch\n*** Update File: {SQL}\n@@\n-one\n+two\n*** End Patch\n'
every_guest = pytest.mark.parametrize('guest', clients.GUESTS)


@pytest.fixture
def project(repo, tmp_path, monkeypatch):
    monkeypatch.setenv('HOME', str(tmp_path))
    repo.write(SQL, 'one\n')
    repo.write('src/secret.txt', 'hunter2\n')
    repo.write('src/app.py', 'x = 1\n')
    repo.pit('frozen', FROZEN)
    repo.pit('no-npm', NO_NPM)
    repo.rule('secret', kind='protect', paths='src/secret.txt', permissions={'read': 'deny'})
    repo.rule('no-print', kind='content', pattern='print')
    repo.rule('release', kind='command', pattern='^release', unless_ran='^echo|^exit|^check')
    repo.rule('no-db', kind='tool', tools=['mcp:team-db/*', 'web-fetch'])
    repo.fdd('generate', '--agent', 'claude')
    repo.save()
    return repo


def call(client, repo, tool, arguments, **fields):
    common = {'session_id': 's1', 'tool_name': tool, 'tool_input': arguments}
    own = {
        'copilot': {'timestamp': 'now', 'cwd': str(repo.path)},
        'vscode': {'timestamp': 'now', 'cwd': str(repo.path), 'tool_use_id': '1'},
        'cursor': {'cursor_version': '2.4.0', 'workspace_roots': [str(repo.path)]},
    }
    event = 'preToolUse' if client == 'cursor' else 'PreToolUse'
    return {'hook_event_name': event, **common, **own[client], **fields}


def output(repo, payload):
    """As the hook in Claude Code's config answers."""
    with process_state(repo.path, {}):
        return interceptor.answer(payload, clients.identify('claude', payload), 'claude')


def through(repo, config, data, guest, event='PreToolUse'):
    """What the committed command prints."""
    if config.startswith('.cursor'):
        event = event[0].lower() + event[1:]
    entry = json.loads(repo.read(config))['hooks'][event][-1]
    env = dict.fromkeys(('CLAUDE_PROJECT_DIR', clients.get(guest).ROOT_VARIABLE), str(repo.path))
    command = entry.get('hooks', [entry])[0]['command']
    result = repo.run('bash', '-c', command, stdin=data, env={**env, 'PATH': '/usr/bin:/bin'})
    assert result.code == 0
    return result.out


def npm_install(repo, guest):
    tool = 'Shell' if guest == 'cursor' else 'Bash'
    return json.dumps(call(guest, repo, tool, {'command': 'npm install'}))


def is_denial(guest, printed):
    key = 'permission' if guest == 'cursor' else 'permissionDecision'
    return Reply.of(printed).raw.get(key) == 'deny'


def tells_the_model(guest, printed):
    key = 'additional_context' if guest == 'cursor' else 'additionalContext'
    return Reply.of(printed).raw.get(key, '')


@pytest.mark.parametrize(
    ('client', 'tool', 'arguments', 'pit'),
    [
        ('copilot', 'Edit', {'path': SQL, 'old_str': 'one', 'new_str': 'two'}, 'frozen'),
        ('copilot', 'Edit', PATCH, 'frozen'),
        ('copilot', 'Edit', {'command': 'view', 'path': SQL}, None),
        ('copilot', 'Edit', {'command': 'create', 'path': 'a', 'file_text': 'print'}, 'no-print'),
        ('copilot', 'Write', {'path': 'a.py', 'file_text': 'print(1)'}, 'no-print'),
        ('copilot', 'Read', {'path': 'src/secret.txt'}, 'secret'),
        ('copilot', 'Read', {'path': 'src'}, None),
        ('copilot', 'Grep', {'pattern': 'hunter', 'paths': ['migrations', 'src']}, 'secret'),
        ('copilot', 'Grep', {'pattern': 'HUNTER', '-i': True}, 'secret'),
        ('copilot', 'Grep', {'pattern': 'hunter', 'paths': 'migrations'}, None),
        ('copilot', 'Glob', {'pattern': '**'}, None),
        ('copilot', 'team-db-notes-add', {}, 'no-db'),
        ('copilot', 'read_bash', {'shellId': '1'}, None),
        ('vscode', 'run_in_terminal', {'command': 'npm install'}, 'no-npm'),
        (
            'vscode',
            'create_and_run_task',
            {'task': {'command': 'npm', 'args': ['install']}},
            'no-npm',
        ),
        ('vscode', 'create_file', {'filePath': 'a.py', 'content': 'print(1)'}, 'no-print'),
        ('vscode', 'replace_string_in_file', {'filePath': SQL, 'oldString': 'one'}, 'frozen'),
        (
            'vscode',
            'multi_replace_string_in_file',
            {'replacements': [{'filePath': 'src/app.py'}, {'filePath': SQL, 'oldString': 'one'}]},
            'frozen',
        ),
        (
            'vscode',
            'insert_edit_into_file',
            {'filePath': 'src/app.py', 'code': 'print'},
            'no-print',
        ),
        ('vscode', 'edit_notebook_file', {'filePath': 'a.ipynb', 'newCode': ['print']}, 'no-print'),
        ('vscode', 'apply_patch', {'input': PATCH}, 'frozen'),
        ('vscode', 'read_file', {'filePath': 'src/secret.txt'}, 'secret'),
        ('vscode', 'grep_search', {'query': 'hunter', 'includePattern': 'src/**'}, 'secret'),
        ('vscode', 'grep_search', {'query': 'hunter', 'includePattern': '**/*.py'}, None),
        ('vscode', 'grep_search', {'query': 'h.nter', 'isRegexp': False}, None),
        ('vscode', 'list_dir', {'path': 'src'}, None),
        ('vscode', 'mcp_team-db_run_query', {}, 'no-db'),
        ('vscode', 'fetch_webpage', {'urls': ['https://example.com']}, 'no-db'),
        ('cursor', 'Shell', {'command': 'rm 1.sql', 'cwd': 'migrations'}, 'frozen'),
        ('cursor', 'Shell', {'command': 'rm 1.sql', 'working_directory': 'migrations'}, 'frozen'),
        ('cursor', 'Shell', {'command': 'rm 1.sql', 'cwd': ''}, None),
        ('cursor', 'Write', {'file_path': SQL, 'content': 'two\n'}, 'frozen'),
        ('cursor', 'Delete', {'file_path': SQL}, 'frozen'),
        ('cursor', 'Read', {'file_path': 'src/secret.txt'}, 'secret'),
        ('cursor', 'Grep', {'pattern': 'hunter'}, 'secret'),
        ('cursor', 'Grep', {'pattern': '', 'glob': '*.txt'}, None),
        ('cursor', 'List', {'file_path': 'src'}, None),
        ('cursor', 'Fetch', {'url': 'https://example.com'}, 'no-db'),
    ],
)
def test_each_tool_is_judged(project, client, tool, arguments, pit):
    reply = Reply.of(output(project, call(client, project, tool, arguments)))
    if pit:
        assert reply.verdict == 'deny' and pit in reply.reason.partition('\n')[0]
    else:
        assert reply.raw == {}


def test_cursor_names_an_mcp_server_only_in_a_second_event(project):
    project.rule('care', 'Mind it.', kind='tool', tools='mcp:*/run_query', action='warn')
    first = call('cursor', project, 'MCP:run_query', {})
    assert 'Mind it.' in Reply.of(output(project, first)).context
    second = call('cursor', project, 'run_query', '{}', hook_event_name='beforeMCPExecution')
    assert output(project, second | {'mcp_server_name': 'wiki'}) == '{}'
    assert is_denial('cursor', output(project, second | {'mcp_server_name': 'team-db'}))
    assert output(project, first | {'hook_event_name': 'postToolUse'}) == '{}'


@pytest.mark.parametrize(
    ('client', 'tool', 'result', 'counts'),
    [
        ('vscode', 'run_in_terminal', {'tool_response': 'x\nCommand exited with code 2'}, False),
        ('vscode', 'run_in_terminal', {'tool_response': 'x'}, True),
        ('cursor', 'Shell', {'tool_output': '{"output": "", "exitCode": 0}'}, True),
        ('cursor', 'Shell', {'tool_output': '{"output": "", "exitCode": 2}'}, False),
        ('cursor', 'Shell', {'tool_output': '{"shell_id": 1, "pid": 2}'}, False),
        ('cursor', 'Shell', {'hook_event_name': 'postToolUseFailure'}, False),
    ],
)
def test_only_a_success_counts_as_a_run(project, client, tool, result, counts):
    event = {'hook_event_name': 'postToolUse' if client == 'cursor' else 'PostToolUse'}
    output(project, call(client, project, tool, {'command': 'check'}, **event | result))
    reply = Reply.of(output(project, call(client, project, tool, {'command': 'release'})))
    assert (reply.verdict == 'allow') is counts


def test_a_copilot_sub_agent_works_inside_its_parents_turn(project):
    def send(name):
        return Reply.of(output(project, payloads.load(f'copilot/{name}', project.path)))

    send('UserPromptSubmit')
    project.write(SQL, 'rewritten\n')
    assert 'fdd enforces' in send('UserPromptSubmit-subagent').raw['additionalContext']
    assert send('Stop-subagent').raw == {}
    release = payloads.load('copilot/PreToolUse-Bash', project.path)
    release['tool_input'] = {'command': 'release'}
    send('PostToolUse-Bash-failed')
    assert is_denial('copilot', output(project, release))
    send('PostToolUse-Bash-subagent')
    assert output(project, release) == ''
    assert send('Stop').raw['decision'] == 'block'


def test_vs_code_gets_one_object_with_the_nested_fields(project):
    project.rule('care', 'Mind it.', kind='command', pattern='^make', action='warn')
    step = {'timestamp': 'now', 'session_id': 's1', 'transcript_path': '/chat.jsonl'}
    start = json.loads(output(project, step | {'hook_event_name': 'SessionStart', 'source': 'new'}))
    assert 'fdd enforces' in start['hookSpecificOutput']['additionalContext']
    output(project, step | {'hook_event_name': 'UserPromptSubmit'})
    warned = output(project, call('vscode', project, 'run_in_terminal', {'command': 'make'}))
    assert 'Mind it.' in json.loads(warned)['systemMessage']
    project.write(SQL, 'rewritten\n')
    stop = json.loads(output(project, step | {'hook_event_name': 'Stop'}))['hookSpecificOutput']
    assert stop['decision'] == 'block' and SQL in stop['reason']


def test_cursor_is_not_sent_back_after_the_person_stopped_it(project):
    agent = Agent(project, 'cursor')
    agent.send('prompt')
    project.write(SQL, 'rewritten\n')
    assert output(project, agent.payload('stop') | {'status': 'aborted'}) == '{}'
    assert list(agent.send('stop').raw) == ['followup_message']


@pytest.mark.slow
@every_guest
def test_the_first_releases_files_serve_a_guest(project, guest):
    project.write(CLAUDE, (FIRST_RELEASE / 'dot-claude/settings.json').read_text())
    project.write('.fdd/launch.sh', (FIRST_RELEASE / 'dot-fdd/launch.sh').read_text())
    assert is_denial(guest, through(project, CLAUDE, npm_install(project, guest), guest))
    said = project.fdd('doctor').out
    assert f'{clients.get(guest).TITLE} last called a moment ago, through {CLAUDE}' in said
    assert 'no real call from Claude Code' in said


@pytest.mark.slow
@every_guest
def test_of_two_configs_exactly_one_answers(project, guest):
    project.fdd('generate', '--agent', guest)
    own, data = clients.get(guest).CONFIG, npm_install(project, guest)

    def denies(config):
        return is_denial(guest, through(project, config, data, guest))

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(denies, [own, CLAUDE])) == [False, True]
    data = data.replace('s1', 's2')
    assert [denies(own), denies(CLAUDE), denies(CLAUDE), denies(own)] == [True, False, True, False]
    # As when the client has not loaded its own file.
    assert [denies(CLAUDE), denies(CLAUDE)] == [True, True]


@every_guest
@pytest.mark.parametrize('data', ['', '{"tool', '{"toolName": "bash"}', 'unknown shape'])
def test_a_bad_payload_is_told_to_the_model_and_denies_nothing(project, guest, data):
    if data == 'unknown shape':
        data = json.dumps(call(guest, project, 'Write', {'target': SQL}))
    printed = through(project, CLAUDE, data, guest)
    assert 'could not check this step' in tells_the_model(guest, printed)
    assert Reply.of(printed).verdict == 'allow'
    assert printed.startswith('{"type":"progress"') is (guest == 'copilot')


@every_guest
def test_a_missing_product_or_launcher_is_reported(project, guest):
    project.fdd('generate', '--agent', guest)
    own, data = clients.get(guest).CONFIG, npm_install(project, guest)
    (project.path / '.git/fdd/product').unlink()
    for config in (CLAUDE, own):
        printed = through(project, config, data.replace('"s1"', f'"{len(config)}"'), guest)
        assert 'no copy of fdd-hooks' in tells_the_model(guest, printed)
    (project.path / '.fdd/launch.sh').unlink()
    key = 'additional_context' if guest == 'cursor' else 'message'
    assert 'fdd is off' in json.loads(through(project, own, data, guest))[key]


def test_claude_code_started_by_a_guest_is_still_claude_code(monkeypatch):
    monkeypatch.setenv('COPILOT_PROJECT_DIR', '/repo')
    payload = payloads.load('claude/PreToolUse-Write') | {'timestamp': 'now'}
    assert clients.identify('claude', payload).NAME == 'claude'


@pytest.mark.parametrize(
    ('settings', 'verdict'),
    [
        ('{"chat.useHooks": false}', 'ask'),
        ('{"chat.hookFilesLocations": {".github/hooks": false}}', 'ask'),
        ('{"editor.tabSize": 2}', 'allow'),
    ],
)
def test_of_vs_codes_settings_only_those_for_hooks_are_guarded(project, settings, verdict):
    assert Agent(project).write('.vscode/settings.json', settings).verdict == verdict
    assert Agent(project).shell(f"echo '{settings}' >.vscode/settings.json").verdict == verdict
