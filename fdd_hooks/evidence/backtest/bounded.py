"""A backtest whose cost has a limit, whatever the history's size, for a preview."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import IO, TypeVar

from fdd_hooks.evidence import backtest
from fdd_hooks.evidence.backtest import log
from fdd_hooks.evidence.backtest.outcome import PitBacktest
from fdd_hooks.evidence.backtest.window import Window
from fdd_hooks.model import Pit
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.objects import Objects
from fdd_hooks.support.errors import FddError
from fdd_hooks.support.processes import Dialogue

MOST_COMMITS = 100
MOST_FILES = 200  # that one commit changes
MOST_BYTES = 512 * 1024  # that the pits read of one commit
_MOST_FILES_IN_ALL = 2000
_MOST_OF_MANY_FILES = 4  # git compares the whole of such a commit before it lists one file
_SHARE_OF_TIME = 0.7  # of the processor time that the command had taken before
_Result = TypeVar('_Result')


@dataclass
class Preview:
    records: list[PitBacktest]
    looked_at: int = 0  # commits, from the newest on
    too_large: list[str] = field(default_factory=list)  # those of them that were not judged
    has_older: bool = False
    has_commits: bool = False
    is_shallow: bool = False


class _TooLarge(FddError):
    """The engine lets an FddError through, where any other would become a finding."""


class _MeteredObjects(Objects):
    """Asks for an object's size first, so that a huge file is never read."""

    def __init__(self, root: str) -> None:
        super().__init__(root)
        self.bytes_left = 0
        self._sizes = Dialogue(git.argv(root, ('cat-file', '--batch-check=%(objectsize)')))

    def _found(self, oid: str, take: Callable[[IO[bytes], int], _Result]) -> _Result:
        self._sizes.send(f'{oid}\n'.encode())
        size = self._sizes.replies.readline().strip()
        if size.isdigit():  # or else the read says what is wrong
            self.bytes_left -= int(size)
        if self.bytes_left < 0:
            raise _TooLarge
        return super()._found(oid, take)


def run(checkout: Checkout, pits: list[Pit]) -> Preview:
    deadline = _processor_time() * (1 + _SHARE_OF_TIME)
    window = Window(checkout, MOST_COMMITS + 1)
    preview = Preview(list(map(backtest.prepared, pits)))
    preview.has_commits = bool(window.size)
    preview.is_shallow = window.is_cut_short
    if not any(record.triggers for record in preview.records):
        return preview
    is_small = dict(_within_reach(window, deadline))
    commits = log.read(window.root, [commit for commit in is_small if is_small[commit]])
    objects = _MeteredObjects(window.root)
    for commit in is_small:
        has_judged = preview.looked_at > len(preview.too_large)
        if _processor_time() > deadline and (has_judged or preview.looked_at > _MOST_OF_MANY_FILES):
            break
        preview.looked_at += 1
        if not (is_small[commit] and _judge(window, objects, next(commits), preview.records)):
            preview.too_large.append(commit)
    preview.has_older = preview.looked_at < window.size
    return preview


def _within_reach(window: Window, deadline: float) -> Iterator[tuple[str, bool]]:
    """Each commit's id, and whether it changes few enough files."""
    files = of_many_files = 0
    for commit, count in log.file_counts(window.root, window.ids[:MOST_COMMITS], MOST_FILES):
        yield commit, count is not None
        files += count or 0
        of_many_files += count is None
        is_spent = files > _MOST_FILES_IN_ALL or of_many_files == _MOST_OF_MANY_FILES
        if is_spent or _processor_time() > deadline:
            return


def _judge(
    window: Window, objects: _MeteredObjects, commit: log.LoggedCommit, records: list[PitBacktest]
) -> bool:
    """False if it is too large. Then it counts for no pit."""
    objects.bytes_left = MOST_BYTES
    before = [record.copy() for record in records]
    try:
        backtest.replay(window, objects, commit, records)
    except _TooLarge:
        records[:] = before
        return False
    return True


def _processor_time() -> float:
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system
