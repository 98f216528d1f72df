"""A pit's record as text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeVar

from fdd_hooks.evidence.backtest.outcome import CommitHit, PitBacktest
from fdd_hooks.evidence.backtest.today import Existing
from fdd_hooks.evidence.limits import why_no_replay
from fdd_hooks.model import Finding
from fdd_hooks.reports import wording
from fdd_hooks.support import masking, text

SHALLOW = 'This clone is shallow, so older commits were not judged. Run `git fetch --unshallow`.'
_SAMPLES_IN_JSON = 20
_Item = TypeVar('_Item')


def summary(record: PitBacktest) -> str:
    if not record.commits:
        if record.triggers and not record.unreadable:
            return 'there is no commit to judge it by'
        return 'it has no backtest'
    total = text.counted(record.commits, 'commit')
    line = f'would have stopped {len(record.stopped)} of {total}'
    line += f' ({record.share(record.stopped):.1%})'
    if record.warned:
        line += f', and warned on {len(record.warned)} ({record.share(record.warned):.1%})'
    return line


def details(record: PitBacktest, limit: int) -> Iterator[str]:
    """The commits, up to `limit` of each sort, and then what the summary leaves out."""
    for word, hits in (('stopped', record.stopped), ('warned', record.warned)):
        for hit in hits[:limit]:
            commit = hit.commit
            yield f'{word} {commit.id[:10]} {commit.date} {masking.quote(commit.subject, 70)}'
            yield f'  {_first_finding(hit)}'
        if len(hits) > limit:
            yield f'{word} {len(hits) - limit} more'
    for count, what in (
        (len(record.acknowledged), 'let through by an ack'),
        (len(record.settled_later), 'whose companion or ack came later on the branch'),
        (len(record.would_run), 'on which `must_run` would have run'),
        (len(record.unreadable), 'whose files this clone lacks; run `git fetch` or `git fsck`'),
    ):
        if count:
            yield f'Not counted: {text.counted(count, "commit")} {what}.'


def limits(record: PitBacktest) -> Iterator[str]:
    for kind, reason in dict.fromkeys((trigger.kind, why) for trigger, why in record.limits):
        yield f'Not judged ({kind}): {reason}.'
    if any(why_no_replay(trigger) is None for trigger, _ in record.limits):
        yield f"`fdd backtest {record.pit.id} --sessions` tries it on agents' past calls."


def in_the_tree(existing: Existing, limit: int) -> Iterator[str]:
    """With up to `limit` samples of each sort."""
    for stuck in existing.unjudged:
        yield f"Not judged in today's tree ({stuck.trigger.kind}): {_why_unjudged(stuck)}"
    if existing.hits or (existing.hits is not None and not existing.unjudged):
        yield f"In today's tree: {text.counted(len(existing.hits), 'hit')}."
        yield from _sampled(list(map(wording.place, existing.hits)), limit)
    if existing.files is not None:
        yield f"In today's tree: its globs cover {text.counted(len(existing.files), 'file')}."
        yield from _sampled(existing.files, limit)


def _why_unjudged(stuck: Finding) -> str:
    return f'{stuck.detail}. {stuck.next_step}'


def _sampled(places: list[str], limit: int) -> Iterator[str]:
    for place in _spread(places, limit):
        yield f'  {place}'
    if len(places) > limit:
        yield f'  and {len(places) - limit} more'


def _spread(items: list[_Item], limit: int) -> list[_Item]:
    """From all over the tree, since the first few would all be of one file."""
    count = min(limit, len(items))
    return [items[number * len(items) // count] for number in range(count)]


def without_backtest(records: list[PitBacktest]) -> Iterator[str]:
    """Counts the pits of which no commit could be judged."""
    for_agents = [r for r in records if all(t.binds_agents_only() for t in r.pit.triggers)]
    if len(for_agents) == 1:
        yield '1 pit is for agents only, so it has no backtest.'
    elif for_agents:
        yield f'{len(for_agents)} pits are for agents only, so they have no backtest.'
    if others := len(records) - len(for_agents):
        yield f'No backtest for {text.counted(others, "pit")}; `fdd backtest` says why.'


def as_json(record: PitBacktest, existing: Existing) -> dict[str, object]:
    return {
        'id': record.pit.id,
        'title': record.pit.title,
        'commits': record.commits,
        'share': round(record.share(record.stopped), 4) if record.commits else None,
        'stopped': [_hit_json(hit) for hit in record.stopped],
        'warned': [_hit_json(hit) for hit in record.warned],
        'acknowledged': [_hit_json(hit) for hit in record.acknowledged],
        'settled_later': [_hit_json(hit) for hit in record.settled_later],
        'would_run': [_hit_json(hit) for hit in record.would_run],
        'unreadable': [commit.id for commit in record.unreadable],
        'limits': [
            {'trigger': trigger.index, 'kind': trigger.kind, 'reason': reason}
            for trigger, reason in record.limits
        ],
        **_existing_json(existing),
    }


def _existing_json(existing: Existing) -> dict[str, object]:
    hits = existing.hits or []
    files = existing.files or []
    samples = list(map(_finding_json, _spread(hits, _SAMPLES_IN_JSON)))
    for path in _spread(files, _SAMPLES_IN_JSON):
        samples.append({'kind': None, 'path': path, 'line': None, 'detail': None})
    return {
        'existing': existing.count,
        'existing_hits': len(hits),
        'existing_files': len(files),
        'existing_samples': samples,
        'existing_errors': list(map(_why_unjudged, existing.unjudged)),
    }


def _finding_json(finding: Finding) -> dict[str, object]:
    return {
        'kind': finding.trigger.kind,
        'path': finding.path,
        'line': finding.line,
        'detail': finding.detail,
    }


def _first_finding(hit: CommitHit) -> str:
    first, *others = hit.findings
    if others:
        return f'{wording.place(first)} (and {len(others)} more)'
    return wording.place(first)


def _hit_json(hit: CommitHit) -> dict[str, object]:
    name, _address = hit.commit.author
    return {
        'commit': hit.commit.id,
        'date': hit.commit.date,
        'author': name,
        'subject': masking.mask(hit.commit.subject),
        'findings': list(map(_finding_json, hit.findings)),
    }
