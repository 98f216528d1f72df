"""Which tests are quick: all but those marked `slow`, and the middle rows of costly tables."""

from __future__ import annotations

import collections

import pytest

# Parameters of which the quick tests keep every value.
SUBJECTS = ('client', 'gate', 'kind', 'verb')


def mark_middle_rows(items: list[pytest.Item]) -> None:
    """A test that works on disk costs about fifty times as much as one that does not."""
    tables = collections.defaultdict(list)
    for item in items:
        if 'tmp_path' in item.fixturenames and not item.get_closest_marker('slow'):
            tables[item.parent, item.originalname].append(item)
    for rows in tables.values():
        quick = _quick_rows(rows)
        for row in rows:
            if row not in quick:
                row.add_marker(pytest.mark.slow)


def _quick_rows(rows: list[pytest.Item]) -> set[pytest.Item]:
    """The ends, which are mostly a hit and a near miss, and one row for each subject."""
    if len(rows) == 1:
        return set(rows)
    first_with = {}
    for row in rows:
        for name in SUBJECTS:
            if name in row.callspec.params:
                first_with.setdefault((name, str(row.callspec.params[name])), row)
    return {rows[0], rows[-1], *first_with.values()}
