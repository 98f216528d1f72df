"""List a folder of a commit as a checkout would show it, with its links followed."""

from __future__ import annotations

import os
import posixpath
from typing import NamedTuple

from fdd_hooks.repo import git
from fdd_hooks.repo.objects import LINK, SUBMODULE, Objects


class StoredFile(NamedTuple):
    objects: Objects  # of the repository that stores it
    oid: str
    route: tuple[str, ...]  # the links that lead to it, then its own path


class Folder:
    """A link that loops or leaves the repository leads to nothing."""

    def __init__(self, root: str, objects: Objects, commit: str, path: str) -> None:
        self._root = root
        self._objects = objects
        self._commit = commit
        self.files: dict[str, StoredFile] = {}  # by the path through the links
        self.lost_submodules: list[str] = []  # moved or removed since, and not to be read here
        self._add(path, path, ())

    def _add(self, target: str, shown_as: str, links: tuple[str, ...]) -> None:
        listing = git.run(
            self._root, 'ls-tree', '-r', '-z', self._commit, '--', git.literal(target)
        )
        for row in git.fields(listing):
            header, _, path = row.partition('\t')
            mode, _, oid = header.split(' ')
            shown = path if shown_as == target else shown_as + path.removeprefix(target)
            if mode == SUBMODULE:
                self._add_submodule(path, shown, oid)
            elif mode != LINK:
                self.files[shown] = StoredFile(self._objects, oid, (*links, path))
            elif path not in links:
                next_target = _target(path, self._objects.read(oid))
                if next_target:
                    self._add(next_target, shown, (*links, path))

    def _add_submodule(self, path: str, shown_as: str, commit: str) -> None:
        """Only one that has moved since, for its checkout may lag behind in any case."""
        if commit.encode() in git.run(self._root, 'ls-files', '--stage', '--', git.literal(path)):
            return
        root = os.path.join(self._root, path)
        if not os.path.exists(f'{root}/.git') or not git.commit_id(root, commit):
            self.lost_submodules.append(shown_as)
            return
        for name, file in Folder(root, Objects(root), commit, '.').files.items():
            self.files[f'{shown_as}/{name}'] = file._replace(route=(path,))


def _target(link: str, content: bytes) -> str | None:
    target = posixpath.normpath(posixpath.join(posixpath.dirname(link), os.fsdecode(content)))
    first_part, _, _ = target.partition('/')
    return None if first_part in ('', '.', '..') else target
