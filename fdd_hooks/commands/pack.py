"""Add, update, remove and list packs: sets of pits that repositories share.

A pack is copied to .fdd/packs/ and pinned in .fdd/packs.lock. Commit both.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterable

from fdd_hooks.authoring import packs
from fdd_hooks.packs import builtin, changes, overrides, preview, standings, trials
from fdd_hooks.packs import store as stores
from fdd_hooks.packs.changes import PackChange
from fdd_hooks.packs.store import Store
from fdd_hooks.pits import personal, rulebook
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.reports import advice
from fdd_hooks.support import text
from fdd_hooks.support.errors import FddError, UsageError

EXAMPLE = """\
fdd pack add git-safety
fdd pack add honest-tests --trial 14
fdd pack add https://example.com/acme/rules.git --rev v1.2 --path python --name acme
fdd pack update acme --rev v1.3
fdd pack update --check"""
_NO_PACKS = 'No packs yet. Start with `fdd pack add`.'


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest='action', metavar='ACTION', required=True)
    add = actions.add_parser('add', help='copy a pack, and pin it')
    add.add_argument('source', metavar='URL', help=f'a git URL, or: {_builtin_names()}')
    add.add_argument('--path', metavar='DIR', help='the folder of pits in that repository')
    add.add_argument('--name', help="default: the repository's name")
    add.add_argument('--trial', metavar='DAYS', type=_days, help='only warn for this many days')
    update = actions.add_parser('update', help='fetch again, and show what changed')
    update.add_argument('name', metavar='NAME', nargs='?', help='default: every pack')
    update.add_argument('--latest', action='store_true', help='move to the newest version tag')
    update.add_argument(
        '--check', action='store_true', help='change nothing; exit 1 if a pack is behind'
    )
    update.add_argument(
        '--json', action='store_true', help='with --check: one object for each pack'
    )
    for each in (add, update):
        each.add_argument('--rev', help='the tag, branch or commit to follow')
        each.add_argument('--allow-run', action='store_true', help="accept the pack's commands")
    remove = actions.add_parser('remove', help='delete a pack and its overrides')
    remove.add_argument('name', metavar='NAME')
    actions.add_parser('resolve', help='keep both sides of a merge conflict in the lock')
    listing = actions.add_parser('list', help='show the packs, and where each came from')
    listing.add_argument('--json', action='store_true', help='print one object for each pack')
    about = 'your personal packs, for every repository'
    parser.add_argument('--user', action='store_true', help=about)
    for each in actions.choices.values():
        each.add_argument('--user', action='store_true', default=argparse.SUPPRESS, help=about)


def _days(typed: str) -> int:
    if not typed.isdecimal() or not 1 <= int(typed) <= trials.MOST_DAYS:
        raise argparse.ArgumentTypeError(f'give a number of days from 1 to {trials.MOST_DAYS}')
    return int(typed)


def run(args: argparse.Namespace) -> int:
    try:
        return _run(args)
    except FddError as error:
        if not args.user:
            raise
        message = personal.respell(str(error))  # or its advice would act on a team's pack
        if isinstance(error, UsageError):
            raise UsageError(message) from error
        raise FddError(message) from error


def _run(args: argparse.Namespace) -> int:
    checkout = personal.Folder() if args.user else checkouts.here()
    store = stores.of_checkout(checkout)
    if args.action == 'update':
        _check_update_flags(args)
        if args.check:
            return _check(store, rulebook.load(checkout), args)
    store.recover()
    if args.action == 'list':
        _list(store, rulebook.load(checkout), args.json)
        return 0
    if args.action == 'resolve':
        _show(changes.resolve(store) or ['The lock has no conflict.'])
        return 0
    planned = _plan(store, args)
    lines = [line for change in planned for line in preview.rules(change)]
    if args.user:
        lines = list(map(personal.respell, lines))
    if args.action == 'add' and args.trial:
        with trials.starting(rulebook.load(checkout), planned[0].name, args.trial) as said:
            lines += _apply(checkout, store, planned)
        said += trials.left_out(rulebook.load(checkout), planned[0].name)
        lines += map(personal.respell, said) if args.user else said
    else:
        lines += _apply(checkout, store, planned)
    _show(lines or [_NO_PACKS])
    return 0


def _apply(checkout: Checkout, store: Store, planned: list[PackChange]) -> list[str]:
    due = [change for change in planned if not change.is_empty()]
    if not due:
        return changes.resolve(store)
    if isinstance(checkout, personal.Folder):
        return packs.apply_personal(checkout, store, due)
    return packs.apply(checkout, store, due)


def _check_update_flags(args: argparse.Namespace) -> None:
    if args.rev is not None and (args.latest or args.check):
        other = '--latest' if args.latest else '--check'
        raise UsageError(f'`{other}` finds the newest version itself. Drop it, or `--rev`.')
    if args.json and not args.check:
        raise UsageError('`--json` goes with `--check`. Add that, or drop it.')


def _check(store: Store, book: Rulebook, args: argparse.Namespace) -> int:
    pins = store.pins()
    names = list(pins) if args.name is None else [changes.known_name(store, args.name)]
    found = [standings.look_up(name, pins[name], store.root) for name in names]
    if args.json:
        _print_json(book, found)
    else:
        lines = [line for standing in found for line in standing.lines()]
        if args.user:
            lines = list(map(personal.respell, lines))
        _show(lines or [_NO_PACKS])
    for standing in found:
        if standing.error:
            print(text.inert(f'fdd: {standing.name}: {standing.error}'), file=sys.stderr)
    return int(any(standing.status != 'current' for standing in found))


def _plan(store: Store, args: argparse.Namespace) -> list[PackChange]:
    if args.action == 'remove':
        return [changes.remove(store, args.name)]
    if args.rev == '':
        raise UsageError('`--rev` is empty. Name a tag, a branch or a commit.')
    if args.action == 'add':
        planned = [changes.add(store, args.source, args.rev, args.path, args.name)]
    else:
        names = list(store.pins()) if args.name is None else [args.name]
        if args.rev and len(names) > 1:
            raise UsageError('`--rev` is for one pack. Name it: fdd pack update NAME --rev REV')
        planned = [changes.update(store, name, args.rev, to_latest=args.latest) for name in names]
    packs.check_examples(planned)
    if not args.allow_run:
        changes.require_consent(planned)
    return planned


def _print_json(book: Rulebook, found: list[standings.Standing]) -> None:
    rows = [standing.as_json() | overrides.as_json(book, standing.name) for standing in found]
    print(json.dumps(rows, indent=2))


def _list(store: Store, book: Rulebook, as_json: bool) -> None:
    pins = store.pins()
    if as_json:
        _print_json(book, [standings.offline(name, pin) for name, pin in pins.items()])
        return
    lines = []
    for name, pin in pins.items():
        lines.append(f'{name}  {text.counted(len(pin.pits), "pit")}, {preview.origin(pin)}')
        lines += overrides.in_words(book, name)
    _show(lines or [f'No packs yet. `fdd pack add` takes a git URL, or: {_builtin_names()}.'])


def _builtin_names() -> str:
    return ', '.join(builtin.names())


def _show(lines: Iterable[str]) -> None:
    advice.show('\n'.join(map(text.inert, lines)))
