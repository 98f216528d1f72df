"""Retire a pit, and keep its file as a record.

Stages the pit, and the acks that let this change through at commit and in CI.
"""

from __future__ import annotations

import argparse

from fdd_hooks.authoring import archive
from fdd_hooks.pits import rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.reports import wording
from fdd_hooks.support import text
from fdd_hooks.support.errors import UsageError

EXAMPLE = 'fdd archive use-bun --reason "We moved to pnpm"'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('id', metavar='PIT-ID')
    parser.add_argument('--reason', required=True, help='why it is no longer needed')


def run(args: argparse.Namespace) -> int:
    if not args.reason.strip():
        raise UsageError('`--reason` is empty. Say why the pit is no longer needed.')
    checkout = checkouts.here()
    book = rulebook.load_existing(checkout)
    pit = book.find(args.id)
    if pit.archived:
        print(text.inert(f'{wording.name(pit)} is archived already.'))
        return 0
    done = archive.archive(checkout, pit, args.reason.strip())
    lines = [f'archived {wording.name(pit)}']
    if done.is_staged:
        lines.append(f'changed and staged {pit.path}')
    else:
        lines.append(f'changed {pit.path}')
    for path, pit_id in done.acks:
        lines.append(f'wrote and staged {path}, so that {pit_id} lets this change through')
    if done.is_staged and not pit.takes_acks():
        lines.append(
            f'It has `exceptions: none`, so it holds until the merge. {wording.RULES_FIRST}'
        )
    for problem in rulebook.load(checkout).errors:
        if problem.path == pit.path:
            lines.append(f'warning: this still fails the hooks: {problem}')
    print('\n'.join(map(text.inert, lines)))
    return 0
