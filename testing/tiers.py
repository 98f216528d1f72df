"""Which tests are quick: all but those marked `slow`, later seeds, and most rows of a table."""

from __future__ import annotations

import collections

import pytest

# Parameters of which the quick tests keep every value.
SUBJECTS = ('client', 'gate', 'kind', 'verb')


def mark_repeats(items: list[pytest.Item]) -> None:
    """Only tables that work on disk are cut: a row of another costs next to nothing."""
    tables = collections.defaultdict(list)
    for item in items:
        if _parameters(item).get('seed', 0) != 0:
            item.add_marker(pytest.mark.slow)
        if 'tmp_path' in item.fixturenames and not item.get_closest_marker('slow'):
            tables[item.parent, item.originalname].append(item)
    for rows in tables.values():
        for row in set(rows) - _quick_rows(rows):
            row.add_marker(pytest.mark.slow)


def _quick_rows(rows: list[pytest.Item]) -> set[pytest.Item]:
    """The ends, which are mostly a hit and a near miss, and one row for each subject."""
    first_with = {}
    for row in rows:
        for name, value in _parameters(row).items():
            if name in SUBJECTS:
                first_with.setdefault((name, str(value)), row)
    return {rows[0], rows[-1], *first_with.values()}


def _parameters(item: pytest.Item) -> dict[str, object]:
    return item.callspec.params if hasattr(item, 'callspec') else {}
