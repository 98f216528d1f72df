"""A replay's outcome as text and as JSON."""

from __future__ import annotations

import time
from collections.abc import Iterator

from fdd_hooks import clients
from fdd_hooks.clients.transcripts import READERS
from fdd_hooks.evidence.replay.outcome import (
    QUESTIONED,
    RESULTS,
    STOPPED,
    UNCERTAIN,
    WARNED,
    Example,
    Outcome,
    PitReplay,
    Tally,
)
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
    if not outcome.calls:
        return
    for record in outcome.records:
        summary = 'a replay cannot judge it'
        if record.is_judged:
            summary = _summary(record, outcome.calls)
        yield f'{wording.name(record.pit)}: {summary}'
        yield from (f'  {line}' for line in (*_examples(record, limit), *_gaps(record)))
    if outcome.self_guard:
        yield f'The self-guard: {_summary(outcome.self_guard, outcome.calls)}'
        yield from (f'  {line}' for line in _examples(outcome.self_guard, limit))
    yield from _total(outcome)


def as_json(outcome: Outcome) -> dict[str, object]:
    guard = outcome.self_guard
    return {
        'sessions': outcome.sessions.total(),
        'calls': outcome.calls,
        'skipped': {key: outcome.skipped[key] for key in _SKIPPED},
        'pits': [_record_json(record, outcome.calls) for record in outcome.records],
        'self_guard': _tally_json(guard) if guard else None,
        **{result: outcome.results[result] for result in RESULTS},
        'stopped_sessions': outcome.stopped_sessions,
        'repeats': outcome.repeats,
        'stopped_sessions_per_100': _per_100_sessions(outcome, outcome.stopped_sessions),
        'stops_per_100_sessions': _per_100_sessions(outcome, outcome.results[STOPPED]),
        'uncertain_per_100_sessions': _per_100_sessions(outcome, outcome.results[UNCERTAIN]),
    }


def _per_100_sessions(outcome: Outcome, count: int) -> float | None:
    sessions = outcome.sessions.total()
    return round(100 * count / sessions, 1) if sessions else None


def _total(outcome: Outcome) -> Iterator[str]:
    stopped = outcome.results[STOPPED]
    stops = text.counted(stopped, 'stop')
    sessions = text.counted(outcome.sessions.total(), 'session')
    rate = f'{_per_100_sessions(outcome, stopped):g} stops for each 100 sessions'
    if unsure := outcome.results[UNCERTAIN]:
        calls = text.counted(unsure, 'more call')
        yield f'For {calls}, the transcript cannot show the state that decides.'
        rate += f', and up to {_per_100_sessions(outcome, unsure):g} more'
    if outcome.repeats:
        repeats = text.counted(outcome.repeats, 'stop')
        rest = _per_100_sessions(outcome, stopped - outcome.repeats)
        yield (
            f'A denied agent may not have gone on to repeat its act. '
            f'Without {repeats} of that kind, there are {rest:g} for each 100 sessions.'
        )
    if stopped:
        share = _per_100_sessions(outcome, outcome.stopped_sessions)
        yield f'{share:g}% of the sessions would have been interrupted.'
    yield f'In all, {stops} in {outcome.stopped_sessions} of {sessions}: {rate}.'


def _summary(tally: Tally, calls: int) -> str:
    stopped, warned = tally.calls[STOPPED], tally.calls[WARNED]
    line = f'would have stopped {stopped} of {text.counted(calls, "call")} ({stopped / calls:.1%})'
    if unsure := tally.calls[UNCERTAIN]:
        line += f', and up to {unsure} more where the transcript cannot show the state'
    if questioned := tally.calls[QUESTIONED]:
        line += f', and questioned the agent on {questioned}'
    if warned:
        line += f', and warned on {warned} ({warned / calls:.1%})'
    return line


def _examples(tally: Tally, limit: int) -> Iterator[str]:
    shown = tally.examples[:limit]
    for example in shown:
        day = time.strftime(' %Y-%m-%d', time.localtime(example.time)) if example.time else ''
        call = text.shorten(example.call, 100)
        yield f'{example.result}{day} {example.client}: {call}'
        first, *others = example.reasons or map(wording.place, example.findings)
        place = text.shorten(first.removeprefix('fdd: '), 200)
        if others:
            yield f'  {place} (and {len(others)} more)'
        elif place != call:
            yield f'  {place}'
    if rest := tally.calls.total() - len(shown):
        yield f'and {rest} more'


def _gaps(record: PitReplay) -> Iterator[str]:
    if record.unjudged:
        yield f'Not counted: {text.counted(record.unjudged, "call")} that it failed to judge.'
    for kind, reason in dict.fromkeys((trigger.kind, why) for trigger, why in record.limits):
        yield f'Not judged ({kind}): {reason}.'


def _record_json(record: PitReplay, calls: int) -> dict[str, object]:
    has_share = calls and record.is_judged
    actions = ('block', 'ask', 'confirm', 'warn')
    return {
        'id': record.pit.id,
        'title': record.pit.title,
        'share': round(record.calls[STOPPED] / calls, 4) if has_share else None,
        **_tally_json(record),
        'unjudged': record.unjudged,
        'findings': {action: record.findings[action] for action in actions},
        'limits': [
            {'trigger': trigger.index, 'kind': trigger.kind, 'reason': reason}
            for trigger, reason in record.limits
        ],
    }


def _tally_json(tally: Tally) -> dict[str, object]:
    counts = {result: tally.calls[result] for result in RESULTS}
    return {**counts, 'examples': list(map(_example_json, tally.examples))}


def _example_json(example: Example) -> dict[str, object]:
    when = time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime(example.time))
    return {
        'time': when if example.time else None,
        'client': example.client,
        'transcript': example.transcript,
        'call': example.call,
        'result': example.result,
        'repeat': example.is_repeat,
        'reasons': example.reasons,
        'findings': [
            {'kind': f.trigger.kind, 'action': f.action, 'path': f.path, 'detail': f.detail}
            for f in example.findings
        ],
    }
