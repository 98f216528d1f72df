"""The agent hook beside that of another commit: the same work, taken in turn."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from testing.benchmark import whole_calls
from testing.benchmark.measuring import Bench
from testing.benchmark.whole_calls import Cost, Session, Work

DENIED_LINE = 'cd src && npm install'


@dataclass(frozen=True)
class Pair:
    ours: list[Cost]
    theirs: list[Cost]


@dataclass(frozen=True)
class Row:
    work: str
    costs: Pair
    figure: Callable[[list[Cost]], float]
    margin: float  # the share by which ours may be the slower


def holds(
    ours: Bench, theirs: Bench, commit: str, lines_file: Path | None, tree: Path | None
) -> bool:
    """Print both commits' figures, and say whether ours are all within their margins."""
    folders = {bench: _repository(bench, tree) for bench in (ours, theirs)}

    def both(works: list[Work]) -> Pair:
        sessions = [Session(bench, folder) for bench, folder in folders.items()]
        pair = Pair(*whole_calls.interleave(sessions, works))
        _require_same_verdicts(pair, works)
        return pair

    lines = both(whole_calls.shell_calls(ours, lines_file))
    edits = both([Session.edit] * ours.rounds(80))
    denials = both([functools.partial(Session.line, line=DENIED_LINE)] * ours.rounds(80))
    if not all(cost.is_denied for cost in denials.ours):
        sys.exit(f'`{DENIED_LINE}` was not denied.')
    turns = both([Session.turn] * ours.rounds(32))
    count = len(lines.ours)
    rows = [
        Row(f'a whole shell call, median of {count} lines', lines, whole_calls.median_whole, 0.05),
        Row('a whole edit', edits, whole_calls.median_whole, 0.05),
        Row('the hook before a line, median', lines, whole_calls.median_before, 0.05),
        Row('the hook before a line, p99', lines, whole_calls.p99_before, 0.15),
        Row('a denied line', denials, whole_calls.median_before, 0.05),
        Row('a prompt and its Stop, with one file changed', turns, whole_calls.median_whole, 0.15),
    ]
    print(f'{"As a multiple of python -c pass":<46} {"ours":>6} {commit:>10} {"change":>8}')
    results = [_report(row) for row in rows]
    return all(results)


def _repository(bench: Bench, tree: Path | None) -> Path:
    folder = whole_calls.repository(bench, 'calls', tree)
    if str(bench.scratch / 'venv') not in (folder / '.git/fdd/product').read_text():
        sys.exit(f'The launcher in {folder} would run another copy than {bench.scratch}/venv.')
    return folder


def _require_same_verdicts(pair: Pair, works: list[Work]) -> None:
    """A fast wrong answer must not count."""
    for work, ours, theirs in zip(works, pair.ours, pair.theirs, strict=True):
        if ours.is_denied != theirs.is_denied:
            sys.exit(f'Only one of the commits denies {work}')


def _report(row: Row) -> bool:
    ours, theirs = row.figure(row.costs.ours), row.figure(row.costs.theirs)
    change = ours / theirs - 1
    is_met = change <= row.margin
    verdict = 'met' if is_met else 'MISSED'
    figures = f'{ours:6.2f} {theirs:10.2f} {change:+8.1%}'
    print(f'{row.work:<46} {figures}  at most {row.margin:<+4.0%} {verdict}')
    return is_met
