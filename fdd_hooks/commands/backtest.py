"""Show the past commits or agents' calls that a pit would have stopped, and their share of all.

With the commits, it shows what the pit matches in today's tree.
It only reads: the working tree is left alone, and no command is run.
"""

from __future__ import annotations

import argparse
import json
import os
import sys

from fdd_hooks.evidence import backtest, replay
from fdd_hooks.evidence.backtest import report, today
from fdd_hooks.evidence.backtest.window import Window
from fdd_hooks.evidence.replay import report as replay_report
from fdd_hooks.model import Pit
from fdd_hooks.pits import rulebook
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.reports import advice, wording
from fdd_hooks.support import text
from fdd_hooks.support.errors import UsageError

EXAMPLE = 'fdd backtest\nfdd backtest frozen-migrations --commits 5000\nfdd backtest --sessions'
_NO_PITS = 'No pit is in force. Try `fdd suggest` or `fdd add`.'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('ids', metavar='PIT-ID', nargs='*', help='default: every pit in force')
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        '-n',
        '--commits',
        type=int,
        default=backtest.DEFAULT_COMMITS,
        metavar='N',
        help='how many of the last commits to judge; default: %(default)s',
    )
    source.add_argument(
        '--sessions',
        nargs='*',
        metavar='FILE',
        help="replay agents' transcripts instead; default: yours in this repository",
    )
    parser.add_argument('--json', action='store_true', help='print the counts and the findings')


def run(args: argparse.Namespace) -> int:
    if args.commits < 1:
        raise UsageError(f'`--commits {args.commits}` judges nothing. Give 1 or more.')
    checkout = checkouts.here()
    book = rulebook.load_existing(checkout)
    for problem in book.errors:
        print(text.inert(f'fdd: skipped until fixed: {problem}'), file=sys.stderr)
    named = list(dict.fromkeys(map(book.find, args.ids)))
    limit = 20 if named else 3
    if args.sessions is None:
        _show_commits(args, book, named or book.in_force(checkout.branch()), limit)
    elif not _show_sessions(args, book, named or book.live_pits, limit):
        return 1
    if not named:
        return int(bool(book.errors))
    return int(any(problem.path == pit.path for problem in book.errors for pit in named))


def _show_commits(args: argparse.Namespace, book: Rulebook, pits: list[Pit], limit: int) -> None:
    window = Window(book.checkout, args.commits)
    records = backtest.run(window, pits)
    existing = today.existing(book.checkout.root, pits)
    if args.json:
        results = [report.as_json(record, existing[record.pit]) for record in records]
        output = {'commits': window.size, 'shallow': window.is_cut_short, 'pits': results}
        print(json.dumps(output, indent=2))
    elif not pits:
        advice.show(_NO_PITS)
    else:
        for record in records:
            print(text.inert(f'{wording.name(record.pit)}: {report.summary(record)}'))
            lines = [*report.details(record, limit), *report.limits(record)]
            lines += report.in_the_tree(existing[record.pit], limit)
            for line in lines:
                print(text.inert(f'  {line}'))
        if window.is_cut_short:
            print(report.SHALLOW)


def _show_sessions(args: argparse.Namespace, book: Rulebook, pits: list[Pit], limit: int) -> bool:
    """False if files were named, and none is a transcript."""
    for path in args.sessions:
        if not os.path.isfile(path):
            fix = "A pit's id goes before `--sessions`." if book.has(path) else 'Name a transcript.'
            raise UsageError(f'{path} is not a file. {fix}')
    if not pits and not args.json:
        advice.show(_NO_PITS)
        return True
    outcome = replay.run(book.checkout, pits, args.sessions, with_guard=not args.ids)
    for warning in outcome.warnings:
        print(text.inert(f'fdd: {warning}'), file=sys.stderr)
    if args.json:
        print(json.dumps(replay_report.as_json(outcome), indent=2))
    else:
        for line in replay_report.lines(outcome, limit):
            print(text.inert(line))
    return not args.sessions or outcome.foreign_files < len(args.sessions)
