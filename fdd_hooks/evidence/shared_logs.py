"""Read what `fdd log --json` printed in other clones and in CI jobs."""

from __future__ import annotations

import glob
import json
import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from fdd_hooks.evidence import log
from fdd_hooks.evidence.log import LoggedFinding
from fdd_hooks.reports.log import writer
from fdd_hooks.support import text
from fdd_hooks.support.errors import FddError

_FIX = 'Make it again with `fdd log --json > FILE`'


class SharedLogs:
    def __init__(self, names: list[str], is_known: Callable[[str], bool]) -> None:
        """`is_known` tells the id of a pit that this repository has, or once had."""
        self.paths: list[str] = []  # of the files that were read
        self.logs: list[list[LoggedFinding]] = []
        self.gaps: list[str] = []  # which files were skipped and why, in sentences
        for path in dict.fromkeys(path for name in names for path in _expanded(name)):
            try:
                self.logs += _read(path, is_known)
            except FddError as error:
                self.gaps.append(str(error))
            else:
                self.paths.append(path)


def merged(logs: Iterable[list[LoggedFinding]]) -> list[LoggedFinding]:
    """Each entry once, however many of the logs hold it. The oldest first.

    Entries that look alike, as for two lines of a file, differ by their ids. Those of an earlier
    release have none, so there are as many of them as any one log holds.
    """
    most: Counter[LoggedFinding] = Counter()
    versions: dict[LoggedFinding, dict[str | int, LoggedFinding]] = {}
    for entries in logs:
        seen: Counter[LoggedFinding] = Counter()
        for entry in entries:
            look = replace(entry, entry_id=None, outcome=None)
            seen[look] += 1
            most[look] = max(most[look], seen[look])
            alike = versions.setdefault(look, {})
            key = entry.entry_id or seen[look]
            alike[key] = max(alike.get(key, entry), entry, key=_finality)
    kept = []
    for look, alike in versions.items():
        with_id = [entry for entry in alike.values() if entry.entry_id]
        without = [entry for entry in alike.values() if not entry.entry_id]
        kept += with_id + without[: max(most[look] - len(with_id), 0)]
    return sorted(kept, key=lambda entry: entry.time)


def _finality(entry: LoggedFinding) -> tuple[bool, bool]:
    """A later copy may know the outcome, and an agent may go on after it changed course."""
    return entry.outcome is not None, entry.outcome == writer.WENT_ON


def _expanded(name: str) -> list[str]:
    """PowerShell and cmd leave a wildcard to the program."""
    if os.path.exists(name):
        return [name]
    return sorted(glob.glob(name)) or [name]


def _read(path: str, is_known: Callable[[str], bool]) -> list[list[LoggedFinding]]:
    try:
        source = text.decode(Path(path).read_bytes())
    except OSError as error:
        raise FddError(f'{path}: skipped: it cannot be read ({error.strerror}).') from None
    try:
        logs = list(map(_entries, _values(source)))
    except json.JSONDecodeError as error:
        raise FddError(f'{path}:{error.lineno}: skipped: it is not valid JSON. {_FIX}.') from None
    except (ValueError, RecursionError):
        raise FddError(f'{path}: skipped: it is no log of ours, or is damaged. {_FIX}.') from None
    pits = {entry.pit for entries in logs for entry in entries} - {writer.SELF_GUARD}
    if pits and not any(map(is_known, pits)):
        cause = 'this repository has never had any of its pits'
        raise FddError(f'{path}: skipped: {cause}. Count it in the repository that it is from.')
    return logs


def _values(source: str) -> list[object]:
    """Several, where `>>` or `cat` has joined them."""
    decoder = json.JSONDecoder()
    values: list[object] = []
    position = 0
    while position < len(source):
        if source[position] in ' \t\n\ufeff':
            position += 1
        else:
            value, position = decoder.raw_decode(source, position)
            values.append(value)
    if not values:
        raise ValueError('empty, as after a command that failed')
    return values


def _entries(value: object) -> list[LoggedFinding]:
    if not isinstance(value, list):
        raise ValueError('not a list')
    return list(map(log.printed_entry, value))
