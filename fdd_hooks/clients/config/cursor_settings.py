"""What makes Cursor load no hook from its config: one bad entry is enough."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from fdd_hooks.clients.config import Defect
from fdd_hooks.support.json_edit import JsonEditor
from fdd_hooks.support.jsonc import Element

_EVENTS = (
    *('sessionStart', 'sessionEnd', 'workspaceOpen', 'beforeSubmitPrompt', 'preCompact', 'stop'),
    *('preToolUse', 'postToolUse', 'postToolUseFailure', 'subagentStart', 'subagentStop'),
    *('beforeShellExecution', 'afterShellExecution', 'beforeMCPExecution', 'afterMCPExecution'),
    *('beforeReadFile', 'afterFileEdit', 'beforeTabFileRead', 'afterTabFileEdit'),
    *('afterAgentResponse', 'afterAgentThought'),
)


def check_hook_file(document: JsonEditor, path: str) -> Iterator[Defect]:
    if os.path.islink(path):
        yield Defect(f'{document.path} is a link, which Cursor does not load', 'Make it a file.')
    for node, fault, advice in _faults(document):
        place = f'{document.path}:{node.line}'
        yield Defect(f'{place}: {fault}, so Cursor loads no hook from the file', advice)


def _faults(document: JsonEditor) -> Iterator[tuple[Element, str, str]]:
    version, hooks = document.root.get('version'), document.root.get('hooks')
    if version and not _is_count(version):
        yield version, '`version` is not a whole number', 'Set it to 1.'
    if not hooks:
        return
    for event, handlers in hooks.members:
        if event.value not in _EVENTS:
            yield event, f'`{event.value}` is not an event', f'Use one of: {", ".join(_EVENTS)}.'
        for handler in handlers.items:
            yield from _faults_of_handler(document, handler)


def _faults_of_handler(
    document: JsonEditor, handler: Element
) -> Iterator[tuple[Element, str, str]]:
    hook_type = handler.value.get('type', 'command')
    if hook_type not in ('command', 'prompt'):
        yield handler, 'a hook has an unknown `type`', 'Make it "command" or "prompt".'
    elif not isinstance(handler.value.get(hook_type), str):
        yield handler, f'a hook has no `{hook_type}`', f'Write it as {{"{hook_type}": "..."}}.'
    for key, value in handler.members:
        if wanted := _wanted_instead(key.value, value):
            yield value, f'`{key.value}` is not {wanted}', 'Correct or remove it.'
        if value.kind == 'string' and '//' in document.source[value.start : value.end]:
            yield value, '`//` in a string is cut as a comment', r'Write it as `\/\/`.'


def _wanted_instead(key: str, value: Element) -> str | None:
    if key == 'timeout' and not (value.kind == 'number' and value.value > 0):
        return 'a number above 0'
    if key == 'loop_limit' and not (value.kind == 'null' or _is_count(value)):
        return 'null or a whole number above 0'
    if key == 'failClosed' and value.kind != 'boolean':
        return 'true or false'
    if key == 'matcher' and not (value.kind == 'string' and _is_matcher(value.value)):
        return 'a regular expression'
    return None


def _is_count(node: Element) -> bool:
    return node.kind == 'number' and node.value >= 1 and node.value % 1 == 0


def _is_matcher(pattern: str) -> bool:
    """Only the faults that JavaScript's expressions share with Python's count."""
    try:
        re.compile(pattern)
    except re.error as error:
        return pattern == '*' or not error.msg.startswith(('nothing to', 'missing )', 'unbalanced'))
    return True
