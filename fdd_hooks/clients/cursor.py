"""Cursor: its editor and its CLI."""

from __future__ import annotations

import os

from fdd_hooks import clients
from fdd_hooks.clients import common
from fdd_hooks.clients import event as events
from fdd_hooks.clients.common import required_text
from fdd_hooks.support import fast_json
from fdd_hooks.support.errors import FddError
from fdd_hooks.support.fast_json import list_at, object_at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.config import ClientConfig, Defect
    from fdd_hooks.clients.event import Decision, Event
    from fdd_hooks.support.fast_json import JsonObject

NAME = 'cursor'
TITLE = 'Cursor'
CONFIG = '.cursor/hooks.json'
GUARDED_FILES = clients.GUARDED_FILES[NAME]
FDD_CLI_HOOKS: str | None = None
TELLTALES: tuple[str, ...] = ('.cursor', '.cursorrules', '.cursorignore')
SKILLS = '.cursor/skills'
ROOT_VARIABLE: str | None = 'CURSOR_PROJECT_DIR'
TRUST = "Open the repository's root as the workspace, and trust it."
PROMPTS_AFTER_SEND_BACK = True
CONTEXT_LIMIT = 9_000  # it drops the whole text past 10,000 characters

_EVENTS = {
    'sessionStart': events.SESSION_START,
    'beforeSubmitPrompt': events.TURN_START,
    'preToolUse': events.BEFORE_TOOL,
    'beforeMCPExecution': events.BEFORE_TOOL,
    'postToolUse': events.AFTER_TOOL,
    'postToolUseFailure': events.AFTER_TOOL,
    'stop': events.TURN_END,
    'preCompact': events.COMPACTION,
    'sessionEnd': events.SESSION_END,
}
_RESOURCE_TOOLS = {
    'FetchMcpResource': 'read_mcp_resource',
    'ListMcpResources': 'list_mcp_resources',
}
_LONGEST_NOTICE = 900


def config() -> ClientConfig:
    from fdd_hooks.clients.config import cursor_settings
    from fdd_hooks.clients.config.flat import FlatConfig

    return FlatConfig(
        NAME,
        CONFIG,
        dict.fromkeys(_EVENTS),
        ROOT_VARIABLE,
        shell=None,
        before_tool='preToolUse',
        allows_comments=True,
        check=cursor_settings.check_hook_file,
    )


def defects_as_guest(source: str) -> list[Defect]:
    return []  # it skips only the entry that it cannot use


def recognises(payload: JsonObject) -> bool:
    return 'cursor_version' in payload


def translate(payload: JsonObject) -> Event | None:
    event = common.read_event(payload, _EVENTS)
    was_stopped = payload.get('status') in ('aborted', 'error')
    if event is None or was_stopped or payload.get('failure_type') == 'permission_denied':
        return None
    event.session = text_at(payload, 'conversation_id') or event.session
    event.cwd = os.path.join(_workspace(payload), event.cwd)
    event.after_send_back = bool(payload.get('loop_count'))
    event.lost_context = event.name == events.COMPACTION
    event.shows_messages = False
    if payload['hook_event_name'] == 'beforeMCPExecution':
        _read_mcp_call(event, payload)
    elif event.is_about_tool:
        _read_call(event, event.arguments)
    if payload['hook_event_name'] == 'postToolUse':
        _read_result(event, _object_in(payload, 'tool_output'))
    return event


def reply(event: Event, decision: Decision) -> str:
    """Always an object: with `failClosed`, no output denies."""
    fields: JsonObject = {}
    reason = '\n\n'.join(decision.reasons)
    if decision.verdict != 'allow' and event.name == events.BEFORE_TOOL:
        # The editor gives the model one of these messages, and the CLI the other.
        fields = {'permission': 'deny', 'user_message': reason, 'agent_message': reason}
    elif decision.verdict != 'allow' and event.name == events.TURN_START:
        fields = {'continue': False, 'user_message': reason}
    elif decision.verdict != 'allow':
        fields = {'followup_message': reason}
    late_notices = '\n\n'.join(events.relayed(decision.messages, []))[:_LONGEST_NOTICE]
    if context := '\n\n'.join(filter(None, [*decision.context, late_notices])):
        fields['additional_context'] = context
    return fast_json.dumps(fields)


def reply_unjudged(message: str) -> str:
    if not message:
        return '{}'
    [context] = events.relayed([message], [])
    return fast_json.dumps({'user_message': message, 'additional_context': context[:CONTEXT_LIMIT]})


def reply_too_large(start: bytes, message: str) -> str:
    """The event's name comes after the tool's input. Only `preToolUse` heeds a `permission`."""
    reason = f'{message} Split it up.'
    return fast_json.dumps({'permission': 'deny', 'user_message': reason, 'agent_message': reason})


def _workspace(payload: JsonObject) -> str:
    roots = [root for root in list_at(payload, 'workspace_roots') if isinstance(root, str)]
    root = os.environ.get('CURSOR_PROJECT_DIR') or next(iter(roots), '')
    return root.removeprefix('/') if root[2:3] == ':' else root  # `/c:/repo`, on Windows


def _read_call(event: Event, arguments: JsonObject) -> None:
    tool = event.tool
    if tool == 'Shell':
        line = required_text(arguments, 'command')
        event.set_command(line, is_powershell=common.shell_is_powershell())
        event.in_background = arguments.get('is_background') is True
        if folder := text_at(arguments, 'cwd') or text_at(arguments, 'working_directory'):
            event.cwd = os.path.join(_workspace(event.payload), folder)
    elif tool == 'Write':  # an edit too, with the file's whole new text
        path = required_text(arguments, 'file_path')
        event.add_write(path, event.edit_text(arguments, 'content'))
    elif tool == 'Delete':
        event.set_edits([events.Edit(required_text(arguments, 'file_path'), deletes=True)])
    elif tool == 'Read':
        event.set_read([required_text(arguments, 'file_path')])
    elif tool in ('Grep', 'List'):
        # A search for names alone comes as a Grep with no pattern. The case flag is not passed on.
        pattern = text_at(arguments, 'pattern')
        shown = f'(?i){pattern}' if pattern else None
        event.set_search(text_at(arguments, 'file_path'), shown, text_at(arguments, 'glob'))
    elif tool in ('Fetch', 'WebFetch'):
        event.set_web_fetch([text_at(arguments, 'url')])
    elif tool == 'WebSearch':
        event.set_web_search()
    elif tool.startswith('MCP:'):
        event.set_mcp('', tool.removeprefix('MCP:'))
    elif tool in _RESOURCE_TOOLS:
        common.set_mcp(event, text_at(arguments, 'server'), _RESOURCE_TOOLS[tool])


def _read_mcp_call(event: Event, payload: JsonObject) -> None:
    """It follows `preToolUse` for the same call, and is the first to name the server."""
    event.repeats_call = True
    event.carries_context = False
    event.arguments = _object_in(payload, 'tool_input')
    common.set_mcp(event, text_at(payload, 'mcp_server_name'), event.tool)


def _object_in(payload: JsonObject, key: str) -> JsonObject:
    """Most often it is JSON inside a string."""
    if not text_at(payload, key).startswith('{'):
        return object_at(payload, key)
    try:
        return fast_json.loads(payload[key].encode(errors='replace'))
    except FddError:
        return {}


def _read_result(event: Event, result: JsonObject) -> None:
    if event.tool != 'shell':
        event.success = not result.get('isError')
    elif result:  # a command that still runs has no exit code
        event.success = result.get('exitCode') == 0
        event.in_background |= 'exitCode' not in result
        event.add_shell_output(text_at(result, 'output') or text_at(result, 'stdout'))
    else:
        event.success = None
