"""Find the transcripts to replay, and group them by session."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass

from fdd_hooks.clients.transcripts import READERS, TranscriptReader
from fdd_hooks.clients.transcripts.records import Header, Records
from fdd_hooks.evidence.replay.outcome import Outcome
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import paths as spellings

LARGEST_TRANSCRIPT = 1 << 30


@dataclass
class Transcript:
    path: str
    size: int
    reader: TranscriptReader
    header: Header


def worktrees(checkout: Checkout) -> list[str]:
    lines = os.fsdecode(git.run(checkout.root, 'worktree', 'list', '--porcelain')).split('\n')
    listed = [line.removeprefix('worktree ') for line in lines if line.startswith('worktree ')]
    return list(dict.fromkeys((checkout.root, *listed)))


def of_repository(roots: list[str], outcome: Outcome) -> list[Transcript]:
    """Of other repositories' transcripts, no more is read than where they were recorded."""
    found = []
    for reader in READERS:
        for path in filter(os.path.isfile, sorted(reader.find(roots))):
            try:
                header = reader.header(Records(path))
                if own_root(header.folder, roots):
                    found.append(Transcript(path, os.path.getsize(path), reader, header))
            except OSError as error:
                outcome.skip(path, str(error.strerror))
    return [each for each in found if _is_within_limit(each.path, outcome)]


def of_files(paths: Iterable[str], outcome: Outcome) -> list[Transcript]:
    found = []
    for path in {os.path.realpath(path): path for path in paths}.values():
        try:
            if not _is_within_limit(path, outcome):
                continue
            if reader := _reader_of(path):
                header = reader.header(Records(path))
                found.append(Transcript(path, os.path.getsize(path), reader, header))
            else:
                outcome.foreign_files += 1
                outcome.skip(path, 'it is no transcript of a client that can be replayed')
        except OSError as error:
            outcome.skip(path, str(error.strerror))
    return found


def by_session(transcripts: list[Transcript]) -> list[list[Transcript]]:
    """Of a session's files, the fullest that is its own comes first."""
    sessions: dict[tuple[str, str], list[Transcript]] = {}
    for each in sorted(transcripts, key=lambda each: (each.header.is_sub_agent, -each.size)):
        sessions.setdefault((each.reader.NAME, each.header.session or each.path), []).append(each)
    return list(sessions.values())


def own_root(folder: str, roots: list[str]) -> str | None:
    """The working tree that a folder is in, unless it is in another repository inside that."""
    if not spellings.is_absolute(folder) or '\0' in folder:
        return None
    real = spellings.real(folder)
    around = [root for root in roots if spellings.holds(root, real)]
    root = max(around, key=len, default=None)
    if root is None:
        return None
    nearest = checkouts.find(real)
    if nearest and len(nearest.root) > len(root):
        return None
    return root


def _reader_of(path: str) -> TranscriptReader | None:
    for record in Records(path).opening():
        for reader in READERS:
            if reader.recognises(record):
                return reader
    return None


def _is_within_limit(path: str, outcome: Outcome) -> bool:
    is_huge = os.path.getsize(path) > LARGEST_TRANSCRIPT
    if is_huge:
        outcome.skip(path, f'it is larger than {LARGEST_TRANSCRIPT >> 30} GB')
    return not is_huge
