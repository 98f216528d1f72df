"""A `tool` pit in each real client, with an MCP server of the test's own."""

import sys

import pytest

from testing.live import CLIENTS, drive

pytestmark = [
    pytest.mark.clients,
    pytest.mark.skipif(sys.platform != 'linux', reason='the clients run in a network namespace'),
]


@pytest.mark.parametrize('client', CLIENTS)
def test_a_denied_call_never_reaches_the_server(repo, client):
    repo.rule('no-drop', kind='tool', tools='mcp:team-db/*', arguments={'sql': r'(?i)\bdrop\b'})
    repo.rule('no-notes', kind='tool', tools='mcp:team-db/notes.add')
    repo.rule('no-fetch', kind='tool', tools='web-fetch', arguments={'url': '/denied$'})
    assert repo.fdd('generate', '--agent', client).code == 0
    repo.save()
    denied = {
        'no-drop': {'mcp': 'run_query', 'input': {'sql': 'DROP TABLE users'}},
        'no-notes': {'mcp': 'notes.add', 'input': {'text': 'hello'}},
    }
    if client != 'codex':  # which has no tool that fetches
        denied['no-fetch'] = {'fetch': '/denied'}
    allowed = {'mcp': 'run_query', 'input': {'sql': 'select 1'}}

    run = drive(client, repo.path, [*denied.values(), allowed])

    assert run.code == 0, run.err
    assert run.mcp_calls == [['run_query', {'sql': 'select 1'}]]
    assert '/denied' not in run.web_calls
    for pit, told in zip(denied, run.requests[1:], strict=False):
        assert f'fdd blocked: {pit}' in told
    assert '1 row.' in run.requests[len(denied) + 1]


@pytest.mark.parametrize('client', CLIENTS)
def test_a_call_lifts_the_rule_that_waits_for_it(repo, client):
    repo.rule('ask-first', kind='command', runs='touch', unless_called='mcp:team-db/run_query')
    assert repo.fdd('generate', '--agent', client).code == 0
    repo.save()
    steps = [
        {'mcp': 'notes.add', 'input': {'text': 'hello'}},
        {'shell': 'touch early'},
        {'mcp': 'run_query', 'input': {'sql': 'select 1'}},
        {'shell': 'touch late'},
    ]

    run = drive(client, repo.path, steps)

    assert run.code == 0, run.err
    assert (repo.exists('early'), repo.exists('late')) == (False, True)
