"""The calls that would switch a client's hooks off: for one start of it, or in its settings."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterator
from dataclasses import replace

from fdd_hooks import clients
from fdd_hooks.clients import switches
from fdd_hooks.clients.config import Switch
from fdd_hooks.clients.switches.start import Start
from fdd_hooks.gates.agent.predict import edits
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.gates.agent.self_guard import variables
from fdd_hooks.pits import personal
from fdd_hooks.shell.model import Command, Write
from fdd_hooks.support import files, text


def of_command(command: Command, line: str, root: str, *, is_user_level: bool) -> str | None:
    client = clients.started_by(command.words[0])
    if client is None or not {'--help', '-h', '--version'}.isdisjoint(command.words):
        return None
    usual = Start(root, is_user_level)
    env = {**os.environ, **command.env}
    words = list(itertools.takewhile(lambda word: word != '--', command.words[1:]))
    given = replace(usual, env=env, words=words, cwd=command.cwd or '', line=line)
    for switch in _added(client, usual, given):
        return f"switches an agent's hooks off, by `{switch.setting}`"
    return None


def of_writes(call: ToolCall) -> Iterator[str]:
    """A project's settings can switch off the hooks of every level. Other edits of them pass."""
    home = call.resolver.home
    if home is None or not is_on(call):
        return
    written = new_contents(call, clients.may_hold_switches)
    for root in dict.fromkeys([home.root, *(each.book.checkout.root for each in call.effects())]):
        now = Start(root, call.resolver.is_personal)
        then = replace(now, written=written, line=call.event.command or '')
        for client in clients.NAMES:
            for path, setting in _added(client, now, then):
                yield f'this sets `{setting}` in {path}, which switches our hooks off'


def of_profiles(call: ToolCall, endings: tuple[str, ...]) -> Iterator[str]:
    if not is_on(call):
        return
    for path, content in new_contents(call, lambda path: path.endswith(endings)).items():
        old = text.decode(files.read(path) or b'')
        new = text.decode(content) if content is not None else call.event.command or ''
        for switch in variables.added_to_profile(old, new):
            yield f'this puts `{switch}` in {personal.shown(path)}, which switches our hooks off'


def is_on(call: ToolCall) -> bool:
    if call.resolver.home is None:
        return False
    book = call.resolver.book(call.resolver.home)
    return book.guard_self and bool(call.resolver.is_personal or book.kinds or book.has_errors)


def _added(client: str, before: Start, after: Start) -> list[Switch]:
    known = switches.at_start(client, before)
    return [switch for switch in switches.at_start(client, after) if switch not in known]


def new_contents(call: ToolCall, is_wanted: Callable[[str], bool]) -> dict[str, bytes | None]:
    """By real path. A deleted file is empty, and None is what only running the line would tell."""
    contents: dict[str, bytes | None] = {}
    for write in call.reading.writes if call.reading else ():
        if is_wanted(write.path):
            path = os.path.realpath(write.path)
            contents[path] = _content(write, contents.get(path, files.read(path) or b''))
    for edit in call.event.edits:
        path = os.path.realpath(call.resolver.absolute(edit.path))
        if is_wanted(edit.path.replace(os.sep, '/')) or is_wanted(path):
            contents[path] = b'' if edit.deletes else edits.apply(edit, path)
    return contents


def _content(write: Write, earlier: bytes | None) -> bytes | None:
    if write.op == 'delete':
        return b''
    if write.text is None:
        return write.load() if write.load and not write.appends else None
    added = write.text.encode(errors='replace')
    if not write.appends:
        return added
    return None if earlier is None else earlier + added
