"""Read past commits, each with the files that it changed.

GitPython's commits would take a process for each diff, and fail in a SHA-256 repository.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from fdd_hooks.repo import git
from fdd_hooks.repo.change import Change, link_renames
from fdd_hooks.repo.diff import ABSENT, Differ
from fdd_hooks.repo.objects import Objects
from fdd_hooks.support import text
from fdd_hooks.support.processes import Dialogue

_HEADER = ('%H', '%P', '%an', '%ae', '%as', '%B')
# With `-c` a merge lists only what differs from every parent, which is what the commit gate judges.
_OPTIONS = (
    *('--raw', '-c', '--root', '--no-abbrev', '--no-renames', '--no-color', '--no-relative'),
    *('--no-notes', '--ignore-submodules=dirty', f'-O{os.devnull}', '--encoding=UTF-8'),
    '--no-walk=unsorted',
)
_WITH_HEADERS = ('-z', '--stdin', f'--format={"%x00".join(_HEADER)}')
_BATCH = 1000  # commits in memory at a time


class Blob(NamedTuple):
    mode: str
    oid: str


@dataclass
class LoggedCommit:
    id: str
    parents: list[str]
    author: tuple[str, str]  # the name and the address
    date: str
    message: str
    files: dict[str, list[Blob]] = field(default_factory=dict)  # in each parent, then here

    @property
    def subject(self) -> str:
        return self.message.partition('\n')[0]

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    def changes(self, root: str, objects: Objects) -> list[Change]:
        if self.is_merge and self.files:  # `-c` hides the old name of a file that one side moved
            return Differ(root, self.id, objects).changes(*self.parents)
        changes = []
        for path, (*old, new) in self.files.items():
            before = [objects.version(*blob) for blob in old if blob.mode != ABSENT]
            after = None if new.mode == ABSENT else objects.version(*new)
            changes.append(Change.between(path, before, after))
        return link_renames(changes)


def read(root: str, ids: list[str]) -> Iterator[LoggedCommit]:
    for start in range(0, len(ids), _BATCH):
        batch = '\n'.join(ids[start : start + _BATCH])
        output = git.run(root, 'log', *_OPTIONS, *_WITH_HEADERS, stdin=batch.encode())
        yield from _parse(iter(output.split(b'\0')))


def file_counts(root: str, ids: list[str], most: int) -> Iterator[tuple[str, int | None]]:
    """How many files each commit changes. None is for more than `most`, which are not read."""
    pending = list(ids)
    while pending:
        listing = Dialogue(git.argv(root, ('log', *_OPTIONS, '--format=%H', *pending, '--')))
        count = 0
        for row in listing.replies:
            if row.startswith(b':'):
                count += 1
            elif pending[1:] and row.startswith(pending[1].encode()):
                yield pending.pop(0), count
                count = 0
            if count > most:
                yield pending.pop(0), None
                break
        else:  # the last one, or else git has failed, and `read` will say why
            yield from ((commit, count) for commit in pending)
            return
        del listing  # which stops git


def _parse(fields: Iterator[bytes]) -> list[LoggedCommit]:
    """Fields are told apart by their place, so no message or file name can pass for another."""
    commits: list[LoggedCommit] = []
    for first in fields:
        word = first.decode().strip()
        if word.startswith(':'):
            *parts, _status = word.lstrip(':').split(' ')
            half = len(parts) // 2
            modes, ids = parts[:half], parts[half:]
            commits[-1].files[os.fsdecode(next(fields))] = list(map(Blob, modes, ids))
        elif word:
            parents, name, address, date, message = (text.decode(next(fields)) for _ in _HEADER[1:])
            commits.append(
                LoggedCommit(word, parents.split(), (name, address), date, message.strip())
            )
    return commits
