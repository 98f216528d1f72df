"""Try a pit's `known` examples: the misses and false alarms that its author accepts."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from fdd_hooks.authoring import examples
from fdd_hooks.model import Pit, Problem

# For each list: what one of its entries is called, and the list that it goes to once it is closed.
_LISTS = {'misses': ('miss', 'fires'), 'false_alarms': ('false alarm', 'passes')}


@dataclass
class Gap:
    pit: Pit
    listed_in: str  # misses or false_alarms
    example: str
    line: int
    status: str  # open, closed or unreadable
    fault: str | None = None  # why it is unreadable

    @property
    def name(self) -> str:
        name, _ = _LISTS[self.listed_in]
        return f'known {name}'

    def warning(self) -> Problem:
        """For one that is not open."""
        _, wanted = _LISTS[self.listed_in]
        news = self.fault or f'has closed: it now {wanted}. Move it to `{wanted}`.'
        message = f'the {self.name} `{examples.shown(self.example)}` {news}'
        return Problem(self.pit.path, self.line, message, 'warning')


def of(pits: Iterable[Pit]) -> list[Gap]:
    return [_tried(pit, *known) for pit in pits for known in pit.known_gaps]


def warnings(gaps: Iterable[Gap]) -> list[Problem]:
    return [gap.warning() for gap in gaps if gap.status != 'open']


def _tried(pit: Pit, listed_in: str, example: str, line: int) -> Gap:
    as_written = pit.with_override(None)
    behaviour = 'passes'
    if examples.outcome(as_written, 'passes', example, line).fault:
        behaviour = 'fires'
        # One that neither passes nor fires was not judged at all.
        if fault := examples.outcome(as_written, 'fires', example, line).fault:
            return Gap(pit, listed_in, example, line, 'unreadable', fault)
    _, wanted = _LISTS[listed_in]
    if behaviour == wanted:
        return Gap(pit, listed_in, example, line, 'closed')
    return Gap(pit, listed_in, example, line, 'open')
