"""Which past commits the new pits of a pack would have stopped."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks.evidence import backtest
from fdd_hooks.evidence.backtest import report
from fdd_hooks.evidence.backtest.window import Window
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
        window = Window(checkout, backtest.DEFAULT_COMMITS)
        records = backtest.run(window, pits)
    except FddError as error:
        yield f'warning: the past commits were not judged: {error}'
        return
    clean = 0
    unjudged = []
    for record in records:
        if record.stopped or record.warned:
            yield f'{record.pit.id} {report.summary(record)}'
            yield from (f'  {line}' for line in report.details(record, _COMMITS_SHOWN))
        elif record.commits:
            clean += 1
        else:
            unjudged.append(record)
    if clean:
        commits = text.counted(window.size, 'past commit')
        yield f'{text.counted(clean, "pit")} would have stopped none of {commits}.'
    if window.size:
        yield from report.without_backtest(unjudged)
    if window.is_cut_short:
        yield report.SHALLOW
    yield "`fdd backtest --sessions` shows which of your agents' past calls the pits would stop."
