"""GitHub Copilot: its CLI, and the agent of VS Code, which reads the same config."""

from __future__ import annotations

import os

from fdd_hooks import clients
from fdd_hooks.clients import common, vscode
from fdd_hooks.clients import event as events
from fdd_hooks.clients.common import required_text
from fdd_hooks.support import fast_json
from fdd_hooks.support.fast_json import list_at, object_at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.config import ClientConfig, Defect
    from fdd_hooks.clients.event import Decision, Event
    from fdd_hooks.support.fast_json import JsonObject

NAME = 'copilot'
TITLE = 'GitHub Copilot'
CONFIG = '.github/hooks/fdd.json'
GUARDED_FILES = clients.GUARDED_FILES[NAME]
FDD_CLI_HOOKS: str | None = None
TELLTALES: tuple[str, ...] = (
    '.github/copilot-instructions.md',
    '.github/copilot',
    '.github/instructions/*.instructions.md',
    '.github/prompts/*.prompt.md',
    '.github/agents/*.md',
    '.github/hooks/*.json',
    '.github/workflows/copilot-setup-steps.yml',
)
SKILLS = '.github/skills'
ROOT_VARIABLE: str | None = 'COPILOT_PROJECT_DIR'
TRUST = (
    'Trust the folder when it asks, or pass --trust-folder. Until then `copilot -p` skips the '
    'hooks silently, even with --allow-all.'
)
PROMPTS_AFTER_SEND_BACK = True
CONTEXT_LIMIT = 9_000

_EVENTS = {
    **common.EVENTS,
    'PostToolUseFailure': events.AFTER_TOOL,
    'PreCompact': events.COMPACTION,
}


def config() -> ClientConfig:
    from fdd_hooks.clients.config import copilot_settings
    from fdd_hooks.clients.config.flat import FlatConfig

    return FlatConfig(
        NAME,
        CONFIG,
        dict.fromkeys(_EVENTS),
        ROOT_VARIABLE,
        shell='bash',
        check=copilot_settings.check_hook_file,
    )


def defects_as_guest(source: str) -> list[Defect]:
    from fdd_hooks.clients.config import copilot_settings

    return copilot_settings.rejected_entries(source)


def recognises(payload: JsonObject) -> bool:
    """Claude Code sends no timestamp. Gemini CLI does, and shares only the session's events."""
    if 'timestamp' not in payload or 'permission_mode' in payload or 'prompt_id' in payload:
        return False
    name = text_at(payload, 'hook_event_name')
    if name.startswith('Session'):
        return 'transcript_path' not in payload or payload.get('source') == 'new'
    return name in _EVENTS or name.startswith('Subagent') or 'sessionId' in payload


def translate(payload: JsonObject) -> Event | None:
    event = common.read_event(payload, _EVENTS)
    if event is None:
        return None
    event.is_notice = event.prompt.lstrip().startswith('<system_notification')
    if parent := text_at(payload, 'parent_agent_id'):
        if event.name == events.TURN_START:  # these are the words of its parent
            event.name, event.prompt = events.SUB_AGENT_START, ''
        elif not event.is_about_tool:  # a sub-agent's stop lies inside its parent's turn
            return None
        event.session = parent
    event.lost_context |= event.name == events.COMPACTION
    event.can_ask = event.name == events.BEFORE_TOOL
    if not event.is_about_tool:
        return event
    if _is_from_vscode(payload):
        vscode.read_call(event)
        if event.name == events.AFTER_TOOL:
            vscode.read_result(event)
        return event
    event.may_be_unattended = True  # nothing tells `-p` or autopilot from a terminal
    _read_call(event, event.arguments)
    if event.name == events.AFTER_TOOL:
        _read_result(event, object_at(payload, 'tool_result'))
    return event


def reply(event: Event, decision: Decision) -> str:
    """The CLI reads the fields at the top, and VS Code those that are nested."""
    fields: JsonObject = {}
    reason = '\n\n'.join(decision.reasons)
    if decision.verdict != 'allow' and event.name == events.BEFORE_TOOL:
        fields = {'permissionDecision': decision.verdict, 'permissionDecisionReason': reason}
    elif decision.verdict != 'allow':
        fields = {'decision': 'block', 'reason': reason}
    if _is_from_vscode(event.payload):
        return common.format_reply(event, decision, dict(fields), fields)
    if event.carries_context:
        # `copilot -p` shows no message at all. Those of a script are for the person alone.
        notices = [message for message in decision.messages if message.startswith('fdd')]
        decision.context += events.relayed(notices, decision.reasons + decision.context)
    top = dict(fields)
    if decision.context:
        top['additionalContext'] = '\n\n'.join(decision.context)
    return _progress_lines(decision.messages) + common.format_reply(event, decision, top, fields)


def reply_unjudged(message: str) -> str:
    if not message:
        return ''
    [context] = events.relayed([message], [])
    answer = fast_json.dumps({'systemMessage': message, 'additionalContext': context})
    if os.environ.get(ROOT_VARIABLE or ''):  # only the CLI sets it
        return _progress_lines([message]) + answer
    return answer


def reply_too_large(start: bytes, message: str) -> str:
    if b'"PreToolUse"' not in start:
        return reply_unjudged(message)
    denial = {'permissionDecision': 'deny', 'permissionDecisionReason': f'{message} Split it up.'}
    nested = {'hookEventName': 'PreToolUse', **denial}
    return fast_json.dumps({**denial, 'hookSpecificOutput': nested})


def _progress_lines(messages: list[str]) -> str:
    """All that the CLI shows the person. VS Code would lose a reply that starts with them."""
    lines = [fast_json.dumps({'type': 'progress', 'message': message}) for message in messages]
    return ''.join(f'{line}\n' for line in lines)


def _is_from_vscode(payload: JsonObject) -> bool:
    if 'tool_name' in payload:
        tool = text_at(payload, 'tool_name')
        is_named_by_cli = tool[:1].isupper() or 'COPILOT_PROJECT_DIR' in os.environ
        return tool in vscode.TOOLS or ('tool_use_id' in payload and not is_named_by_cli)
    if payload['hook_event_name'] == 'Stop':
        return 'stop_reason' not in payload
    return 'transcript_path' in payload and 'COPILOT_PROJECT_DIR' not in os.environ


def _read_call(event: Event, arguments: JsonObject) -> None:
    tool = event.tool
    if tool == 'Bash':
        line = required_text(arguments, 'command')
        event.set_command(line, is_powershell=common.shell_is_powershell())
        event.in_background = arguments.get('mode') == 'async' or arguments.get('detach') is True
    elif tool in ('write_bash', 'write_powershell'):
        common.read_typed_text(event, text_at(arguments, 'input').replace('{enter}', '\n'))
    elif tool == 'Edit' and not arguments:
        common.read_patch(event, text_at(event.payload, 'tool_input'))
    elif tool == 'Read' or (tool == 'Edit' and arguments.get('command') == 'view'):
        _read_view(event, required_text(arguments, 'path'))
    elif tool == 'Write' or (tool == 'Edit' and 'file_text' in arguments):
        event.add_write(required_text(arguments, 'path'), event.edit_text(arguments, 'file_text'))
    elif tool == 'Edit':
        _read_replacement(event, arguments)
    elif tool in ('Grep', 'Glob'):
        _read_search(event, arguments)
    elif tool == 'WebFetch':
        event.set_web_fetch([text_at(arguments, 'url')])
    elif tool == 'WebSearch':
        event.set_web_search()
    else:  # only an MCP tool has a hyphen
        event.set_joined_mcp(tool, '-')


def _read_replacement(event: Event, arguments: JsonObject) -> None:
    """An insertion has no old text, and a deletion may leave out the new."""
    old = '' if 'insert_line' in arguments else event.edit_text(arguments, 'old_str')
    is_deletion = arguments.keys() <= {'command', 'path', 'old_str'}
    new = '' if is_deletion else event.edit_text(arguments, 'new_str')
    event.add_replacement(required_text(arguments, 'path'), old, new, False)


def _read_view(event: Event, path: str) -> None:
    if os.path.isdir(os.path.join(event.cwd, os.path.expanduser(path))):
        event.set_search(path)  # it lists the names
    else:
        event.set_read([path])


def _read_search(event: Event, arguments: JsonObject) -> None:
    folder = text_at(arguments, 'paths') or text_at(arguments, 'path')
    if event.tool == 'Glob':
        event.set_search(folder)
    else:
        flag = '(?i)' if arguments.get('-i') else ''
        event.set_search(folder, flag + text_at(arguments, 'pattern'), text_at(arguments, 'glob'))
    several = [path for path in list_at(arguments, 'paths') if isinstance(path, str)]
    event.paths = several or event.paths


def _read_result(event: Event, result: JsonObject) -> None:
    output = text_at(result, 'text_result_for_llm')
    event.success = result.get('result_type') == 'success'
    if event.tool == 'shell':
        # A command that failed, or still runs, is a "success" too.
        event.success = event.success and output.rstrip().endswith(' with exit code 0>')
        event.add_shell_output(output)
        _, _, last_line = output.rstrip().rpartition('\n')
        if last_line.startswith('<command '):
            event.in_background |= 'background' in last_line or 'still running' in last_line
    elif event.client_tool in ('Grep', 'Glob'):
        event.add_grep_output(output)
