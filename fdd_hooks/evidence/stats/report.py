"""Show the statistics on one screen, or as JSON."""

from __future__ import annotations

import textwrap
from datetime import datetime

from fdd_hooks.evidence.stats import NEVER_FIRED, Stats, Tally
from fdd_hooks.evidence.stats.excuses import Excuse
from fdd_hooks.reports import wording
from fdd_hooks.support import table, text

_COLUMNS = ('pit', 'agent', 'commit', 'ci', 'stopped', 'acks', 'ignores', 'last fired')
_MOST_EXCUSES = 5
_WIDTH = 100


def as_json(tally: Tally) -> dict[str, object]:
    return {
        'id': tally.id,
        'in_force': tally.is_live,
        'override': tally.pit.override if tally.pit else None,
        'fired': tally.fired,
        'stopped': tally.stopped,
        'confirm': {
            'went_on': tally.went_on,
            'changed_course': tally.changed_course,
            'share_changed': tally.share_changed,
        },
        'last_fired': tally.findings[-1].time if tally.findings else None,
        'acks': len(tally.acks),
        'ignores': len(tally.ignores),
        'exceptions': list(map(_excuse_as_json, _newest_first(tally.excuses))),
        'advice': [f'{what}: {grounds}' for what, grounds in tally.advice],
    }


def _excuse_as_json(excuse: Excuse) -> dict[str, object]:
    return {
        'type': excuse.type,
        'place': excuse.place,
        'reason': excuse.reason,
        'date': excuse.when and f'{excuse.when:%Y-%m-%dT%H:%M:%SZ}',
        'author': excuse.author,
    }


def render(stats: Stats) -> str:
    if not stats.tallies:
        return 'No pit is in force. Try `fdd suggest` or `fdd add`.'
    findings = (_counts, _trials, _outcomes, _to_fix, _never_fired, _not_counted)
    sections = (*findings, _latest_excuses, _limits)
    return '\n\n'.join(filter(None, (section(stats) for section in sections)))


def _counts(stats: Stats) -> str:
    rows = [_row(tally) for tally in stats.tallies if tally.findings or tally.excuses]
    return table.render([list(_COLUMNS), *rows], right_aligned=range(1, 7)) if rows else ''


def _row(tally: Tally) -> list[str]:
    name = tally.id if tally.is_live else f'{tally.id} (not in force)'
    counts = [*tally.fired.values(), tally.stopped, len(tally.acks), len(tally.ignores)]
    last = _day(tally.findings[-1].when) if tally.findings else '-'
    return [name, *(str(count or '-') for count in counts), last]


def _trials(stats: Stats) -> str:
    """They explain why a pit has fired, and stopped nothing."""
    pits = [tally.pit for tally in stats.tallies if tally.pit]
    dated = [pit for pit in pits if pit.override and 'until' in pit.override]
    return '\n'.join(dict.fromkeys(text.inert(wording.overridden(pit)) for pit in dated))


def _outcomes(stats: Stats) -> str:
    rows = []
    for tally in stats.tallies:
        if tally.share_changed is not None:
            changed = f'changed course {tally.changed_course} ({tally.share_changed:.0%})'
            rows.append([f'  {tally.id}', changed, f'went on {tally.went_on}'])
    return f'Asked to confirm, the agent:\n{table.render(rows)}' if rows else ''


def _to_fix(stats: Stats) -> str:
    lines = []
    for tally in stats.tallies:
        by_topic: dict[str, list[str]] = {}
        for what, grounds in tally.advice:
            by_topic.setdefault(what, []).append(grounds)
        by_topic.pop(NEVER_FIRED, None)
        for what, (first, *others) in by_topic.items():
            more = f' (and {len(others)} more)' if others else ''
            lines.append(text.inert(f'  {tally.id}: {what}: {first}{more}'))
    return '\n'.join(['To fix or retire:', *lines]) if lines else ''


def _never_fired(stats: Stats) -> str:
    ids = [tally.id for tally in stats.tallies if NEVER_FIRED in dict(tally.advice)]
    if not ids:
        return ''
    heading = f'{text.counted(len(ids), "pit")} {NEVER_FIRED} {stats.where}'
    starts = [stats.since] if stats.since else []
    if stats.log.has_dropped_entries:
        starts.append(stats.log.entries[0].when)
    if starts:
        heading += f' since {_day(max(starts))}'
    caution = 'A rule that all obey is quiet too. Run `fdd backtest ID` before you archive one.'
    return f'{heading}:\n{_listed(ids)}\n  {caution}'


def _not_counted(stats: Stats) -> str:
    ids = [tally.id for tally in stats.tallies if not tally.can_fire and not tally.is_active]
    return f'Not counted, since they never object:\n{_listed(ids)}' if ids else ''


def _latest_excuses(stats: Stats) -> str:
    excuses = _newest_first([each for tally in stats.tallies for each in tally.excuses])
    if not excuses:
        return ''
    rows = []
    for each in excuses[:_MOST_EXCUSES]:
        day = _day(each.when) if each.when else 'uncommitted'
        about = text.shorten(' '.join((each.reason or each.place).split()), 50)
        rows.append([f'  {day}', each.author or '', each.pit_id, f'{each.type}: {about}'])
    lines = ['Latest exceptions:', table.render(rows)]
    if len(excuses) > _MOST_EXCUSES:
        lines.append(f'  and {len(excuses) - _MOST_EXCUSES} more, which `--json` lists')
    return '\n'.join(lines)


def _sources(stats: Stats) -> list[str]:
    if stats.shared.paths:
        sources = f"this clone's log and {text.counted(len(stats.shared.paths), 'log file')}"
        extent = 'which are empty, so they show no pit to be idle or noisy'
        if stats.entries:
            extent = f'from {_day(stats.entries[0].when)} to {_day(stats.entries[-1].when)}'
        return [f'Findings are from {sources}, {extent}.', "Acks and ignores are the team's."]
    entries = stats.log.entries
    extent = 'which is empty, so it shows no pit to be idle or noisy'
    if entries:
        extent = f'which starts on {_day(entries[0].when)}'
    if stats.log.has_dropped_entries:
        extent += ' (older entries were dropped)'
    return [
        f"Findings are from this clone's log, {extent}.",
        "`--log` adds those of teammates and CI jobs. Acks and ignores are the team's.",
    ]


def _limits(stats: Stats) -> str:
    lines = _sources(stats)
    if stats.shared.gaps:
        skipped = text.counted(len(stats.shared.gaps), 'log file')
        lines.append(f'With {skipped} skipped, no pit is called idle or noisy.')
    nameless = [log for log in stats.shared.logs if not log.origin.author]
    if any(entry.gate != 'ci' for log in nameless for entry in log.entries):
        lines.append("A log names no author, so that person's exceptions lead to no advice.")
    if stats.since:
        lines.append(f'Only those since {_day(stats.since)} are counted.')
    if stats.book.checkout.shallow_commits():
        lines.append('This clone is shallow, so they may be missing or misdated. Deepen it.')
    return '\n'.join(lines)


def _listed(ids: list[str]) -> str:
    lines = textwrap.wrap(
        text.printable(', '.join(ids)), _WIDTH - 2, break_long_words=False, break_on_hyphens=False
    )
    return '\n'.join(text.inert(f'  {line}') for line in lines)


def _newest_first(excuses: list[Excuse]) -> list[Excuse]:
    now = datetime.now().astimezone()
    return sorted(excuses, key=lambda excuse: excuse.when or now, reverse=True)


def _day(when: datetime) -> str:
    return f'{when.astimezone():%Y-%m-%d}'
