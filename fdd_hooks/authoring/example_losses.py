"""What the command of an example would lose, in a clean repository that its steps have changed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from fdd_hooks.kinds.shared.example_case import ExampleCase
from fdd_hooks.losses import line
from fdd_hooks.losses.state import BRANCHES, REMOTES, World, is_within
from fdd_hooks.losses.stored import Files, Stored
from fdd_hooks.model import OPERATIONS, Loss
from fdd_hooks.shell.model import Command, Reading

_PUSHED = 'pushed'  # the one commit, which stands for its ancestors too


class _CleanRepository(Stored):
    """It tracks the files that the example updates or deletes, and all of it is pushed."""

    def __init__(self, root: str, case: ExampleCase) -> None:
        super().__init__(root)
        self._branch = case.branch or 'main'
        first_ops = {edit.path: edit.op for edit in reversed(case.edits)}
        self._tree = {path: 'committed' for path, op in first_ops.items() if op != 'create'}

    def heads(self) -> dict[str, str]:
        return {self.root: BRANCHES + self._branch}

    def refs(self) -> dict[str, str]:
        places = (BRANCHES, f'{REMOTES}origin/')
        return {place + name: _PUSHED for place in places for name in ('main', self._branch)}

    def stashes(self) -> list[str]:
        return []

    def files(self) -> Files:
        return Files(self._tree, self._tree)

    def tree(self, commit: str) -> dict[str, str]:
        return self._tree

    def commit(self, revision: str) -> str | None:
        return _PUSHED if revision.startswith((f'{_PUSHED}~', f'{_PUSHED}^')) else None

    def upstream(self, branch: str) -> str | None:
        return f'{REMOTES}origin/{self._branch}'

    def parents(self, commit: str) -> list[str]:
        return []

    def subjects(self, commits: Collection[str], holders: Collection[str]) -> list[str]:
        return []


def losses(
    case: ExampleCase,
    read: Callable[[str], Reading],
    root: str,
    reading: Reading,
    judged: Sequence[Command],
) -> dict[Command, Loss]:
    """A command with no step before it says nothing of the repository, so anything may be lost."""
    runs = [place for place, (verb, _) in enumerate(case.steps) if verb == 'run']
    earlier = case.steps[: runs[-1]] if runs else []
    if not earlier:
        return line.losses(reading, World(line.unseen), judged)
    stored = _CleanRepository(root, case)
    world = World(lambda path: stored if is_within(path, root) else None)
    for number, (verb, rest) in enumerate(earlier):
        worktree = world.open(root, stored)
        if verb == 'run':
            world = line.after_success(read(rest), world)
        elif verb in OPERATIONS and not worktree.doubt:
            worktree.write([rest], {} if verb == 'delete' else {rest: f'step:{number}'})
    return line.losses(reading, world, judged)
