"""Which of the last commits the new pits of a pack would have stopped."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks.evidence import backtest
from fdd_hooks.evidence.backtest import bounded, report
from fdd_hooks.model import Pit
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import text
from fdd_hooks.support.errors import FddError

_COMMITS_SHOWN = 3


def lines(checkout: Checkout, pits: list[Pit]) -> Iterator[str]:
    """Pits that stop no past commit are only counted."""
    if not pits:
        return
    try:
        preview = bounded.run(checkout, pits)
    except FddError as error:
        yield f'warning: the past commits were not judged: {error}'
        return
    clean = []
    unjudged = []
    for record in preview.records:
        if record.stopped or record.warned:
            yield f'{record.pit.id} {report.summary(record)}'
            yield from (f'  {line}' for line in report.details(record, _COMMITS_SHOWN))
        elif record.commits:
            clean.append(record)
        elif not (record.triggers and preview.too_large):
            unjudged.append(record)
    if clean:
        commits = text.counted(min(record.commits for record in clean), 'past commit')
        yield f'{text.counted(len(clean), "pit")} would have stopped none of {commits}.'
    if preview.has_commits:
        yield from report.without_backtest(unjudged)
    if preview.has_older or preview.too_large:
        yield from _reach(preview)
    elif preview.is_shallow:
        yield report.SHALLOW
    yield "`fdd backtest --sessions` shows which of your agents' past calls the pits would stop."


def _reach(preview: bounded.Preview) -> Iterator[str]:
    reach = f'This preview looked at the last {text.counted(preview.looked_at, "commit")}'
    if preview.too_large:
        reach += f', and left out {len(preview.too_large)} as too large'
    yield f'{reach}.'
    yield (
        f'`fdd backtest` judges all of the last {backtest.DEFAULT_COMMITS}, '
        'and `--commits N` goes further.'
    )
