"""Who wrote a range of commits. Whoever lets git merge two branches writes nothing."""

from __future__ import annotations

import os
from typing import NamedTuple

from fdd_hooks.repo import git

Author = tuple[str, str]  # the name and the address


class _Merge(NamedTuple):
    commit: str
    author: Author
    paths: list[str]  # those that differ from every parent


class Authors:
    def __init__(self, root: str, commits: tuple[str, ...]) -> None:
        """`commits` are arguments of `git log`."""
        self._root = root
        self._by_commit: dict[str, Author] = {}
        self._by_path: dict[str | None, set[Author]] = {}  # under None, those of any path
        self._merges: list[_Merge] = []
        self._answers: dict[str | None, list[Author]] = {}
        if commits:
            self._read(commits)

    def of_commit(self, commit: str) -> list[Author]:
        return [self._by_commit[commit]] if commit in self._by_commit else []

    def of_path(self, path: str | None) -> list[Author]:
        """For None, those of the whole range."""
        if path not in self._answers:
            found = set(self._by_path.get(path, ()))
            merges = [merge for merge in self._merges if path is None or path in merge.paths]
            for merge in merges:
                if merge.author not in found and self._has_own_lines(merge, path):
                    found.add(merge.author)
            self._answers[path] = list(found or {merge.author for merge in merges})
        return list(self._answers[path])

    def _has_own_lines(self, merge: _Merge, path: str | None) -> bool:
        """`--cc` leaves out each hunk that comes from one parent as it was."""
        if not merge.paths:
            return False
        pathspecs = [git.literal(path)] if path else []
        options = ('--cc', '--unified=0', '--no-commit-id')
        return bool(git.run(self._root, 'diff-tree', *options, merge.commit, '--', *pathspecs))

    def _read(self, commits: tuple[str, ...]) -> None:
        options = ('-z', '-c', '--name-only', '--no-renames', '--no-color', '--no-relative')
        form = ('--encoding=UTF-8', '--format=%x01%H %P%x00%an%x00%ae')
        log = git.run(self._root, 'log', *options, *form, '--ignore-submodules=dirty', *commits)
        for entry in (b'\0' + log).split(b'\0\x01')[1:]:
            ids, name, address, *paths = os.fsdecode(entry).split('\0')
            commit, *parents = ids.split()
            if paths:
                paths[0] = paths[0].removeprefix('\n')
            author = self._by_commit[commit] = (name, address)
            if len(parents) > 1:
                self._merges.append(_Merge(commit, author, list(filter(None, paths))))
                continue
            for path in (None, *paths):
                self._by_path.setdefault(path, set()).add(author)
