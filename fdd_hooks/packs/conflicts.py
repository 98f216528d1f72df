"""Read a lock that a merge left in conflict, and keep the packs of both sides."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from fdd_hooks.pits import pack_lock
from fdd_hooks.pits.pack_lock import Pin
from fdd_hooks.support import text

_CONFLICT = re.compile(
    r'^<{7,}[^\n]*\n(?P<ours>.*?)'
    r'(?:^\|{7,}[^\n]*\n.*?)?'  # the merge base, in the style `diff3`
    r'^={7,}\n(?P<theirs>.*?)'
    r'^>{7,}[^\n]*$\n?',
    re.MULTILINE | re.DOTALL,
)


def first_line(data: bytes) -> int | None:
    source = text.decode(data)
    if conflict := _CONFLICT.search(source):
        return source.count('\n', 0, conflict.start()) + 1
    return None


def merged(data: bytes, path: str, read_pack: Callable[[str], dict[str, bytes]]) -> dict[str, Pin]:
    """Git has merged the packs' files, so those say which side is right."""
    ours = _side(data, 'ours', path)
    theirs = _side(data, 'theirs', path)
    pins = {}
    for name in ours | theirs:
        pits = read_pack(name)
        candidates = [side[name] for side in (ours, theirs) if name in side]
        was_removed = len(candidates) == 1 and pits.keys().isdisjoint(candidates[0].pits)
        if not was_removed:
            pins[name] = _choose(candidates, pits)
    return pins


def _side(data: bytes, side: str, path: str) -> dict[str, Pin]:
    source = _CONFLICT.sub(rf'\g<{side}>', text.decode(data))
    return pack_lock.parse(text.encode(source), path)


def _choose(candidates: list[Pin], pits: dict[str, bytes]) -> Pin:
    """Where the files are a mix of both, the pin names them all, for an update to replace."""
    hashes: dict[str, str] = {}
    for pin in reversed(candidates):
        hashes |= pin.pits
    present = {path: pack_lock.hash_or_none(pits[path]) for path in hashes if path in pits}
    for pin in candidates:
        if pin.pits == present:
            return pin
    return replace(candidates[0], pits=hashes)
