"""A replay's outcome as text and as JSON."""

from __future__ import annotations

import time
from collections.abc import Iterator

from fdd_hooks import clients
from fdd_hooks.clients.transcripts import READERS
from fdd_hooks.evidence.replay.outcome import Example, Outcome, PitReplay
from fdd_hooks.reports import wording
from fdd_hooks.support import text

_SKIPPED = {
    'transcripts': 'transcript',
    'unknown_records': 'unknown record',
    'damaged_lines': 'damaged line',
    'huge_lines': 'huge line',
    'unjudged_calls': 'unreadable call',
}


def lines(outcome: Outcome, limit: int) -> Iterator[str]:
    """With up to `limit` examples for each pit."""
    if not outcome.sessions:
        *first, last = (clients.get(reader.NAME).TITLE for reader in READERS)
        yield f'Found no session of {", ".join(first)} or {last} to replay.'
    else:
        sessions = text.counted(outcome.sessions.total(), 'session')
        each = ', '.join(f'{clients.get(name).TITLE}: {n}' for name, n in outcome.sessions.items())
        yield f'Replayed {text.counted(outcome.calls, "call")} of {sessions} ({each}).'
    skipped = [(outcome.skipped[key], noun) for key, noun in _SKIPPED.items()]
    if counts := [text.counted(count, noun) for count, noun in skipped if count]:
        yield f'Skipped {", ".join(counts)}.'
    for record in outcome.records if outcome.calls else ():
        yield f'{wording.name(record.pit)}: {_summary(record, outcome.calls)}'
        yield from (f'  {line}' for line in _details(record, limit))


def as_json(outcome: Outcome) -> dict[str, object]:
    return {
        'sessions': outcome.sessions.total(),
        'calls': outcome.calls,
        'skipped': {key: outcome.skipped[key] for key in _SKIPPED},
        'pits': [_record_json(record, outcome.calls) for record in outcome.records],
    }


def _summary(record: PitReplay, calls: int) -> str:
    if not record.is_judged:
        return 'a replay cannot judge it'
    line = f'would have stopped {record.stopped} of {text.counted(calls, "call")}'
    line += f' ({record.stopped / calls:.1%})'
    if record.warned:
        line += f', and warned on {record.warned} ({record.warned / calls:.1%})'
    return line


def _details(record: PitReplay, limit: int) -> Iterator[str]:
    shown = record.examples[:limit]
    for example in shown:
        day = time.strftime(' %Y-%m-%d', time.localtime(example.time)) if example.time else ''
        word = 'stopped' if example.is_stop else 'warned'
        yield f'{word}{day} {example.client}: {text.shorten(example.call, 100)}'
        first, *others = example.findings
        place = text.shorten(wording.place(first), 200)
        if others:
            yield f'  {place} (and {len(others)} more)'
        elif place != text.shorten(example.call, 100):
            yield f'  {place}'
    if rest := record.stopped + record.warned - len(shown):
        yield f'and {rest} more'
    if record.unjudged:
        yield f'Not counted: {text.counted(record.unjudged, "call")} that it failed to judge.'
    for kind, reason in dict.fromkeys((trigger.kind, why) for trigger, why in record.limits):
        yield f'Not judged ({kind}): {reason}.'


def _record_json(record: PitReplay, calls: int) -> dict[str, object]:
    return {
        'id': record.pit.id,
        'title': record.pit.title,
        'share': round(record.stopped / calls, 4) if calls and record.is_judged else None,
        'stopped': record.stopped,
        'warned': record.warned,
        'unjudged': record.unjudged,
        'findings': {action: record.findings[action] for action in ('block', 'ask', 'warn')},
        'examples': list(map(_example_json, record.examples)),
        'limits': [
            {'trigger': trigger.index, 'kind': trigger.kind, 'reason': reason}
            for trigger, reason in record.limits
        ],
    }


def _example_json(example: Example) -> dict[str, object]:
    when = time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime(example.time))
    return {
        'time': when if example.time else None,
        'client': example.client,
        'transcript': example.transcript,
        'call': example.call,
        'findings': [
            {'kind': f.trigger.kind, 'action': f.action, 'path': f.path, 'detail': f.detail}
            for f in example.findings
        ],
    }
