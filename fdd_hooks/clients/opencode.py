"""OpenCode 1 and 2. They have no hook commands, so our plugin sends the common payloads."""

from __future__ import annotations

import os

from fdd_hooks import clients
from fdd_hooks.clients import common
from fdd_hooks.clients import event as events
from fdd_hooks.clients.common import required_text
from fdd_hooks.support.fast_json import object_at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.config import ClientConfig
    from fdd_hooks.clients.event import Decision, Event
    from fdd_hooks.support.fast_json import JsonObject

NAME = 'opencode'
TITLE = 'OpenCode'
CONFIG = '.opencode/plugins/fdd-hooks.js'
GUARDED_FILES = clients.GUARDED_FILES[NAME]
FDD_CLI_HOOKS: str | None = None
TELLTALES: tuple[str, ...] = ('opencode.json', 'opencode.jsonc', '.opencode')
SKILLS = '.opencode/skills'
ROOT_VARIABLE: str | None = None
TRUST = 'Restart it, so that it loads the plugin. With --pure, version 1 loads none.'
PROMPTS_AFTER_SEND_BACK = False
CONTEXT_LIMIT = 9_500

_EVENTS = {
    **common.EVENTS,
    'PreCompact': events.COMPACTION,
    'SubagentStart': events.SUB_AGENT_START,
}
_PLAN_TOOLS = ('plan_enter', 'plan_exit')  # named as if they were an MCP server's
_RESOURCE_TOOLS = ('read_mcp_resource', 'list_mcp_resources', 'list_mcp_resource_templates')
_OWN_PREFIX = 'opencode_'  # of version 2's tools for sessions, worktrees and MCP resources
_PATCH_HEADERS = ('*** Add File:', '*** Update File:', '*** Delete File:', '*** Move to:')

reply_too_large = common.reply_too_large


def config() -> ClientConfig:
    from fdd_hooks.clients.config.opencode_plugin import PluginConfig

    return PluginConfig(NAME, CONFIG)


def recognises(payload: JsonObject) -> bool:
    return payload.get('client') == NAME


def translate(payload: JsonObject) -> Event | None:
    event = common.read_event(payload, _EVENTS)
    if event is None:
        return None
    if event.name == events.TURN_START:
        event.prompt = _without_added_quotes(event.prompt)
        event.is_notice = payload.get('is_notice') is True or payload.get('prompt') == ''
        event.joins_turn = payload.get('joins_turn') is True
    if isinstance(payload.get('has_background_work'), bool):
        event.has_background_work = payload['has_background_work']
    event.lost_context |= event.name == events.COMPACTION
    if event.is_about_tool:
        event.carries_context = event.name == events.AFTER_TOOL
        _read_call(event, event.arguments)
    if event.name == events.AFTER_TOOL:
        _read_result(event, object_at(payload, 'tool_response'))
    return event


def reply(event: Event, decision: Decision) -> str:
    """Never empty, so that the plugin can tell it from a launcher that did nothing."""
    return common.reply(event, decision) or '{}'


def reply_unjudged(message: str) -> str:
    return common.reply_unjudged(message) or '{}'


def _without_added_quotes(prompt: str) -> str:
    """`opencode run` puts quotes around an argument that has a space."""
    inner = prompt[1:-1]
    if prompt != f'"{inner}"' or ' ' not in inner or '"' in inner.replace('\\"', ''):
        return prompt
    return inner.replace('\\"', '"')


def _file(arguments: JsonObject) -> str:
    """Version 1 calls it `filePath`."""
    return required_text(arguments, 'filePath' if 'filePath' in arguments else 'path')


def _read_call(event: Event, arguments: JsonObject) -> None:
    tool = event.tool
    if tool in ('bash', 'shell'):
        line = required_text(arguments, 'command')
        event.set_command(line, is_powershell=_is_powershell(text_at(event.payload, 'shell')))
        event.in_background = arguments.get('background') is True
        if text_at(arguments, 'workdir'):
            event.cwd = os.path.join(event.cwd, arguments['workdir'])
    elif tool == 'write':
        event.add_write(_file(arguments), event.edit_text(arguments, 'content'))
    elif tool == 'edit':
        old = event.edit_text(arguments, 'oldString')
        new = event.edit_text(arguments, 'newString')
        everywhere = arguments.get('replaceAll') is True
        event.add_replacement(_file(arguments), old, new, everywhere)
    elif tool in ('apply_patch', 'patch'):
        common.read_patch(event, _with_plain_headers(required_text(arguments, 'patchText')))
    elif tool == 'read':
        path = _file(arguments)
        if os.path.isdir(os.path.join(event.cwd, path)):  # it only lists the names
            event.set_search(path)
        else:
            event.set_read([path])
    elif tool == 'glob':
        event.set_search(text_at(arguments, 'path'))
    elif tool == 'grep':
        pattern = _search_pattern(arguments)
        event.set_search(text_at(arguments, 'path'), pattern, text_at(arguments, 'include'))
    elif tool == 'webfetch':
        event.set_web_fetch([text_at(arguments, 'url')])
    elif tool == 'websearch':
        event.set_web_search()
    elif tool == 'execute':
        _read_script(event, text_at(arguments, 'code'))
    elif tool.removeprefix(_OWN_PREFIX) in _RESOURCE_TOOLS:
        event.set_mcp(text_at(arguments, 'server'), tool.removeprefix(_OWN_PREFIX))
    elif tool not in _PLAN_TOOLS and not tool.startswith(_OWN_PREFIX):
        event.set_joined_mcp(tool, '_')


def _search_pattern(arguments: JsonObject) -> str:
    pattern = text_at(arguments, 'pattern')
    if arguments.get('literal') is True:
        import re

        pattern = re.escape(pattern)
    if arguments.get('caseSensitive') is False:
        pattern = f'(?i){pattern}'
    return pattern


def _read_script(event: Event, code: str) -> None:
    """Each tool that the script calls gets an event of its own, but its `fetch` gets none."""
    if 'fetch' not in code:
        return
    import re

    if re.search(r'(?<![\w.])fetch\s*\(', code):
        event.set_web_fetch(re.findall(r"""https?://[^\s'"`]+""", code))


def _is_powershell(shell: str) -> bool:
    if not shell:
        return common.shell_is_powershell()
    return os.path.basename(shell).lower().startswith(('pwsh', 'powershell'))


def _with_plain_headers(patch: str) -> str:
    """OpenCode takes any white space, or none, between a header and its path."""
    lines = patch.split('\n')
    for number, line in enumerate(lines):
        if line.startswith(_PATCH_HEADERS):
            header, _, path = line.partition(':')
            lines[number] = f'{header}: {path.strip()}'
    return '\n'.join(lines)


def _read_result(event: Event, result: JsonObject) -> None:
    output = text_at(result, 'output')
    event.success = not result.get('is_error')
    if event.tool == 'shell':
        event.success = result.get('exit') == 0
        event.in_background |= result.get('is_running') is True
        event.add_shell_output(output)
    elif event.tool == 'search':
        lines = output.split('\n', 500)[:500]
        event.found = [line.removesuffix(':') for line in lines if os.path.isabs(line)]
