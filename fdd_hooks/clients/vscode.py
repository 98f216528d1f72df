"""The tools of the agent that is built into VS Code. The rest of its protocol is Copilot's."""

from __future__ import annotations

import os

from fdd_hooks.clients import common
from fdd_hooks.clients.common import required_text
from fdd_hooks.clients.event import Edit
from fdd_hooks.support.errors import FddError
from fdd_hooks.support.fast_json import list_at, object_at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from fdd_hooks.clients.event import Event
    from fdd_hooks.support.fast_json import JsonObject

_LONGEST_SERVER = 13  # characters of a server's name that a tool's name keeps


def read_call(event: Event) -> None:
    if reader := TOOLS.get(event.tool):
        reader(event, event.arguments)
    elif event.tool.startswith('mcp_'):
        joined = event.tool.removeprefix('mcp_')
        event.set_joined_mcp(joined, '_')
        server, rest = joined[:_LONGEST_SERVER], joined[_LONGEST_SERVER:]
        if rest.startswith('_'):  # a longer name was perhaps cut here
            event.set_mcp(f'{server}…', rest[1:])


def read_result(event: Event) -> None:
    """It reports no failure, and a command's exit code only where the terminal knows it."""
    output = text_at(event.payload, 'tool_response')
    if event.tool != 'shell':
        event.success = True
    elif event.in_background:
        event.success = False
    elif 'Command exited with code ' in output:
        _, _, code = output.rpartition('Command exited with code ')
        event.success = code.startswith('0')
    else:
        event.success = None
    event.add_shell_output(output)


def _terminal(event: Event, arguments: JsonObject) -> None:
    line = required_text(arguments, 'command')
    event.set_command(line, is_powershell=common.shell_is_powershell())
    event.in_background = bool(arguments.get('isBackground')) or arguments.get('mode') == 'async'


def _typed(event: Event, arguments: JsonObject) -> None:
    common.read_typed_text(event, required_text(arguments, 'command'))


def _task(event: Event, arguments: JsonObject) -> None:
    task = object_at(arguments, 'task')
    words = [required_text(task, 'command'), *map(str, list_at(task, 'args'))]
    _terminal(event, {**task, 'command': ' '.join(words)})


def _create(event: Event, arguments: JsonObject) -> None:
    event.add_write(required_text(arguments, 'filePath'), event.edit_text(arguments, 'content'))


def _replace(event: Event, arguments: JsonObject) -> None:
    edits: dict[str, Edit] = {}
    for replacement in list_at(arguments, 'replacements') or [arguments]:
        if not isinstance(replacement, dict):
            raise FddError("the client's payload has no objects in `tool_input.replacements`")
        path = required_text(replacement, 'filePath')
        hunk = event.edit_text(replacement, 'oldString'), event.edit_text(replacement, 'newString')
        edits.setdefault(path, Edit(path)).hunks.append(hunk)
    event.set_edits(list(edits.values()))


def _insert(event: Event, arguments: JsonObject) -> None:
    """A second model finds the place, so the code is judged as if it were added at the end."""
    path = required_text(arguments, 'filePath')
    event.add_replacement(path, '', event.edit_text(arguments, 'code'), False)


def _notebook(event: Event, arguments: JsonObject) -> None:
    from fdd_hooks.clients import notebook

    path, cell = required_text(arguments, 'filePath'), text_at(arguments, 'cellId')
    mode = text_at(arguments, 'editType').replace('edit', 'replace') or 'replace'
    source = '\n'.join(map(str, list_at(arguments, 'newCode')))
    if mode != 'delete' and not isinstance(arguments.get('newCode'), list):
        source = event.edit_text(arguments, 'newCode')
    event.tool = 'edit'
    cell_type = 'markdown' if text_at(arguments, 'language') == 'markdown' else ''
    event.edits.append(notebook.CellEdit(path, mode, cell, source, cell_type))


def _patch(event: Event, arguments: JsonObject) -> None:
    common.read_patch(event, required_text(arguments, 'input'))


def _read(event: Event, arguments: JsonObject) -> None:
    event.set_read([required_text(arguments, 'filePath')])


def _grep(event: Event, arguments: JsonObject) -> None:
    import re

    pattern, scope = text_at(arguments, 'query'), text_at(arguments, 'includePattern')
    if arguments.get('isRegexp') is False:
        pattern = re.escape(pattern)
    path = os.path.join(event.cwd, scope.removesuffix('/**'))
    if os.path.exists(path):
        event.set_search(path, f'(?i){pattern}')
    else:
        event.set_search('', f'(?i){pattern}', scope.removeprefix(f'{event.cwd}/'))
    event.searches_ignored = arguments.get('includeIgnoredFiles') is True


def _list(event: Event, arguments: JsonObject) -> None:
    event.set_search(text_at(arguments, 'path'))


def _fetch(event: Event, arguments: JsonObject) -> None:
    event.set_web_fetch([url for url in list_at(arguments, 'urls') if isinstance(url, str)])


def _sub_agent(event: Event, arguments: JsonObject) -> None:
    event.starts_sub_agent = True


TOOLS: dict[str, Callable[[Event, JsonObject], None]] = {
    'run_in_terminal': _terminal,
    'send_to_terminal': _typed,
    'create_and_run_task': _task,
    'create_file': _create,
    'replace_string_in_file': _replace,
    'multi_replace_string_in_file': _replace,
    'insert_edit_into_file': _insert,
    'edit_notebook_file': _notebook,
    'apply_patch': _patch,
    'read_file': _read,
    'view_image': _read,
    'grep_search': _grep,
    'file_search': _list,
    'list_dir': _list,
    'fetch_webpage': _fetch,
    'runSubagent': _sub_agent,
}
