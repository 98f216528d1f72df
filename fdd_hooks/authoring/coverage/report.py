"""Show an account, as text or as JSON."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict

from fdd_hooks.authoring.coverage.account import STATUSES, Row
from fdd_hooks.authoring.coverage.enforcement import Enforcement
from fdd_hooks.authoring.coverage.marks import Mark
from fdd_hooks.support import masking, table, text

_LONGEST_TEXT = 100
_STATUS_WIDTH = max(map(len, STATUSES))


def counts(rows: list[Row]) -> str:
    by_file = {file: Counter(row.status for row in group) for file, group in _by_file(rows)}
    if len(by_file) > 1:
        by_file['total'] = Counter(row.status for row in rows)
    cells = [['FILE', *map(str.upper, STATUSES)]]
    for file, counted in by_file.items():
        cells.append([file, *(str(counted[status]) for status in STATUSES)])
    return table.render(cells, right_aligned=range(1, len(STATUSES) + 1), widest=_LONGEST_TEXT)


def listing(rows: list[Row], *, is_short: bool) -> Iterator[str]:
    for file, group in _by_file(rows):
        yield ''
        yield text.inert(file)
        for heading, section in itertools.groupby(group, lambda row: row.statement.heading):
            if heading:
                yield text.inert(f'  # {heading}')
            for row in section:
                yield from map(text.inert, _lines(row, is_short=is_short))


def line(row: Row) -> str:
    return text.inert(f'{row.statement.place}: {_words(row, is_short=True)}')


def dropped(mark: Mark) -> str:
    return text.inert(f'{mark.file}: {masking.quote(mark.quote, _LONGEST_TEXT)}')


def as_json(rows: list[Row]) -> list[dict[str, object]]:
    return [
        {
            'file': row.statement.file,
            'line': row.statement.line,
            'end_line': row.statement.end_line,
            'heading': row.statement.heading,
            'text': row.statement.text,
            'status': row.status,
            'pits': list(dict.fromkeys(each.pit for each in row.enforcements)),
            'enforcement': [asdict(each) for each in row.enforcements],
            'reason': row.reason,
        }
        for row in rows
    ]


def _by_file(rows: list[Row]) -> Iterator[tuple[str, Iterator[Row]]]:
    return itertools.groupby(rows, lambda row: row.statement.file)


def _lines(row: Row, *, is_short: bool) -> Iterator[str]:
    start = f'  {row.statement.line:>4}  {row.status:<{_STATUS_WIDTH}}  '
    yield start + _words(row, is_short=is_short)
    margin = ' ' * len(start)
    for enforcement in row.enforcements:
        yield margin + _enforced_by(enforcement)
    if row.reason:
        yield f'{margin}Reason: {row.reason}'


def _words(row: Row, *, is_short: bool) -> str:
    words = ' '.join(row.statement.text.split())
    return text.shorten(words, _LONGEST_TEXT) if is_short else words


def _enforced_by(enforcement: Enforcement) -> str:
    words = f'Pit {enforcement.pit}: {enforcement.action} at {", ".join(enforcement.gates)}'
    if enforcement.partly:
        return f'{words}. Left: {enforcement.partly}'
    return words
