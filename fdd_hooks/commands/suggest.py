"""Propose pits from the repository and its history, each with its evidence and its backtest.

Looks at lock files, generated files, migrations, ignored secrets and files that change together.
Nothing is written without --write. The built-in packs are named, and never added.
"""

from __future__ import annotations

import argparse

from fdd_hooks.authoring import suggest
from fdd_hooks.authoring.coverage import summary
from fdd_hooks.authoring.suggest import display, offers
from fdd_hooks.evidence import backtest
from fdd_hooks.evidence.backtest import report
from fdd_hooks.evidence.backtest.window import Window
from fdd_hooks.pits import rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.reports import advice
from fdd_hooks.setup.generated import generator
from fdd_hooks.support import text
from fdd_hooks.support.errors import FddError, did_you_mean

EXAMPLE = 'fdd suggest\nfdd suggest --write\nfdd suggest --write frozen-migrations'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        'ids', metavar='PIT-ID', nargs='*', help='only these proposals, even if they are noisy'
    )
    parser.add_argument('--write', action='store_true', help='save them in .fdd/pits/')


def run(args: argparse.Namespace) -> int:
    checkout = checkouts.here()
    book = rulebook.load_existing(checkout) if args.write else rulebook.load(checkout)
    if book.errors:
        problems = ''.join(f'\n{problem}' for problem in book.errors)
        raise FddError(f'cannot tell what the pits already cover. Fix these first:{problems}')
    window = Window(checkout, backtest.DEFAULT_COMMITS)
    found = suggest.find(book, window)
    if args.ids:
        chosen = _named(found, args.ids)
        left_out = []
    else:
        chosen = [suggestion for suggestion in found if not suggestion.is_noisy]
        left_out = [suggestion for suggestion in found if suggestion.is_noisy]
    for suggestion in chosen:
        print('\n'.join(map(text.inert, display.lines(suggestion))))
        if args.write:
            print(text.inert(f'  wrote {suggestion.write(checkout)}'))
        print()
    for noisy in left_out:
        name = noisy.proposal.id
        advice.show(
            f'Left out {name}: it {report.summary(noisy.record)}. See `fdd suggest {name}`.'
        )
    if window.is_cut_short:
        print(report.SHALLOW)
    if not args.ids and (offered := offers.lines(checkout)):
        print('\n'.join(offered), end='\n\n')
    if not args.ids:
        _show_open_statements(book)
    count = text.counted(len(chosen), 'pit')
    if not chosen:
        advice.show('Nothing new to propose. Record a lesson of your own with `fdd add`.')
    elif args.write:
        for path in generator.refresh(checkout):
            print(text.inert(f'refreshed {path}'))
        print(f'Wrote {count}. Review and commit .fdd/pits/.')
    else:
        fdd = advice.command()
        command = ' '.join([fdd, 'suggest --write', *dict.fromkeys(map(str.lower, args.ids))])
        if not checkout.uses_fdd():
            command = f'{fdd} init && {command}'
        print(f'Proposed {count}. To adopt: {command}')
    return 0


def _show_open_statements(book: rulebook.Rulebook) -> None:
    for diagnosis in summary.diagnoses(book):
        if diagnosis.level != 'ok':
            advice.show(
                text.inert(f'Written rules: {diagnosis.finding}. {diagnosis.advice}') + '\n'
            )


def _named(found: list[suggest.Suggestion], ids: list[str]) -> list[suggest.Suggestion]:
    by_id = {suggestion.proposal.id: suggestion for suggestion in found}
    for name in ids:
        if name.lower() not in by_id:
            fix = did_you_mean(name, list(by_id)) if by_id else 'there is nothing new to propose.'
            raise FddError(f'no proposal has the id `{name}`; {fix}')
    return [by_id[name] for name in dict.fromkeys(map(str.lower, ids))]
