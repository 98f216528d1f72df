"""Gemini CLI."""

from __future__ import annotations

import os

from fdd_hooks import clients
from fdd_hooks.clients import common
from fdd_hooks.clients import event as events
from fdd_hooks.clients.common import required_text
from fdd_hooks.support.fast_json import list_at, object_at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.config import ClientConfig
    from fdd_hooks.clients.event import Decision, Event
    from fdd_hooks.support.fast_json import JsonObject

NAME = 'gemini'
TITLE = 'Gemini CLI'
CONFIG = '.gemini/settings.json'
GUARDED_FILES = clients.GUARDED_FILES[NAME]
FDD_CLI_HOOKS: str | None = None
# Not the whole folder: Gemini Code Assist, which reviews pull requests, keeps its files there too.
TELLTALES: tuple[str, ...] = (
    'GEMINI.md',
    '.geminiignore',
    CONFIG,
    '.gemini/GEMINI.md',
    '.gemini/*/',
)
SKILLS = '.gemini/skills'
ROOT_VARIABLE: str | None = 'GEMINI_PROJECT_DIR'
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
_FAILURE_MARKS = ('Exit Code: ', 'Signal: ', 'Command was ', 'Command moved to background')
_BACKGROUND_MARKS = ('Command moved to background', 'Background PIDs: ')

reply_unjudged = common.reply_unjudged
reply_too_large = common.reply_too_large


def config() -> ClientConfig:
    from fdd_hooks.clients.config.nested import NestedConfig

    matchers: dict[str, str | None] = dict.fromkeys(_EVENTS)
    # PreCompress with `auto` fires before every request, so it tells nothing.
    matchers |= {'BeforeTool': '*', 'AfterTool': '*', 'PreCompress': 'manual'}
    return NestedConfig(
        NAME,
        CONFIG,
        matchers,
        ROOT_VARIABLE,
        shell='bash',
        before_tool='BeforeTool',
        timeout_unit=1000,
        allows_comments=True,
    )


def recognises(payload: JsonObject) -> bool:
    name = text_at(payload, 'hook_event_name')
    return name in _EVENTS and ('timestamp' in payload or not name.startswith('Session'))


def translate(payload: JsonObject) -> Event | None:
    event = common.read_event(payload, _EVENTS)
    if event is None or payload.get('trigger') == 'auto':
        return None
    event.lost_context |= event.name == events.COMPACTION
    common.read_mentions(event)
    if event.is_about_tool:
        _read_call(event, event.arguments)
        event.carries_context = False
        event.in_background = bool(event.arguments.get('is_background'))
    if event.name == events.AFTER_TOOL:
        _read_result(event, object_at(payload, 'tool_response'))
    return event


def reply(event: Event, decision: Decision) -> str:
    if decision.verdict == 'allow' and decision.for_sub_agent:  # no event tells of its start
        prompt = '\n\n'.join([text_at(event.arguments, 'prompt'), *decision.for_sub_agent])
        arguments = {**event.arguments, 'prompt': prompt}
        return common.format_reply(event, decision, {}, {'tool_input': arguments})
    if decision.verdict == 'allow':
        return common.reply(event, decision)
    # The screen shows neither the call nor the reason.
    decision.messages = list(dict.fromkeys(decision.reasons + decision.messages))
    denial = {'decision': 'deny', 'reason': '\n\n'.join(decision.reasons)}
    return common.format_reply(event, decision, denial, {})


def _read_call(event: Event, arguments: JsonObject) -> None:
    tool = event.tool
    if tool == 'run_shell_command':
        line = required_text(arguments, 'command')
        event.set_command(line, is_powershell=common.shell_is_powershell())
        if text_at(arguments, 'dir_path'):
            event.cwd = os.path.join(event.cwd, arguments['dir_path'])
    elif tool == 'write_file':
        event.add_write(_file_path(event), event.edit_text(arguments, 'content'))
    elif tool == 'replace':
        old = event.edit_text(arguments, 'old_string')
        new = event.edit_text(arguments, 'new_string')
        everywhere = arguments.get('allow_multiple') is True
        event.add_replacement(_file_path(event, searches=bool(old)), old, new, everywhere)
    elif tool == 'read_file':
        event.set_read([_file_path(event)])
    elif tool == 'read_many_files':
        event.set_read([path for path in list_at(arguments, 'include') if isinstance(path, str)])
    elif tool in ('glob', 'list_directory'):
        event.set_search(text_at(arguments, 'dir_path'))
    elif tool in ('grep_search', 'search_file_content'):
        pattern = '(?i)' + text_at(arguments, 'pattern')
        glob = text_at(arguments, 'include_pattern')
        event.set_search(text_at(arguments, 'dir_path'), pattern, glob)
        event.searches_ignored = arguments.get('no_ignore') is True
    elif tool == 'invoke_agent':
        event.starts_sub_agent = True
    elif tool == 'web_fetch':
        event.set_web_fetch(_urls_in(f'{text_at(arguments, "url")} {text_at(arguments, "prompt")}'))
    elif tool == 'google_web_search':
        event.set_web_search()
    elif tool == 'read_mcp_resource':  # its `uri` may start with the server's name and a colon
        server, _, rest = text_at(arguments, 'uri').partition(':')
        event.set_mcp('' if rest.startswith('//') else server, tool)
    elif tool == 'list_mcp_resources':
        event.set_mcp(text_at(arguments, 'serverName'), tool)
    elif names := object_at(event.payload, 'mcp_context'):
        event.set_mcp(text_at(names, 'server_name'), text_at(names, 'tool_name'))
    elif tool.startswith('mcp_'):
        event.set_joined_mcp(tool.removeprefix('mcp_'), '_')


def _urls_in(prompt: str) -> list[str]:
    """Without the brackets and the punctuation of the sentence around them."""
    urls = []
    for word in prompt.replace('](', ' ').replace(',http', ' http').split():
        before, separator, rest = word.partition('://')
        start = before.lower().rfind('http')
        if separator and start >= 0:
            urls.append(before[start:] + separator + rest.rstrip('.,;:!?)]>"\'`*'))
    return urls


def _file_path(event: Event, *, searches: bool = False) -> str:
    """The file that the tool will open, which may not be the one that the model named."""
    path = required_text(event.arguments, 'file_path').replace('\0', '')
    is_missing = searches and not os.path.exists(os.path.join(event.cwd, path))
    if is_missing or path.startswith('@') or '%' in path or '..' in path:
        from fdd_hooks.clients import gemini_paths

        return gemini_paths.resolve(path, os.path.abspath(event.cwd), searches=searches)
    return path


def _read_result(event: Event, result: JsonObject) -> None:
    lines = text_at(result, 'llmContent').split('\n')
    event.success = event.carries_context = not result.get('error')
    if event.tool == 'shell':
        event.carries_context = True
        event.add_shell_output(text_at(result, 'llmContent').replace('Output: ', '\n', 1))
        edges = lines[:2] + lines[-6:]
        marks = [line for line in edges if line.startswith(_FAILURE_MARKS)]
        if set(marks) - {'Exit Code: 0'} or event.arguments.get('is_background'):
            event.success = False
        if any(line.startswith(_BACKGROUND_MARKS) and '(none)' not in line for line in edges):
            event.in_background = True
    elif event.tool == 'search':
        matches = list_at(object_at(result, 'returnDisplay'), 'matches')
        event.found = [text_at(match, 'absolutePath') for match in matches[:500]]
        event.found += [line for line in lines[:500] if os.path.isabs(line)]
