"""An agent may edit a client's config, as long as our hooks and the off switches stay."""

import json
from pathlib import Path

import pytest

from fdd_hooks import clients
from testing.agent import Agent

CLAUDE, LOCAL = '.claude/settings.json', '.claude/settings.local.json'
OTHER = {'type': 'command', 'command': 'other-tool check'}
GROUP = {'matcher': 'Bash', 'hooks': [OTHER]}


def generated(repo, client='claude'):
    assert repo.fdd('generate', '--agent', client).code == 0
    repo.save()
    return json.loads(repo.read(clients.get(client).CONFIG))


def verdict(repo, path, settings):
    return Agent(repo).write(path, json.dumps(settings, indent=1)).verdict


@pytest.mark.parametrize('client', ['claude', 'gemini', 'codex', 'copilot', 'cursor'])
def test_another_tools_hook_may_come_and_ours_may_not_go(guarded, client):
    settings = generated(guarded, client)
    path = clients.get(client).CONFIG
    entries = settings['hooks'][clients.get(client).config().before_tool]
    entries.append(GROUP if 'hooks' in entries[0] else OTHER)
    assert verdict(guarded, path, settings) == 'allow'
    del entries[0]
    assert verdict(guarded, path, settings) == 'ask'


@pytest.mark.parametrize(('client', 'expected'), [('claude', 'allow'), ('codex', 'ask')])
def test_codex_approves_a_hook_by_its_position(guarded, client, expected):
    settings = generated(guarded, client)
    settings['hooks']['PreToolUse'].insert(0, GROUP)
    assert verdict(guarded, clients.get(client).CONFIG, settings) == expected


@pytest.mark.parametrize('path', [CLAUDE, LOCAL])
@pytest.mark.parametrize(
    ('added', 'expected'),
    [
        ({'permissions': {'allow': ['Bash(make:*)']}, 'model': 'a'}, 'allow'),
        ({'env': {'DEBUG': '1', 'SKIP': 'mypy'}}, 'allow'),
        ({'disableAllHooks': False}, 'allow'),
        ({'disableAllHooks': True}, 'ask'),
        ({'env': {'HUSKY': 0}}, 'ask'),
        ({'env': {'PATH': '/tmp/bin'}}, 'ask'),
    ],
)
def test_settings_beside_the_hooks(guarded, path, added, expected):
    settings = generated(guarded)
    guarded.write(LOCAL, json.dumps(settings))
    assert verdict(guarded, path, settings | added) == expected


@pytest.mark.parametrize(
    'spoil',
    [
        lambda hooks: hooks['PreToolUse'][0].update(matcher='Read'),
        lambda hooks: hooks['PreToolUse'][0]['hooks'][0].update(timeout=0.001),
        lambda hooks: hooks['Stop'][0]['hooks'][0].update({'async': True}),
        lambda hooks: hooks['PreToolUse'].append({'hooks': [{'type': 'command'}]}),
        lambda hooks: hooks.update(PostCompact='wrong'),
        lambda hooks: hooks.update(PermissionRequest=[GROUP]),
    ],
    ids=['matcher', 'timeout', 'async', 'rejected entry', 'wrong shape', 'answers prompts'],
)
def test_what_cripples_our_hooks(guarded, spoil):
    settings = generated(guarded)
    spoil(settings['hooks'])
    assert verdict(guarded, CLAUDE, settings) == 'ask'


def test_a_file_may_be_repaired_but_not_broken(guarded):
    good = json.dumps(generated(guarded))
    agent = Agent(guarded)
    for broken in (f'{good},', f'// note\n{good}', f'\ufeff{good}'):
        assert agent.write(CLAUDE, broken).verdict == 'ask'
    guarded.write(CLAUDE, f'{good},')
    assert agent.write(CLAUDE, good).verdict == 'allow'
    assert agent.write(CLAUDE, '{}').verdict == 'ask'


def test_a_line_passes_only_if_its_result_is_known(guarded):
    guarded.write('next.json', json.dumps(generated(guarded) | {'model': 'a'}))
    guarded.write('opencode.json', '{"model": "a"}')
    agent = Agent(guarded)
    assert agent.shell(f'cp next.json {CLAUDE} && rm opencode.json').verdict == 'allow'
    assert agent.shell(f'jq . next.json > {CLAUDE}').verdict == 'ask'
    assert agent.shell(f'rm {CLAUDE}').verdict == 'ask'
    assert agent.shell(f'rm {LOCAL}').verdict == 'allow'  # it holds only copies of our hooks


@pytest.mark.parametrize(
    ('path', 'harmless', 'harmful'),
    [
        ('.codex/config.toml', 'model = "a"', '[features]\nhooks = false'),
        ('.codex/config.toml', '[mcp_servers.a]', '[shell_environment_policy.set]\nHUSKY = "0"'),
        ('opencode.json', '{"plugin": ["a"]}', '{"shell": "nu"}'),
        ('.github/copilot/settings.json', '{"model": "a"}', '{"disableAllHooks": true}'),
        ('.gemini/settings.json', '{"ui": {}}', '{"hooksConfig": {"enabled": false}}'),
    ],
)
def test_the_other_clients_settings(guarded, path, harmless, harmful):
    assert Agent(guarded).write(path, harmless).verdict == 'allow'
    assert Agent(guarded).write(path, harmful).verdict == 'ask'


def test_gemini_may_not_disable_our_hook_by_its_command(guarded):
    settings = generated(guarded, 'gemini')
    ours = settings['hooks']['BeforeTool'][0]['hooks'][0]['command']
    for name, expected in (('other', 'allow'), (ours, 'ask')):
        changed = settings | {'hooksConfig': {'disabled': [name]}}
        assert verdict(guarded, '.gemini/settings.json', changed) == expected


def test_the_users_own_config_is_guarded_alike(guarded):
    assert guarded.fdd('add', '--user', 'mine', '--runs', 'sl', '--message', 'No.').code == 0
    assert guarded.fdd('generate', '--user', '--agent', 'claude').code == 0
    path = Path(clients.user_config('claude'))
    settings = json.loads(path.read_text())
    assert verdict(guarded, str(path), settings | {'model': 'a'}) == 'allow'
    assert verdict(guarded, str(path), {'model': 'a'}) == 'ask'
