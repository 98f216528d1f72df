"""Record a lesson as a pit, from flags or from JSON.

The pit is checked first, examples included; one that is refused leaves nothing behind.
"""

from __future__ import annotations

import argparse
import json
import os
import sys
from typing import Any

from fdd_hooks import kinds
from fdd_hooks.authoring import add, personal, pit_json
from fdd_hooks.commands import add_flags
from fdd_hooks.kinds.shared import old_spellings
from fdd_hooks.model import SEVERITIES
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.reports import advice, wording
from fdd_hooks.support import text
from fdd_hooks.support.errors import FddError, UsageError

EXAMPLE = """\
fdd add "Use bun" --runs 'npm install' --message "Run bun." --fires 'npm i zod'
fdd add "No force push" --runs 'git push --force' --runs 'git push +*' --without --dry-run
fdd add "Migrations are frozen" --protect 'migrations/**' --deny update delete
fdd add "Regenerate the client" --when-changed api.yaml --must-change 'client/**'
fdd add "Name the ticket" --commit-message --must-match '[A-Z]+-[0-9]+'
fdd add "Use pnpm" --runs 'npm install' --within web --source web/AGENTS.md 'never npm'
fdd add --json - < pit.json"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = '%(prog)s TITLE RULE... [options]\n       %(prog)s --json DATA [options]'
    parser.add_argument('title', nargs='?', metavar='TITLE', help='the lesson in a few words')
    parser.add_argument('--json', metavar='DATA', help='the whole pit; `-` reads standard input')
    parser.add_argument('--user', action='store_true', help='a personal pit, for every repository')
    parser.add_argument('--id', help='default: PIT- and six hex digits')
    parser.add_argument('-s', '--severity', type=str.lower, choices=SEVERITIES)
    parser.add_argument('-t', '--tags', action='append', help='with commas between them')
    parser.add_argument('--body', metavar='TEXT', help='the text below the front matter')
    parser.add_argument('--expires', metavar='DATE', help='the last day on which it holds')
    parser.add_argument('--on-branch', metavar='GLOB', help='it holds on this branch alone')
    parser.add_argument('--within', metavar='FOLDER', help='it holds in this folder alone')
    parser.add_argument('--owner', metavar='TEXT', help='whom to ask about it')
    parser.add_argument(
        '--source',
        action='append',
        nargs=2,
        metavar=('FILE', 'QUOTE'),
        help='the written words that it enforces',
    )
    for name, about in (('fires', 'the mistake'), ('passes', 'the fix, or a near miss')):
        parser.add_argument(f'--{name}', action='extend', nargs='+', metavar='EXAMPLE', help=about)
    add_flags.configure(parser)


def run(args: argparse.Namespace) -> int:
    if args.json is not None:
        return _add_json(args)
    triggers = add_flags.triggers(args)
    if not (args.title or args.id or '').strip():
        raise UsageError('the title is missing. Put it first: fdd add "TITLE" --protect GLOB')
    fields = _with_options({'trigger': triggers}, args)
    _show(_record(args, fields, args.body or ''))
    return 0


def _record(args: argparse.Namespace, fields: dict[str, Any], body: str) -> add.Recorded:
    if args.user:
        return personal.record(fields, body)
    return add.record(checkouts.here(), fields, body)


def _add_json(args: argparse.Namespace) -> int:
    if add_flags.are_given(args):
        raise UsageError('`--json` holds the triggers, so no flag may spell one. Drop either.')
    try:
        root = '' if args.user else checkouts.here().root
        fields, body = pit_json.parse(_standard_input() if args.json == '-' else args.json)
        recorded = _record(args, _with_options(fields, args), args.body or body)
    except (FddError, OSError) as error:
        print(json.dumps({'success': False, 'error': str(error)}))
        return 1
    result = {
        'success': True,
        'id': recorded.pit.id,
        'path': os.path.join(root, os.path.expanduser(recorded.pit.path)),
        'warnings': recorded.warnings,
        'hooksSynced': old_spellings.synced_hooks(recorded.agent_kinds),
    }
    print(json.dumps(result))
    return 0


def _standard_input() -> str:
    if sys.stdin is None:
        raise FddError('standard input is closed. Pass the JSON as the value of --json.')
    return text.decode(sys.stdin.buffer.read())


def _with_options(fields: dict[str, Any], args: argparse.Namespace) -> dict[str, Any]:
    """A flag adds to a list in the JSON, and replaces any other value."""
    tags = pit_json.as_list(fields.get('tags'))
    tags += [tag for tag in add_flags.split_commas(args.tags or []) if tag not in tags]
    head = {'id': args.id, 'title': args.title, 'severity': args.severity, 'tags': tags or None}
    head = {key: value for key, value in head.items() if value is not None}
    head |= _placing(fields, args)
    fields = head | fields | head
    if args.expires is not None or args.on_branch is not None:
        scope = {'type': 'temporary', 'expires': args.expires, 'branch': args.on_branch}
        fields['scope'] = _part(fields, 'scope') | {k: v for k, v in scope.items() if v is not None}
    for name in ('fires', 'passes'):
        if given := getattr(args, name):
            known = _part(fields, 'examples')
            fields['examples'] = known | {name: pit_json.as_list(known.get(name)) + given}
    return fields


def _placing(fields: dict[str, Any], args: argparse.Namespace) -> dict[str, Any]:
    """Where the pit holds, whose it is, and where it is written."""
    quotes = [word for pair in args.source or () for word in pair]
    for flag, values in (('within', [args.within]), ('owner', [args.owner]), ('source', quotes)):
        if any(value is not None and not value.strip() for value in values):
            raise UsageError(f'`--{flag}` is empty. Give it a value, or drop it.')
    placing: dict[str, Any] = {}
    if args.within is not None:
        placing['within'] = _from_root(args.within, args)
    if args.owner is not None:
        placing['owner'] = args.owner
    if args.source:
        given = [{'file': _from_root(file, args), 'quote': quote} for file, quote in args.source]
        sources = pit_json.as_list(fields.get('source')) + given
        placing['source'] = sources if len(sources) > 1 else sources[0]
    return placing


def _from_root(typed: str, args: argparse.Namespace) -> str:
    """A path starts at the current folder, unless it exists only from the root."""
    if args.user:
        return typed
    path = checkouts.here().typed_path(typed.replace('\\', '/'))
    if path is None:
        raise FddError(f'`{typed}` is outside the repository. Name a path in it.')
    return path or '.'


def _part(fields: dict[str, Any], name: str) -> dict[str, Any]:
    part = fields.get(name, {})
    if not isinstance(part, dict):
        raise FddError(f'`{name}` must be an object for a flag to add to it.')
    return part


def _show(recorded: add.Recorded) -> None:
    pit = recorded.pit
    lines = [f'added {wording.name(pit)}']
    lines += [f'  {t.kind}: {kinds.describe(t)}' for t in pit.triggers]
    lines += [f'wrote {path}' for path in dict.fromkeys((pit.path, *recorded.refreshed))]
    lines += [f'warning: {warning}' for warning in recorded.warnings]
    advice.show('\n'.join(map(text.inert, lines)))
