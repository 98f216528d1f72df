"""The calls that would weaken the personal pits, or the user-level hooks that enforce them."""

from __future__ import annotations

import os

from fdd_hooks import clients
from fdd_hooks.gates.agent.personal_resolver import PersonalResolver
from fdd_hooks.pits import layout, personal
from fdd_hooks.support import files, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.gates.agent.predict.tool_call import ToolCall


def objections(call: ToolCall) -> list[str]:
    resolver = call.resolver
    assert isinstance(resolver, PersonalResolver)
    if not resolver.personal_book().guard_self:
        return []
    return [*_of_commands(call), *_of_writes(call, resolver)]


def _of_commands(call: ToolCall) -> Iterator[str]:
    if not call.reading:
        return
    for command in call.reading.commands:
        if any('fdd' in word for word in command.words):
            from fdd_hooks.gates.agent.self_guard import commands

            yield from commands.at_user_level(command)
        if clients.started_by(command.words[0]):
            from fdd_hooks.gates.agent.self_guard import commands

            line, folder = call.event.command, call.resolver.cwd
            yield from commands.hookless_start(command, line, folder, is_user_level=True)


def _of_writes(call: ToolCall, resolver: PersonalResolver) -> Iterator[str]:
    for path, deletes in _writes(call):
        is_guarded = any(paths.holds(each, path) for each in resolver.guarded_elsewhere())
        if is_guarded and not deletes and (client := _client_configured_by(path)):
            yield from _of_client_config(call, client, path)
        elif is_guarded and (deletes or not _adds_or_repairs_pit(path, resolver.personal_book())):
            yield f'this changes {personal.shown(path)}, which bears on the personal pits'
        elif deletes and _is_link_to_guarded(path, resolver.guarded_elsewhere()):
            yield f'this removes {personal.shown(path)}, which leads to the personal pits'


def _client_configured_by(path: str) -> str | None:
    for client in clients.NAMES:
        if path in map(os.path.realpath, clients.user_files(client)):
            return client
    return None


def _of_client_config(call: ToolCall, client: str, path: str) -> Iterator[str]:
    from fdd_hooks.gates.agent.self_guard import client_configs, client_switches

    old = files.read(path) or b''
    new = client_switches.new_contents(call, path.__eq__).get(path)
    if what := client_configs.weakening(client, path, old, new, is_user_level=True):
        yield f'this {what} in {personal.shown(path)}, which bears on the personal pits'


def _writes(call: ToolCall) -> Iterator[tuple[str, bool]]:
    """Each path, and whether the file goes."""
    if call.reading:
        for write in call.reading.writes:
            if write.op != 'delete' or os.path.lexists(write.path):
                yield write.path, write.op == 'delete'
    for edit in call.event.edits:
        yield os.path.realpath(call.resolver.absolute(edit.path)), edit.deletes


def _is_link_to_guarded(path: str, guarded: list[str]) -> bool:
    return os.path.islink(path) and any(paths.holds(paths.real(path), g) for g in guarded)


def _adds_or_repairs_pit(path: str, book: personal.PersonalBook) -> bool:
    pits = os.path.realpath(book.folder.path(layout.PITS))
    if not paths.holds(pits, path) or not layout.is_markdown(path):
        return False
    if not os.path.lexists(path):
        return True
    shown = personal.respell(f'{layout.PITS}/{paths.below(pits, path)}')
    is_loaded = any(pit.path == shown and pit.triggers for pit in book.pits)
    return not is_loaded and any(problem.path == shown for problem in book.errors)
