"""The commits of a branch that a remote lacks, as far as the last fetch shows."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from fdd_hooks.repo import base as bases
from fdd_hooks.repo import diff, git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.history import DiffHistory
from fdd_hooks.repo.span import Span


class Source(NamedTuple):
    tip: str
    branch: str | None


@dataclass
class PlannedCommits:
    """Commits that are yet to be made, from the index."""

    from_disk: set[str] = field(default_factory=set)  # the files that are staged first
    messages: list[str] = field(default_factory=list)
    rewords_tip: bool = False  # by `--amend`
    has_unknown_message: bool = False


class Outgoing(Span):
    def __init__(
        self, checkout: Checkout, source: Source, remote: str | None, planned: PlannedCommits | None
    ) -> None:
        """`remote` is None where the line names none."""
        super().__init__(checkout, source.tip, None)
        self.head = source.tip
        self._source = source
        self._remote = remote
        self._planned = planned
        if planned:
            self.differ = diff.BeingStaged(self.root, planned.from_disk)
            self.history = DiffHistory(self.differ, self.find_base, find_authors=self._authors)

    def is_empty(self) -> bool:
        return not self._planned and self._shared == [self._source.tip]

    def is_first_push(self) -> bool:
        return not self._shared

    def branch(self) -> str | None:
        return self._source.branch

    def find_base(self) -> bases.Base:
        """A base that only this clone has would excuse its own commits."""
        base = bases.find(self.checkout, heads=(self._source.tip,))
        if base.fork and not git.line(self.root, 'rev-list', '-1', base.fork, '--not', '--remotes'):
            return base
        newest = self._shared[0]
        return bases.Base('the remote', newest, newest, named=False)

    def starts(self) -> list[str | None]:
        candidates = filter(None, (*self._shared, self.history.base.fork))
        newest = git.line(self.root, 'merge-base', '--independent', *candidates) or ''
        return list(newest.split())

    def commits(self) -> tuple[str, ...]:
        known = filter(None, (*self._shared, self.history.base.tip, self.history.base.fork))
        return (self._source.tip, *(f'^{commit}' for commit in known), '--')

    def messages(self) -> list[tuple[str, str]]:
        found = super().messages()
        if not self._planned:
            return found
        if self._planned.rewords_tip:
            found = [(commit, message) for commit, message in found if commit != self._source.tip]
        return found + [('', message) for message in self._planned.messages]

    def has_uncommitted(self, path: str | None) -> bool:
        return bool(self._planned) and super().has_uncommitted(path)

    def merged_into(self, path: str) -> tuple[str, ...]:
        return ()

    @cached_property
    def _shared(self) -> list[str]:
        """The commits at which the branch meets what the remote has."""
        return self._meets(self._remote_refs()) or self._meets(*self._received())

    def _meets(self, *others: str) -> list[str]:
        tip = self._source.tip
        listed = git.line(self.root, 'rev-list', '--boundary', tip, '--not', *others)
        if not listed:
            return [tip]
        return [line.removeprefix('-') for line in listed.split() if line.startswith('-')]

    def _received(self) -> list[str]:
        """A clone of one tag or commit has no remote branches, nor has one without a remote."""
        log = git.line(self.root, 'log', '-g', '--grep-reflog=^clone: ', '--format=%H') or ''
        return [*log.split(), *filter(None, [git.commit_id(self.root, 'FETCH_HEAD')])]

    def _remote_refs(self) -> str:
        """A URL, or a remote that was never fetched, is taken to have what the others have."""
        remote = self._remote or git.line(self.root, 'config', f'branch.{self.branch()}.remote')
        if remote and git.line(self.root, 'for-each-ref', '--count=1', f'refs/remotes/{remote}/'):
            return f'--remotes={remote}'
        return '--remotes'
