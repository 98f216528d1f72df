"""The payloads and replies of Claude Code, as far as other clients have copied them."""

from __future__ import annotations

import sys

from fdd_hooks.clients import event as events
from fdd_hooks.support import fast_json
from fdd_hooks.support.errors import FddError
from fdd_hooks.support.fast_json import object_at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.event import Decision, Event
    from fdd_hooks.support.fast_json import JsonObject

EVENTS = {
    'SessionStart': events.SESSION_START,
    'UserPromptSubmit': events.TURN_START,
    'PreToolUse': events.BEFORE_TOOL,
    'PostToolUse': events.AFTER_TOOL,
    'Stop': events.TURN_END,
    'SessionEnd': events.SESSION_END,
}
_CONNECTORS = ('claude.ai ', 'claude_ai_')
_MOST_WORDS = 16


def read_event(payload: JsonObject, names: dict[str, str]) -> Event | None:
    client_name = payload.get('hook_event_name')
    if not isinstance(client_name, str):
        raise FddError("the client's payload names no event")
    if client_name not in names:
        return None
    event = events.Event(names[client_name], payload)
    event.session = text_at(payload, 'session_id')
    event.sub_agent = text_at(payload, 'agent_id')
    event.cwd = text_at(payload, 'cwd')
    event.prompt = text_at(payload, 'prompt')
    event.tool = event.client_tool = text_at(payload, 'tool_name')
    event.arguments = object_at(payload, 'tool_input')
    event.after_send_back = payload.get('stop_hook_active') is True
    event.lost_context = payload.get('source') in ('compact', 'clear')
    return event


def required_text(arguments: JsonObject, key: str) -> str:
    """An argument without which a known tool cannot be judged."""
    value = arguments.get(key)
    if not isinstance(value, str):
        raise FddError(f"the client's payload has no text at `tool_input.{key}`")
    return value


def shell_is_powershell() -> bool:
    """For a client whose shell tool has one name everywhere, and is PowerShell on Windows."""
    return sys.platform == 'win32'


def read_mcp_call(event: Event, server: str = '') -> None:
    """`mcp__SERVER__TOOL`. `server` is its true name, where the payload has that too."""
    joined = event.client_tool.removeprefix('mcp__')
    spelt_server, _, tool = joined.partition('__')
    if server:
        set_mcp(event, server, tool)
    event.set_joined_mcp(joined, '__')
    if not server:
        _add_own_names(event, spelt_server, tool)


def set_mcp(event: Event, server: str, tool: str) -> None:
    """For a client that puts a server's origin before its name."""
    event.set_mcp(server, tool)
    _add_own_names(event, server, tool)


def _add_own_names(event: Event, server: str, tool: str) -> None:
    """A pit names a server as its maker does, wherever this user has it from."""
    if server.startswith('plugin:'):  # plugin:PLUGIN:SERVER
        event.set_mcp(server.split(':', 2)[-1], tool)
    elif server.startswith(('plugin_', 'plugin-')):  # either name may hold the separator
        _, *words = server.split(server[len('plugin')])
        for start in range(1, min(len(words), _MOST_WORDS)):
            event.set_mcp('_'.join(words[start:]), tool)
    elif server.startswith(_CONNECTORS):
        event.set_mcp(server[len('claude.ai ') :], tool)
    elif server == 'codex_apps':  # one server for all connectors, whose names start the tools'
        event.set_joined_mcp(tool.replace('__', '_', 1), '_')


def read_mentions(event: Event) -> None:
    """For a client that attaches the files that a prompt names with `@`."""
    if '@' in event.prompt and event.name == events.TURN_START and not event.is_notice:
        from fdd_hooks.clients import mentions

        event.implied_call = mentions.call_in_prompt(event)


def read_typed_text(event: Event, typed: str) -> None:
    """Text for a shell that is already running. Nothing tells how a command in it ends."""
    if typed.strip():
        event.set_command(typed, is_powershell=shell_is_powershell())
        event.arguments = {**event.arguments, 'command': typed}
        event.in_background = True


def read_patch(event: Event, patch: str) -> None:
    from fdd_hooks.clients import apply_patch

    edits = apply_patch.parse(patch)
    if not edits:
        raise FddError("the client's payload has an edit that names no file")
    event.set_edits(edits)


def reply(event: Event, decision: Decision) -> str:
    """Codex runs the tool if the reply has any other key."""
    reason = '\n\n'.join(decision.reasons)
    if decision.verdict == 'allow':
        return format_reply(event, decision, {}, {})
    if event.name == events.BEFORE_TOOL:
        specific = {'permissionDecision': decision.verdict, 'permissionDecisionReason': reason}
        return format_reply(event, decision, {}, specific)
    return format_reply(event, decision, {'decision': 'block', 'reason': reason}, {})


def format_reply(event: Event, decision: Decision, top: JsonObject, specific: JsonObject) -> str:
    """Add the context and the messages to the fields that carry the verdict."""
    if decision.context:
        specific['additionalContext'] = '\n\n'.join(decision.context)
    if specific:
        top['hookSpecificOutput'] = {'hookEventName': event.payload['hook_event_name'], **specific}
    if decision.messages:
        top['systemMessage'] = '\n'.join(decision.messages)
    if not top:
        return ''
    return fast_json.dumps(top)


def reply_unjudged(message: str) -> str:
    if not message:
        return ''
    return fast_json.dumps({'systemMessage': message})


def reply_too_large(start: bytes, message: str) -> str:
    # At any other event, a block would hide a result or send the agent back for ever.
    if b'"PreToolUse"' not in start and b'"BeforeTool"' not in start:
        return reply_unjudged(message)
    reason = f'{message} Split it up.'
    return fast_json.dumps({'systemMessage': message, 'decision': 'block', 'reason': reason})
