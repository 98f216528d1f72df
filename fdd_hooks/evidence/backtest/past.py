"""What the engine may ask about the time since the base, answered as of a past commit."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cached_property

from fdd_hooks.evidence.backtest.log import Commit
from fdd_hooks.evidence.backtest.window import Branch
from fdd_hooks.pits import acks
from fdd_hooks.repo import git
from fdd_hooks.repo.change import Change, FileContent
from fdd_hooks.repo.diff import ABSENT, Differ, Entry
from fdd_hooks.repo.history import History
from fdd_hooks.repo.objects import Objects


class Past(History):
    """Asks git only once a trigger has matched, which most commits never do."""

    def __init__(self, root: str, objects: Objects, commit: Commit, branch: Branch | None) -> None:
        self.root = root
        self.objects = objects
        self.commit = commit
        self.branch = branch
        self.tip = branch.base if branch else next(iter(commit.parents), None)
        self._differ = Differ(root, commit.id, objects)

    def still_being_created(self, paths: Iterable[str]) -> set[str]:
        return {path for path in paths if not self.base_contains(path)}

    def is_as_in_base(self, path: str) -> bool:
        return path not in self._since_fork or path not in self._since_tip

    def changed_paths(self) -> Collection[str]:
        return self._work

    def changes_since_base(self) -> list[Change]:
        return self._differ.changes_of({path: [entry] for path, entry in self._work.items()})

    def paths_in(self, commit: str) -> list[str]:
        return list(self.commit.files)

    def base_contains(self, path: str) -> bool:
        """Only for a path that the commit or its branch changed."""
        diffs = (self._since_fork, self._since_tip)
        return any(path not in diff or diff[path].old_mode != ABSENT for diff in diffs)

    def files_at_fork(self, folder: str) -> dict[str, FileContent]:
        fork = self._fork(self.branch, self.commit.id) if self.branch else self.tip
        return Differ(self.root, fork, self.objects).files_in(folder) if fork else {}

    def authors(self, path: str | None, commit: str | None) -> list[tuple[str, str]]:
        return [self.commit.author]

    @cached_property
    def acks(self) -> list[acks.Ack]:
        """Those that the base did not hold yet."""
        contents = {
            path: self.objects.version(entry.new_mode, entry.new_oid)
            for path, entry in self._work.items()
            if acks.is_ack(path) and entry.old_mode == ABSENT
        }
        return acks.unspent(contents, self)

    @property
    def _work(self) -> dict[str, Entry]:
        """Where companions and acks are looked for."""
        return self._since_fork

    @cached_property
    def _since_fork(self) -> dict[str, Entry]:
        if self.branch is None:
            return self._since_tip
        return self._differ.since(self._fork(self.branch, self.commit.id))

    @cached_property
    def _since_tip(self) -> dict[str, Entry]:
        if self.branch or self.commit.is_merge:
            return self._differ.since(self.tip)
        return {
            path: Entry(old[0], new[0], old[1], new[1])
            for path, (old, new) in self.commit.files.items()
        }

    def _fork(self, branch: Branch, end: str) -> str:
        return git.line(self.root, 'merge-base', branch.base, end) or branch.base


class Hindsight(Past):
    """Also knows the commits that came later on the branch, as CI did."""

    @cached_property
    def _work(self) -> dict[str, Entry]:
        if self.branch is None:
            return self._since_fork
        differ = Differ(self.root, self.branch.end, self.objects)
        return differ.since(self._fork(self.branch, self.branch.end))
