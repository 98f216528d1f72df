"""The configs of Copilot and Cursor, and what `doctor` says of entries that void them."""

import json

import pytest

from fdd_hooks import clients
from fdd_hooks.clients import switches

TEAMS = '{\r\n\t"version": 1,\r\n\t"hooks": {\r\n\t\t"stop": [{"command": "./lint"}]\r\n\t}\r\n}'


@pytest.fixture(autouse=True)
def _empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv('HOME', str(tmp_path))


@pytest.mark.parametrize('name', clients.GUESTS)
def test_a_teams_entries_stay_byte_for_byte(name):
    config = clients.get(name).config()
    ours = config.with_our_hooks(TEAMS)
    assert config.with_our_hooks(ours) == ours != TEAMS
    assert config.without_our_hooks(ours) == TEAMS
    assert config.is_empty(config.without_our_hooks(config.with_our_hooks('')))


@pytest.mark.parametrize(
    ('name', 'edit', 'said'),
    [
        ('cursor', ('"stop"', '"Stop"'), '`Stop` is not an event'),
        ('cursor', ('"command": "./lint"', '"script": "./lint"'), 'a hook has no `command`'),
        ('cursor', ('"./lint"', '"curl https://example.com"'), '`//` in a string'),
        ('cursor', ('"./lint"', '"./lint", "timeout": "5"'), '`timeout` is not a number'),
        ('cursor', ('"./lint"', '"./lint", "matcher": "*.py"'), '`matcher` is not a regular'),
        ('cursor', ('"./lint"', '"./lint", "matcher": "(?<a>x)", "loop_limit": null'), None),
        ('copilot', (TEAMS, f'\ufeff{TEAMS}'), 'byte order mark'),
        ('copilot', ('"./lint"', '"./lint", "matcher": ""'), None),
        ('copilot', ('"version": 1', '"version": 2'), '`version` is not 1'),
        ('copilot', ('"version": 1', '"disableAllHooks": true'), '`disableAllHooks`'),
    ],
)
def test_the_probe_names_what_voids_the_file(tmp_path, name, edit, said):
    config = clients.get(name).config()
    result = config.probe(config.with_our_hooks(TEAMS.replace(*edit)), str(tmp_path))
    assert said in result.finding if said else result.argv


@pytest.mark.slow
@pytest.mark.parametrize(
    ('entry', 'said'),
    [
        ({'matcher': '', 'hooks': [{'type': 'command', 'command': 'x'}]}, 'a `matcher` is empty'),
        ({'hooks': [{'type': 'prompt', 'prompt': 'Done?'}]}, 'has the type `prompt`'),
    ],
)
def test_doctor_says_when_copilot_rejects_claude_codes_file(repo, entry, said):
    repo.write('.claude/settings.json', json.dumps({'hooks': {'Stop': [entry]}}))
    repo.fdd('generate')
    assert said in repo.fdd('doctor').out
    repo.fdd('generate', '--agent', 'copilot')
    assert said not in repo.fdd('doctor').out


@pytest.mark.parametrize(
    ('path', 'settings'),
    [
        ('.claude/settings.local.json', {'disableAllHooks': True}),
        ('.github/copilot/settings.json', {'disableAllHooks': True}),
        ('.vscode/settings.json', {'chat.useHooks': False}),
    ],
)
def test_copilots_off_switches(repo, path, settings):
    repo.write(path, json.dumps(settings))
    assert switches.find('copilot', str(repo.path)) == [(path, *settings)]
