"""Record which files a session's own calls write, so that no other session is blamed for them.

A call is announced before the person is asked, so it may never run. Every write passes through
here, so this module imports nothing slow.
"""

from __future__ import annotations

import os

from fdd_hooks.gates.agent.topics import Record, Values
from fdd_hooks.gates.agent.turn import calls, progress
from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.event import Event
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects
    from fdd_hooks.gates.agent.predict.tool_call import ToolCall
    from fdd_hooks.gates.agent.session import Session


class Claim(Record):
    """The times are in nanoseconds."""

    since: int  # when the file last changed before the session's calls
    announced: int  # when the latest of them was made
    found: int  # when the file had last changed before that call
    left: int | None = None  # and once that call was over
    expected: str | None  # the version that it leaves, if that can be told
    is_edit: bool  # unlike a command, an edit that fails has written nothing
    earlier_run: int = 0  # when the last call before it that did run was made


class _ClaimedPaths(Record):
    paths: list[str]


_CLAIMS = Values('writes', Claim)  # by path
_OPEN = Values('open-claims', _ClaimedPaths, for_one_turn=True)  # by call

_KEPT_CLAIMS = 1000
_MOST_PATHS = 200  # of one call
_ABSENT = 'absent'


def announce(call: ToolCall, announced: int) -> None:
    """Before a call that was not denied."""
    session = call.session
    writes = [(each, path) for each in call.effects() if each.book.kinds for path in each.writes]
    paths = []
    for effects, relative in writes[:_MOST_PATHS]:
        path = effects.book.checkout.path(relative)
        found = last_change(path)
        expected = _expected(call.event, effects, relative)
        claim = Claim(
            since=found,
            announced=announced,
            found=found,
            expected=expected,
            is_edit=bool(call.event.edits),
        )
        if earlier := _CLAIMS.read(session, path):
            ended = _stamped_end(session, earlier)
            claim.earlier_run = _last_run(session, path, earlier, ended)
            if _is_as_left(session, path, earlier, ended):
                claim.since = earlier.since
        _CLAIMS.overwrite(session, path, claim)
        paths.append(path)
    if paths:
        _OPEN.overwrite(session, calls.key(call.event), _ClaimedPaths(paths=paths))


def settle(session: Session, event: Event) -> None:
    """After a call: what becomes of its files from now on is not its doing."""
    claimed = _OPEN.read(session, calls.key(event))
    if claimed is None:
        return
    _OPEN.remove(session, calls.key(event))
    has_failed = bool(event.edits) and event.succeeded is False
    for path in claimed.paths:
        claim = _CLAIMS.read(session, path)
        if claim and not has_failed:
            claim.left = last_change(path)
            _CLAIMS.overwrite(session, path, claim)


def has_any(session: Session) -> bool:
    return _CLAIMS.has_any(session)


def forget_old(session: Session) -> None:
    _CLAIMS.keep_latest(session, _KEPT_CLAIMS)


def was_announced(session: Session, path: str, start: int) -> bool:
    """Whether one of the session's calls named the file after this time."""
    claim = _CLAIMS.read(session, path)
    return claim is not None and claim.announced >= start


def has_written(session: Session, path: str, start: int) -> bool:
    """Whether such a call has run, too."""
    claim = _CLAIMS.read(session, path)
    if claim is None:
        return False
    return _last_run(session, path, claim, _stamped_end(session, claim)) >= start


def explains(session: Session, path: str, start: int) -> bool:
    """Whether the session's calls made every change to the file after this time."""
    claim = _CLAIMS.read(session, path)
    if claim is None:
        return False
    ended = _stamped_end(session, claim)
    if not claim.since <= start <= _last_run(session, path, claim, ended):
        return False
    return _is_as_left(session, path, claim, ended)


def last_change(path: str) -> int:
    """Zero if there is no file."""
    try:
        info = os.lstat(path)
    except OSError:
        return 0
    return max(info.st_ctime_ns, info.st_mtime_ns) if os.name == 'nt' else info.st_ctime_ns


def _stamped_end(session: Session, claim: Claim) -> int | None:
    if claim.is_edit and calls.was_stamped_as_failed(session, claim.announced):
        return None
    return calls.ended(session, claim.announced)


def _last_run(session: Session, path: str, claim: Claim, ended: int | None) -> int:
    is_over = claim.left is not None or ended
    if is_over or _has_just_run(session, path, claim):
        return claim.announced
    return claim.earlier_run


def _is_as_left(session: Session, path: str, claim: Claim, ended: int | None) -> bool:
    """Whether nobody else has written the file since the claim was made."""
    changed = last_change(path)
    if claim.left is not None:
        return changed == claim.left
    if ended:
        return 0 < changed <= ended
    return changed == claim.found or _has_just_run(session, path, claim)


def _has_just_run(session: Session, path: str, claim: Claim) -> bool:
    """Its end is yet to be told, but its work is there. If the turn is over, it was rejected."""
    if claim.expected is None or claim.announced < progress.last_boundary(session):
        return False
    return claim.expected == _version(files.read(path))


def _expected(event: Event, effects: PredictedEffects, path: str) -> str | None:
    _, new_content = effects.writes[path]
    if new_content is None:
        return _ABSENT
    data = new_content() if event.edits else None
    return None if data is None else _version(data)


def _version(data: bytes | None) -> str:
    return _ABSENT if data is None else files.digest(data.replace(b'\r\n', b'\n'))
