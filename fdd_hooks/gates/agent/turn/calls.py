"""Record when a session's commands ran, since what changes at other times is not their doing.

Every such call passes through here, so this module imports nothing slow.
"""

from __future__ import annotations

import time

from fdd_hooks.gates.agent.topics import Marks, Record, Values
from fdd_hooks.gates.agent.turn import progress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.event import Event
    from fdd_hooks.gates.agent.predict.tool_call import ToolCall
    from fdd_hooks.gates.agent.session import Session


class CallRecord(Record):
    announced: int  # in nanoseconds
    first: int  # when the turn first made the same call
    id: str
    may_last: bool  # past the end of its turn


_KEPT_ENDS = 1000
_LONGEST_PAUSE = 3600 * 10**9

_CALLS = Values('calls', CallRecord)
_ENDS = Marks('ended')  # by the time of the call's announcement


def key(event: Event) -> str:
    """The same before and after a call, which not every client gives an id."""
    return f'{event.tool} {event.command} {[edit.path for edit in event.edits]}'


def announce(call: ToolCall, announced: int) -> bool:
    """Before a call that was not denied. False if its end does not matter."""
    event, session = call.event, call.session
    if not event.may_write_unseen() or event.repeats_call or not progress.is_any_watched(session):
        return False
    earlier = _CALLS.read(session, key(event))
    record = CallRecord(
        announced=announced,
        first=earlier.first if earlier else announced,
        id=event.call_id,
        may_last=event.may_outlive_turn,
    )
    if earlier and earlier.may_last and not ended(session, earlier.announced):
        _CALLS.overwrite(session, earlier.id, earlier)  # the same line is still running
    _CALLS.overwrite(session, key(event), record)
    return True


def settle(session: Session, event: Event) -> None:
    """After a call."""
    if record := _CALLS.read(session, key(event)):
        _ENDS.mark(session, str(record.announced))


def end_stamp(session: Session, announced: int) -> str:
    """The file that the launcher writes the last event's name into, if it starts no Python."""
    return _ENDS.reserve(session, str(announced))


def ended(session: Session, announced: int) -> int | None:
    return _ENDS.written_at(session, str(announced))


def was_stamped_as_failed(session: Session, announced: int) -> bool:
    return b'Failure' in _ENDS.content(session, str(announced))


def has_any(session: Session) -> bool:
    return _CALLS.has_any(session)


def is_silent(session: Session) -> bool:
    """For so long that its client was most likely killed."""
    starts = [record.announced for record in _CALLS.all(session)]
    return time.time_ns() - max(progress.last_boundary(session), *starts, 0) > _LONGEST_PAUSE


def recorded(session: Session) -> list[CallRecord]:
    """Those of this turn, and those that have outlasted an earlier one."""
    return _CALLS.all(session)


def keep_only(session: Session, running: list[CallRecord]) -> None:
    _CALLS.clear(session)
    for record in running:
        _CALLS.overwrite(session, record.id, record)


def forget_running(session: Session) -> None:
    _CALLS.clear(session)


def forget_old_ends(session: Session) -> None:
    _ENDS.keep_latest(session, _KEPT_ENDS)
