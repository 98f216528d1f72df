"""The work that a gate judges: the staged change, a range, or all since the base."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from functools import cached_property

from fdd_hooks.repo import base as bases
from fdd_hooks.repo import diff, git, messages
from fdd_hooks.repo.authors import Author, Authors
from fdd_hooks.repo.change import Change
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.clone import Clone
from fdd_hooks.repo.history import DiffHistory, GitHistory, History
from fdd_hooks.support import files
from fdd_hooks.support.errors import FddError


class Work(ABC):
    """What the facts of a span are gathered from."""

    root: str
    history: History

    @property
    @abstractmethod
    def changes(self) -> list[Change]:
        """Each file that the work creates, updates or deletes."""

    @abstractmethod
    def branch(self) -> str | None:
        """None where HEAD is detached."""

    @abstractmethod
    def messages(self) -> list[tuple[str, str]]:
        """Each commit, or '' for one being made, and its message."""

    def change_of(self, path: str) -> Change | None:
        return self._by_path.get(path)

    @cached_property
    def _by_path(self) -> dict[str, Change]:
        return {change.path: change for change in self.changes}


class Span(Work):
    """From the merge base up to the working tree. The other spans start or end elsewhere."""

    history: GitHistory

    def __init__(
        self, checkout: Checkout, end: str, named_base: str | None, *, may_fetch: bool = False
    ) -> None:
        self.checkout = checkout
        self.root = checkout.root
        self.named_base = named_base
        self.may_fetch = may_fetch
        self.differ = diff.Differ(self.root, end)
        self.history = DiffHistory(self.differ, self.find_base, find_authors=self._authors)
        self._known_authors: dict[tuple[str, ...], Authors] = {}

    @cached_property
    def head(self) -> str | None:
        return git.commit_id(self.root, 'HEAD')

    @cached_property
    def merging(self) -> list[str]:
        """The other parents. A clean merge names them in variables, before MERGE_HEAD exists."""
        listed = (files.read(f'{self.checkout.git_dir}/MERGE_HEAD') or b'').decode().split()
        variables = [name for name in os.environ if name.startswith('GITHEAD_')]
        return listed or [name.removeprefix('GITHEAD_') for name in variables]

    @cached_property
    def changes(self) -> list[Change]:
        return self.differ.changes(*self.starts())

    def branch(self) -> str | None:
        return bases.branch(self.checkout)

    def messages(self) -> list[tuple[str, str]]:
        return messages.of_commits(self.root, self.commits())

    def find_base(self) -> bases.Base:
        heads = ('HEAD', *self.merging)
        return bases.find(
            self.checkout, heads=heads, named=self.named_base, may_fetch=self.may_fetch
        )

    def starts(self) -> list[str | None]:
        """A file is part of the change if it differs from each of these commits."""
        return [self.history.base.fork]

    def commits(self) -> tuple[str, ...]:
        """The commits of the change, as arguments of `git log`."""
        base = self.history.base
        if not base.tip or not self.head:
            return ()
        return (_own_end(self.head, base), *_not_in(base), '--')

    def _authors(self, path: str | None, commit: str | None) -> list[Author]:
        if commit:
            return self._authors_of(self.commits()).of_commit(commit)
        if path and (merged := self.merged_into(path)):
            return self._authors_of(merged).of_path(path)
        found = self._authors_of(self.commits()).of_path(path)
        if self.has_uncommitted(path):
            found.append(self.history.current_author())
        return found

    def _authors_of(self, commits: tuple[str, ...]) -> Authors:
        if commits not in self._known_authors:
            self._known_authors[commits] = Authors(self.root, commits)
        return self._known_authors[commits]

    def merged_into(self, path: str) -> tuple[str, ...]:
        """In the middle of a merge, the commits behind a file that is as git merged it."""
        if not self.merging or not self._merged_tree:
            return ()
        if path in self.differ.since(self._merged_tree):
            return ()
        return ('HEAD', *self.merging, *_not_in(self.history.base), '--')

    @cached_property
    def _merged_tree(self) -> str | None:
        return git.line(self.root, 'rev-parse', '--quiet', '--verify', 'AUTO_MERGE')

    def has_uncommitted(self, path: str | None) -> bool:
        uncommitted = self.differ.since(self.head)
        if path is None:
            return bool(uncommitted)
        return path in uncommitted

    def describe(self) -> str:
        base = self.history.base
        if not base.fork:
            return 'from the start to the working tree'
        return f'from {base.fork[:10]}, the merge base with {base.name}, to the working tree'


class Uncommitted(Span):
    """What the index or the working tree holds that HEAD does not."""

    def starts(self) -> list[str | None]:
        return [self.head, *self.merging]

    def commits(self) -> tuple[str, ...]:
        return ()

    def has_uncommitted(self, path: str | None) -> bool:
        return True

    def describe(self) -> str:
        return 'the staged change' if self.differ.end == diff.INDEX else 'the uncommitted changes'


class Range(Span):
    """From the merge base of two commits to the second, less what was merged in from the base."""

    def __init__(
        self, checkout: Checkout, start: str, end: str, named_base: str | None, *, is_push: bool
    ) -> None:
        self.end = git.commit_id(checkout.root, end) or ''
        if not self.end:
            raise FddError(f'--to-ref `{end}` names no commit here. Check it, or fetch it first.')
        super().__init__(checkout, self.end, named_base, may_fetch=not is_push)
        self.from_ref, self.to_ref = start, end

    @cached_property
    def start(self) -> bases.Base:
        return bases.find(self.checkout, heads=(self.end,), named=self.from_ref, may_fetch=True)

    def find_base(self) -> bases.Base:
        base = bases.find(
            self.checkout, heads=(self.end,), named=self.named_base, may_fetch=self.may_fetch
        )
        if base.fork == self.end:  # a base that already holds the range would excuse all of it
            return self.start
        if base.note:  # the service named no earlier commit, and the range does
            return self.start
        is_poor_guess = base.name == self.checkout.branch() or self._starts_at_another_branch()
        if is_poor_guess and not base.named:
            return self.start
        return base

    def _starts_at_another_branch(self) -> bool:
        """As in `--from-ref origin/develop`, which says where the work is going."""
        revision = Clone(self.checkout).revision(self.from_ref) or self.from_ref
        ref = git.full_ref_name(self.root, revision) or ''
        is_branch = ref.startswith(('refs/heads/', 'refs/remotes/'))
        return is_branch and not ref.endswith(f'/{self.checkout.branch()}')

    def starts(self) -> list[str | None]:
        start, fork = self.start.fork, self.history.base.fork
        if fork is None or start is None or git.is_ancestor(self.root, fork, start):
            return [start]
        return [start, fork]

    def commits(self) -> tuple[str, ...]:
        base = self.history.base
        return (_own_end(self.end, base), *_not_in(self.start), *_not_in(base), '--')

    def merged_into(self, path: str) -> tuple[str, ...]:
        return ()

    def has_uncommitted(self, path: str | None) -> bool:
        return False

    def describe(self) -> str:
        names = (self.from_ref, self.to_ref)
        return '...'.join(name[:10] if len(name) in (40, 64) else name for name in names)


def _own_end(end: str, base: bases.Base) -> str:
    if base.gap:
        raise base.gap
    if base.is_under_trial_merge:  # nobody wrote that commit
        return f'{end}^@'
    return end


def _not_in(base: bases.Base) -> list[str]:
    """The fork too: where commit dates are out of order, git gives up walking from the tip."""
    return [f'^{commit}' for commit in (base.tip, base.fork) if commit]
