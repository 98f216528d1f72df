"""What kinds and the engine may ask about the time since the base."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod

from fdd_hooks.repo import git
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable

    from fdd_hooks.repo.authors import Author
    from fdd_hooks.repo.base import Base
    from fdd_hooks.repo.change import Change, FileContent
    from fdd_hooks.repo.diff import Differ

_FEW_FOLDERS = 8  # past these, one listing of a whole subtree beats a process for each folder


class History(ABC):
    """No question has a default answer, since an unknown is never a pass."""

    root: str | None  # of the checkout, if there is one to ask

    @abstractmethod
    def still_being_created(self, paths: Iterable[str]) -> set[str]:
        """Those of these existing files that are new since the base, and not ignored."""

    @abstractmethod
    def ignored(self, paths: list[str]) -> set[str]:
        """Those of these files that no commit would hold."""

    @abstractmethod
    def committed(self, path: str) -> FileContent | None:
        """The version of the file that HEAD has, if any."""

    @abstractmethod
    def is_as_in_base(self, path: str) -> bool:
        """Whether the file ends up as it is at the merge base or the base's tip."""

    @abstractmethod
    def changes_since_base(self) -> list[Change]:
        """All that differs from the merge base."""

    @abstractmethod
    def old_names(self) -> dict[str, str]:
        """What each file that was renamed since the base was called there, step by step."""

    @abstractmethod
    def paths_in(self, commit: str) -> list[str]:
        """What one commit changed. For a merge, what differs from every parent."""

    @abstractmethod
    def uncommitted(self) -> list[Change]:
        """All that differs from HEAD."""

    @abstractmethod
    def may_have_removed(self, words: str) -> bool:
        """Whether uncommitted work may have taken this text out of a file. A quick question."""

    @abstractmethod
    def base_contains(self, path: str) -> bool:
        """At its tip, or at the merge base."""

    @abstractmethod
    def files_at_fork(self, folder: str) -> dict[str, FileContent]:
        """What one folder holds at the merge base."""

    @abstractmethod
    def authors(self, path: str | None, commit: str | None) -> list[Author]:
        """Who made this commit, or else changed this path in the change that is judged."""


class WithoutGit(History):
    """For a made-up case, and for a call where git is absent or has failed.

    Each answer is the one that exempts nothing: every file is old, every ack is spent, no
    companion has changed and no author is known. A question with no such answer raises.
    """

    root = None

    def still_being_created(self, paths: Iterable[str]) -> set[str]:
        return set()

    def ignored(self, paths: list[str]) -> set[str]:
        return set()

    def committed(self, path: str) -> FileContent | None:
        return None

    def is_as_in_base(self, path: str) -> bool:
        return False

    def changes_since_base(self) -> list[Change]:
        return []

    def old_names(self) -> dict[str, str]:
        return {}

    def paths_in(self, commit: str) -> list[str]:
        raise LookupError(f'there is no git to ask about {commit}')

    def uncommitted(self) -> list[Change]:
        return []

    def may_have_removed(self, words: str) -> bool:
        return False

    def base_contains(self, path: str) -> bool:
        return True

    def files_at_fork(self, folder: str) -> dict[str, FileContent]:
        raise LookupError(f'there is no git to ask about {folder}')

    def authors(self, path: str | None, commit: str | None) -> list[Author]:
        return []


class GitHistory(History):
    """What git says of a checkout and its base. A subclass says how the work differs from that.

    It asks as late as it can: most calls never need the base.
    """

    root: str

    def __init__(self, root: str, find_base: Callable[[], Base]) -> None:
        self.root = root
        self._find_base = find_base
        self._base: Base | FddError | None = None
        self._listings: dict[tuple[str, str], set[str]] = {}
        self._subtrees: dict[tuple[str, str], set[str]] = {}
        self._own_author: Author | None = None

    @property
    def base(self) -> Base:
        if self._base is None:
            try:
                self._base = self._find_base()
            except FddError as error:  # kept, since it may have cost a fetch
                self._base = error
        if isinstance(self._base, FddError):
            raise self._base
        return self._base

    def base_note(self) -> str:
        """What the reader should know about the base, if one was needed at all."""
        if self._base is None or isinstance(self._base, FddError):
            return ''
        return self._base.note

    def still_being_created(self, paths: Iterable[str]) -> set[str]:
        new = [path for path in paths if not self.base_contains(path)]
        new = [path for path in new if not self._is_in_old_submodule(path)]
        return set(new) - self.ignored(new)

    def _is_in_old_submodule(self, path: str) -> bool:
        while path := path.rpartition('/')[0]:
            if os.path.lexists(f'{self.root}/{path}/.git') and self.base_contains(path):
                return True
        return False

    def ignored(self, paths: list[str]) -> set[str]:
        return git.ignored(self.root, paths)

    def committed(self, path: str) -> FileContent | None:
        from fdd_hooks.repo.change import FileContent

        if not git.is_committed(self.root, path):
            return None
        return FileContent(lambda: git.run(self.root, 'cat-file', 'blob', f'HEAD:{path}'))

    def paths_in(self, commit: str) -> list[str]:
        options = ('-z', '-r', '-c', '--root', '--name-only', '--no-commit-id')
        return git.fields(git.run(self.root, 'diff-tree', *options, commit))

    def uncommitted(self) -> list[Change]:
        from fdd_hooks.repo import diff

        return diff.Differ(self.root, diff.EVERYTHING).changes(git.commit_id(self.root, 'HEAD'))

    def may_have_removed(self, words: str) -> bool:
        search = ('diff-index', '--quiet', f'-S{words}', 'HEAD', '--')
        try:
            return git.ask(self.root, *search) is None
        except git.GitError:  # as before the first commit; `uncommitted` gives the sure answer
            return True

    def base_contains(self, path: str) -> bool:
        return self.is_in(self.base.tip, path) or self.is_in(self.base.fork, path)

    def files_at_fork(self, folder: str) -> dict[str, FileContent]:
        from fdd_hooks.repo.diff import Differ

        return Differ(self.root, self.base.fork).files_in(folder) if self.base.fork else {}

    def authors(self, path: str | None, commit: str | None) -> list[Author]:
        """Where no commit is named, whoever works in this checkout."""
        if not commit:
            return [self.current_author()]
        from fdd_hooks.repo.authors import Authors

        return Authors(self.root, ('--max-count=1', commit, '--')).of_commit(commit)

    def old_names(self) -> dict[str, str]:
        return first_names(self._renames('HEAD'))

    def _renames(self, end: str) -> list[tuple[str, str]]:
        return renames_between(self.root, self.base.fork, end)

    def is_in(self, commit: str | None, path: str) -> bool:
        if commit is None:
            return False
        folder = path.rpartition('/')[0]
        top = path.partition('/')[0]
        if (commit, top) in self._subtrees:
            return path in self._subtrees[commit, top]
        if (commit, folder) not in self._listings:
            if folder and len(self._listings) >= _FEW_FOLDERS:
                self._subtrees[commit, top] = git.subtree_entries(self.root, commit, top)
                return path in self._subtrees[commit, top]
            self._listings[commit, folder] = git.folder_entries(self.root, commit, folder)
        return path in self._listings[commit, folder]

    def current_author(self) -> Author:
        if self._own_author is None:
            try:
                identity = os.fsdecode(git.run(self.root, 'var', 'GIT_AUTHOR_IDENT'))
            except git.GitError:  # as with no `user.email`. Nobody is exempt under an empty name.
                identity = ''
            name, _, rest = identity.partition(' <')
            self._own_author = (name, rest.partition('>')[0])
        return self._own_author


class DiffHistory(GitHistory):
    """For changes that are made already, and so show in a diff."""

    def __init__(
        self,
        differ: Differ,
        find_base: Callable[[], Base],
        *,
        find_authors: Callable[[str | None, str | None], list[Author]] | None = None,
        unrecorded: Collection[str] = (),
    ) -> None:
        """`unrecorded` are the paths whose change git has no record of, nor could undo."""
        super().__init__(differ.root, find_base)
        self._differ = differ
        self._find_authors = find_authors or super().authors
        self._unrecorded = unrecorded

    def still_being_created(self, paths: Iterable[str]) -> set[str]:
        return super().still_being_created(path for path in paths if path not in self._unrecorded)

    def is_as_in_base(self, path: str) -> bool:
        if path in self._unrecorded:
            return False
        since = self._differ.since
        return path not in since(self.base.fork) or path not in since(self.base.tip)

    def changes_since_base(self) -> list[Change]:
        return self._differ.changes(self.base.fork)

    def _renames(self, end: str) -> list[tuple[str, str]]:
        """Up to the diff's own end, which may lie past the last commit."""
        from fdd_hooks.repo import diff

        if self._differ.end not in (diff.INDEX, diff.TRACKED, diff.EVERYTHING):
            return super()._renames(self._differ.end)
        found = super()._renames(end)
        for change in self._differ.changes(git.commit_id(self.root, end)):
            if change.op == 'delete' and (moved := change.other_end()):
                found.append((change.path, moved.path))
        return found

    def authors(self, path: str | None, commit: str | None) -> list[Author]:
        return self._find_authors(path, commit)


def renames_between(root: str, start: str | None, end: str) -> list[tuple[str, str]]:
    """Each old and new name, commit by commit."""
    if not start:
        return []
    options = ('-z', '-M', '--diff-filter=R', '--name-status', '--no-commit-id', '-r')
    commits = git.run(root, 'rev-list', '--reverse', '--topo-order', f'{start}..{end}', '--')
    rows = git.fields(git.run(root, 'diff-tree', '--stdin', *options, stdin=commits))
    return list(zip(rows[1::3], rows[2::3], strict=True))


def first_names(renames: Iterable[tuple[str, str]]) -> dict[str, str]:
    """By the name that each file has after these renames, the one that it had before them."""
    names: dict[str, str] = {}
    for old, new in renames:
        names[new] = names.pop(old, old)
    return names
