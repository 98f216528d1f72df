"""Get text to the model: each note once, within the reply's limits, and the rest with the next."""

from __future__ import annotations

from fdd_hooks.clients import event as events
from fdd_hooks.support import text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.context import HookContext
    from fdd_hooks.model import Finding

_GAP = len('\n\n')
_FIRST_RANK = -1


class _Note:
    def __init__(self, rank: int, reader: str, topic: str, body: str) -> None:
        self.rank = rank
        self.reader = reader  # a sub-agent, or empty for the main one
        self.topic = topic  # of a pit's note; empty for other text, such as a warning
        self.body = body
        self.key = f'{reader} {topic or body}'


def deliver(hook: HookContext) -> None:
    reader = _reader(hook)
    fresh = _fresh_notes(hook, reader)
    hook.decision.context = []
    if hook.decision.verdict == 'deny':
        # The call does not happen, so the pits' notes are still due when one does.
        hook.decision.reasons += [note.body for note in fresh.values() if not note.topic]
    elif hook.event.carries_context:
        _send(hook, reader, fresh)
    else:
        for note in fresh.values():
            _hold(hook, note)


def _reader(hook: HookContext) -> str:
    if hook.event.starts_sub_agent and hook.event.name == events.AFTER_TOOL:
        return ''
    return hook.event.sub_agent or hook.session.sub_agent()


def _fresh_notes(hook: HookContext, reader: str) -> dict[str, _Note]:
    room = hook.client.CONTEXT_LIMIT
    notes = []
    for body in hook.decision.context:
        notes.append(_Note(_FIRST_RANK, reader, '', _cut(body, room, '...')))
    by_topic: dict[str, list[Finding]] = {}
    for finding in hook.notes:
        by_topic.setdefault(_topic(finding), []).append(finding)
    for findings in by_topic.values():
        note = _pit_note(findings, reader, room)
        if not hook.session.was_delivered(note.key):
            notes.append(note)
    return {note.key: note for note in notes}


def _topic(finding: Finding) -> str:
    """A pit's note comes once for each value of the names in it."""
    values = (f'{name}={value}' for name, value in sorted(finding.captures.items()))
    return '\0'.join((finding.pit.id, *values))


def _send(hook: HookContext, reader: str, fresh: dict[str, _Note]) -> None:
    held = [_Note(*row) for row in hook.session.held_notes()]
    due = {note.key: note for note in held if note.reader == reader}
    for note in fresh.values():
        due.setdefault(note.key, note)
    pits_left = _most_pits(hook)
    for note in sorted(due.values(), key=lambda note: note.rank):
        if _size(note.body) > hook.room or (note.topic and not pits_left):
            _hold(hook, note)
            continue
        if not hook.session.release_note(note.key) and note.key not in fresh:
            continue  # a hook that runs beside this one has taken it
        if note.topic:
            if not hook.session.mark_delivered(note.key):
                continue
            pits_left -= 1
        hook.decision.context.append(note.body)
        hook.room -= _size(note.body) + _GAP


def _hold(hook: HookContext, note: _Note) -> None:
    hook.session.hold_note(note.key, (note.rank, note.reader, note.topic, note.body))


def _most_pits(hook: HookContext) -> int:
    if hook.decision.verdict == 'ask':  # the person may refuse, so notes wait until it has run
        return 0
    book = next(iter(hook.resolver.books.values()), None)  # the session's own comes first
    return book.max_pits_in_context if book else 5


def _size(body: str) -> int:
    """In bytes, since no client counts more than that."""
    return len(text.encode(body))


def _cut(body: str, room: int, ending: str) -> str:
    if _size(body) <= room:
        return body
    return text.encode(body)[: room - _size(ending)].decode(errors='ignore') + ending


def _pit_note(findings: list[Finding], reader: str, room: int) -> _Note:
    from fdd_hooks.model import SEVERITIES
    from fdd_hooks.reports import wording

    pit = findings[0].pit
    lines = [text.printable(f'fdd note on {findings[0].path}: {wording.name(pit)}')]
    by_trigger = wording.grouped(findings)
    for group in by_trigger:
        lines += wording.advice(group)
    if len(by_trigger) > 1:
        lines = list(dict.fromkeys(lines))
    body = _cut('\n'.join(lines), room, f'\n(cut short; the rest is in {pit.path})')
    return _Note(SEVERITIES.index(pit.severity), reader, _topic(findings[0]), body)
