"""Get text to the model: each note once, within the reply's limits, and the rest with the next."""

from __future__ import annotations

import time

from fdd_hooks.clients import event as events
from fdd_hooks.gates.agent.context import HookContext, stored, when
from fdd_hooks.gates.agent.screen import EVERY_EVENT, Watch
from fdd_hooks.gates.agent.topics import Marks, Record, Values
from fdd_hooks.support import text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.model import Finding
    from fdd_hooks.pits.rulebook import Rulebook

_GAP = len('\n\n')
_FIRST_RANK = -1


class _Note(Record):
    body: str
    reader: str  # a sub-agent, or empty for the main one
    rank: int = _FIRST_RANK
    topic: str = ''  # of a pit's note; empty for other text, such as a warning

    @property
    def key(self) -> str:
        return f'{self.reader} {self.topic or self.body}'


_DELIVERED = Marks('told')
_HELD = Values('held', _Note)
_SUB_AGENT = Values('sub-agent', str)  # for a client that does not mark a sub-agent's calls


def watches(book: Rulebook) -> Iterator[Watch]:
    for event in EVERY_EVENT:
        yield Watch(event, when('has text for the model'), may_be_skipped=True)
        yield Watch(event, when('lost context'))
        yield Watch(event, when('starts a sub-agent'))
        yield Watch(event, stored('held'))
    yield Watch(events.TURN_START)


def before_reply(hook: HookContext) -> None:
    event, session = hook.event, hook.session
    if event.lost_context:
        _DELIVERED.clear(session)
    _deliver(hook)
    if _HELD.has_any(session):
        hook.leaves_work = True
    if event.starts_sub_agent and event.name == events.BEFORE_TOOL:
        _SUB_AGENT.write(session, 'running', str(time.time_ns()))
    elif event.starts_sub_agent or event.name == events.TURN_START:
        _SUB_AGENT.remove(session, 'running')


def _deliver(hook: HookContext) -> None:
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
            _HELD.write(hook.session, note.key, note)


def _reader(hook: HookContext) -> str:
    if hook.event.starts_sub_agent and hook.event.name == events.AFTER_TOOL:
        return ''
    return hook.event.sub_agent or _SUB_AGENT.read(hook.session, 'running') or ''


def _fresh_notes(hook: HookContext, reader: str) -> dict[str, _Note]:
    room = hook.client.CONTEXT_LIMIT
    notes = []
    for body in hook.decision.context:
        notes.append(_Note(body=_cut(body, room, '...'), reader=reader))
    by_topic: dict[str, list[Finding]] = {}
    for finding in hook.notes:
        by_topic.setdefault(_topic(finding), []).append(finding)
    for findings in by_topic.values():
        note = _pit_note(findings, reader, room)
        if not _DELIVERED.has(hook.session, note.key):
            notes.append(note)
    return {note.key: note for note in notes}


def _topic(finding: Finding) -> str:
    """A pit's note comes once for each value of the names in it."""
    values = (f'{name}={value}' for name, value in sorted(finding.captures.items()))
    return '\0'.join((finding.pit.id, *values))


def _send(hook: HookContext, reader: str, fresh: dict[str, _Note]) -> None:
    due = {note.key: note for note in _HELD.all(hook.session) if note.reader == reader}
    for note in fresh.values():
        due.setdefault(note.key, note)
    pits_left = _most_pits(hook)
    for note in sorted(due.values(), key=lambda note: note.rank):
        if _size(note.body) > hook.room or (note.topic and not pits_left):
            _HELD.write(hook.session, note.key, note)
            continue
        if not _HELD.remove(hook.session, note.key) and note.key not in fresh:
            continue  # a hook that runs beside this one has taken it
        if note.topic:
            if not _DELIVERED.mark(hook.session, note.key):
                continue
            pits_left -= 1
        hook.decision.context.append(note.body)
        hook.room -= _size(note.body) + _GAP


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

    first, *_ = findings
    pit = first.pit
    lines = [text.printable(f'fdd note on {first.path}: {wording.name(pit)}')]
    by_trigger = wording.grouped(findings)
    for group in by_trigger:
        lines += wording.advice(group)
    if len(by_trigger) > 1:
        lines = list(dict.fromkeys(lines))
    body = _cut('\n'.join(lines), room, f'\n(cut short; the rest is in {pit.path})')
    rank = SEVERITIES.index(pit.severity)
    return _Note(body=body, reader=reader, rank=rank, topic=_topic(first))
