"""Gemini CLI."""

from __future__ import annotations

import os

from fdd_hooks.gates.agent import event as events
from fdd_hooks.gates.agent.event import Event, list_at, object_at, required_text, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.event import Decision, Payload

NAME = 'gemini'
TITLE = 'Gemini CLI'
CONFIG = '.gemini/settings.json'
SWITCHES: tuple[str, ...] = ()
ALLOWS_COMMENTS = True
SKILLS = '.gemini/skills'
ROOT_VARIABLE: str | None = 'GEMINI_PROJECT_DIR'
TIMEOUT_UNIT = 1000
HOOKS: dict[str, str | None] = {
    'SessionStart': None,
    'BeforeAgent': None,
    'BeforeTool': '*',
    'AfterTool': '*',
    'AfterAgent': None,
    'PreCompress': 'manual',  # `auto` fires before every request, so it tells nothing
    'SessionEnd': None,
}
TRUST = (
    "Start it in the repository's root, and trust the folder when it asks, or set "
    'GEMINI_CLI_TRUST_WORKSPACE=true. With --skip-trust it loads no hooks.'
)
PROMPTS_AFTER_SEND_BACK = True
CONTEXT_LIMIT = 9_500

_EVENTS = {
    'SessionStart': events.SESSION_START,
    'BeforeAgent': events.TURN_START,
    'BeforeTool': events.BEFORE_TOOL,
    'AfterTool': events.AFTER_TOOL,
    'AfterAgent': events.TURN_END,
    'PreCompress': events.COMPACTION,
    'SessionEnd': events.SESSION_END,
}
_SEARCHES = ('grep_search', 'search_file_content')
_FAILURE_MARKS = ('Exit Code: ', 'Signal: ', 'Command was ', 'Command moved to background')


def recognises(payload: Payload) -> bool:
    name = text_at(payload, 'hook_event_name')
    return name in _EVENTS and ('timestamp' in payload or not name.startswith('Session'))


def translate(payload: Payload) -> Event | None:
    name = _EVENTS.get(text_at(payload, 'hook_event_name'))
    if name is None or payload.get('trigger') == 'auto':
        return None
    event = Event(name, payload)
    event.forgets = name == events.COMPACTION or payload.get('source') == 'clear'
    if name in (events.BEFORE_TOOL, events.AFTER_TOOL):
        _read_call(event, event.arguments())
        event.carries_context = False
    if name == events.AFTER_TOOL:
        _read_result(event, object_at(payload, 'tool_response'))
    return event


def reply(event: Event, decision: Decision) -> Payload:
    answer: Payload = {}
    messages = decision.messages
    if decision.verdict != 'allow':
        answer = {'decision': 'deny', 'reason': '\n\n'.join(decision.reasons)}
        # The screen shows neither the call nor the reason.
        messages = list(dict.fromkeys(decision.reasons + messages))
    if decision.context:
        answer['hookSpecificOutput'] = {
            'hookEventName': event.payload['hook_event_name'],
            'additionalContext': '\n\n'.join(decision.context),
        }
    if messages:
        answer['systemMessage'] = '\n'.join(messages)
    return answer


def _read_call(event: Event, arguments: Payload) -> None:
    tool = event.tool
    if tool == 'run_shell_command':
        event.tool, event.command = 'shell', required_text(arguments, 'command')
        if text_at(arguments, 'dir_path'):
            event.cwd = os.path.join(event.cwd, arguments['dir_path'])
    elif tool == 'write_file':
        event.add_write(required_text(arguments, 'file_path'), text_at(arguments, 'content'))
    elif tool == 'replace':
        old, new = text_at(arguments, 'old_string'), text_at(arguments, 'new_string')
        everywhere = arguments.get('allow_multiple') is True
        event.add_replacement(required_text(arguments, 'file_path'), old, new, everywhere)
    elif tool == 'read_file':
        event.tool, event.paths = 'read', [required_text(arguments, 'file_path')]
    elif tool == 'read_many_files':
        event.tool = 'read'
        event.paths = [path for path in list_at(arguments, 'include') if isinstance(path, str)]
    elif tool in (*_SEARCHES, 'glob', 'list_directory'):
        event.tool, event.paths = 'search', [text_at(arguments, 'dir_path') or '.']
        if tool in _SEARCHES:
            event.search = '(?i)' + text_at(arguments, 'pattern')
            event.search_glob = text_at(arguments, 'include_pattern')
    elif tool == 'invoke_agent':
        event.starts_sub_agent = True


def _read_result(event: Event, result: Payload) -> None:
    lines = text_at(result, 'llmContent').split('\n')
    event.success = event.carries_context = not result.get('error')
    if event.tool == 'shell':
        event.carries_context = True
        event.add_shell_output(text_at(result, 'llmContent').replace('Output: ', '\n', 1))
        marks = [line for line in lines[:2] + lines[-6:] if line.startswith(_FAILURE_MARKS)]
        if set(marks) - {'Exit Code: 0'} or event.arguments().get('is_background'):
            event.success = False
    elif event.tool == 'search':
        matches = list_at(object_at(result, 'returnDisplay'), 'matches')
        event.found = [text_at(match, 'absolutePath') for match in matches[:500]]
        event.found += [line for line in lines[:500] if os.path.isabs(line)]
