"""Check every pit, its examples and the config. Exits 1 when one fails.

In a pack's own repository, it says what `fdd pack add` would refuse or ignore.
"""

from __future__ import annotations

import argparse
import json
from typing import TypedDict

from fdd_hooks import reports
from fdd_hooks.authoring import known_gaps, own_packs, personal, validate
from fdd_hooks.evidence import unmatched
from fdd_hooks.model import Pit, Problem
from fdd_hooks.pits import rulebook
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
    parser.add_argument('--path', metavar='DIR', help='check this folder alone, as a pack')
    parser.add_argument('--json', action='store_true', help='print one object for each file')


def run(args: argparse.Namespace) -> int:
    books, packs = own_packs.with_books(args.path, only_personal=args.user)
    report = Report()
    report.problems = [problem for book in books for problem in _problems(book)]
    report.problems += [problem for pack in packs for problem in own_packs.problems(pack)]
    pits = [pit for book in books for pit in book.pits]
    pits += [pit for pack in packs for pit in pack.pits]
    if args.id:
        pits, report.problems = _narrow(books, packs, args.id, report.problems)
    if args.json:
        print(json.dumps(_by_file(pits, report.problems), indent=2))
    else:
        report.remarks += filter(None, [sparse.notice(book.checkout) for book in books[:1]])
        failed = {problem.path for problem in report.problems if problem.level != 'warning'}
        if failed:
            report.remarks.append(f'{text.counted(len(failed), "file")} failed.')
        else:
            report.remarks.append(f'{text.counted(len(pits), "pit")} checked: no errors.')
        if not args.id:
            report.remarks += [remark for pack in packs for remark in pack.remarks(report.problems)]
        reports.show(report, 'text')
    return int(report.fails())


def _problems(book: rulebook.Rulebook) -> list[Problem]:
    broken = {problem.path for problem in book.errors}
    gaps = known_gaps.of(pit for pit in unmatched.own_pits(book) if pit.path not in broken)
    if book.is_personal:
        return [*personal.problems(), *known_gaps.warnings(gaps)]
    dead = validate.dead_references(book.checkout.root, book.live_pits)
    return [*validate.problems(book), *dead, *known_gaps.warnings(gaps)]


def _narrow(
    books: list[rulebook.Rulebook],
    packs: list[own_packs.OwnPack],
    pit_id: str,
    problems: list[Problem],
) -> tuple[list[Pit], list[Problem]]:
    """One pit and its problems. A pit that did not load is found by its file's name."""
    holders: list[rulebook.Rulebook | own_packs.OwnPack] = [*books, *packs]
    for holder in holders:
        if any(pit.has_id(pit_id) for pit in holder.pits):
            break
        if unreadable := [e for e in holder.errors if pit_id.casefold() in e.path.casefold()]:
            return [], unreadable
    pit, *_ = own_packs.find(books, packs, pit_id)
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
