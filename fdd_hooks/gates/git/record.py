"""Log what a commit or a CI run found."""

from __future__ import annotations

from fdd_hooks.gates.git import parent
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.reports import Report
from fdd_hooks.reports.log import writer


def log(book: Rulebook, gate: str, report: Report) -> None:
    if book.keeps_log and any(finding.action != 'note' for finding in report.findings):
        writer.write(book, gate, report.findings, run=parent.run_identity().decode())
