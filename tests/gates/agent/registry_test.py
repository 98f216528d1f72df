"""What holds for every client in the registry, and that nothing else knows one by name."""

import json
import re

import pytest

from fdd_hooks import clients
from fdd_hooks.clients import switches
from testing.agent import Agent
from testing.repo import PROJECT

every_client = pytest.mark.parametrize('client', clients.get_all(), ids=clients.NAMES)
PAYLOAD_KEYS = (
    'hook_event_name',
    r'tool_name\b',
    'tool_input',
    'tool_response',
    'stop_hook_active',
)
REPLY_KEYS = ('systemMessage', 'hookSpecificOutput', 'permissionDecision')


@pytest.fixture(autouse=True)
def _empty_home(tmp_path, monkeypatch):
    """Off switches are looked for in the home folder too."""
    monkeypatch.setenv('HOME', str(tmp_path))


def source_outside_clients_that_matches(pattern):
    return [
        f'{path.relative_to(PROJECT)}:{number}'
        for path in (PROJECT / 'fdd_hooks').rglob('*.py')
        if 'clients' not in path.relative_to(PROJECT).parts
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if re.search(pattern, line, re.IGNORECASE)
    ]


@pytest.mark.slow
def test_no_client_is_named_outside_its_folder():
    # A name may be an ordinary word too, so it counts as a string, a path or a title.
    names = '|'.join(clients.NAMES)
    titles = '|'.join(client.TITLE for client in clients.get_all())
    pattern = rf"""['"./]({names})\b|\b({names})[_/]|--agent ({names})|(?-i:{titles})"""
    assert source_outside_clients_that_matches(pattern) == []


@pytest.mark.slow
def test_no_payload_or_reply_is_spelt_outside_the_clients():
    pattern = '|'.join((*PAYLOAD_KEYS, *REPLY_KEYS, r'\.payload[.\[]', r'_at\(\S*payload'))
    assert source_outside_clients_that_matches(pattern) == []


@every_client
def test_its_config_and_off_switches_are_under_the_self_guard(guarded, client):
    assert client.CONFIG in client.GUARDED_FILES
    assert guarded.fdd('generate', '--agent', client.NAME).code == 0
    agent = Agent(guarded)
    assert agent.write(client.CONFIG, '{}').verdict == 'ask'
    for path in client.GUARDED_FILES:
        assert agent.shell(f'./unknown > {path}').verdict == 'ask'
        assert agent.write(f'{path}.txt').verdict == 'allow'
    assert agent.shell(f'rm -rf {client.CONFIG.partition("/")[0]}').verdict == 'ask'


@every_client
def test_its_config_is_generated_passes_a_probe_and_is_removed(guarded, client):
    option = f'--agent={client.NAME}'
    assert guarded.fdd('generate', option, '--check').code == 1
    assert guarded.fdd('generate', option).code == 0
    assert guarded.fdd('generate', option, '--check').code == 0
    assert f'the hook in {client.CONFIG} denied a probe' in guarded.fdd('doctor').out
    assert guarded.fdd('generate', '--remove').code == 0
    assert not guarded.exists(client.CONFIG)


@pytest.mark.parametrize(
    ('name', 'path', 'content', 'setting'),
    [
        ('claude', '.claude/settings.local.json', {'disableAllHooks': True}, 'disableAllHooks'),
        ('claude', '.claude/settings.local.json', {'disableAllHooks': False}, None),
        ('gemini', '.gemini/settings.json', {'hooks': {'enabled': False}}, 'hooks.enabled'),
        (
            'gemini',
            '.gemini/settings.json',
            {'hooks': {'disabled': ['fdd intercept']}},
            'hooks.disabled',
        ),
        ('gemini', '.gemini/settings.json', {'hooks': {'disabled': ['lint']}}, None),
        ('gemini', '.gemini/settings.json', {'disableAllHooks': True}, None),
        ('codex', '.codex/config.toml', 'features.hooks = false', 'features.hooks'),
    ],
)
def test_a_client_knows_its_own_off_switches(repo, name, path, content, setting):
    repo.write(path, content if isinstance(content, str) else json.dumps(content))
    expected = [(path, setting)] if setting else []
    assert switches.find(name, str(repo.path)) == expected
