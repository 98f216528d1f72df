"""What a call was let through with, by `fdd allow` or by a repeat after a pit's question.

The end of the turn spares that, however a formatter has laid it out, and nothing else in the file.
"""

from __future__ import annotations

import os

from fdd_hooks import kinds
from fdd_hooks.gates.agent.topics import Record, Values
from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.event import Event
    from fdd_hooks.gates.agent.session import Session
    from fdd_hooks.model import Finding


class _Accepted(Record):
    path: str  # on disk
    details: set[str]
    left: str | None = None  # the file's shape after the call, if its end was seen


class _Running(Record):
    keys: set[str]


_ACCEPTED = Values('accepted', _Accepted, for_one_turn=True)  # by trigger and file
_RUNNING = Values('accepted-calls', _Running, for_one_turn=True)
RUNNING_TOPIC = _RUNNING.name


def note(session: Session, finding: Finding, event: Event) -> None:
    """Before the call."""
    if not (finding.root and finding.path):
        return
    key = _key(finding)
    earlier = _ACCEPTED.read(session, key)
    details = {_detail(finding), *(earlier.details if earlier else ())}
    path = os.path.join(finding.root, finding.path)
    _ACCEPTED.write(session, key, _Accepted(path=path, details=details))
    running = _RUNNING.read(session, _call(event))
    keys = {key, *(running.keys if running else ())}
    _RUNNING.write(session, _call(event), _Running(keys=keys))


def note_end(session: Session, event: Event, *, is_still_running: bool) -> None:
    """After any call. Only now is it known what a command writes."""
    running = _RUNNING.read(session, _call(event))
    if running is None:
        return
    _RUNNING.remove(session, _call(event))
    if is_still_running or event.is_replayed:
        return
    for key in running.keys:
        if accepted := _ACCEPTED.read(session, key):
            _ACCEPTED.write(session, key, accepted.replace(left=_shape_of_file(accepted.path)))


def has_file(session: Session, finding: Finding) -> bool:
    return _ACCEPTED.has(session, _key(finding))


def covers(session: Session, finding: Finding) -> bool:
    """For a finding about the working tree, at the end of a turn."""
    accepted = _ACCEPTED.read(session, _key(finding))
    if accepted is None:
        return False
    if accepted.left and kinds.of(finding.trigger).objects_to_any_edit():
        return _is_as_left(accepted)
    if _detail(finding) in accepted.details:
        return True
    if line := _quoted_line(finding, finding.detail):
        shown = [_quoted_line(finding, detail) for detail in accepted.details]
        return _is_laid_out_anew(line, shown, accepted)
    return _is_as_left(accepted)


def _is_laid_out_anew(line: str, shown: list[str], accepted: _Accepted) -> bool:
    from fdd_hooks.kinds.shared import hits
    from fdd_hooks.repo.change import FileContent

    if hits.shape_of(line) in map(hits.shape_of, shown):
        return True
    content = FileContent.on_disk(accepted.path).as_scanned(accepted.path)
    present = set(map(hits.shape_of, content.lines))
    # A line that is still there has not become this one.
    gone = [each for each in shown if hits.shape_of(each) not in present]
    words = set(hits.words_of(line))
    for each in gone:
        fewer, more = sorted((words, set(hits.words_of(each))), key=len)
        if 2 * len(fewer & more) > len(fewer):
            return True
    return bool(gone) and _is_as_left(accepted)


def _quoted_line(finding: Finding, detail: str) -> str:
    """The whole detail of a scanned line, or else what is between backticks."""
    from fdd_hooks.kinds.shared.scanning import ScanningKind

    if finding.line and isinstance(kinds.of(finding.trigger), ScanningKind):
        return detail
    _, _, rest = detail.partition('`')
    return rest.rpartition('`')[0]


def _is_as_left(accepted: _Accepted) -> bool:
    return accepted.left == _shape_of_file(accepted.path)


def _shape_of_file(path: str) -> str:
    from fdd_hooks.kinds.shared import hits
    from fdd_hooks.repo.change import FileContent

    if not os.path.lexists(path):
        return 'absent'
    return files.digest(hits.shape_of(FileContent.on_disk(path).text))


def _detail(finding: Finding) -> str:
    return finding.detail.removeprefix('would be ')


def _key(finding: Finding) -> str:
    return repr((finding.root, finding.pit.id, finding.trigger.index, finding.path))


def _call(event: Event) -> str:
    """The same before and after a call, which not every client gives an id."""
    return repr((event.command, [edit.path for edit in event.edits]))
