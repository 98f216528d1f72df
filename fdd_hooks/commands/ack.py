"""Record an exception to a pit, for the paths that it now objects to.

Writes and stages a small file in .fdd/acks/. It holds at every gate until the base contains it, so
reviewers see it and it expires when merged.
"""

from __future__ import annotations

import argparse
import os

from fdd_hooks.gates.git import exceptions
from fdd_hooks.kinds import shared
from fdd_hooks.model import Finding
from fdd_hooks.pits import acks, rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.support import masking, text
from fdd_hooks.support.errors import FddError, UsageError

EXAMPLE = 'fdd ack frozen-migrations --reason "0042 never reached production"'
_IN_WORDS = {acks.PATHLESS: 'commits', acks.EVERYTHING: 'everything'}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('id', metavar='PIT-ID')
    parser.add_argument('--reason', required=True, help='why, for whoever reviews the change')
    parser.add_argument(
        '--path',
        action='extend',
        nargs='+',
        help='a file, folder or glob to allow in advance; may be repeated',
    )
    parser.add_argument('--base', metavar='REF', help='the branch that the work will go into')


def run(args: argparse.Namespace) -> int:
    if not args.reason.strip():
        raise UsageError('`--reason` is empty. Say why the exception is needed.')
    if '' in (args.path or ()):  # an unset shell variable must not allow everything
        raise UsageError('`--path` is empty. Name a file, a folder or a glob.')
    checkout = checkouts.here()
    book = rulebook.load(checkout)  # the change may have removed the last pit, and .fdd with it
    objections = exceptions.objections(book, args.id, args.base)
    if objections:
        first = objections[0].pit
        objections = [finding for finding in objections if finding.pit.takes_acks()]
        if not objections:
            raise exceptions.refusal(first)
        pit_id = first.id
        paths = [_covering(finding) for finding in objections]
    else:
        versions = exceptions.versions(book, args.id, args.base)
        if strict := [pit for pit in versions if not pit.takes_acks()]:
            raise exceptions.refusal(strict[-1])
        pit_id = versions[0].id
        paths = [acks.EVERYTHING] if exceptions.is_out_of_sight(book, pit_id) else []
    if args.path:
        paths = [_from_root(checkout, path) for path in args.path]
    for expired in exceptions.prune(checkout, args.base):
        print(text.printable(f'removed {expired}, which the base already holds'))
    if not paths:
        raise FddError(
            f'{pit_id} objects to nothing now. To allow a change in advance, name it with --path.'
        )
    paths = sorted(set(paths))
    written = exceptions.record(checkout, pit_id, paths, args.reason.strip())
    print(text.printable(f'wrote and staged {written}'))
    words = {acks.pathless(f.subject): f'"{f.subject}"' for f in objections if f.subject}
    words.update(_IN_WORDS)
    shown = shared.listed([words.get(path, path.removeprefix('/')) for path in paths])
    print(text.printable(f'{pit_id} lets {masking.mask(shown)} through until this is merged.'))
    return 0


def _covering(finding: Finding) -> str:
    if finding.path:
        return acks.exact(finding.path)
    return acks.pathless(finding.subject)


def _from_root(checkout: checkouts.Checkout, path: str) -> str:
    relative = checkout.typed_path(path)
    if relative is None:
        raise UsageError(f'`--path {path}` is outside the repository.')
    if os.path.isfile(checkout.path(relative)):
        return acks.exact(relative)
    return relative or acks.EVERYTHING
