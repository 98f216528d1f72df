"""Show the pits, the most severe first, and what each trigger does at each gate."""

from __future__ import annotations

import argparse
import json
import sys
from typing import Any

from fdd_hooks import kinds
from fdd_hooks.model import SEVERITIES, Pit, Trigger
from fdd_hooks.pits import layout, overriding, personal
from fdd_hooks.reports import advice, enforcement, wording
from fdd_hooks.reports import json as json_report
from fdd_hooks.support import text

EXAMPLE = 'fdd list --severity high --tag database'
_EXCEPTIONS = {'ack': 'only by an ack', 'none': 'none allowed'}


def configure(parser: argparse.ArgumentParser) -> None:
    only = parser.add_argument_group('show only the pits with this')
    only.add_argument('-s', '--severity', type=str.lower, choices=SEVERITIES)
    only.add_argument('-t', '--tag')
    only.add_argument('-o', '--origin', type=str.lower, choices=('deductive', 'inductive'))
    only.add_argument('--scope', type=str.lower, choices=('permanent', 'temporary'))
    parser.add_argument('--archived', action='store_true', help='show the archived pits instead')
    parser.add_argument('--user', action='store_true', help='show your personal pits instead')
    parser.add_argument('--json', action='store_true', help='print one object for each pit')


def run(args: argparse.Namespace) -> int:
    book, *others = personal.books_here(only_personal=args.user)
    pits = [pit for pit in book.pits if _is_wanted(pit, args)]
    pits.sort(key=lambda pit: SEVERITIES.index(pit.severity))
    if args.json:
        print(json.dumps(list(map(_described, pits)), indent=2))
    elif pits:
        for pit in pits:
            _show(pit)
    elif book.pits:
        print('No pit matches.')
    elif book.is_personal:
        advice.show('No personal pits yet. Try `fdd add --user` or `fdd pack add --user`.')
    else:
        advice.show('No pits yet. Try `fdd suggest` or `fdd add`.')
    if not args.json and any(other.live_pits for other in others):
        advice.show('Your personal pits hold here too: `fdd list --user` shows them.')
    for problem in (problem for each in (book, *others) for problem in each.errors):
        print(wording.unenforced(problem), file=sys.stderr)
    return 0


def _show(pit: Pit) -> None:
    marks = [pit.severity, *pit.tags]
    if pit.has_expired():
        marks.append('expired')
    if pit.is_off:
        marks.append('off')
    if pit.within:
        marks.append(f'within {pit.within}')
    if pit.branch:
        marks.append(f'only on {pit.branch}')
    print(text.inert(f'{wording.name(pit)}  ({", ".join(marks)})'))
    for trigger in pit.triggers:
        print(text.inert(f'  {trigger.kind}: {kinds.describe(trigger)}'))
        print(f'    {enforcement.describe(trigger)}')
    if pit.exceptions:
        print(f'  exceptions: {_EXCEPTIONS[pit.exceptions]}')
    if pit.owner:
        print(text.inert(f'  owner: {pit.owner}'))
    if pit.override:
        print(text.inert(f'  overridden: {wording.override(pit.override)}'))
    if pit.lapsed_override:
        print(text.inert(f'  {overriding.lapse(pit.lapsed_override)}.'))
    if pit.refused_override:
        print(text.inert(f'  {overriding.refusal(pit.refused_override, [pit])}'))


def _is_wanted(pit: Pit, args: argparse.Namespace) -> bool:
    return (
        pit.archived == args.archived
        and args.severity in (None, pit.severity)
        and args.origin in (None, pit.origin)
        and args.scope in (None, _scope(pit))
        and (args.tag is None or args.tag.casefold() in map(str.casefold, pit.tags))
    )


def _scope(pit: Pit) -> str:
    return 'temporary' if pit.temporary else 'permanent'


def _described(pit: Pit) -> dict[str, Any]:
    return {
        'id': pit.id,
        'title': pit.title,
        'path': pit.path,
        'severity': pit.severity,
        'tags': pit.tags,
        'origin': pit.origin,
        'scope': _scope(pit),
        'archived': pit.archived,
        'expired': pit.has_expired(),
        'pack': layout.pack_of(pit.loaded_as),
        'personal': pit.is_personal,
        'override': pit.override,
        'lapsed_override': pit.lapsed_override,
        'refused_override': pit.refused_override,
        'source': json_report.sources(pit),
        'owner': pit.owner or None,
        'exceptions': pit.exceptions,
        'within': pit.within or None,
        'kinds': [trigger.kind for trigger in pit.triggers],
        'triggers': list(map(_trigger_described, pit.triggers)),
    }


def _trigger_described(trigger: Trigger) -> dict[str, object]:
    actions = enforcement.by_gate(trigger)
    return {
        'kind': trigger.kind,
        'description': kinds.describe(trigger),
        'action': 'off' if trigger.pit.is_off else kinds.of(trigger).effective_action(),
        'gates': list(actions),
        'actions': actions,
    }
