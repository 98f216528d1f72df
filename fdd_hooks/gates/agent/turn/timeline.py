"""When a session's commands ran, turn by turn, from what `calls.py` has recorded."""

from __future__ import annotations

import time

from fdd_hooks.clients.event import Event
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.gates.agent.topics import Record, Values
from fdd_hooks.gates.agent.turn import calls, progress
from fdd_hooks.gates.agent.turn.calls import CallRecord

_KEPT_TURNS = 10


class _TurnsCalls(Record):
    began: int
    calls: list[CallRecord]


_PAST_TURNS = Values('past-calls', _TurnsCalls)


def last_end(session: Session, event: Event | None) -> int | None:
    """When the last command was over: zero if there was none, and None if one may still run.

    `event` is one of this session's own.
    """
    ends = [_end(session, record, event) for record in calls.recorded(session)]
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


def close_turn(session: Session, event: Event) -> bool:
    """Forget the calls that are over. Tell whether any is left."""
    turn = _this_turn(session)
    if turn.calls:
        _PAST_TURNS.write(session, str(time.time_ns()), turn)
        _PAST_TURNS.keep_latest(session, _KEPT_TURNS)
    running = [each for each in turn.calls if _is_running(session, each, event)]
    calls.keep_only(session, running)
    return bool(running)


def _this_turn(session: Session) -> _TurnsCalls:
    return _TurnsCalls(began=progress.last_boundary(session), calls=calls.recorded(session))


def _is_running(session: Session, record: CallRecord, event: Event) -> bool:
    if not record.may_last or event.recorded_end is None:
        return False
    return _end(session, record, event) is None


def _end(session: Session, record: CallRecord, event: Event | None) -> int | None:
    end = calls.ended(session, record.announced)
    if end is None and event and event.recorded_end and record.id:
        return event.recorded_end(record.id)
    return end
