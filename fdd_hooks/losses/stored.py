"""A checkout as it is before the line runs."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable
    from typing import NoReturn

    from fdd_hooks.losses.on_disk import LocalRemote

    # By path, a version: a blob's id, or a name for content that git has not stored. Never
    # changed in place, so that copies of the model can share it.
    Tree = dict[str, str]

ON_DISK = 'disk:'  # and then the path
EXECUTABLE = '+x '  # before the version of such a file
GITS_OWN = 'merged'  # what git makes of commits, and can make again
INDEX = ':0'  # as a revision


class CannotTell(Exception):
    """Its text says why."""


class Files:
    """The index and the working tree. Submodules are in neither."""

    def __init__(self, index: Tree, work: Tree) -> None:
        self.index = index
        self.work = work  # an ignored folder, or another repository, is one path with a final slash
        self.ignored: frozenset[str] = frozenset()
        self.conflicted: frozenset[str] = frozenset()
        self.submodules: frozenset[str] = frozenset()
        self.hidden: frozenset[str] = frozenset()  # edits that git is told not to look for
        self.skipped: frozenset[str] = frozenset()  # those of them under --skip-worktree


def content_of(version: str) -> str:
    return version.removeprefix(EXECUTABLE)


class Stored:
    """A checkout that cannot be looked at. Subclasses can."""

    is_on_disk = False

    def __init__(self, root: str, why: str = "the repository's state is not known") -> None:
        self.root = root
        self.repository = root  # the same for all its worktrees
        self.why = why

    def _unknown(self) -> NoReturn:
        raise CannotTell(self.why)

    def heads(self) -> dict[str, str]:
        """By the root of each worktree, its branch's full name, or its commit if it has none."""
        self._unknown()

    def refs(self) -> dict[str, str]:
        """The commit of each ref but the stash, the newest first."""
        self._unknown()

    def stashes(self) -> list[str]:
        self._unknown()

    def files(self) -> Files:
        self._unknown()

    def tree(self, commit: str) -> Tree:
        self._unknown()

    def commit(self, revision: str) -> str | None:
        self._unknown()

    def upstream(self, branch: str) -> str | None:
        self._unknown()

    def previous_branch(self) -> str | None:
        self._unknown()

    def parents(self, commit: str) -> list[str]:
        self._unknown()

    def subjects(self, commits: Collection[str], holders: Collection[str]) -> list[str]:
        """Of what these commits hold and the holders do not."""
        self._unknown()

    # An answer that is empty proves nothing, so these are safe without git.

    def is_merging(self) -> bool:
        return False

    def start_of_rebase(self) -> tuple[str, str] | None:
        """The branch that an unfinished rebase is of, and its commit."""
        return None

    def is_set(self, setting: str, value: bool) -> bool:
        return False

    def setting(self, name: str) -> str | None:
        return None

    def gitlink(self, revision: str, path: str) -> str | None:
        """The commit that a revision records for a submodule."""
        return None

    def has_only_checked_out(self) -> bool:
        """Since it was cloned, so that a remote has each commit that HEAD has been at."""
        return False

    def is_ignored(self, path: str) -> bool:
        return False

    def local_remote(self, name: str) -> LocalRemote | None:
        return None

    def blobs(self, versions: Iterable[str]) -> dict[str, str]:
        """The id that git would give each version that is on disk."""
        return {}

    def versions_in(self, revisions: list[str], paths: list[str]) -> set[tuple[str, str]]:
        """Each path with each blob that these revisions have there."""
        return set()

    def left_by_git(self, paths: list[str]) -> set[tuple[str, str]]:
        """The same, for what an unfinished merge has put there, and for a conflict's sides."""
        return set()

    def left_by_linters(self) -> set[tuple[str, str]]:
        """The same, for what a linter's run has put there."""
        return set()

    def is_untouched_conflict(self, path: str, version: str) -> bool:
        return False

    def content(self, version: str) -> bytes | None:
        return None
