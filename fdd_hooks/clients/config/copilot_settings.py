"""What stops Copilot from running our hooks, in its own files and in Claude Code's."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks import clients
from fdd_hooks.clients.config import Defect, is_hook_command
from fdd_hooks.clients.config.nested import event_lists
from fdd_hooks.support.json_edit import JsonEditor


def check_hook_file(document: JsonEditor, path: str) -> Iterator[Defect]:
    switch, version = document.root.get('disableAllHooks'), document.root.get('version')
    if switch and switch.value is True:
        finding = f'{document.path}:{switch.line}: `disableAllHooks` switches our hooks off'
        yield Defect(finding, 'Remove that setting.')
    if version and version.value != 1:
        yield _rejection(document, version.line, '`version` is not 1', 'Set it to 1.')
    yield from _byte_order_mark(document)
    for _, handlers in event_lists(document):
        for handler in handlers.items:  # in this file, it drops only the entry that has one
            if handler.value.get('matcher') == '' and is_hook_command(str(handler.value)):
                finding = f'{document.path}:{handler.line}: an empty `matcher` turns our hook off'
                yield Defect(finding, 'Remove that `matcher`.')


def rejected_entries(source: str) -> list[Defect]:
    """Claude Code accepts these in its settings."""
    document = JsonEditor(source, clients.get('claude').CONFIG, comments=False)
    return [*_byte_order_mark(document), *_empty_matchers(document), *_hooks_for_a_model(document)]


def _byte_order_mark(document: JsonEditor) -> Iterator[Defect]:
    if document.source.startswith('\ufeff'):
        yield _rejection(document, 1, 'it has a byte order mark', 'Save it as UTF-8 without one.')


def _empty_matchers(document: JsonEditor) -> Iterator[Defect]:
    for _, entries in event_lists(document):
        for entry in entries.items:
            if (matcher := entry.get('matcher')) and matcher.value == '':
                advice = 'Remove that `matcher`, which matches everything anyway.'
                yield _rejection(document, matcher.line, 'a `matcher` is empty', advice)


def _hooks_for_a_model(document: JsonEditor) -> Iterator[Defect]:
    for event, groups in event_lists(document):
        for handlers in filter(None, (group.get('hooks') for group in groups.items)):
            for handler in handlers.items:
                kind = handler.value.get('type')
                if kind == 'agent' or (kind == 'prompt' and event != 'SessionStart'):
                    fault = f'a hook on `{event}` has the type `{kind}`'
                    yield _rejection(document, handler.line, fault, 'Remove that hook.')


def _rejection(document: JsonEditor, line: int, fault: str, advice: str) -> Defect:
    finding = f'{document.path}:{line}: {fault}, so GitHub Copilot loads no hook from the file'
    return Defect(finding, advice)
