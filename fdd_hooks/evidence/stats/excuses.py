"""Find the team's acks and inline ignores, and who made each and when."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timezone

from fdd_hooks import kinds
from fdd_hooks.evidence.backtest import log
from fdd_hooks.gates.git import added_ignores, review
from fdd_hooks.kinds.shared import scanning
from fdd_hooks.model import Trigger
from fdd_hooks.pits import acks as ack_files
from fdd_hooks.pits import layout
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import git
from fdd_hooks.repo.change import FileContent
from fdd_hooks.repo.objects import Objects
from fdd_hooks.support import masking, text

Origin = tuple[datetime | None, str | None]  # the date and the author
_UNCOMMITTED: Origin = (None, None)
_LATEST_SECOND = 2**37  # git takes dates far beyond Python's year 9999


@dataclass(frozen=True)
class Excuse:
    type: str  # ack or ignore
    pit_id: str
    place: str
    reason: str | None
    when: datetime | None
    author: str | None


def acks(root: str, head: str | None) -> list[Excuse]:
    """Each once, as it first appeared, though a rename, a rebase or a squash repeats it."""
    found: dict[object, Excuse] = {}
    versions = [*_committed_acks(root, head), (ack_files.on_disk(root), _UNCOMMITTED)]
    for contents, origin in versions:
        readable, _ = ack_files.read(contents)  # `validate` reports the others
        for ack in readable:
            own_id, pit_id, *_ = ack.identity
            key = (own_id, pit_id) if own_id else ack.identity
            reason = masking.mask(ack.reason)
            found.setdefault(key, Excuse('ack', ack.pit_id, ack.path, reason, *origin))
    return list(found.values())


def _committed_acks(root: str, head: str | None) -> Iterator[tuple[dict[str, FileContent], Origin]]:
    """The ack files that each commit of any branch wrote, the oldest first."""
    tips = ['--branches', '--remotes', *filter(None, [head])]
    options = ('--full-history', '--author-date-order', '--reverse', '--format=%H %at %aN')
    listing = git.run(root, 'log', *options, '--no-follow', '--no-patch', *tips, '--', layout.ACKS)
    origins = {}
    for row in filter(None, listing.split(b'\n')):  # a name may hold a carriage return
        commit_id, seconds, author = text.decode(row).split(' ', 2)
        origins[commit_id] = (date(seconds), author)
    objects = Objects(root)
    for commit in log.read(root, list(origins)):
        contents = {}
        for path, (*_, blob) in commit.files.items():
            if ack_files.is_ack(path):
                contents[path] = objects.version(blob.mode, blob.oid)
        yield contents, origins[commit.id]


def inline_ignores(book: Rulebook, head: str | None) -> Iterator[Excuse]:
    """Those in the tracked files as they are now."""
    root = book.checkout.root
    triggers = [trigger for pit in book.live_pits for trigger in pit.triggers]
    scanners = list(filter(added_ignores.reads_ignores, triggers))
    if not scanners:
        return
    for path in dict.fromkeys(filter(scanning.is_scanned, review.all_files(book.checkout))):
        marked = _marked_lines(scanners, path, FileContent.on_disk(os.path.join(root, path)))
        origins = {}
        if marked and head and git.is_committed(root, path):
            origins = _blame(root, path)
        for line, pit_id in marked:
            yield Excuse('ignore', pit_id, f'{path}:{line}', None, *origins.get(line, _UNCOMMITTED))


def _marked_lines(
    scanners: list[Trigger], path: str, content: FileContent
) -> list[tuple[int, str]]:
    """Each with the id of a pit that looks at this file, since docs may only quote a marker."""
    if not scanning.is_text(path, content) or 'fdd:' not in content.folded:
        return []
    lines = [(n, line) for n, line in enumerate(content.lines, 1) if 'fdd:' in line.casefold()]
    marked: set[tuple[int, str]] = set()
    for trigger in scanners:
        numbers = [number for number, line in lines if scanning.is_exempt(trigger, line)]
        if not numbers or trigger.excludes(path):
            continue
        if kinds.of(trigger).is_about(path, content):
            marked.update((number, trigger.pit.id) for number in numbers)
    return sorted(marked)


def _blame(root: str, path: str) -> dict[int, Origin]:
    # A list of revisions to ignore is often set globally, and missing from this repository.
    options = ('--line-porcelain', '-w', '-M', '--no-textconv', '--no-ignore-revs-file')
    output = git.run(root, 'blame', *options, '--', path)
    origins: dict[int, Origin] = {}
    header: list[str] = []
    for row in output.split(b'\n'):
        if not row.startswith(b'\t'):  # the line itself ends its header
            header.append(text.decode(row))
            continue
        commit_id, _, number, *_ = header[0].split()
        fields = dict(each.partition(' ')[::2] for each in header[1:])
        if commit_id.strip('0'):
            origins[int(number)] = (date(fields['author-time']), fields['author'])
        header = []
    return origins


def date(seconds: str) -> datetime:
    return datetime.fromtimestamp(min(int(seconds or 0), _LATEST_SECOND), timezone.utc)
