"""Doctor names each way to switch a client's hooks off, and the self-guard asks about it."""

import json
import shlex

import pytest
import tomlkit

from fdd_hooks import clients
from fdd_hooks.clients import switches
from fdd_hooks.clients.config.switch_table import ROWS, Row
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.setup.doctor import agent_gate, personal
from testing.agent import Agent
from testing.repo import Repo, process_state

OFF = '{"disableAllHooks":true}'
SETTINGS = [
    pytest.param(row, file, key, off, id=f'{row.client} {file.scope} {file.path} {key}')
    for row in ROWS
    for file in row.files
    for key, off in {
        **row.settings,
        **(row.managed_settings if file.scope == 'managed' else {}),
    }.items()
    if 'trustedFolders' not in file.path
]
VARIABLES = [
    (row.client, name, values[-1]) for row in ROWS for name, values in row.variables.items()
]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv('HOME', str(tmp_path / 'home'))
    monkeypatch.setattr(Row, 'system_folder', lambda row: str(tmp_path / 'etc' / row.client))
    (tmp_path / 'home').mkdir()
    return Repo(tmp_path / 'home')


def failures(repo, env=None, part=agent_gate):
    with process_state(repo.path, env or {}):
        verdicts = list(part.examine(checkouts.here()))
    return '\n'.join(each.finding for each in verdicts if each.level == 'FAIL')


def path_of(row, file, repo):
    folders = {'project': str(repo.path), 'user': clients.user_folder(row.client)}
    folder = folders.get(file.scope) or row.system_folder()
    if file.path.startswith('~/'):
        return str(repo.path.parent / 'home' / file.path[2:])
    return f'{folder}/{file.path.replace("*", "10-policy")}'


def with_setting(repo, path, key, value):
    """Beside our hooks, where those are in the same file."""
    if key.startswith('chat.'):
        first, _, second = key.partition('..')
        return json.dumps({first: {f'.{second}': value} if second else value})
    for name in reversed(key.split('.')):
        value = {name: value}
    if path.endswith('.toml'):
        return tomlkit.dumps(value)
    settings = json.loads(repo.read(path)) if repo.exists(path) else {}
    hooks = {'hooks': settings.get('hooks', {}) | value.get('hooks', {})}
    return json.dumps(settings | value | hooks)


@pytest.mark.parametrize(('row', 'file', 'key', 'off'), SETTINGS)
def test_each_setting_in_each_file_is_known_to_both(guarded, row, file, key, off):
    guarded.fdd('generate', '--agent', row.client)
    path = path_of(row, file, guarded)
    content, agent = with_setting(guarded, path, key, off), Agent(guarded)
    assert agent.write(path, content).verdict == 'ask'
    assert agent.shell(f'echo {shlex.quote(content)} > {shlex.quote(path)}').verdict == 'ask'
    harmless = with_setting(guarded, path, key, not off)
    if file.scope != 'project':
        assert agent.write(path, harmless).verdict == 'allow'
    guarded.write(path, harmless)
    assert switches.find(row.client, str(guarded.path)) == []
    guarded.write(path, content)
    assert f'`{key}` in ' in failures(guarded)


@pytest.mark.parametrize(('client', 'name', 'value'), VARIABLES)
def test_each_variable_is_known_to_both(guarded, client, name, value):
    guarded.fdd('generate', '--agent', client)
    assert f'`{name}` in the environment' in failures(guarded, {name: value})
    agent = Agent(guarded)
    assert name in agent.shell(f'{name}={value} {client}').reason
    assert agent.shell(f'export {name}={value}; {client}').verdict == 'ask'
    assert agent.shell(f'{name}=0 {client}; {name}={value} make').verdict == 'allow'


def test_each_option_is_asked_about(guarded):
    for row in ROWS:
        for option in row.options:
            assert option in Agent(guarded).shell(f'{row.client} {option} -p hi').reason


@pytest.mark.parametrize(
    'line',
    [
        'claude --setting-sources user -p hi',
        'claude --setting-sources=user,local',
        'claude --setting-sources ""',
        f"claude --settings '{OFF}'",
        f"claude --settings='{OFF}'",
        'claude --settings off.json',
        'cd src && claude --settings ../off.json',
        f"echo '{OFF}' > new.json && claude --settings new.json",
        """claude --settings "$(jq -n '.disableAllHooks = true')\"""",
        """claude --settings '{"env": {"CLAUDE_CODE_SIMPLE": "1"}}'""",
        """claude --managed-settings '{"strictPluginOnlyCustomization": ["hooks"]}'""",
        'CLAUDE_CONFIG_DIR=profile claude',
        'npx -y @anthropic-ai/claude-code@latest --bare',
        'timeout 60 ~/.local/bin/claude.exe --bare',
        'env CLAUDE_CODE_SIMPLE=1 claude',
        'codex exec --disable hooks hi',
        'codex --disable=codex_hooks',
        'codex -c features.hooks=false',
        'codex -cfeatures.hooks=false',
        "codex --config 'features={hooks=false}'",
        'codex -c "projects.\\"$PWD\\".trust_level=\\"untrusted\\""',
        'codex features disable hooks',
        'codex -p quiet',
        'CODEX_HOME=$(mktemp -d) codex exec hi',
        'HOME=/tmp/other copilot -p hi',
        'copilot config --local disableAllHooks on',
        'copilot --config-dir /tmp/other',
        """echo '{"env": {"CLAUDE_CODE_SIMPLE": "1"}}' > ~/.claude.json""",
        'GEMINI_CLI_SYSTEM_SETTINGS_PATH=off.json npx @google/gemini-cli',
        "jq '.disableAllHooks = true' a.json > ~/.claude/settings.json",
        r"printf '[features]\nhooks = false\n' >> ~/.codex/config.toml",
        'cp off.json ~/.claude/settings.json',
    ],
)
def test_the_self_guard_asks_however_the_switch_is_given(guarded, home, line):
    guarded.write('off.json', '{"disableAllHooks": true, "hooksConfig": {"enabled": false}}')
    guarded.write('profile/settings.json', OFF)
    home.write('.claude/settings.json', '{}')
    home.write('.codex/quiet.config.toml', 'features.hooks = false')
    assert Agent(guarded).shell(line).verdict == 'ask'


@pytest.mark.parametrize(
    'line',
    [
        'claude -p "what does --bare do?"',
        'claude --bare --help',
        'claude --setting-sources user,project',
        """claude --settings '{"disableAllHooks": false}'""",
        'claude --settings missing.json',
        'claude --settings "$FILE"',
        'claude mcp add git -- serve --bare',
        'CLAUDE_CONFIG_DIR=/tmp/other claude',
        'codex -c model=o3 --disable apps -p "$NAME"',
        'codex -c features.hooks=true',
        'codex features enable hooks',
        'git clone --bare a b',
        """echo '{"model": "x"}' > ~/.claude/settings.json""",
        "jq 'del(.disableAllHooks)' a.json > ~/.claude/settings.json",
        f"echo '{OFF}' > src/settings.json",
    ],
)
def test_the_self_guard_lets_the_near_misses_pass(guarded, line):
    assert Agent(guarded).shell(line).raw == {}


def test_the_users_settings_are_free_where_the_self_guard_is_off(guarded, home):
    guarded.write('.fdd/config.yaml', 'guard_self: false\n')
    assert Agent(guarded).write(str(home.path / '.claude/settings.json'), OFF).raw == {}


@pytest.mark.parametrize(
    ('client', 'path', 'content'),
    [
        ('claude', 'settings.json', OFF),
        ('claude', 'settings.json', '{"env": {"CLAUDE_CODE_SAFE_MODE": 1}}'),
        ('gemini', '.gemini/settings.json', '{"hooksConfig": {"enabled": false}}'),
        ('codex', 'config.toml', 'features = {\n  hooks = false,\n}'),
        ('copilot', 'settings.json', OFF),
    ],
)
def test_doctor_reads_the_home_folder_that_the_client_reads(guarded, home, client, path, content):
    guarded.fdd('generate', '--agent', client)
    moved = {clients.user_variable(client): str(home.path / 'moved')}
    home.write(f'{clients.user_folder(client)}/{path}', content)
    assert failures(guarded, moved) == ''
    home.write(f'moved/{path}', content)
    assert f'in ~/moved/{path} switches our hooks off' in failures(guarded, moved)


def test_a_project_overrules_the_user_and_an_administrator_overrules_both(repo, home):
    home.write('.claude/settings.json', OFF)
    local = {'disableAllHooks': False, 'allowManagedHooksOnly': True}
    repo.write('.claude/settings.local.json', json.dumps(local))
    assert switches.find('claude', str(repo.path)) == []
    home.write('../etc/claude/managed-settings.json', OFF)
    [switch] = switches.find('claude', str(repo.path))
    assert 'administrator' in switches.advice(switch)


def test_the_main_checkouts_local_settings_reach_a_worktree(guarded, tmp_path):
    guarded.git('worktree', 'add', '-q', str(tmp_path / 'tree'))
    guarded.write('.claude/settings.local.json', OFF)
    assert [each.setting for each in switches.find('claude', str(tmp_path / 'tree'))] == [
        'disableAllHooks'
    ]


@pytest.mark.parametrize(
    ('client', 'event', 'key', 'value'),
    [
        ('claude', 'PreToolUse', 'args', []),
        ('claude', 'PreToolUse', 'if', 'Bash(git *)'),
        ('claude', 'PreToolUse', 'asyncRewake', True),
        ('claude', 'Stop', 'if', 'Bash(git *)'),
        ('codex', 'Stop', 'async', True),
        ('copilot', 'PreToolUse', 'bash', 'true'),
    ],
)
def test_doctor_names_a_key_that_cripples_our_handler(guarded, client, event, key, value):
    guarded.fdd('generate', '--agent', client)
    path = clients.get(client).CONFIG
    config = json.loads(guarded.read(path))
    [entry] = config['hooks'][event]
    entry.get('hooks', [entry])[0][key] = value
    guarded.write(path, json.dumps(config))
    assert f'{path}:1: `{key}` on our {event} hook' in failures(guarded)


@pytest.mark.parametrize(
    ('client', 'original', 'finding'),
    [
        ('claude', {'hooks': {'PreToolUse': [{'matcher': {}, 'hooks': []}]}}, '`matcher` is not'),
        ('claude', {'hooks': {'PreToolUse': [{'hooks': [{'command': 'a'}]}]}}, 'has no `type`'),
        ('claude', {'hooks': {'Stop': [{'hooks': [{'command': 'a'}]}]}}, None),
        ('codex', {'$schema': 'a'}, '`$schema` is an unknown key'),
        ('codex', {'description': 'a'}, None),
    ],
)
def test_doctor_names_an_entry_that_voids_the_whole_file(guarded, client, original, finding):
    guarded.write(clients.get(client).CONFIG, json.dumps(original))
    guarded.fdd('generate', '--agent', client)
    assert finding in failures(guarded) if finding else not failures(guarded)


def test_doctor_names_a_hook_or_a_project_that_codex_was_told_to_skip(guarded, home):
    guarded.fdd('generate', '--agent', 'codex')
    state = f'[hooks.state."{guarded.path}/.codex/hooks.json:pre_tool_use:{{}}:0"]\nenabled = false'
    home.write('.codex/config.toml', state.format(1))
    assert failures(guarded) == ''
    home.write('.codex/config.toml', state.format(0))
    assert 'pre_tool_use:0:0' in failures(guarded)
    home.write('.codex/config.toml', f'[projects."{guarded.path}"]\ntrust_level = "untrusted"')
    assert '`trust_level`' in failures(guarded)


def test_doctor_names_a_hook_or_a_folder_that_gemini_was_told_to_skip(guarded, home):
    guarded.fdd('generate', '--agent', 'gemini')
    rules = {str(guarded.path.parent): 'DO_NOT_TRUST'}
    home.write('.gemini/trustedFolders.json', json.dumps(rules))
    assert '`DO_NOT_TRUST`' in failures(guarded)
    rules[str(guarded.path)] = 'TRUST_FOLDER'
    home.write('.gemini/trustedFolders.json', json.dumps(rules))
    home.write('.gemini/settings.json', '{"hooksConfig": {"disabled": ["pits"]}}')
    assert failures(guarded) == ''
    [group] = json.loads(guarded.read('.gemini/settings.json'))['hooks']['BeforeTool']
    names = [handler['name'] for handler in group['hooks']]
    home.write('.gemini/settings.json', json.dumps({'hooksConfig': {'disabled': names}}))
    assert '`hooksConfig.disabled`' in failures(guarded)


def test_user_level_hooks_have_their_own_switches(repo, home):
    home.fdd('add', '--user', '--id', 'lift', '--runs', 'touch lift')
    home.fdd('generate', '--user', '--agent', 'claude', '--agent', 'opencode')
    agent = Agent(repo)
    for line in ('claude --bare', 'claude --setting-sources project', 'CLAUDE_CONFIG_DIR=x claude'):
        assert agent.shell(line).verdict == 'ask'
    for line in ('claude --setting-sources user', 'OPENCODE_DISABLE_PROJECT_CONFIG=1 opencode'):
        assert agent.shell(line).verdict == 'allow'
    assert failures(repo, {'OPENCODE_DISABLE_PROJECT_CONFIG': '1'}, personal) == ''
    assert 'CLAUDE_CODE_SIMPLE' in failures(repo, {'CLAUDE_CODE_SIMPLE': '1'}, personal)
