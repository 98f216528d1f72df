"""One pit holds however a client spells a server's name, or hands text to a shell."""

import pytest

from fdd_hooks import clients
from fdd_hooks.gates.agent import interceptor
from testing.agent import Agent, Reply
from testing.repo import process_state

COPILOT = {'timestamp': '2026-01-01T00:00:00Z'}
VSCODE = {**COPILOT, 'tool_use_id': 'call_1'}


def send(repo, client, event='PreToolUse', **fields):
    payload = {'hook_event_name': event, 'session_id': 's', 'cwd': str(repo.path), **fields}
    with process_state(repo.path, {}):
        return Reply.of(interceptor.answer(payload, clients.get(client)))


@pytest.fixture
def tracker(repo):
    repo.rule(kind='tool', tools=['mcp:issue-tracker/delete_*'])
    return repo


@pytest.mark.parametrize(
    ('server', 'spelt', 'verdict'),
    [
        ('plugin:issue-tracker:issue-tracker', 'plugin_issue-tracker_issue-tracker', 'deny'),
        ('plugin:acme:issue-tracker', 'plugin_acme_issue-tracker', 'deny'),
        ('claude.ai Issue Tracker', 'claude_ai_Issue_Tracker', 'deny'),
        (None, 'plugin_acme_tools_issue-tracker', 'deny'),
        (None, 'claude_ai_Issue_Tracker', 'deny'),
        ('plugin:issue-tracker:wiki', 'plugin_issue-tracker_wiki', 'allow'),
        ('plugin:acme:old_issue-tracker', 'plugin_acme_old_issue-tracker', 'allow'),
        (None, 'plugin_issue-tracker_wiki', 'allow'),
        (None, 'old_issue-tracker', 'allow'),
    ],
)
def test_a_server_from_a_plugin_or_a_connector_goes_by_its_own_name(
    tracker, server, spelt, verdict
):
    named = {'mcp_server': {'name': server}} if server else {}
    for tool, expected in (('delete_issue', verdict), ('list_issues', 'allow')):
        reply = send(tracker, 'claude', tool_name=f'mcp__{spelt}__{tool}', **named)
        assert reply.verdict == expected


@pytest.mark.parametrize('name', ['plugin:acme:db', 'plugin_acme_db'])
def test_a_pit_may_still_name_the_plugin_too(repo, name):
    repo.rule(kind='tool', tools=[f'mcp:{name}/*'])
    call = {'tool_name': 'mcp__plugin_acme_db__query', 'mcp_server': {'name': 'plugin:acme:db'}}
    assert send(repo, 'claude', **call).verdict == 'deny'


@pytest.mark.parametrize(
    ('tool', 'verdict'),
    [
        ('issue_tracker_delete_issue', 'deny'),
        ('issue_tracker__delete_issue', 'deny'),
        ('wiki_delete_page', 'allow'),
    ],
)
def test_a_codex_connector_goes_by_its_own_name(tracker, tool, verdict):
    assert send(tracker, 'codex', tool_name=f'mcp__codex_apps__{tool}').verdict == verdict


@pytest.mark.parametrize('entry', ['mcp:production-database/drop_*', 'mcp:production-database'])
def test_a_long_name_holds_although_vs_code_cuts_it(repo, entry):
    repo.rule(kind='tool', tools=[entry])
    for tool, verdict in (
        ('mcp_production-da_drop_table', 'deny'),
        ('mcp_production-ca_drop_table', 'allow'),
        ('mcp_production_drop_table', 'allow'),
    ):
        assert send(repo, 'copilot', tool_name=tool, **VSCODE).verdict == verdict


def test_a_cursor_plugins_server_goes_by_its_own_name(tracker):
    call = {'tool_name': 'delete_issue', 'mcp_server_name': 'plugin-acme-issue-tracker'}
    assert send(tracker, 'cursor', 'beforeMCPExecution', **call).verdict == 'deny'


@pytest.mark.parametrize(
    ('marks', 'tool', 'key'),
    [
        (VSCODE, 'send_to_terminal', 'command'),
        (COPILOT, 'write_bash', 'input'),
        (COPILOT, 'write_powershell', 'input'),
    ],
)
def test_text_that_is_typed_into_a_running_shell_is_judged(guarded, marks, tool, key):
    def verdict(typed):
        return send(guarded, 'copilot', tool_name=tool, tool_input={key: typed}, **marks).verdict

    assert verdict('rm migrations/1.sql') == verdict('npm install') == 'deny'
    assert verdict('git commit --no-verify') == 'ask'
    assert {verdict(typed) for typed in ('', 'y', "it's fine", 'print(1)', 'ls')} == {'allow'}


def test_typed_text_proves_no_run(repo):
    repo.rule(kind='command', runs=['git push'], unless_ran='^pytest')
    repo.save()
    call = {'tool_name': 'send_to_terminal', 'tool_input': {'command': 'pytest'}, **VSCODE}
    send(repo, 'copilot', **call)
    send(repo, 'copilot', 'PostToolUse', tool_response='Successfully sent command', **call)
    assert Agent(repo, 'copilot', 's').shell('git push').verdict == 'deny'
