"""Write the hook config that makes coding agents obey the pits.

Our entries are merged into each agent's settings file, and all else in it stays. They are the same
whatever the pits say, so editing a pit needs no new run. Commit the files that this writes.
With --user it writes your own configs instead, so that your personal pits hold everywhere.
With --user --team, that hook also enforces a repository's pits where its own hook is not loaded.
"""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from fdd_hooks import clients
from fdd_hooks.pits import layout, personal
from fdd_hooks.pits.listing import Listing
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.reports import advice
from fdd_hooks.setup import plan, pointer
from fdd_hooks.setup.generated import agent_config, generator, user_level
from fdd_hooks.setup.generated.generator import StaleFiles
from fdd_hooks.support.errors import FddError

EXAMPLE = f'fdd generate --agent {clients.DEFAULT} --agent {clients.NAMES[-1]}'

_ABOUT_TRUST = (
    "They enforce any repository's pits, and run none of its programs. In a clone that is not set "
    'up, the pits only deny, until you run `fdd trust` there.'
)


def add_agent_option(parser: argparse.ArgumentParser, fallback: str = '') -> None:
    default = f'the agents already set up, or else {fallback}{clients.DEFAULT}'
    parser.add_argument(
        '--agent',
        action='append',
        choices=clients.NAMES,
        help=f'may be repeated (default: {default})',
    )


def configure(parser: argparse.ArgumentParser) -> None:
    add_agent_option(parser)
    parser.add_argument('--user', action='store_true', help='your own configs, for personal pits')
    parser.add_argument('--team', action='store_true', help="with --user: repositories' pits too")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument('--check', action='store_true', help='write nothing; exit 1 on a stale file')
    mode.add_argument('--remove', action='store_true', help='take our entries out again')


def run(args: argparse.Namespace) -> int:
    if args.user:
        return _run_for_user(args)
    if args.team:
        raise FddError('--team goes with --user. For this repository alone, leave both out.')
    checkout = checkouts.here()
    if args.remove:
        return _show_removed(generator.remove(checkout, args.agent or clients.NAMES))
    agents = generator.choose_agents(checkout, args.agent)
    if not args.check:
        agent_config.prepare(checkout, agents)
    changes = generator.changes(checkout, agents)
    if not args.check:
        generator.apply(checkout, changes)  # with no changes too, for this clone's local settings
    if not changes:
        print(f'Up to date: {", ".join(clients.get(name).TITLE for name in agents)}.')
        return 0
    if args.check:
        return _check(generator.stale_files(checkout, agents), changes, args)
    pointer.refresh(checkout)
    for path in changes:
        print(f'wrote {path}')
    print()
    for note in generator.trust_notes(changes):
        print(note)
    print('Commit these files, so that your team gets them too.')
    return 0


def _run_for_user(args: argparse.Namespace) -> int:
    if args.remove:
        return _remove_for_user(args.agent or clients.NAMES, only_team=args.team)
    agents = user_level.choose_agents(args.agent)
    changes = user_level.changes(agents, team=args.team)
    paths = list(map(personal.shown, changes))
    if not changes:
        print(f'Up to date: {", ".join(clients.get(name).TITLE for name in agents)}.')
        return 0
    if args.check:
        return _check(user_level.stale_files(changes), changes, args)
    user_level.remember(agents)
    user_level.apply(changes)
    for path in paths:
        print(f'wrote {path}')
    print('\nRestart each agent, and approve the new hooks if it asks. Until then they do not run.')
    if args.team:
        print(_ABOUT_TRUST)
    return 0


def _remove_for_user(agents: Sequence[str], *, only_team: bool) -> int:
    keeps_hooks = only_team and any(map(layout.is_pit, Listing(personal.Folder()).paths))
    if only_team:
        agents = list(filter(user_level.serves_teams, agents))
    if keeps_hooks or not agents:
        gone = user_level.team_removal(agents)
        user_level.apply(gone)
    else:
        gone = user_level.removal(agents)
        user_level.apply(gone)
        user_level.forget(agents)
    _show_removed({personal.shown(path): rest for path, rest in gone.items()})
    if keeps_hooks and gone:
        print('The hooks stay for your personal pits. Without --team, this removes them too.')
    return 0


def _check(stale: StaleFiles, changes: plan.Plan, args: argparse.Namespace) -> int:
    command = 'fdd generate --user' if args.user else 'fdd generate'
    if args.team:
        command += ' --team'
    command += ''.join(f' --agent {name}' for name in args.agent or ())
    if args.user:
        for path in stale.outdated:
            advice.show(f'warning: {path}: an earlier release wrote this file. Run `{command}`.')
    else:
        for warning in stale.warnings():
            advice.show(f'warning: {warning.path}: {warning.message}')
    for path in stale.broken:
        print(f'{path} is missing or stale')
    if stale.broken:
        advice.show(f'Run `{command}`.')
        return 1
    if not stale.outdated:
        advice.show(f'Nothing is stale. If you like, `{command}` updates {", ".join(changes)}.')
    return 0


def _show_removed(gone: plan.Plan) -> int:
    for path, rest in gone.items():
        if rest is None:
            print(f'deleted {path}')
        else:
            print(f'took our entries out of {path}')
    if not gone:
        print('Nothing to remove.')
    return 0
