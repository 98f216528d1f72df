"""The facts of what an agent's turn has changed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from fdd_hooks.facts import NOT_GATHERED, Facts, files_of
from fdd_hooks.gates.agent.snapshots.own_commits import Commit
from fdd_hooks.repo import git
from fdd_hooks.repo.base import Base
from fdd_hooks.repo.change import Change
from fdd_hooks.repo.diff import Differ
from fdd_hooks.repo.history import DiffHistory, GitHistory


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

    def base_before_the_turn() -> Base:
        return _before(commits, find_base(), differ.root)

    return DiffHistory(differ, base_before_the_turn, unrecorded=unrecorded)


def _before(commits: list[Commit], base: Base, root: str) -> Base:
    """A commit made on the base branch itself would otherwise excuse itself."""
    if base.tip is None:
        return base
    for commit in commits:
        if git.is_ancestor(root, commit.id, base.tip):
            start = commits[0].parent
            return Base(base.name, start, start, named=False)
    return base
