"""Archive a pit, with the acks that let the archiving through at commit and in CI."""

from __future__ import annotations

import contextlib
import datetime
from dataclasses import dataclass, field

from fdd_hooks import kinds
from fdd_hooks.authoring import front_matter
from fdd_hooks.gates.git import exceptions
from fdd_hooks.model import Pit, Trigger
from fdd_hooks.pits import acks, layout, pit_file, rulebook
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files, yamldoc
from fdd_hooks.support.errors import FddError, FileError


@dataclass
class Archived:
    is_staged: bool
    acks: list[tuple[str, str]] = field(default_factory=list)  # each file, and the pit it names


def archive(checkout: Checkout, pit: Pit, reason: str) -> Archived:
    """All of it happens, or none."""
    if pack := layout.pack_of(pit.path):
        if not pit.takes_acks():
            raise FddError(
                f'{pit.id} belongs to a pack, and allows no exception (`exceptions: none`). Ask '
                f'{pit.owner or "whoever keeps the pack"} to change it, or run '
                f'`fdd pack remove {pack}`.'
            )
        override = yamldoc.dump_flow({pit.id: {'action': 'off', 'reason': reason}})[1:-1]
        raise FddError(
            f'{pit.id} belongs to a pack, whose files stay as they came. Run `fdd pack remove '
            f'{pack}`, or switch it off in {layout.CONFIG}:\noverrides:\n  {override}'
        )
    before = files.read(checkout.path(pit.path))
    if before is None:
        raise FddError(f'{pit.path}: cannot read it. Check it out, then try again.')
    is_committed = git.is_committed(checkout.root, pit.path)
    files.write(checkout.path_to_write(pit.path), _archived(before, pit.path, reason))
    done = Archived(is_committed)
    if not is_committed:
        return done
    try:
        for pit_id, path in _owed_acks(checkout, pit):
            written = exceptions.record(checkout, pit_id, [path], f'Archived {pit.id}: {reason}')
            done.acks.append((written, pit_id))
        # An ack that was merged without the pit would expire for nothing.
        git.run(checkout.root, 'add', '--force', '--', git.literal(pit.path))
    except BaseException:
        for written, _ in done.acks:
            with contextlib.suppress(git.GitError):  # the first error is the one to report
                git.run(checkout.root, 'rm', '--cached', '--force', '--', git.literal(written))
            files.remove(checkout.path(written))
        files.write(checkout.path(pit.path), before)
        raise
    return done


def _archived(data: bytes, path: str, reason: str) -> bytes:
    values = {'archived': True, 'archived_at': datetime.date.today(), 'archived_reason': reason}
    edited = front_matter.with_keys(data, path, values)
    _, old_problems = pit_file.parse(data, path)
    record, problems = pit_file.parse(edited, path)
    if not record or not record['archived'] or len(problems) > len(old_problems):
        raise FileError(path, 1, 'its front matter cannot be edited safely. Add `archived: true`.')
    return edited


def _owed_acks(checkout: Checkout, pit: Pit) -> list[tuple[str, str]]:
    """A rule outlives its pit until the merge, and another pit may protect the file."""
    owed = []
    if pit.takes_acks() and any(map(_judges_changes, pit.triggers)):
        owed.append((pit.id, acks.EVERYTHING))
    book = rulebook.load(checkout)
    protectors = [t for t in book.triggers(checkout.branch()) if kinds.protects(t, pit.path)]
    for other in dict.fromkeys(trigger.pit.id for trigger in protectors):
        objections = exceptions.objections(book, other, None)
        if any(f.path == pit.path and kinds.of(f.trigger).protects_files for f in objections):
            if not book.find(other).takes_acks():
                raise FddError(
                    f'{other} protects {pit.path}, and allows no exception (`exceptions: none`). '
                    'Nothing was archived. That pit must change first, in a change of its own.'
                )
            owed.append((other, acks.exact(pit.path)))
    return owed


def _judges_changes(trigger: Trigger) -> bool:
    kind = kinds.of(trigger)
    return not kind.is_note and (not trigger.binds_agents_only() or kind.judges_turns())
