"""What the commit and CI gates do about stale generated files."""

from __future__ import annotations

from fdd_hooks.clients import local_files
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.reports import Report
from fdd_hooks.setup import sparse
from fdd_hooks.setup.generated import generator, launcher
from fdd_hooks.support.errors import FddError


def refresh(report: Report, checkout: Checkout, *, is_commit: bool) -> None:
    """Only a commit rewrites the outdated ones, so that moving `rev` alone keeps CI green."""
    try:
        is_stale = bool(generator.changes(checkout, generator.set_up_agents(checkout)))
        if is_stale and (rewritten := generator.refresh(checkout, upgrades=is_commit)):
            paths = ', '.join(rewritten)
            report.faults.append(f'rewrote the stale {paths}. Stage that, and try again.')
            report.remarks += generator.trust_notes(rewritten)
        elif is_commit and launcher.is_staged_without_installer(checkout):
            report.faults.append(
                f'{launcher.INSTALLER} is not staged, and no fresh clone is guarded without it. '
                f'Run `git add -f {launcher.INSTALLER}`, and try again.'
            )
        if is_commit:
            local_files.refresh(checkout, retries=True)
        if notice := sparse.notice(checkout):
            report.remarks.append(notice)
    except FddError as error:
        report.faults.append(str(error))
        return
    if is_stale:
        add_to(report, checkout)


def add_to(report: Report, checkout: Checkout) -> None:
    """Writes nothing."""
    try:
        stale = generator.stale_files(checkout, generator.set_up_agents(checkout))
    except FddError as error:
        report.faults.append(str(error))
        return
    report.faults += stale.faults()
    report.problems += stale.warnings()
