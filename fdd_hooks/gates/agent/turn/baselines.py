"""The snapshots that a session's changes are measured from, one for each checkout."""

from __future__ import annotations

from fdd_hooks.gates.agent import authorship
from fdd_hooks.gates.agent.snapshots import Snapshot
from fdd_hooks.gates.agent.topics import Marks, Values
from fdd_hooks.gates.agent.turn import progress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.session import Session

_AT_START = Values('snapshot', Snapshot)
_AT_END = Values('after-turn', Snapshot, for_one_turn=True)  # only while a command runs on
_UNWATCHED = Marks('unwatched', for_one_turn=True)


def save_start(session: Session, snapshot: Snapshot) -> bool:
    authorship.note_turn_start(session, snapshot.root, snapshot.files)
    is_saved = _AT_START.write(session, snapshot.root, snapshot)
    if is_saved:
        progress.note_watched(session, snapshot.root)
    return is_saved


def starts(session: Session) -> list[Snapshot]:
    return _AT_START.all(session)


def forget_starts(session: Session) -> None:
    progress.forget_watched(session)
    _AT_START.clear(session)


def drop_unreadable_starts(session: Session) -> None:
    """An earlier release kept copies of secret files in its own."""
    if _AT_START.has_unreadable(session):
        forget_starts(session)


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
