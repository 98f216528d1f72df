"""Whose work a change is: this session's, another session's or the person's."""

from __future__ import annotations

from collections.abc import Callable

from fdd_hooks import kinds
from fdd_hooks.gates.agent import authorship
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.gates.agent.snapshots import FileState, Snapshot
from fdd_hooks.gates.agent.snapshots.since import Since
from fdd_hooks.gates.agent.turn import background, calls, claims, progress, timeline
from fdd_hooks.model import Finding
from fdd_hooks.repo.change import Change

_TICK = 20_000_000  # the nanoseconds by which a file's time may lag behind the clock


def is_anothers(
    session: Session,
    snapshot: Snapshot,
    finding: Finding,
    is_work_of: Callable[[Session, str, int], bool],
) -> bool:
    """Whether it is about the work of another session, whose own turn answers for it."""
    path, start = f'{snapshot.root}/{finding.path}', snapshot.taken
    if not finding.path or claims.has_written(session, path, start):
        return False
    return any(is_work_of(other, path, start) for other in session.others())


def is_by_anothers_script(session: Session, snapshot: Snapshot, finding: Finding) -> bool:
    """Whether the file last changed during a command of another session's, and none of this one's.

    The other's turn must have started before this one's commands, so that its end sees their work.
    """
    path, start = f'{snapshot.root}/{finding.path}', snapshot.taken
    if not finding.path or claims.has_written(session, path, start):
        return False
    if background.is_suspected(session):
        return False
    changed = claims.last_change(path)
    earlier = [call for call in timeline.since(session, start) if call.first <= changed + _TICK]
    if any((calls.ended(session, call.announced) or changed) >= changed for call in earlier):
        return False
    first = min((call.first for call in earlier), default=changed)
    for other in session.others():
        for call in timeline.since(other, start, in_turns_by=first):
            end = calls.ended(other, call.announced) or 0
            if call.announced <= changed <= end and progress.is_watched(other, snapshot.root):
                return True
    return False


def unannounced_losses(session: Session, since: Since) -> list[Change]:
    """A call that named the file was judged before it ran, and the agent may drop its own work."""
    snapshot = since.snapshot
    if snapshot.is_midway:
        return []
    losses = []
    for change in since.losses():
        path, then = f'{since.root}/{change.path}', snapshot.files[change.path]
        if _was_agents(session, path, then):
            continue
        if not claims.was_announced(session, path, snapshot.taken):
            losses.append(change)
    return losses


def named_by_calls(session: Session, since: Since, changes: list[Change]) -> list[Change]:
    """Those that the session's calls alone made, and not by a script."""
    start = since.snapshot.taken
    return [
        each for each in changes if claims.explains(session, f'{since.root}/{each.path}', start)
    ]


def remember_drafts(session: Session, since: Since, changes: list[Change]) -> None:
    """The protected files that are the agent's alone, so that a later turn may drop them."""
    protecting = [name for name in since.book.kinds if kinds.get(name).protects_files]
    triggers = since.book.triggers(since.book.checkout.branch(), protecting)
    for change in changes:
        if change.after and any(kinds.protects(trigger, change.path) for trigger in triggers):
            path, then = f'{since.root}/{change.path}', since.snapshot.files.get(change.path)
            if change.op == 'create' or _was_agents(session, path, then):
                authorship.note_agents_version(session, path)


def allow_undoing(session: Session, snapshot: Snapshot, finding: Finding) -> None:
    """In a later turn too, for as long as the file holds only the agent's work."""
    if finding.error or not kinds.of(finding.trigger).protects_files:
        return
    if finding.path not in snapshot.files:
        authorship.note_agents_version(session, f'{snapshot.root}/{finding.path}')


def _was_agents(session: Session, path: str, then: FileState | None) -> bool:
    return then is not None and authorship.is_agents_version(session, path, then.digest)
