"""Show what each pit has stopped, how often it was excused, and which to fix or retire.

Findings come from this clone's log, and from the files of --log. Acks and inline ignores come from
git, so they are the team's.
"""

from __future__ import annotations

import argparse
import json
import sys
from datetime import datetime

from fdd_hooks.evidence.stats import Stats, report
from fdd_hooks.pits import rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.reports import advice, wording
from fdd_hooks.support import text
from fdd_hooks.support.errors import UsageError

EXAMPLE = 'fdd stats\nfdd stats --since 2026-03-01 --json\nfdd stats --log ann.json ci-*.json'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('--since', metavar='DATE', help='count from this day on, as in 2026-03-01')
    parser.add_argument(
        '--log',
        metavar='FILE',
        nargs='+',
        action='extend',
        help='also count what `fdd log --json` printed for teammates and CI jobs',
    )
    parser.add_argument('--json', action='store_true', help='print one object for each pit')


def run(args: argparse.Namespace) -> int:
    since = None if args.since is None else _start(args.since)
    book = rulebook.load_existing(checkouts.here())
    stats = Stats(book, since, args.log or [])
    if args.json:
        print(json.dumps(list(map(report.as_json, stats.tallies)), indent=2))
    else:
        print(advice.runnable(report.render(stats)))
    for gap in stats.gaps + stats.shared.doubts:
        print(text.inert(f'fdd: {gap}'), file=sys.stderr)
    for problem in book.errors:
        print(wording.unenforced(problem), file=sys.stderr)
    return 0


def _start(typed: str) -> datetime:
    """In local time, unless it names a zone."""
    try:
        return datetime.fromisoformat(typed.strip().replace('Z', '+00:00')).astimezone()
    except (ValueError, OverflowError, OSError):
        fix = 'Write a date such as 2026-03-01, or a time such as 2026-03-01T14:00'
        raise UsageError(f'`--since` cannot be `{typed}`. {fix}.') from None
