"""Check every pit, its examples and the config. Exits 1 when one fails."""

from __future__ import annotations

import argparse
import json
from typing import TypedDict

from fdd_hooks import reports
from fdd_hooks.authoring import known_gaps, personal, validate
from fdd_hooks.evidence import unmatched
from fdd_hooks.model import Pit, Problem
from fdd_hooks.pits import rulebook
from fdd_hooks.pits.personal import books_here
from fdd_hooks.reports import Report
from fdd_hooks.setup import sparse
from fdd_hooks.support import text

EXAMPLE = 'fdd validate --id PIT-3FA9C2'


class _FileReport(TypedDict):
    id: str | None
    path: str
    valid: bool
    errors: list[str]
    warnings: list[str]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('-i', '--id', help='check this pit alone')
    parser.add_argument('--user', action='store_true', help='check only your personal pits')
    parser.add_argument('--json', action='store_true', help='print one object for each file')


def run(args: argparse.Namespace) -> int:
    books = books_here(only_personal=args.user)
    report = Report()
    report.problems = [problem for book in books for problem in _problems(book)]
    pits = [pit for book in books for pit in book.pits]
    if args.id:
        book = next((book for book in books if _mentions(book, args.id)), books[0])
        pits, report.problems = _narrow(book, args.id, report.problems)
    if args.json:
        print(json.dumps(_by_file(pits, report.problems), indent=2))
    else:
        report.remarks += filter(None, [sparse.notice(books[0].checkout)])
        failed = {problem.path for problem in report.problems if problem.level != 'warning'}
        if failed:
            report.remarks.append(f'{text.counted(len(failed), "file")} failed.')
        else:
            report.remarks.append(f'{text.counted(len(pits), "pit")} checked: no errors.')
        reports.show(report, 'text')
    return int(report.fails())


def _problems(book: rulebook.Rulebook) -> list[Problem]:
    broken = {problem.path for problem in book.errors}
    gaps = known_gaps.of(pit for pit in unmatched.own_pits(book) if pit.path not in broken)
    if book.is_personal:
        return [*personal.problems(), *known_gaps.warnings(gaps)]
    dead = validate.dead_references(book.checkout.root, book.live_pits)
    return [*validate.problems(book), *dead, *known_gaps.warnings(gaps)]


def _mentions(book: rulebook.Rulebook, pit_id: str) -> bool:
    is_broken = any(pit_id.casefold() in error.path.casefold() for error in book.errors)
    return is_broken or book.has(pit_id)


def _narrow(
    book: rulebook.Rulebook, pit_id: str, problems: list[Problem]
) -> tuple[list[Pit], list[Problem]]:
    """One pit and its problems. A pit that did not load is found by its file's name."""
    unreadable = [error for error in book.errors if pit_id.casefold() in error.path.casefold()]
    if unreadable and not book.has(pit_id):
        return [], unreadable
    pit = book.find(pit_id)
    return [pit], [problem for problem in problems if problem.path == pit.path]


def _by_file(pits: list[Pit], problems: list[Problem]) -> list[_FileReport]:
    ids = {pit.path: pit.id for pit in pits}
    rows: dict[str, _FileReport] = {
        path: {'id': ids.get(path), 'path': path, 'valid': True, 'errors': [], 'warnings': []}
        for path in sorted({*ids, *(problem.path for problem in problems)})
    }
    for problem in problems:
        row = rows[problem.path]
        if problem.level == 'warning':
            row['warnings'].append(str(problem))
        else:
            row['errors'].append(str(problem))
            row['valid'] = False
    return list(rows.values())
