"""Record what a file is like, and later tell how it has changed."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable

from fdd_hooks.gates.agent.snapshots import FileState, Signature, copies
from fdd_hooks.repo import git
from fdd_hooks.repo.change import Change, FileContent
from fdd_hooks.support import files

_MEGABYTE = 1024 * 1024
_ALL_DIGESTS = 256 * _MEGABYTE
_ALL_TEXT = 64 * _MEGABYTE
_ALL_COPIES = 16 * _MEGABYTE  # of that text, compressed
_COST_OF_OPENING = 16384
_COARSEST_CLOCK_TICK = 2_000_000_000  # in nanoseconds


class StateReader:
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
        for path in sorted(existing, key=lambda path: existing[path].size):
            found[path] = self._state(path, existing[path], keep)
        return found

    def _state(self, path: str, known: Signature, keep: copies.Keep | None) -> FileState:
        if self._digested + known.size > _ALL_DIGESTS:
            return FileState(signature=known)
        content = FileContent.on_disk(os.path.join(self._root, path))
        if content.data is None:
            return FileState(signature=known)
        self._digested += known.size + _COST_OF_OPENING
        copy = None
        if keep and content.is_text(path):
            copy = self._copy(path, content, keep)
        return FileState(signature=known, digest=files.digest(content.data), copy=copy)

    def _copy(self, path: str, content: FileContent, keep: copies.Keep) -> copies.Copy | None:
        self._text += len(content.data or b'')
        if self._text > _ALL_TEXT or self._copied > _ALL_COPIES:
            return None
        copy = keep(path, content)
        self._copied += copies.size(copy or b'')
        return copy if self._copied <= _ALL_COPIES else None


def signature(path: str) -> Signature | None:
    """None if there is no file."""
    try:
        info = os.lstat(path)
    except OSError:
        return None
    if os.path.isdir(path) and not os.path.islink(path):  # a submodule
        commit = git.commit_id(path, 'HEAD') or '0'
        return Signature(mode=0, size=0, modified=0, changed=int(commit, 16))
    return Signature(
        mode=info.st_mode, size=info.st_size, modified=info.st_mtime_ns, changed=info.st_ctime_ns
    )


def earlier_content(
    then: FileState, now: FileContent, committed: Callable[[], bytes | None] = bytes
) -> FileContent:
    """With no copy to compare, none of the text can be blamed on the agent."""
    copy = then.copy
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
    known = then.signature
    if then.digest is None:
        is_same = current == known
    elif current == known and current.changed < taken - _COARSEST_CLOCK_TICK:
        is_same = True
    else:
        is_same = then.digest == files.digest(now.data or b'') and current.mode == known.mode
    return None if is_same else Change.between(path, before, now)
