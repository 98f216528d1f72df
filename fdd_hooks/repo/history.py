"""What kinds and the engine may ask about the time since the base."""

from __future__ import annotations

import os

from fdd_hooks.repo import git
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from fdd_hooks.repo.authors import Author, Authors
    from fdd_hooks.repo.base import Base
    from fdd_hooks.repo.change import Change, FileContent
    from fdd_hooks.repo.checkout import Checkout
    from fdd_hooks.repo.diff import Differ

_FEW_FOLDERS = 8  # past these, one listing of a whole subtree beats a process for each folder


class History:
    """A past in which every file is old and nothing else has changed, as for a pit's examples."""

    def still_being_created(self, paths: Iterable[str]) -> set[str]:
        """Those of these existing files that are new since the base, and not ignored."""
        return set()

    def ignored(self, paths: list[str]) -> set[str]:
        return set()

    def is_as_in_base(self, path: str) -> bool:
        """Whether the file ends up as it is at the merge base or the base's tip."""
        return False

    def changes_since_base(self) -> list[Change]:
        """All that differs from the merge base."""
        return []

    def paths_in(self, commit: str) -> list[str]:
        """What one commit changed. For a merge, what differs from every parent."""
        return []

    def uncommitted(self) -> list[Change]:
        return []

    def may_have_removed(self, words: str) -> bool:
        """Whether uncommitted work may have taken this text out of a file. A quick question."""
        return False

    def base_contains(self, path: str) -> bool:
        return False

    def files_at_fork(self, folder: str) -> dict[str, FileContent]:
        return {}

    def authors(self, path: str | None, commit: str | None) -> list[Author]:
        """Who made this commit, or else changed this path in the change that is judged."""
        return []


class GitHistory(History):
    """Asks git, as late as it can: most calls never need the base."""

    def __init__(
        self,
        root: str,
        find_base: Callable[[], Base],
        differ: Differ | None = None,
        commits: Callable[[], tuple[str, ...]] = tuple,
        merged_into: Callable[[str], tuple[str, ...]] = lambda path: (),
    ) -> None:
        self.root = root
        self.differ = differ
        self.commits = commits  # those that are judged, as arguments of `git log`
        self.has_uncommitted: Callable[[str | None], bool] = lambda path: False
        self._find_base = find_base
        self._base: Base | FddError | None = None
        self._listings: dict[tuple[str, str], set[str]] = {}
        self._subtrees: dict[tuple[str, str], set[str]] = {}
        self._merged_into = merged_into
        self._authors: dict[tuple[str, ...], Authors] = {}
        self._judged: tuple[str, ...] | None = None
        self._own_author: Author | None = None

    @classmethod
    def of_checkout(cls, checkout: Checkout) -> GitHistory:
        """For work that is not committed yet."""

        def find_base() -> Base:
            from fdd_hooks.repo import base

            return base.find(checkout)

        history = cls(checkout.root, find_base)
        history.has_uncommitted = lambda path: True
        return history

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
        return getattr(self._base, 'note', '')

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

    def is_as_in_base(self, path: str) -> bool:
        differ, base = self.differ, self.base
        if differ is None:
            return False
        return path not in differ.since(base.fork) or path not in differ.since(base.tip)

    def changes_since_base(self) -> list[Change]:
        return self.differ.changes(self.base.fork) if self.differ else []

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
        return self._is_in(self.base.tip, path) or self._is_in(self.base.fork, path)

    def files_at_fork(self, folder: str) -> dict[str, FileContent]:
        from fdd_hooks.repo.diff import Differ

        return Differ(self.root, self.base.fork).files_in(folder) if self.base.fork else {}

    def authors(self, path: str | None, commit: str | None) -> list[Author]:
        if commit:
            return self._judged_authors().of_commit(commit)
        if path and (merged := self._merged_into(path)):
            return self._authors_of(merged).of_path(path)
        found = self._judged_authors().of_path(path)
        if self.has_uncommitted(path):
            found.append(self._current_author())
        return found

    def _is_in(self, commit: str | None, path: str) -> bool:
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

    def _judged_authors(self) -> Authors:
        if self._judged is None:
            self._judged = self.commits()
        return self._authors_of(self._judged)

    def _authors_of(self, commits: tuple[str, ...]) -> Authors:
        from fdd_hooks.repo.authors import Authors

        if commits not in self._authors:
            self._authors[commits] = Authors(self.root, commits)
        return self._authors[commits]

    def _current_author(self) -> Author:
        if self._own_author is None:
            try:
                identity = os.fsdecode(git.run(self.root, 'var', 'GIT_AUTHOR_IDENT'))
            except git.GitError:  # as with no `user.email`. Nobody is exempt under an empty name.
                identity = ''
            name, _, rest = identity.partition(' <')
            self._own_author = (name, rest.partition('>')[0])
        return self._own_author
