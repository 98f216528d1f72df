"""The files of a pack's own repository, as its next commit would hold them."""

from __future__ import annotations

import os
import stat
from functools import cached_property
from pathlib import Path

from fdd_hooks.packs.contents import TreeEntry
from fdd_hooks.repo import git
from fdd_hooks.repo.objects import LINK, SUBMODULE

_FILE = '100644'


class WorkingTree:
    def __init__(self, root: str) -> None:
        self._root = root

    def tree(self) -> dict[str, TreeEntry]:
        return self._entries

    def read(self, entry: TreeEntry) -> bytes:
        if entry.mode == LINK:
            return os.fsencode(os.readlink(entry.key))
        return Path(entry.key).read_bytes()

    @cached_property
    def _entries(self) -> dict[str, TreeEntry]:
        options = ('-z', '--cached', '--others', '--exclude-standard')
        entries = {}
        for listed in sorted(git.fields(git.run(self._root, 'ls-files', *options))):
            path = listed.removesuffix('/')  # a repository inside this one
            on_disk = os.path.join(self._root, path)
            if os.path.lexists(on_disk):
                status = os.lstat(on_disk)
                entries[path] = TreeEntry(_mode(status), on_disk, status.st_size)
        return entries


def _mode(status: os.stat_result) -> str:
    if stat.S_ISLNK(status.st_mode):
        return LINK
    return SUBMODULE if stat.S_ISDIR(status.st_mode) else _FILE
