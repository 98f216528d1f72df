"""Read many of git's objects through one process."""

from __future__ import annotations

import os

from fdd_hooks.repo import git
from fdd_hooks.repo.change import FileContent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO, TypeVar

    from fdd_hooks.repo.extents import Extent
    from fdd_hooks.support.processes import Dialogue

    Result = TypeVar('Result')

LINK, SUBMODULE = '120000', '160000'  # their modes
_CAT_FILE = ('cat-file', '--batch')


class Objects:
    def __init__(self, root: str) -> None:
        self._root = root
        self._git: Dialogue | None = None

    def version(self, mode: str, oid: str) -> FileContent:
        """Links and submodules have no text."""
        if not mode.startswith('100'):
            return FileContent(lambda: None, is_submodule=mode == SUBMODULE)
        return FileContent(lambda: self.read(oid), measure=lambda: self._found(oid, _measure))

    def read(self, oid: str) -> bytes:
        return self._found(oid, _read)

    def _found(self, oid: str, take: Callable[[IO[bytes], int], Result]) -> Result:
        data = self._request(oid, take)
        if data is None:
            raise git.GitError(f'git cannot read the object {oid}. Run `git fetch` or `git fsck`.')
        return data

    def find(self, commit: str, path: str) -> bytes | None:
        """A file's content in a commit, if both exist."""
        if '\n' in path:
            return None
        return self._request(f'{commit}:{path}', _read)

    def _request(self, name: str, take: Callable[[IO[bytes], int], Result]) -> Result | None:
        """None only if git says that there is no such object. `take` reads all its bytes."""
        if self._git is None:
            from fdd_hooks.support.processes import Dialogue  # `subprocess` is slow to import

            self._git = Dialogue(git.argv(self._root, _CAT_FILE))
        request = os.fsencode(name) + b'\n'
        self._git.send(request)
        replies = self._git.replies
        header = replies.readline()
        if header.endswith((b' missing\n', b' submodule\n')):
            return None
        size = header.rpartition(b' ')[2].strip()
        if size.isdigit():
            data = take(replies, int(size))
            if replies.read(1) == b'\n':
                return data
        self._git = None
        # Its errors were not kept, since nobody reads that pipe. Ask once more for git's words.
        git.run(self._root, *_CAT_FILE, stdin=request)
        raise git.GitError(f'`git cat-file` stopped before it gave {name}. Try again.')


def _read(replies: IO[bytes], size: int) -> bytes:
    return replies.read(size)


def _measure(replies: IO[bytes], size: int) -> Extent:
    from fdd_hooks.repo.extents import PIECE, Extent

    return Extent.of(replies.read(min(PIECE, size - start)) for start in range(0, size, PIECE))
