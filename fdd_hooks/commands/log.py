"""Show the latest findings of the gates in this clone, the newest first."""

from __future__ import annotations

import argparse
import dataclasses
import json
import sys
from datetime import datetime

from fdd_hooks.evidence import log as reader
from fdd_hooks.evidence import log_origin
from fdd_hooks.pits import personal, rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.support import table, text
from fdd_hooks.support.errors import UsageError

EXAMPLE = 'fdd log\nfdd log git-safety/no-force-push --json'
_USUAL_COUNT = 30


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('pit', metavar='PIT-ID', nargs='?', help="show this pit's alone")
    parser.add_argument(
        '-n',
        '--max-count',
        type=int,
        metavar='N',
        help=f'show this many (default: {_USUAL_COUNT}, or all with --json)',
    )
    parser.add_argument('--json', action='store_true', help='print one object for each finding')


def run(args: argparse.Namespace) -> int:
    if args.max_count is not None and args.max_count < 1:
        raise UsageError(f'`--max-count` cannot be {args.max_count}. Give a number from 1 up.')
    book = rulebook.load(checkouts.here())
    log = reader.Log(book)
    entries = log.entries[::-1]
    if not entries:
        rulebook.load_existing(book.checkout)
    if args.pit is not None:
        entries = [entry for entry in entries if entry.pit.casefold() == args.pit.casefold()]
        own = personal.load()
        if not entries and not (own and own.has(args.pit)):
            book.find(args.pit)  # a misspelt id must not read as a pit that never fired
    if args.json:
        shown = entries[: args.max_count]
        origin = log_origin.of_clone(book.checkout)
        if args.pit is not None:  # it must not pass for all that this person met
            origin = dataclasses.replace(origin, author=None)
        common = {'origin': dataclasses.asdict(origin)}
        print(json.dumps([dataclasses.asdict(entry) | common for entry in shown], indent=2))
    else:
        _show(entries, args.max_count or _USUAL_COUNT)
    for gap in log.gaps:
        print(text.inert(f'fdd: {gap}'), file=sys.stderr)
    return 0


def _show(entries: list[reader.LoggedFinding], count: int) -> None:
    if not entries:
        print('No finding is logged in this clone.')
        return
    print(table.render([_row(entry) for entry in entries[:count]]))
    if len(entries) > count:
        print(f'and {len(entries) - count} earlier; `-n {len(entries)}` shows all')


def _row(entry: reader.LoggedFinding) -> list[str]:
    gate = f'{entry.gate} ({entry.client})' if entry.client else entry.gate
    subject = entry.path or entry.command or entry.tool or ''
    if entry.unjudged:
        subject += ' (could not be judged)'
    if entry.count > 1:
        subject += f' and {entry.count - 1} more'
    if entry.outcome:
        subject += f' ({entry.outcome})'
    return [_local(entry.when), gate, entry.action, entry.pit, subject]


def _local(when: datetime) -> str:
    return f'{when.astimezone():%Y-%m-%d %H:%M}'
