"""A pack's change in words: the rules that differ, and the past commits that they would stop."""

from __future__ import annotations

import difflib
from collections.abc import Iterator

from fdd_hooks.evidence import backtest
from fdd_hooks.evidence.backtest import report
from fdd_hooks.evidence.backtest.window import Window
from fdd_hooks.model import Pit
from fdd_hooks.packs.changes import PackChange
from fdd_hooks.pits import strictness
from fdd_hooks.pits.pack_lock import Pin
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.reports import wording
from fdd_hooks.support import text, yamldoc
from fdd_hooks.support.errors import FddError

_COMMITS_SHOWN = 3
_DIFF_LINES_SHOWN = 20


def origin(pin: Pin) -> str:
    if pin.commit is None:
        return f'built in, from fdd-hooks {pin.release}'
    words = pin.source
    if pin.path:
        words += f', folder {pin.path}'
    if pin.rev and not pin.commit.startswith(pin.rev):
        words += f', {pin.rev}'
    return f'{words} at {pin.commit[:10]}'


def rules(change: PackChange) -> Iterator[str]:
    old, new = change.old, change.new
    if new.pin is None:
        yield f'removed {change.name}'
    elif old is new:
        yield f'{change.name} is there already; `fdd pack update {change.name}` fetches it again'
    elif change.is_empty() and new.pin.rev:
        yield f'{change.name} is up to date ({origin(new.pin)}); `--rev` follows another'
    elif change.is_empty():
        yield f'{change.name} is up to date ({origin(new.pin)})'
    else:
        yield f'{"updated" if old.pin else "added"} {change.name} ({origin(new.pin)})'
    for pit in change.changed_pits():
        if pit.id in old.pits:
            yield f'  {_how_changed(old.pits[pit.id], pit)}: {wording.name(pit)}'
            yield from _diff(old.rules[pit.id], new.rules[pit.id])
        else:
            yield f'  new: {wording.name(pit)}'
    for pit in change.dropped_pits():
        yield f'  removed: {wording.name(pit)}'
    if not change.is_empty() and old.rules == new.rules:
        yield '  no rule changed'
    for pit_id, command in change.new_commands():
        yield f'  {pit_id} runs: {command}'


def history(checkout: Checkout, pits: list[Pit]) -> Iterator[str]:
    """Pits that stop no past commit are only counted."""
    if not pits:
        return
    try:
        window = Window(checkout, backtest.DEFAULT_COMMITS)
        records = backtest.run(window, pits)
    except FddError as error:
        yield f'warning: the past commits were not judged: {error}'
        return
    clean = unjudged = 0
    for record in records:
        if record.stopped or record.warned:
            yield f'{record.pit.id} {report.summary(record)}'
            yield from (f'  {line}' for line in report.details(record, _COMMITS_SHOWN))
        elif record.commits:
            clean += 1
        else:
            unjudged += 1
    if clean:
        commits = text.counted(window.size, 'past commit')
        yield f'{text.counted(clean, "pit")} would have stopped none of {commits}.'
    if unjudged and window.size:
        yield f'Past commits cannot judge {text.counted(unjudged, "pit")}; `fdd backtest` says why.'
    if window.is_cut_short:
        yield report.SHALLOW
    yield "`fdd backtest --sessions` shows which of your agents' past calls the pits would stop."


def _how_changed(old: Pit, new: Pit) -> str:
    if new.archived and not old.archived:
        return 'archived'
    limits = [trigger for trigger in old.triggers if not strictness.is_allowance(trigger)]
    if all(any(strictness.keeps(now, was) for now in new.triggers) for was in limits):
        return 'changed'
    return 'changed, and may stop less'


def _diff(old: object, new: object) -> list[str]:
    """Both are written out afresh, so that a change of layout does not show."""
    before, after = (text.lines(yamldoc.dump(rule)) for rule in (old, new))
    _, _, *hunks = difflib.unified_diff(before, after, n=0)
    lines = [f'    {line[0]} {line[1:]}' for line in hunks if not line.startswith('@@')]
    if len(lines) > _DIFF_LINES_SHOWN:
        lines[_DIFF_LINES_SHOWN:] = ['    (more in `git diff`)']
    return lines
