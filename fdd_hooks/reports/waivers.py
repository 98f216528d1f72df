"""The overrides and the refused acks that no other part of a report shows."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from fdd_hooks.pits import layout, overriding
from fdd_hooks.reports import Report, wording


class Note(NamedTuple):
    path: str
    message: str


def notes(report: Report) -> list[Note]:
    """One for each, however many pits it names."""
    found = [Note(layout.CONFIG, message) for message in (*_held(report), *_refused(report))]
    shown = {finding.refused_ack for finding in report.findings}
    for path, pit in report.refused_acks.items():
        if path not in shown:
            found.append(Note(path, wording.refused_ack(path, pit)))
    return list(dict.fromkeys(found))


def _held(report: Report) -> Iterator[str]:
    objecting = {f.pit for f in report.findings if f.action != 'note' and not f.pit.is_removed}
    shown = [pit.override for pit in objecting] + [each.override for each in report.weakenings]
    for pit in report.overridden:
        if pit.override and pit.override not in shown:
            yield wording.overridden(pit)


def _refused(report: Report) -> Iterator[str]:
    objecting = {finding.pit for finding in report.findings}
    warned_lines = {problem.line for problem in report.problems if problem.path == layout.CONFIG}
    for override, pits in report.refused_overrides():
        if override['line'] not in warned_lines and not objecting.issuperset(pits):
            yield overriding.refusal(override, pits)
