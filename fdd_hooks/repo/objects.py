"""Read many of git's objects through one process."""

from __future__ import annotations

import os

from fdd_hooks.repo import git
from fdd_hooks.repo.change import FileContent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.support.processes import Dialogue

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
        return FileContent(lambda: self.read(oid))

    def read(self, oid: str) -> bytes:
        data = self._request(oid)
        if data is None:
            raise git.GitError(f'git cannot read the object {oid}. Run `git fetch` or `git fsck`.')
        return data

    def find(self, commit: str, path: str) -> bytes | None:
        """A file's content in a commit, if both exist."""
        if '\n' in path:
            return None
        return self._request(f'{commit}:{path}')

    def _request(self, name: str) -> bytes | None:
        """None only if git says that there is no such object."""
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
            data = replies.read(int(size))
            if replies.read(1) == b'\n':
                return data
        self._git = None
        # Its errors were not kept, since nobody reads that pipe. Ask once more for git's words.
        git.run(self._root, *_CAT_FILE, stdin=request)
        raise git.GitError(f'`git cat-file` stopped before it gave {name}. Try again.')
