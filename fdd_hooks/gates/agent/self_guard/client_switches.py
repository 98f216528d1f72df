"""The calls that would switch a client's hooks off: for one start of it, or in its settings."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterator
from dataclasses import replace

from fdd_hooks import clients
from fdd_hooks.clients import switches
from fdd_hooks.clients.config import Switch
from fdd_hooks.clients.switches.start import Start
from fdd_hooks.gates.agent.predict import edits
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.shell.model import Command, Write
from fdd_hooks.support import files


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
    home, is_user_level = call.resolver.home, call.resolver.is_personal
    if home is None:
        return
    book = call.resolver.book(home)
    if not book.guard_self or not (is_user_level or book.kinds or book.has_errors):
        return
    written = dict(_written(call))
    for root in dict.fromkeys([home.root, *(each.book.checkout.root for each in call.effects())]):
        now = Start(root, is_user_level)
        then = replace(now, written=written, line=call.event.command or '')
        for client in clients.NAMES:
            for path, setting in _added(client, now, then):
                if not _is_guarded_anyway(client, path, is_user_level):
                    yield f'this sets `{setting}` in {path}, which switches our hooks off'


def _is_guarded_anyway(client: str, path: str, is_user_level: bool) -> bool:
    if is_user_level:
        return os.path.expanduser(path) in clients.user_files(client)
    return clients.is_guarded(path)


def _added(client: str, before: Start, after: Start) -> list[Switch]:
    known = switches.at_start(client, before)
    return [switch for switch in switches.at_start(client, after) if switch not in known]


def _written(call: ToolCall) -> Iterator[tuple[str, bytes | None]]:
    for write in call.reading.writes if call.reading else ():
        if clients.may_hold_switches(write.path):
            yield os.path.realpath(write.path), _content(write)
    for edit in call.event.edits:
        path = os.path.realpath(call.resolver.absolute(edit.path))
        if clients.may_hold_switches(edit.path):
            yield path, b'' if edit.deletes else edits.apply(edit, path)


def _content(write: Write) -> bytes | None:
    if write.op == 'delete':
        return b''
    if write.text is None:
        return write.load() if write.load else None
    earlier = files.read(write.path) if write.appends else None
    return (earlier or b'') + write.text.encode(errors='replace')
