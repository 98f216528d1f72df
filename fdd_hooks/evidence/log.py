"""Read the log back, whatever has happened to its files."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, replace
from datetime import datetime

from fdd_hooks.model import ACTIONS, GATES
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.reports.log import store, writer
from fdd_hooks.support import fast_json, text

_MOST_BYTES = 32 * store.FILE_BYTES  # of one file; no writer makes one nearly so large
_MOST_FINDINGS = 10**9  # that one entry stands for


@dataclass(frozen=True)
class LoggedFinding:
    time: str  # in UTC, so that the order of the texts is that of the times
    pit: str
    gate: str
    action: str
    client: str | None
    path: str | None
    command: str | None
    tool: str | None
    unjudged: bool  # the pit could not be judged
    count: int  # more than one where a run had too many findings to list
    outcome: str | None = None  # of a `confirm` or an `ask`, once it is known
    entry_id: str | None = None  # an earlier release wrote none

    @property
    def when(self) -> datetime:
        return _parse_time(self.time)


class Log:
    def __init__(self, book: Rulebook) -> None:
        self.entries: list[LoggedFinding] = []  # the oldest first
        self.gaps: list[str] = []  # why findings may be missing, in sentences
        self.has_dropped_entries = store.has_dropped_lines(book.checkout)
        self._positions: dict[str, int] = {}  # of the entries that have a key
        self._outcomes: dict[str, str] = {}  # by key
        paths = store.paths(book.checkout)
        for path in paths:
            self._read(path)
        self._add_outcomes()
        self.entries.sort(key=lambda entry: entry.time)
        folder = book.checkout.shared_state('')
        if not book.keeps_log:
            self.gaps.append('Nothing new is logged, since .fdd/config.yaml has `log: false`.')
        elif locked := next(filter(_is_locked, [folder, *paths[-1:]]), None):
            self.gaps.append(f'{locked}: cannot be written, so nothing new is logged. Allow it.')

    def _read(self, path: str) -> None:
        if not os.path.isfile(path) or os.path.islink(path):
            return  # the writer has passed over it too
        try:
            with open(path, 'rb') as file:
                file.seek(max(os.path.getsize(path) - _MOST_BYTES, 0))
                lines = text.lines(file.read().decode('utf-8-sig', 'replace'))
        except OSError as error:
            self.gaps.append(f'{path}: cannot be read ({error.strerror}), so it is left out.')
            return
        damaged = [n for n, line in enumerate(lines, 1) if line.strip() and not self._add(line)]
        if damaged:
            count = text.counted(len(damaged), 'damaged line')
            self.gaps.append(f'{path}:{damaged[0]}: skipped {count}. Deleting the file is safe.')

    def _add(self, line: str) -> bool:
        """False if the line is no entry."""
        try:
            record = json.loads(line)
            if _is_outcome(record):
                self._note_outcome(record['key'], record['outcome'])
                return True
            entry = _entry(record)
        except (ValueError, RecursionError):
            return False
        key = fast_json.text_at(record, 'key')
        if not key or key not in self._positions:
            self._positions[key] = len(self.entries)
            self.entries.append(entry)
        return True

    def _note_outcome(self, key: str, outcome: str) -> None:
        """An agent may stop to ask the person, and go on in a later turn."""
        if self._outcomes.get(key) != writer.WENT_ON:
            self._outcomes[key] = outcome

    def _add_outcomes(self) -> None:
        for key, outcome in self._outcomes.items():
            position = self._positions.get(key)
            if position is not None:  # else its entry was dropped, or never logged
                self.entries[position] = replace(self.entries[position], outcome=outcome)


def _is_outcome(record: object) -> bool:
    if not isinstance(record, dict) or not fast_json.text_at(record, 'key'):
        return False
    return record.get('outcome') in writer.OUTCOMES


def _entry(record: object) -> LoggedFinding:
    if not isinstance(record, dict):
        raise ValueError('not an object')

    def field(name: str) -> str:
        return fast_json.text_at(record, name)

    _parse_time(field('time'))
    if not field('pit') or field('gate') not in GATES or field('action') not in ACTIONS:
        raise ValueError('not a finding')
    return LoggedFinding(
        time=field('time'),
        pit=field('pit'),
        gate=field('gate'),
        action=field('action'),
        client=field('client') or None,
        path=field('path') or None,
        command=field('command') or None,
        tool=field('tool') or None,
        unjudged=bool(field('unjudged')),
        count=1 + abs(int(field('more') or 0)),
        entry_id=field('entry_id') or None,
    )


def printed_entry(record: object) -> LoggedFinding:
    """One object of `fdd log --json`. Raises ValueError for anything else."""
    if not isinstance(record, dict):
        raise ValueError('not an object')
    count = record.get('count', 1)
    if type(count) is not int or not 0 < count < _MOST_FINDINGS:
        raise ValueError('not a count')
    outcome = record.get('outcome')
    return replace(
        _entry(record),
        unjudged=record.get('unjudged') is True,
        count=count,
        outcome=outcome if outcome in writer.OUTCOMES else None,
    )


def _parse_time(written: str) -> datetime:
    when = datetime.fromisoformat(written.replace('Z', '+00:00'))
    if not written.endswith('Z') or not 1970 < when.year < 9999:
        raise ValueError('not a time of ours')
    return when


def _is_locked(path: str) -> bool:
    return os.path.exists(path) and not os.access(path, os.W_OK)
