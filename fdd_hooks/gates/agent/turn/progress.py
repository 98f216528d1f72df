"""Where a session's turn stands: open, checked, sent back, or cut off by the session's end."""

from __future__ import annotations

import time

from fdd_hooks.gates.agent.topics import Marks, Values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.context import HookContext
    from fdd_hooks.gates.agent.session import Session

MOST_SEND_BACKS = 3  # in a row

# Each is a file of its own, since hooks that run at once change them.
_FLAGS = Marks('progress')
_OPEN, _CHECKED, _EXPECTS_PROMPT = 'open', 'checked', 'expects a prompt'
_NUMBERS = Values('progress-numbers', int)
_BOUNDARY, _ENDED, _SEND_BACKS = 'boundary', 'ended', 'send-backs'
_WATCHED = Marks('watched')  # the roots that have a baseline, which a call need not load to know


def start(session: Session) -> None:
    _FLAGS.mark(session, _OPEN)
    _FLAGS.remove(session, _CHECKED)
    _NUMBERS.remove(session, _ENDED)
    _NUMBERS.remove(session, _SEND_BACKS)
    pass_boundary(session)


def close(session: Session) -> None:
    _FLAGS.remove(session, _EXPECTS_PROMPT)
    _FLAGS.remove(session, _OPEN)


def is_open(session: Session) -> bool:
    return _FLAGS.has(session, _OPEN)


def note_watched(session: Session, root: str) -> None:
    _WATCHED.mark(session, root)


def is_watched(session: Session, root: str) -> bool:
    return _WATCHED.has(session, root)


def is_any_watched(session: Session) -> bool:
    return _WATCHED.has_any(session)


def forget_watched(session: Session) -> None:
    _WATCHED.clear(session)


def pass_boundary(session: Session) -> None:
    """A turn has started, or has been checked."""
    _NUMBERS.write(session, _BOUNDARY, time.time_ns())


def last_boundary(session: Session) -> int:
    return _NUMBERS.read(session, _BOUNDARY) or 0


def note_check(session: Session) -> None:
    _FLAGS.mark(session, _CHECKED)


def note_more_work(session: Session) -> None:
    _FLAGS.remove(session, _CHECKED)


def was_interrupted(session: Session) -> bool:
    """A turn that was sent back has been checked, unless the agent went on."""
    return is_open(session) and not _FLAGS.has(session, _CHECKED)


def note_session_end(session: Session) -> None:
    if is_any_watched(session) and not session_ended_at(session):
        _NUMBERS.write(session, _ENDED, time.time_ns())


def session_ended_at(session: Session) -> int | None:
    return _NUMBERS.read(session, _ENDED)


def may_send_back(hook: HookContext) -> bool:
    """Count one more send-back. With no way to count, the client's own flag stops a loop."""
    session = hook.session
    if hook.decision.verdict == 'deny':
        return True
    count = (_NUMBERS.read(session, _SEND_BACKS) or 0) + 1
    if _NUMBERS.write(session, _SEND_BACKS, count):
        if count > MOST_SEND_BACKS:
            return False
    elif hook.event.after_send_back:
        return False
    _FLAGS.mark(session, _OPEN)
    if hook.client.PROMPTS_AFTER_SEND_BACK:
        _FLAGS.mark(session, _EXPECTS_PROMPT)
    return True


def take_expected_prompt(session: Session) -> bool:
    """Some clients prompt after each send-back."""
    return _FLAGS.remove(session, _EXPECTS_PROMPT)
