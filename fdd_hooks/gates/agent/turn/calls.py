"""Record when a session's commands ran, since what changes at other times is not their doing.

Every such call passes through here, so this module imports nothing slow.
"""

from __future__ import annotations

import time

from fdd_hooks.gates.agent.turn import background

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from fdd_hooks.clients.event import Event
    from fdd_hooks.gates.agent.predict.tool_call import ToolCall
    from fdd_hooks.gates.agent.session import Session

    class Call(TypedDict):
        announced: int  # in nanoseconds
        first: int  # when the turn first made the same call
        id: str
        may_last: bool  # past the end of its turn


_KNOWN_TOOLS = ('read', 'search', 'edit', 'write')  # they write nothing, or say what they write
_KEPT_TURNS = 10
_LONGEST_PAUSE = 3600 * 10**9


def key(event: Event) -> str:
    """The same before and after a call, which not every client gives an id."""
    return f'{event.tool} {event.command} {[edit.path for edit in event.edits]}'


def announce(call: ToolCall, announced: int) -> bool:
    """Before a call that was not denied. False if its end does not matter."""
    event, store = call.event, call.session.store
    if event.tool in _KNOWN_TOOLS or event.repeats_call or not store.names('snapshot'):
        return False
    earlier = store.read('calls', key(event))
    record: Call = {
        'announced': announced,
        'first': earlier['first'] if earlier else announced,
        'id': event.call_id,
        'may_last': event.may_outlive_turn,
    }
    if earlier and earlier['may_last'] and not ended(call.session, earlier['announced']):
        store.overwrite('calls', earlier['id'], earlier)  # the same line is still running
    store.overwrite('calls', key(event), record)
    if event.in_background:
        background.note_task(call.session)
    if call.reading:
        background.note_line(call.session, call.reading)
    return True


def settle(session: Session, event: Event) -> None:
    """After a call."""
    if record := session.store.read('calls', key(event)):
        session.store.mark('ended', str(record['announced']))
    if event.in_background:
        background.note_task(session)


def end_stamp(session: Session, announced: int) -> str:
    """The file that the launcher touches when the call is over, if it starts no Python."""
    return session.store.reserve('ended', str(announced))


def ended(session: Session, announced: int) -> int | None:
    return session.store.written('ended', str(announced))


def has_any(session: Session) -> bool:
    return bool(session.store.names('calls'))


def busy_until(session: Session, event: Event | None) -> int | None:
    """When the last command was over: zero if there was none, and None if one may still run.

    `event` is one of this session's own.
    """
    ends = [_end(session, record, event) for record in session.store.values('calls')]
    if background.is_suspected(session) or None in ends:
        return session.ended_at()
    return max(filter(None, ends), default=0)


def since(session: Session, start: int, *, in_turns_by: int | None = None) -> list[Call]:
    """Those that were made after this time. `in_turns_by` leaves out the turns that began later."""
    turns = session.store.values('past-calls')
    turns.append((session.last_boundary(), session.store.values('calls')))
    found: list[Call] = []
    for began, records in turns:
        if in_turns_by is None or began <= in_turns_by:
            found += [record for record in records if record['announced'] >= start]
    return found


def is_silent(session: Session) -> bool:
    """For so long that its client was most likely killed."""
    starts = [record['announced'] for record in session.store.values('calls')]
    return time.time_ns() - max(session.last_boundary(), *starts, 0) > _LONGEST_PAUSE


def close_turn(session: Session, event: Event) -> bool:
    """Forget the calls that are over. Tell whether a command may still be running."""
    store = session.store
    if event.has_background_work is not None:
        background.note_listing(session, has_tasks=event.has_background_work)
    records = store.values('calls')
    if records:
        store.write('past-calls', str(time.time_ns()), (session.last_boundary(), records))
        store.keep_latest('past-calls', _KEPT_TURNS)
    running = [each for each in records if _is_running(session, each, event)]
    store.clear('calls')
    for record in running:
        store.overwrite('calls', record['id'], record)
    return bool(running) or background.may_be_running(session)


def give_up_waiting(session: Session) -> None:
    """After `close_turn`: the calls that are still running count as tasks in the background."""
    if has_any(session):
        background.note_task(session)
    session.store.clear('calls')


def _is_running(session: Session, record: Call, event: Event) -> bool:
    if not record['may_last'] or event.recorded_end is None:
        return False
    return _end(session, record, event) is None


def _end(session: Session, record: Call, event: Event | None) -> int | None:
    end = ended(session, record['announced'])
    if end is None and event and event.recorded_end and record['id']:
        return event.recorded_end(record['id'])
    return end
