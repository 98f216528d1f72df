"""Set this repository up: the folder of pits, the git hooks and the agents' hooks.

Adds to the configs of pre-commit, your hook manager and the agent without changing their other
lines. Safe to repeat.
"""

from __future__ import annotations

import argparse

from fdd_hooks.authoring.suggest import offers
from fdd_hooks.commands import generate
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.reports import advice
from fdd_hooks.setup import init
from fdd_hooks.setup.ci import adding
from fdd_hooks.setup.doctor import start_folder
from fdd_hooks.setup.generated import generator
from fdd_hooks.support import text

EXAMPLE = generate.EXAMPLE.replace('generate', 'init') + '\nfdd init --ci github'


def configure(parser: argparse.ArgumentParser) -> None:
    generate.add_agent_option(parser, 'those whose files the repository has, or else ')
    parser.add_argument('--split', action='store_true', help='list one id per kind, not fdd-all')
    parser.add_argument(
        '--repo',
        metavar='URL',
        help='where pre-commit gets fdd-hooks, or `local` (default: the git URL that this copy '
        'or its clone came from, or else local)',
    )
    parser.add_argument('--rev', help="the tag or commit to pin (default: the repository's newest)")
    parser.add_argument(
        '--ci',
        choices=list(adding.SERVICES),
        help='also write a job for this CI service, unless one runs fdd-hooks already',
    )
    parser.add_argument(
        '-f', '--force', action='store_true', help='for fdd-cli; your files are never overwritten'
    )
    parser.add_argument(
        '--skip-hook', action='store_true', help='for fdd-cli; your shell profile is never edited'
    )


def run(args: argparse.Namespace) -> int:
    checkout = checkouts.here()
    earlier_agents = generator.set_up_agents(checkout)
    earlier_notes = start_folder.notes(checkout, earlier_agents)
    report = init.set_up(
        checkout,
        split=args.split,
        repo=args.repo,
        rev=args.rev,
        named_agents=args.agent,
        ci=args.ci,
    )
    done = [f'wrote {path}' for path in report.written]
    done += [f'installed {path}' for path in report.hooks]
    if report.has_pits:
        step = 'run `fdd doctor` to see that each gate is live'
    else:
        step = (
            'record a rule with `fdd suggest`, or by hand:\n'
            f'  {advice.command()} add "Migrations are frozen" '
            '--protect "migrations/**" --deny update delete'
        )
    unchanged = 'Nothing changed.' if report.left_to_do else 'Already set up; nothing changed.'
    folder_notes = start_folder.notes(checkout, generator.set_up_agents(checkout))
    sections = (
        report.choices,
        done or [unchanged],
        report.notes,
        [note for note in folder_notes if note not in earlier_notes],
        [f'Still to do: {each}' for each in report.left_to_do],
    )
    for lines in filter(None, sections):
        advice.show('\n'.join(map(text.printable, lines)) + '\n')
    if report.left_to_do:
        again = f'fdd init --ci {args.ci}' if args.ci else 'fdd init'
        advice.show(f'The set-up is not complete. Do that, then run `{again}` again.')
        return 1
    has_no_other_news = not (report.has_pits or report.written or args.ci)
    if (not earlier_agents or has_no_other_news) and (offered := offers.lines(checkout)):
        print('\n'.join(offered), end='\n\n')
    if report.written:
        step = f'commit these files, and {step}'
    advice.show(f'Next: {step}')
    return 0
