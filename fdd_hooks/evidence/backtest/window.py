"""The last commits of a checkout, and the branch that each was made on."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from fdd_hooks.evidence.backtest import log
from fdd_hooks.repo import base as bases
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout

_MAX_COUNT = 2**31 - 1  # the most that git accepts


class TopicBranch(NamedTuple):
    base: str  # the tip of what it went into
    end: str


class Window:
    def __init__(self, checkout: Checkout, limit: int) -> None:
        self.root = checkout.root
        self._parents: dict[str, list[str]] = {}
        self._branches: dict[str, TopicBranch | None] = {}
        if head := git.commit_id(self.root, 'HEAD'):
            self._parents = _read_graph(self.root, head, min(limit, _MAX_COUNT))
            base = bases.find(checkout)
            if base.tip and base.fork:
                self._claim(base.fork, None)
                self._claim(head, TopicBranch(base.tip, head))
        # Git shows the oldest commits of a shallow clone as if they had created every file.
        cut_off = set(checkout.shallow_commits())
        self.ids = [commit for commit in self._parents if commit not in cut_off]
        self.size = len(self.ids)
        self.is_cut_short = self.size < len(self._parents)

    def commits(self) -> Iterator[log.LoggedCommit]:
        """The newest first."""
        return log.read(self.root, self.ids)

    def branch_of(self, commit: log.LoggedCommit) -> TopicBranch | None:
        """None for a commit made on the main line itself, or squashed or rebased onto it."""
        return self._branches.get(commit.id)

    def _claim(self, tip: str, branch: TopicBranch | None) -> None:
        """A branch owns its first parents, back to the first that an older branch owns."""
        pending = [(tip, branch)]
        while pending:
            commit, branch = pending.pop()
            while commit in self._parents and commit not in self._branches:
                self._branches[commit] = branch
                commit, *merged = self._parents[commit] or ['']
                # The oldest merge ends up on top, so it is the first to claim what it brought.
                pending += [(end, TopicBranch(commit, end)) for end in merged]


def _read_graph(root: str, head: str, limit: int) -> dict[str, list[str]]:
    listing = git.run(root, 'rev-list', '--parents', f'--max-count={limit}', head, '--')
    rows = (row.split() for row in listing.decode().splitlines())
    return {commit: parents for commit, *parents in rows}
