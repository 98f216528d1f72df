"""The snapshots that a session's changes are measured from, one for each checkout."""

from __future__ import annotations

from fdd_hooks.gates.agent import authorship
from fdd_hooks.gates.agent.snapshots import Snapshot
from fdd_hooks.gates.agent.topics import Marks, Values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.session import Session

_AT_START = Values('snapshot', Snapshot)
_AT_END = Values('after-turn', Snapshot, for_one_turn=True)  # only while a command runs on
_UNWATCHED = Marks('unwatched', for_one_turn=True)


def save_start(session: Session, snapshot: Snapshot) -> bool:
    authorship.note_turn_start(session, snapshot.root, snapshot.files)
    return _AT_START.write(session, snapshot.root, snapshot)


def starts(session: Session) -> list[Snapshot]:
    return _AT_START.all(session)


def has_start(session: Session, root: str) -> bool:
    return _AT_START.has(session, root)


def has_any_start(session: Session) -> bool:
    return _AT_START.has_any(session)


def forget_starts(session: Session) -> None:
    _AT_START.clear(session)


def drop_unreadable_starts(session: Session) -> None:
    """An earlier release kept copies of secret files in its own."""
    if _AT_START.has_unreadable(session):
        _AT_START.clear(session)


def leave_unwatched(session: Session, root: str) -> None:
    """No pit there judges a turn, so no snapshot is missed."""
    _UNWATCHED.mark(session, root)


def has_lost_start(session: Session, root: str) -> bool:
    return _AT_START.read(session, root) is None and not _UNWATCHED.has(session, root)


def save_end(session: Session, snapshot: Snapshot) -> None:
    _AT_END.write(session, snapshot.root, snapshot)


def ends(session: Session) -> list[Snapshot]:
    return _AT_END.all(session)


def forget_ends(session: Session) -> None:
    _AT_END.clear(session)


def has_any(session: Session) -> bool:
    return _AT_START.has_any(session) or _AT_END.has_any(session)
