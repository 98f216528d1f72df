"""A past commit as the gates met it."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cached_property

from fdd_hooks.evidence.backtest.log import LoggedCommit
from fdd_hooks.evidence.backtest.window import TopicBranch
from fdd_hooks.pits import acks
from fdd_hooks.repo import git, messages
from fdd_hooks.repo.change import Change, FileContent
from fdd_hooks.repo.diff import ABSENT, DiffEntry, Differ
from fdd_hooks.repo.history import History, first_names, renames_between
from fdd_hooks.repo.objects import Objects
from fdd_hooks.repo.span import Work


class PastCommit(Work):
    history: CommitHistory

    def __init__(self, history: CommitHistory, changes: list[Change]) -> None:
        self.root = history.root
        self.history = history
        self._changes = changes

    @property
    def changes(self) -> list[Change]:
        return self._changes

    def branch(self) -> str | None:
        raise LookupError('git does not record the branch that a commit was made on')

    def messages(self) -> list[tuple[str, str]]:
        commit = self.history.commit
        return [(commit.id, messages.marked(commit.message, is_merge=commit.is_merge))]


class CommitHistory(History):
    """Asks git only once a trigger has matched, which most commits never do."""

    root: str

    def __init__(
        self,
        root: str,
        objects: Objects,
        commit: LoggedCommit,
        branch: TopicBranch | None,
        *,
        as_in_ci: bool,
    ) -> None:
        """CI also knew the commits that came later on the branch."""
        self.as_in_ci = as_in_ci
        self.root = root
        self.objects = objects
        self.commit = commit
        self.branch = branch
        self.tip = branch.base if branch else next(iter(commit.parents), None)
        self._differ = Differ(root, commit.id, objects)

    def still_being_created(self, paths: Iterable[str]) -> set[str]:
        return {path for path in paths if not self.base_contains(path)}

    def ignored(self, paths: list[str]) -> set[str]:
        return set()  # the commit holds them

    def uncommitted(self) -> list[Change]:
        return []  # all the work is in commits

    def may_have_removed(self, words: str) -> bool:
        return False

    def committed(self, path: str) -> FileContent | None:
        return None  # only the agent gate asks

    def is_as_in_base(self, path: str) -> bool:
        return path not in self._since_fork or path not in self._since_tip

    def changed_paths(self) -> Collection[str]:
        return self._work

    def changes_since_base(self) -> list[Change]:
        return self._differ.changes_of({path: [entry] for path, entry in self._work.items()})

    def old_names(self) -> dict[str, str]:
        if self.branch is None:
            return first_names(renames_between(self.root, self.tip, self.commit.id))
        end = self.branch.end if self.as_in_ci else self.commit.id
        return first_names(renames_between(self.root, self._fork(self.branch, end), end))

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

    @cached_property
    def _work(self) -> dict[str, DiffEntry]:
        """Where companions and acks are looked for."""
        if self.branch is None or not self.as_in_ci:
            return self._since_fork
        differ = Differ(self.root, self.branch.end, self.objects)
        return differ.since(self._fork(self.branch, self.branch.end))

    @cached_property
    def _since_fork(self) -> dict[str, DiffEntry]:
        if self.branch is None:
            return self._since_tip
        return self._differ.since(self._fork(self.branch, self.commit.id))

    @cached_property
    def _since_tip(self) -> dict[str, DiffEntry]:
        if self.branch or self.commit.is_merge:
            return self._differ.since(self.tip)
        return {
            path: DiffEntry(old.mode, new.mode, old.oid, new.oid)
            for path, (old, new) in self.commit.files.items()
        }

    def _fork(self, branch: TopicBranch, end: str) -> str:
        return git.line(self.root, 'merge-base', branch.base, end) or branch.base
