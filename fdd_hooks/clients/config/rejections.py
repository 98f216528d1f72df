"""What makes Claude Code or Codex load no hook from a config that is valid JSON."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks.clients.config import Defect
from fdd_hooks.support.json_edit import JsonEditor
from fdd_hooks.support.jsonc import Element

_CODEX_KEYS = ('hooks', 'description')
# At any other event it skips only the entry that it cannot use.
_CLAUDE_GUARD_EVENTS = ('PreToolUse', 'PermissionRequest')
_CLAUDE_TYPES = {
    'command': 'command',
    'prompt': 'prompt',
    'agent': 'prompt',
    'http': 'url',
    'mcp_tool': 'tool',
}


def find(client: str, document: JsonEditor) -> Iterator[Defect]:
    if client == 'claude':
        yield from _by_claude(document)
    elif client == 'codex':
        yield from _by_codex(document)


def _by_codex(document: JsonEditor) -> Iterator[Defect]:
    for key, _ in document.root.members:
        if key.value not in _CODEX_KEYS:
            yield _defect(document, key, f'`{key.value}` is an unknown key', 'Codex')


def _by_claude(document: JsonEditor) -> Iterator[Defect]:
    hooks = document.root.get('hooks')
    if hooks is None:
        return
    for event, groups in hooks.members:
        if event.value in _CLAUDE_GUARD_EVENTS:
            for group in groups.items:
                for node, fault in _faults_of_group(group):
                    yield _defect(document, node, fault, 'Claude Code')


def _faults_of_group(group: Element) -> Iterator[tuple[Element, str]]:
    matcher, handlers = group.get('matcher'), group.get('hooks')
    if matcher and matcher.kind != 'string':
        yield matcher, '`matcher` is not text'
    if handlers is None:
        return
    for handler in handlers.items:
        hook_type, timeout = handler.get('type'), handler.get('timeout')
        needed = _CLAUDE_TYPES.get(str(hook_type.value)) if hook_type else 'type'
        if needed and handler.get(needed) is None:  # a later release may know other types
            yield handler, f'a hook has no `{needed}`'
        if timeout and not (timeout.kind == 'number' and timeout.value > 0):
            yield timeout, '`timeout` is not a number above 0'


def _defect(document: JsonEditor, node: Element, fault: str, title: str) -> Defect:
    finding = f'{document.path}:{node.line}: {fault}, so {title} loads no hook from the file'
    return Defect(finding, 'Correct or remove it.')
