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


class _TurnsCalls(Record):
    began: int
    calls: list[CallRecord]


_KNOWN_TOOLS = ('read', 'search', 'edit', 'write')  # they write nothing, or say what they write
_KEPT_TURNS = 10
_KEPT_ENDS = 1000
_LONGEST_PAUSE = 3600 * 10**9

_CALLS = Values('calls', CallRecord)
_PAST_TURNS = Values('past-calls', _TurnsCalls)
_ENDS = Marks('ended')  # by the time of the call's announcement


def key(event: Event) -> str:
    """The same before and after a call, which not every client gives an id."""
    return f'{event.tool} {event.command} {[edit.path for edit in event.edits]}'


def announce(call: ToolCall, announced: int) -> bool:
    """Before a call that was not denied. False if its end does not matter."""
    event, session = call.event, call.session
    if event.tool in _KNOWN_TOOLS or event.repeats_call or not progress.is_any_watched(session):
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


def last_end(session: Session, event: Event | None) -> int | None:
    """When the last command was over: zero if there was none, and None if one may still run.

    `event` is one of this session's own.
    """
    ends = [_end(session, record, event) for record in _CALLS.all(session)]
    if None in ends:
        return None
    return max(filter(None, ends), default=0)


def since(session: Session, start: int, *, in_turns_by: int | None = None) -> list[CallRecord]:
    """Those that were made after this time. `in_turns_by` leaves out the turns that began later."""
    found = []
    for turn in (*_PAST_TURNS.all(session), _this_turn(session)):
        if in_turns_by is None or turn.began <= in_turns_by:
            found += [record for record in turn.calls if record.announced >= start]
    return found


def is_silent(session: Session) -> bool:
    """For so long that its client was most likely killed."""
    starts = [record.announced for record in _CALLS.all(session)]
    return time.time_ns() - max(progress.last_boundary(session), *starts, 0) > _LONGEST_PAUSE


def close_turn(session: Session, event: Event) -> bool:
    """Forget the calls that are over. Tell whether any is left."""
    turn = _this_turn(session)
    if turn.calls:
        _PAST_TURNS.write(session, str(time.time_ns()), turn)
        _PAST_TURNS.keep_latest(session, _KEPT_TURNS)
    running = [each for each in turn.calls if _is_running(session, each, event)]
    _CALLS.clear(session)
    for record in running:
        _CALLS.overwrite(session, record.id, record)
    return bool(running)


def forget_running(session: Session) -> None:
    _CALLS.clear(session)


def forget_old_ends(session: Session) -> None:
    _ENDS.keep_latest(session, _KEPT_ENDS)


def _this_turn(session: Session) -> _TurnsCalls:
    return _TurnsCalls(began=progress.last_boundary(session), calls=_CALLS.all(session))


def _is_running(session: Session, record: CallRecord, event: Event) -> bool:
    if not record.may_last or event.recorded_end is None:
        return False
    return _end(session, record, event) is None


def _end(session: Session, record: CallRecord, event: Event | None) -> int | None:
    end = ended(session, record.announced)
    if end is None and event and event.recorded_end and record.id:
        return event.recorded_end(record.id)
    return end
