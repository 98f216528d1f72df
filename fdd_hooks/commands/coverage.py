"""Account for each statement of AGENTS.md, CLAUDE.md and the other instruction files.

A statement is `enforced` or `partly` enforced by the pits whose `source` quotes it. Mark the others
`prose` or `not-a-rule`. Until then they are `open`.
"""

from __future__ import annotations

import argparse
import json
import os
import sys

from fdd_hooks.authoring.coverage import marking, marks, report
from fdd_hooks.authoring.coverage.account import Account
from fdd_hooks.authoring.coverage.marks import MarkFile
from fdd_hooks.model import Problem
from fdd_hooks.pits import layout, rulebook
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.reports import Report, advice
from fdd_hooks.reports import text as text_report
from fdd_hooks.support import text
from fdd_hooks.support.errors import FddError, UsageError, did_you_mean

EXAMPLE = """\
fdd coverage
fdd coverage --mark prose "keep functions small" --reason "A matter of judgement."
fdd coverage --mark not-a-rule AGENTS.md:3-20
fdd coverage --check"""

_MARKS = (*marks.STATUSES, 'open')


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        'files', metavar='FILE', nargs='*', help='only these Markdown files, or folders'
    )
    parser.add_argument('--json', action='store_true', help='print one object for each statement')
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        '--check',
        action='store_true',
        help='list what is open, and exit 1 on an open statement or a lost quote',
    )
    choice.add_argument(
        '--mark',
        nargs=2,
        metavar=('STATUS', 'QUOTE'),
        help='record `prose` or `not-a-rule`, or take that back with `open`. '
        'QUOTE is words of the statement, or its place, as in AGENTS.md:7,12-20',
    )
    choice.add_argument('--prune', action='store_true', help='drop the marks whose words are gone')
    parser.add_argument('--reason', metavar='TEXT', default='', help='why, for --mark')
    parser.add_argument(
        '--pit',
        metavar='PACK/ID',
        default='',
        help="for --mark `enforced` or `partly`: the pack's pit that holds the rule",
    )


def run(args: argparse.Namespace) -> int:
    if (args.reason or args.pit) and not args.mark:
        raise UsageError('--reason or --pit belongs to --mark STATUS QUOTE.')
    if args.json and (args.mark or args.prune):
        raise UsageError('--json only reports. Run it apart from --mark and --prune.')
    checkout = checkouts.here()
    places = [name for name in args.files if args.mark and marking.is_place(name)]
    paths = [_from_root(checkout, name) for name in args.files if name not in places] or None
    if args.mark or args.prune:
        _edit(rulebook.load_existing(checkout), paths, places, args)
        return 0
    book = rulebook.load(checkout)
    account = Account(book, MarkFile(checkout).marks, paths)
    problems = [*book.errors, *account.problems]
    if args.json:
        print(json.dumps(report.as_json(account.rows), indent=2))
        if problems:
            print(_rendered(problems), file=sys.stderr)
    else:
        _print_text(account, problems, is_check=args.check)
    if any(problem.level == 'error' for problem in problems):
        return 1
    return int(args.check and bool(account.counts()['open'] or account.lost))


def _from_root(checkout: Checkout, name: str) -> str:
    path = checkout.typed_path(name)
    if path is None:
        raise FddError(f'{name} is outside the repository. Name a file inside it.')
    if not os.path.exists(checkout.path(path)):
        raise FddError(f'there is no file {name}. Name none, and all instruction files are read.')
    return path


def _print_text(account: Account, problems: list[Problem], *, is_check: bool) -> None:
    still_open = [row for row in account.rows if row.status == 'open']
    if account.rows:
        print(report.counts(account.rows))
    elif account.documents:
        print('The instruction files hold no statement.')
    elif not problems:
        print('Found no instruction file, such as AGENTS.md or CLAUDE.md.')
    listed = still_open if is_check else account.rows
    if listed:
        print('\n'.join(report.listing(listed, is_short=not is_check)))
    if problems:
        print(f'\n{_rendered(problems)}')
    if still_open:
        advice.show(
            f'\n{text.counted(len(still_open), "open statement")}. Quote each in the `source` of a '
            'pit, or mark it, as in `fdd coverage --mark prose FILE:LINE --reason TEXT`. '
            'The fdd-record-pit skill has your agent do this.'
        )


def _rendered(problems: list[Problem]) -> str:
    shown = Report()
    shown.problems = problems
    return advice.runnable(text_report.render(shown))


def _edit(
    book: Rulebook, paths: list[str] | None, places: list[str], args: argparse.Namespace
) -> None:
    import filelock  # it loads asyncio, which a report does without

    # An agent may run several of these at once.
    with filelock.FileLock(book.checkout.state('coverage/lock')):
        stored = MarkFile(book.checkout)
        account = Account(book, stored.marks, paths)
        if args.prune:
            _prune(stored, account)
        else:
            status, quote = args.mark
            decision = _decision(book, status.lower(), args.reason, args.pit)
            edit = marking.plan(book.checkout, account, decision, [quote, *places])
            _save(stored, edit, decision.status)


def _prune(stored: MarkFile, account: Account) -> None:
    """An unreadable file still has its words."""
    for problem in account.problems:
        if problem.level == 'error':
            raise FddError(f'no mark was dropped. First fix {problem}')
    if account.lost_marks:
        stored.save(set(account.lost_marks), [])
    for mark in account.lost_marks:
        print(report.dropped(mark))
    print(f'Dropped {text.counted(len(account.lost_marks), "mark")} from {marks.PATH}.')


def _decision(book: Rulebook, status: str, reason: str, pit_id: str) -> marking.Decision:
    if status in marks.WITH_A_PIT and not pit_id:
        raise UsageError(
            f'only a pit makes a statement `{status}`. Quote it in its `source`, '
            "or name a pack's pit with --pit."
        )
    if status not in (*_MARKS, *marks.WITH_A_PIT):
        raise UsageError(f'a mark cannot be `{status}`; {did_you_mean(status, _MARKS)}')
    if pit_id and status not in marks.WITH_A_PIT:
        raise UsageError('--pit goes with `--mark enforced` or `--mark partly`.')
    if pit_id:
        pit = book.find(pit_id)
        if not layout.pack_of(pit.path):
            raise FddError(f'{pit.path} is your own pit, so quote the statement in its `source`.')
        pit_id = pit.id
    return marking.Decision(status, ' '.join(reason.split()), pit_id)


def _save(stored: MarkFile, edit: marking.Edit, status: str) -> None:
    stored.save(edit.removed, edit.added)
    for row in edit.rows:
        print(report.line(row))
    print(f'Marked {text.counted(len(edit.rows), "statement")} as {status}, in {marks.PATH}.')
