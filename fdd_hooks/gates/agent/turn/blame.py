"""Whose work a change is: this session's, another session's or the person's."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from fdd_hooks import kinds
from fdd_hooks.gates.agent.turn import background, calls, claims, snapshot
from fdd_hooks.model import Finding
from fdd_hooks.repo.change import Change

if TYPE_CHECKING:
    from fdd_hooks.gates.agent.session import Session, Snapshot

_TICK = 20_000_000  # the nanoseconds by which a file's time may lag behind the clock


def is_anothers(
    session: Session,
    state: Snapshot,
    finding: Finding,
    is_work_of: Callable[[Session, str, int], bool],
) -> bool:
    """Whether it is about the work of another session, whose own turn answers for it."""
    path, start = f'{state["root"]}/{finding.path}', state['taken']
    if not finding.path or claims.has_written(session, path, start):
        return False
    return any(is_work_of(other, path, start) for other in session.others())


def is_by_anothers_script(session: Session, state: Snapshot, finding: Finding) -> bool:
    """Whether the file last changed during a command of another session's, and none of this one's.

    The other's turn must have started before this one's commands, so that its end sees their work.
    """
    path, start = f'{state["root"]}/{finding.path}', state['taken']
    if not finding.path or claims.has_written(session, path, start):
        return False
    if background.is_suspected(session):
        return False
    changed = claims.last_change(path)
    earlier = [call for call in calls.since(session, start) if call['first'] <= changed + _TICK]
    if any((calls.ended(session, call['announced']) or changed) >= changed for call in earlier):
        return False
    first = min((call['first'] for call in earlier), default=changed)
    for other in session.others():
        for call in calls.since(other, start, in_turns_by=first):
            end = calls.ended(other, call['announced']) or 0
            if call['announced'] <= changed <= end and other.has_snapshot(state['root']):
                return True
    return False


def unannounced_losses(session: Session, since: snapshot.Since) -> list[Change]:
    """A call that named the file was judged before it ran, and the agent may drop its own work."""
    state = since.snapshot
    if state['is_midway']:
        return []
    losses = []
    for change in since.losses():
        path, then = f'{since.root}/{change.path}', state['files'][change.path]
        was_agents = then is not None and then[1] == session.agents_version(path)
        if not was_agents and not claims.was_announced(session, path, state['taken']):
            losses.append(change)
    return losses


def named_by_calls(session: Session, since: snapshot.Since, changes: list[Change]) -> list[Change]:
    """Those that the session's calls alone made, and not by a script."""
    start = since.snapshot['taken']
    return [
        each for each in changes if claims.explains(session, f'{since.root}/{each.path}', start)
    ]


def remember_drafts(session: Session, since: snapshot.Since, changes: list[Change]) -> None:
    """The protected files that are the agent's alone, so that a later turn may drop them."""
    protecting = [name for name in since.book.kinds if kinds.get(name).protects_files]
    triggers = since.book.triggers(since.book.checkout.branch(), protecting)
    for change in changes:
        if change.after and any(kinds.protects(trigger, change.path) for trigger in triggers):
            path, then = f'{since.root}/{change.path}', since.snapshot['files'].get(change.path)
            if change.op == 'create' or (then and then[1] == session.agents_version(path)):
                session.save_agents_version(path)


def allow_undoing(session: Session, state: Snapshot, finding: Finding) -> None:
    """In a later turn too, for as long as the file holds only the agent's work."""
    if finding.error or not kinds.of(finding.trigger).protects_files:
        return
    if finding.path not in state['files']:
        session.save_agents_version(f'{state["root"]}/{finding.path}')
