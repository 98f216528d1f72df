"""Render findings for their reader. Each format is a module with `render(report)`."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from fdd_hooks.model import Finding, Override, Pit, Problem, Trigger, Weakening
    from fdd_hooks.pits.acks import Ack

FORMATS = ('text', 'json', 'github', 'sarif')


class AddedIgnore:
    """An `fdd: ignore` that the change adds, for one of the pits that it names."""

    def __init__(self, path: str, line: int, pit: Pit | None, reason: str) -> None:
        self.path = path
        self.line = line
        self.pit = pit  # None if it names no pit that looks at its file
        self.reason = reason


class Report:
    """All that one run of a gate has to say."""

    def __init__(self) -> None:
        self.triggers: list[Trigger] = []  # those that were judged
        self.findings: list[Finding] = []
        self.excused: dict[Ack, list[Finding]] = {}  # what each ack let through
        self.ignores: list[AddedIgnore] = []
        self.weakenings: list[Weakening] = []
        self.overridden: list[Pit] = []  # also those whose override has lapsed or does not count
        self.refused_acks: dict[str, Pit] = {}  # by their files
        self.problems: list[Problem] = []
        self.faults: list[str] = []  # failures that belong to no pit and no line
        self.remarks: list[str] = []
        self.unseen = ''  # what of a push could not be judged; also among the remarks
        self.judged = ''  # the range, once it has failed in CI

    def add_weakenings(self, weakenings: Iterable[Weakening]) -> None:
        """One stands for all that one `PACK/*` override does."""
        causes = []
        for weakening in weakenings:
            if weakening.override is None or weakening.override not in causes:
                self.weakenings.append(weakening)
                causes.append(weakening.override)

    def refused_overrides(self) -> list[tuple[Override, list[Pit]]]:
        """Each with the pits for which it does not count."""
        found: dict[str, tuple[Override, list[Pit]]] = {}
        for pit in self.overridden:
            if override := pit.refused_override:
                _, pits = found.setdefault(override['id'], (override, []))
                pits.append(pit)
        return list(found.values())

    def fails(self) -> bool:
        return (
            bool(self.faults)
            or any(finding.action == 'block' for finding in self.findings)
            or any(problem.level != 'warning' for problem in self.problems)
        )


def show(report: Report, name: str | None, *, folds: bool = True) -> None:
    """Print a report. GitHub Actions gets a job summary, and annotations if no format is named.

    Without `folds` it is text, with every path.
    """
    import importlib

    from fdd_hooks.reports import advice
    from fdd_hooks.reports import text as text_report
    from fdd_hooks.support import masking

    if not name and os.environ.get('GITHUB_ACTIONS') == 'true':
        name = 'github'
    report.faults = list(map(masking.mask, report.faults))  # git's words may quote a remote's URL
    report.remarks = list(map(masking.mask, report.remarks))
    renderer = importlib.import_module(f'{__name__}.{name or "text"}')
    rendered = renderer.render(report) if folds else text_report.render(report, folds=False)
    if rendered:
        if name not in ('json', 'sarif'):  # these may be read on another machine
            rendered = advice.runnable(rendered)
        print(rendered)
    if path := os.environ.get('GITHUB_STEP_SUMMARY'):
        from fdd_hooks.reports import summary

        summary.write(report, path)
