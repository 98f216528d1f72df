"""The facts of what an agent's turn has changed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence

from fdd_hooks.facts import NOT_GATHERED, Facts, files_of
from fdd_hooks.gates.agent.turn.own_commits import Commit
from fdd_hooks.repo import git
from fdd_hooks.repo.base import Base
from fdd_hooks.repo.change import Change
from fdd_hooks.repo.diff import Differ
from fdd_hooks.repo.history import GitHistory


def of_turn(
    history: GitHistory,
    changes: Sequence[Change],
    branch: str | None,
    messages: Sequence[tuple[str, str]] = NOT_GATHERED,
) -> Facts:
    return Facts(
        'agent',
        history,
        changes=changes,
        change_of={change.path: change for change in changes}.get,
        files=files_of(changes),
        branch=branch,
        commits=False,
        messages=messages,
        requests=NOT_GATHERED,
        call=None,
        tree=history.root,
    )


def turn_history(
    differ: Differ,
    find_base: Callable[[], Base],
    commits: list[Commit],
    unrecorded: Collection[str] = (),
) -> GitHistory:
    """`commits` are the turn's own. `unrecorded` are the paths whose change git cannot see."""
    return _History(differ, lambda: _before(commits, find_base(), differ.root), unrecorded)


def _before(commits: list[Commit], base: Base, root: str) -> Base:
    """A commit made on the base branch itself would otherwise excuse itself."""
    if base.tip is None:
        return base
    for commit in commits:
        if git.is_ancestor(root, commit.id, base.tip):
            start = commits[0].starts[0]
            return Base(base.name, start, start, named=False)
    return base


class _History(GitHistory):
    def __init__(
        self, differ: Differ, find_base: Callable[[], Base], unrecorded: Collection[str]
    ) -> None:
        super().__init__(differ.root, find_base, differ)
        self.has_uncommitted = lambda path: True
        self.unseen = unrecorded

    def is_as_in_base(self, path: str) -> bool:
        return path not in self.unseen and super().is_as_in_base(path)

    def still_being_created(self, paths: Iterable[str]) -> set[str]:
        return super().still_being_created(path for path in paths if path not in self.unseen)
