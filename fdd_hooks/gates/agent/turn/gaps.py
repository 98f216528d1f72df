"""Say what the check of a turn had no way to see."""

from __future__ import annotations

from collections.abc import Callable

from fdd_hooks import kinds
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.gates.agent.predict import guarded
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.gates.agent.snapshots import Snapshot, copies
from fdd_hooks.gates.agent.snapshots.since import Since
from fdd_hooks.gates.agent.topics import Marks, Record, Values
from fdd_hooks.kinds.shared.refinements import LineKind
from fdd_hooks.repo.change import Change
from fdd_hooks.support import text

_NO_COPY = (
    'fdd: the text that this turn added to {} was not judged, since there was too much '
    'uncommitted text to keep a copy. Commit or ignore the large files.'
)
_LOST_LINES = (
    'fdd: the lines that this turn removed from {} were not judged, since no copy is kept of a '
    'file that may be secret. Check them yourself.'
)
_TOO_MANY = (
    'fdd: the end-of-turn check watches only {:,} files that git ignores, and not the rest, from '
    '{} on. Narrow the `paths` of the `protect` pits to the files that matter.'
)


class _LeftOut(Record):
    root: str
    first_path: str


_LEFT_OUT = Values('left-out', _LeftOut, for_one_turn=True)
_TOLD = Marks('gaps-told')


def report(since: Since, changes: list[Change], tell: Callable[[str], None]) -> None:
    paths = [change.path for change in changes if since.lacks_copy(change)]
    if paths and kinds.needing('files', since.book.kinds):
        tell(_NO_COPY.format(_listed(paths)))
    if paths := _with_lost_lines(since, changes):
        tell(_LOST_LINES.format(_listed(paths)))


def note_unwatched(session: Session, snapshot: Snapshot) -> None:
    if snapshot.left_out:
        _LEFT_OUT.write(
            session, snapshot.root, _LeftOut(root=snapshot.root, first_path=snapshot.left_out)
        )


def report_unwatched(hook: HookContext) -> None:
    """Once in a session for each kind of event."""
    for left_out in _LEFT_OUT.all(hook.session):
        if _TOLD.mark(hook.session, f'{hook.event.name} {left_out.root}'):
            first = _listed([left_out.first_path])
            hook.decision.messages.append(_TOO_MANY.format(guarded.MAX_IGNORED_FILES, first))


def _with_lost_lines(since: Since, changes: list[Change]) -> list[str]:
    """Of the files that have a rule on `removed` lines."""
    triggers = [trigger for trigger in since.ignored.triggers if trigger.has(LineKind.removed)]
    if not triggers:
        return []
    paths = []
    for change in (*changes, *since.losses(), *since.ignored_changes()):
        is_covered = any(kinds.protects(trigger, change.path) for trigger in triggers)
        if is_covered and any(copies.LOST_LINE in version.lines for version in change.before):
            paths.append(change.path)
    return paths


def _listed(paths: list[str]) -> str:
    return text.printable(text.shorten(', '.join(paths), 200))
