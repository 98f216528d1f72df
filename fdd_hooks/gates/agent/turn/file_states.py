"""Record what a file is like, and later tell how it has changed."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from fdd_hooks.gates.agent.turn import copies
from fdd_hooks.repo import git
from fdd_hooks.repo.change import Change, FileContent
from fdd_hooks.support import files

if TYPE_CHECKING:
    from fdd_hooks.gates.agent.session import FileState

_MEGABYTE = 1024 * 1024
_ALL_DIGESTS = 256 * _MEGABYTE
_ALL_TEXT = 64 * _MEGABYTE
_ALL_COPIES = 16 * _MEGABYTE  # of that text, compressed
_COST_OF_OPENING = 16384
_COARSEST_CLOCK_TICK = 2_000_000_000  # in nanoseconds


class Reader:
    """Reads files within one budget."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._digested = self._text = self._copied = 0

    def states(
        self, paths: Iterable[str], keep: copies.Keep | None = None
    ) -> dict[str, FileState | None]:
        """The smallest first, so that one large file does not use up the budget."""
        signatures = {path: signature(os.path.join(self._root, path)) for path in paths}
        found: dict[str, FileState | None] = dict.fromkeys(signatures)
        existing = {path: known for path, known in signatures.items() if known}
        for path in sorted(existing, key=lambda path: existing[path][1]):
            found[path] = self._state(path, existing[path], keep)
        return found

    def _state(self, path: str, known: tuple[int, ...], keep: copies.Keep | None) -> FileState:
        size = known[1]
        if self._digested + size > _ALL_DIGESTS:
            return known, None, None
        content = FileContent.on_disk(os.path.join(self._root, path))
        if content.data is None:
            return known, None, None
        self._digested += size + _COST_OF_OPENING
        copy = None
        if keep and content.is_text(path):
            copy = self._copy(path, content, keep)
        return known, files.digest(content.data), copy

    def _copy(self, path: str, content: FileContent, keep: copies.Keep) -> copies.Copy | None:
        self._text += len(content.data or b'')
        if self._text > _ALL_TEXT or self._copied > _ALL_COPIES:
            return None
        copy = keep(path, content)
        self._copied += copies.size(copy or b'')
        return copy if self._copied <= _ALL_COPIES else None


def signature(path: str) -> tuple[int, ...] | None:
    """The mode, the size, and last the time of the latest change. None if there is no file."""
    try:
        info = os.lstat(path)
    except OSError:
        return None
    if os.path.isdir(path) and not os.path.islink(path):  # a submodule
        return 0, 0, int(git.commit_id(path, 'HEAD') or '0', 16)
    return info.st_mode, info.st_size, info.st_mtime_ns, info.st_ctime_ns


def earlier_content(
    then: FileState, now: FileContent, committed: Callable[[], bytes | None] = bytes
) -> FileContent:
    """With no copy to compare, none of the text can be blamed on the agent."""
    _, _, copy = then
    if copy is None:
        return now
    return FileContent(lambda: copies.restored(copy, [FileContent(committed), now]))


def change_since(
    root: str,
    path: str,
    then: FileState | None,
    taken: int,
    committed: Callable[[], bytes | None] = bytes,
) -> Change | None:
    """`taken` is when the state was recorded. `committed` reads the file as git had it then."""
    absolute = os.path.join(root, path)
    current = signature(absolute)
    now = FileContent.on_disk(absolute)
    if then is None:
        return Change.between(path, [], now) if current else None
    before = [earlier_content(then, now, committed)]
    if current is None:
        return Change.between(path, before, None)
    known, digest, _ = then
    if digest is None:
        is_same = current == known
    elif current == known and current[-1] < taken - _COARSEST_CLOCK_TICK:
        is_same = True
    else:
        is_same = digest == files.digest(now.data or b'') and current[0] == known[0]
    return None if is_same else Change.between(path, before, now)
