"""Claude Code."""

from __future__ import annotations

import os

from fdd_hooks import clients
from fdd_hooks.clients import common
from fdd_hooks.clients.common import required_text
from fdd_hooks.clients.event import AFTER_TOOL, BEFORE_TOOL, SUB_AGENT_START, Edit, Event
from fdd_hooks.support.fast_json import list_at, object_at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.config import ClientConfig
    from fdd_hooks.support.fast_json import JsonObject

NAME = 'claude'
TITLE = 'Claude Code'
CONFIG = '.claude/settings.json'
GUARDED_FILES = clients.GUARDED_FILES[NAME]
FDD_CLI_HOOKS: str | None = '.claude/hooks/fdd-'
TELLTALES: tuple[str, ...] = ('CLAUDE.md', 'CLAUDE.local.md', '.claude', '.claudeignore')
SKILLS = '.claude/skills'
ROOT_VARIABLE: str | None = 'CLAUDE_PROJECT_DIR'
TRUST = 'Trust the folder when it asks.'
PROMPTS_AFTER_SEND_BACK = False
CONTEXT_LIMIT = 9_500

_SKILL_EVENT = 'PreSkillShellCommand'
_EVENTS = {
    **common.EVENTS,
    'PostToolUseFailure': AFTER_TOOL,
    'SubagentStart': SUB_AGENT_START,
    _SKILL_EVENT: BEFORE_TOOL,
}
_TOOL_EVENTS = ('PreToolUse', 'PostToolUse', 'PostToolUseFailure')
_RESOURCE_TOOLS = {
    'ReadMcpResourceTool': 'read_mcp_resource',
    'ListMcpResourcesTool': 'list_mcp_resources',
}
_PROMPTING_MODES = ('default', 'acceptEdits', 'plan', 'auto')

reply = common.reply
reply_unjudged = common.reply_unjudged
reply_too_large = common.reply_too_large


def config() -> ClientConfig:
    from fdd_hooks.clients.config.nested import NestedConfig

    events = (
        'SessionStart',
        'UserPromptSubmit',
        *_TOOL_EVENTS,
        'SubagentStart',
        'Stop',
        'SessionEnd',
    )
    matchers: dict[str, str | None] = dict.fromkeys(events)
    matchers |= dict.fromkeys(_TOOL_EVENTS, '*')
    return NestedConfig(NAME, CONFIG, matchers, ROOT_VARIABLE, optional_events=(_SKILL_EVENT,))


def recognises(payload: JsonObject) -> bool:
    return 'prompt_id' in payload


def translate(payload: JsonObject) -> Event | None:
    event = common.read_event(payload, _EVENTS)
    if event is None:
        return None
    event.is_notice = event.prompt.lstrip().startswith('<task-notification')
    if 'background_tasks' in payload:
        states = {text_at(task, 'status') for task in list_at(payload, 'background_tasks')}
        event.has_background_work = bool(states - {'completed', 'failed', 'killed'})
    event.recorded_end = lambda call_id: _recorded_end(payload, call_id)
    if event.name == BEFORE_TOOL:
        event.can_ask = payload.get('permission_mode', 'default') in _PROMPTING_MODES
        event.may_be_unattended = os.environ.get('CLAUDE_CODE_ENTRYPOINT', '').startswith('sdk')
    if event.prompt.startswith('/'):
        from fdd_hooks.clients import claude_skills

        event.implied_call = claude_skills.call_in_prompt(event)
    else:
        common.read_mentions(event)
    if event.is_about_tool:
        if payload['hook_event_name'] != _SKILL_EVENT:  # no event comes after that one
            event.call_id = text_at(payload, 'tool_use_id')
        _read_call(event, event.arguments)
        event.in_background = event.client_tool == 'Monitor'
        event.in_background |= bool(event.arguments.get('run_in_background'))
    if event.name == AFTER_TOOL:
        _read_result(event, object_at(payload, 'tool_response'))
    return event


def _recorded_end(payload: JsonObject, call_id: str) -> int | None:
    """A call that the person stops or rejects has no event after it, but has a result."""
    from fdd_hooks.support import json_lines

    for record in json_lines.holding(text_at(payload, 'transcript_path'), call_id):
        blocks = list_at(object_at(record, 'message'), 'content')
        is_result = any(text_at(block, 'tool_use_id') == call_id for block in blocks)
        if is_result and record.get('type') == 'user':
            return json_lines.time_of(record)
    return None


def _read_call(event: Event, arguments: JsonObject) -> None:
    tool = event.tool
    if tool == 'Bash' or (tool == 'Monitor' and 'command' in arguments):
        event.set_command(required_text(arguments, 'command'))
    elif tool == 'PowerShell':
        event.set_command(required_text(arguments, 'command'), is_powershell=True)
    elif tool == 'Skill':
        from fdd_hooks.clients import claude_skills

        claude_skills.read_call(event, text_at(arguments, 'skill'), text_at(arguments, 'args'))
    elif tool == 'Write':
        event.add_write(
            required_text(arguments, 'file_path'), event.edit_text(arguments, 'content')
        )
    elif tool in ('Edit', 'MultiEdit'):
        path = required_text(arguments, 'file_path')
        for edit in list_at(arguments, 'edits') or [arguments]:
            old = event.edit_text(edit, 'old_string')
            new = event.edit_text(edit, 'new_string')
            event.add_replacement(path, old, new, edit.get('replace_all') is True)
    elif tool == 'NotebookEdit':
        event.tool = 'edit'
        event.edits.append(_notebook_edit(event, arguments))
    elif tool == 'Read':
        event.set_read([required_text(arguments, 'file_path')])
    elif tool == 'Glob':
        event.set_search(text_at(arguments, 'path'))
    elif tool == 'Grep':
        pattern = text_at(arguments, 'pattern')
        if arguments.get('-i'):
            pattern = f'(?i){pattern}'
        event.set_search(text_at(arguments, 'path'), pattern, text_at(arguments, 'glob'))
    elif tool == 'WebFetch':
        event.set_web_fetch([text_at(arguments, 'url')])
    elif tool == 'WebSearch':
        event.set_web_search()
    elif tool.startswith('mcp__'):
        common.read_mcp_call(event, text_at(object_at(event.payload, 'mcp_server'), 'name'))
    elif tool in _RESOURCE_TOOLS:
        common.set_mcp(event, text_at(arguments, 'server'), _RESOURCE_TOOLS[tool])


def _notebook_edit(event: Event, arguments: JsonObject) -> Edit:
    from fdd_hooks.clients import notebook

    path = required_text(arguments, 'notebook_path')
    mode = text_at(arguments, 'edit_mode') or 'replace'
    source = '' if mode == 'delete' else event.edit_text(arguments, 'new_source')
    cell_id, cell_type = text_at(arguments, 'cell_id'), text_at(arguments, 'cell_type')
    return notebook.CellEdit(path, mode, cell_id, source, cell_type)


def _read_result(event: Event, result: JsonObject) -> None:
    event.in_background |= bool(result.get('backgroundTaskId'))
    is_error = event.payload['hook_event_name'] == 'PostToolUseFailure' or result.get('isError')
    event.has_returned = event.client_tool == 'Skill' and not is_error
    failed = (
        is_error
        or result.get('interrupted')
        or event.client_tool == 'Skill'  # which does not say how its commands ended
        or result.get('returnCodeInterpretation')  # it excuses exit code 1 of grep, diff and test
    )
    event.success = not (failed or event.in_background)
    event.add_shell_output(text_at(result, 'stdout'))
    if event.tool == 'search':
        event.found = [name for name in list_at(result, 'filenames') if isinstance(name, str)]
        event.add_grep_output(text_at(result, 'content'))
