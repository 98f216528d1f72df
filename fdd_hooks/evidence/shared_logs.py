"""Read what `fdd log --json` printed in other clones and in CI jobs."""

from __future__ import annotations

import glob
import json
import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from fdd_hooks.evidence import log, log_origin
from fdd_hooks.evidence.log import LoggedFinding
from fdd_hooks.evidence.log_origin import LogOrigin
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.reports.log import writer
from fdd_hooks.support import text
from fdd_hooks.support.errors import FddError

_FIX = 'Make it again with `fdd log --json > FILE`'


@dataclass(frozen=True)
class SharedLog:
    origin: LogOrigin
    entries: list[LoggedFinding]


class SharedLogs:
    def __init__(
        self, checkout: Checkout, names: list[str], is_known: Callable[[str], bool]
    ) -> None:
        """`is_known` tells the id of a pit that this repository has, or once had."""
        self._checkout = checkout
        self._is_known = is_known
        self.paths: list[str] = []  # of the files that were read
        self.logs: list[SharedLog] = []
        self.gaps: list[str] = []  # which files were skipped and why, in sentences
        self.doubts: list[str] = []  # on files that count, and may be another repository's
        for path in dict.fromkeys(path for name in names for path in _expanded(name)):
            try:
                logs = _read(path)
                self._check_repository(path, logs)
            except FddError as error:
                self.gaps.append(str(error))
            else:
                self.logs += logs
                self.paths.append(path)

    @cached_property
    def _roots(self) -> set[str]:
        return set(log_origin.roots(self._checkout))

    def _check_repository(self, path: str, logs: list[SharedLog]) -> None:
        """Pits alone cannot tell, since two repositories may have one pack."""
        fix = 'Count it in the repository that it is from'
        told = [each for each in logs if each.origin.roots and self._roots]
        if any(self._roots.isdisjoint(each.origin.roots) for each in told):
            raise FddError(f'{path}: skipped: its repository shares no commit with this. {fix}.')
        pits = {entry.pit for each in logs for entry in each.entries} - {writer.SELF_GUARD}
        unknown = sorted(pit for pit in pits if not self._is_known(pit))
        if pits and len(unknown) == len(pits):
            cause = 'this repository has never had any of its pits'
            raise FddError(f'{path}: skipped: {cause}. {fix}.')
        if unknown and len(told) < len(logs):
            self.doubts.append(
                f'{path}: counted, but this repository has never had its pit `{unknown[0]}`. '
                "Leave it out if it is another repository's."
            )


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


def _read(path: str) -> list[SharedLog]:
    try:
        source = text.decode(Path(path).read_bytes())
    except OSError as error:
        raise FddError(f'{path}: skipped: it cannot be read ({error.strerror}).') from None
    try:
        return [each for value in _values(source) for each in _logs(value)]
    except json.JSONDecodeError as error:
        raise FddError(f'{path}:{error.lineno}: skipped: it is not valid JSON. {_FIX}.') from None
    except (ValueError, RecursionError):
        raise FddError(f'{path}: skipped: it is no log of ours, or is damaged. {_FIX}.') from None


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


def _logs(value: object) -> list[SharedLog]:
    """Several, where a tool such as `jq` has joined their lists."""
    if not isinstance(value, list):
        raise ValueError('not a list')
    by_origin: dict[LogOrigin, list[LoggedFinding]] = {}
    for record in value:
        by_origin.setdefault(log_origin.of_printed(record), []).append(log.printed_entry(record))
    return [SharedLog(origin, entries) for origin, entries in by_origin.items()]
