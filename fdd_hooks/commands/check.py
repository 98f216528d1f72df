"""Judge the uncommitted changes, untracked files included, by every pit.

Exits 1 when a trigger fires, a reminder included. With --all it is the CI gate without pre-commit:
it judges the change since the base and every tracked file, and exits 1 only on what blocks.
"""

from __future__ import annotations

import argparse

from fdd_hooks import kinds, reports
from fdd_hooks.authoring import validate
from fdd_hooks.gates.git import record, review
from fdd_hooks.model import Trigger
from fdd_hooks.pits import rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.repo import diff
from fdd_hooks.repo.span import Span, Uncommitted
from fdd_hooks.reports import Report
from fdd_hooks.setup import enforcing_agents
from fdd_hooks.setup.generated import gate_check
from fdd_hooks.support import text

EXAMPLE = 'fdd check\nfdd check --all --format sarif > fdd.sarif'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('-i', '--id', help='judge by this pit alone')
    parser.add_argument('-v', '--verbose', action='store_true', help='fold no list of paths')
    parser.add_argument('--all', action='store_true', help='be the CI gate')
    parser.add_argument('--base', metavar='REF', help='the branch that the work will go into')
    parser.add_argument('--verify', action='store_true', help="also run the pits' `verify.checks`")
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument('--format', choices=reports.FORMATS, help='default: text')
    formats.add_argument(
        '--json', action='store_const', const='json', dest='format', help='as --format json'
    )


def run(args: argparse.Namespace) -> int:
    checkout = checkouts.here()
    book = rulebook.load_existing(checkout)
    if args.all:
        span = Span(checkout, diff.TRACKED, args.base, may_fetch=True)
        scope = review.ReviewScope('ci', span, review.all_files(checkout), is_whole=True)
    else:
        scope = review.ReviewScope(
            'commit', Uncommitted(checkout, diff.EVERYTHING, args.base), None
        )
        scope.kinds = kinds.judging_changes()
    scope.pit_id = args.id and book.find(args.id).id
    scope.verifies = args.verify
    report = review.review(book, scope)
    if args.all:
        report.findings += enforcing_agents.findings(checkout, report.triggers)
        record.log(book, scope.gate, report)
    if args.all and not args.id:
        report.problems = validate.problems(book)
        gate_check.add_to(report, checkout)
    fired = not args.all and any(finding.action != 'note' for finding in report.findings)
    if not report.fails() and args.format in (None, 'text'):
        mild = 'That would not stop a commit, but `fdd check` exits 1 whenever a trigger fires.'
        report.remarks.append(mild if fired else _summary(book, scope, report))
    if not args.all:
        report.triggers += _skipped(book, scope.pit_id)
    lists_all = args.verbose and args.format in (None, 'text')
    reports.show(report, args.format, folds=not lists_all)
    return int(report.fails() or fired)


def _summary(book: rulebook.Rulebook, scope: review.ReviewScope, report: Report) -> str:
    if judged := {t.pit.path for t in report.triggers if scope.gate in t.gates}:
        return f'Passed {text.counted(len(judged), "pit")}.'
    if not book.pits:
        return 'There are no pits yet. Record one with `fdd add`.'
    if scope.pit_id and not book.find(scope.pit_id).holds_on(book.checkout.branch()):
        return (
            f'{scope.pit_id} is not in force: it is archived, expired, off or for another branch.'
        )
    return 'There is no trigger that this check judges. `fdd list` shows the pits.'


def _skipped(book: rulebook.Rulebook, pit_id: str | None) -> list[Trigger]:
    """They still get their TriggerResult."""
    skipped = book.triggers(book.checkout.branch(), set(kinds.NAMES) - set(kinds.judging_changes()))
    return [trigger for trigger in skipped if pit_id in (None, trigger.pit.id)]
