"""Remember that a session's commands may be running after their calls have returned.

A command is *suspected* of what changes between turns, and the agent answers for that. But a
server runs all day while the person works, and the end of most commands is never told. So a
suspect soon becomes one that *lingers*: what changes then is only listed for the person.
"""

from __future__ import annotations

import time

from fdd_hooks.gates.agent.topics import Marks
from fdd_hooks.gates.agent.turn import calls, progress, timeline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.event import Event
    from fdd_hooks.gates.agent.predict.tool_call import ToolCall
    from fdd_hooks.gates.agent.session import Session
    from fdd_hooks.shell.model import Reading

_TASK = "a task of the client's"
_LISTED = 'a task that the client lists as running'
_DETACHED = 'a process that the client does not know of'
_STOPPERS = ('kill', 'pkill', 'killall', 'wait')
_LONGEST_UNLISTED = 3600 * 10**9  # in nanoseconds

_SUSPECTED = Marks('suspected')
_LINGERING = Marks('lingering')


def note_call(call: ToolCall) -> None:
    if call.event.in_background:
        note_task(call.session)
    if call.reading:
        _note_line(call.session, call.reading)


def note_task(session: Session) -> None:
    _SUSPECTED.mark(session, _TASK)


def _note_line(session: Session, reading: Reading) -> None:
    """`serve &` leaves a process behind, unlike `serve & curl localhost; kill %1`."""
    if not reading.background:
        return
    later = reading.commands[reading.commands.index(reading.background[-1]) :]
    if not any(command.words[0] in _STOPPERS for command in later):
        _SUSPECTED.mark(session, _DETACHED)


def _note_listing(session: Session, *, has_tasks: bool) -> None:
    """At the end of a turn, for a client that says whether its tasks are running."""
    is_new = _SUSPECTED.remove(session, _TASK)
    _LINGERING.remove(session, _TASK)
    if not has_tasks:
        _SUSPECTED.remove(session, _LISTED)
        _LINGERING.remove(session, _LISTED)
    elif is_new or not _LINGERING.has(session, _LISTED):
        _SUSPECTED.mark(session, _LISTED)


def is_suspected(session: Session) -> bool:
    return _SUSPECTED.has_any(session)


def close_turn(session: Session, event: Event) -> bool:
    """Forget the calls that are over. Tell whether a command may still be running."""
    if event.has_background_work is not None:
        _note_listing(session, has_tasks=event.has_background_work)
    has_open_calls = timeline.close_turn(session, event)
    return has_open_calls or is_suspected(session) or _LINGERING.has_any(session)


def give_up_waiting(session: Session) -> None:
    """After `close_turn`: the calls that are still running count as tasks in the background."""
    if calls.has_any(session):
        note_task(session)
    calls.forget_running(session)


def busy_until(session: Session, event: Event | None) -> int | None:
    """As `calls.last_end`, with the commands that outlive their calls. None outlives the client."""
    end = timeline.last_end(session, event)
    if end is None or is_suspected(session):
        return progress.session_ended_at(session)
    return end


def age(session: Session, *, was_blamed: bool) -> None:
    """At a prompt. Only a task that is known to run stays suspected, until it has been blamed."""
    for kind in (_TASK, _DETACHED):
        since = _LINGERING.written_at(session, kind)
        if since and time.time_ns() - since > _LONGEST_UNLISTED:
            _LINGERING.remove(session, kind)
    for kind in (_TASK, _DETACHED, _LISTED):
        if (was_blamed or kind != _LISTED) and _SUSPECTED.remove(session, kind):
            _LINGERING.remove(session, kind)  # so that its time starts anew
            _LINGERING.mark(session, kind)


def forget(session: Session) -> None:
    """The client has exited since, and took its commands with it."""
    _SUSPECTED.clear(session)
    _LINGERING.clear(session)
