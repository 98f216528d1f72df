"""Show which pits apply to a path, a command or a tool call, and what each gate would do.

It uses today's branch, base and acks. Nothing is run or written.
"""

from __future__ import annotations

import argparse
import json
import os

from fdd_hooks import kinds
from fdd_hooks.authoring import explain
from fdd_hooks.authoring.explain import prompt
from fdd_hooks.authoring.explain.outcome import Explanation, Verdict
from fdd_hooks.kinds import shared
from fdd_hooks.kinds.shared import example_case
from fdd_hooks.model import GATES, Finding, Trigger
from fdd_hooks.pits import personal
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.reports import wording
from fdd_hooks.support import masking, text
from fdd_hooks.support.errors import UsageError

EXAMPLE = (
    "fdd explain migrations/0001.sql\nfdd explain --command 'cd web && npm install'\n"
    "fdd explain --command 'git push' --prompt 'ok, push it'"
)

_WORDS = {
    'block': 'blocks',
    'ask': 'asks',
    'confirm': 'confirms',
    'run': 'needs a check',
    'warn': 'warns',
    'note': 'adds a note',
    'allow': 'allows',
}


def configure(parser: argparse.ArgumentParser) -> None:
    subject = parser.add_mutually_exclusive_group()
    subject.add_argument('path', nargs='?', metavar='PATH', help='it need not exist yet')
    subject.add_argument('--command', metavar='LINE', help='a shell line, as one word')
    subject.add_argument('--tool', metavar='CALL', help='a tool, then its arguments as JSON')
    parser.add_argument('--prompt', metavar='TEXT', help='what the person said, for `unless_asked`')
    parser.add_argument('--json', action='store_true', help='print one object')


def run(args: argparse.Namespace) -> int:
    checkout = checkouts.here()
    books = [
        book.in_checkout(checkout) if isinstance(book, personal.PersonalBook) else book
        for book in personal.books_here()
    ]
    has_subject = bool((args.command or args.tool or args.path or '').strip())
    if not has_subject and args.prompt is None:
        raise UsageError('there is nothing to explain. Name a path, or a line after --command.')
    subject = args.prompt
    if has_subject:
        subject = args.command or args.tool or _from_root(checkout, args.path)
    found = Explanation()
    for book in books:
        if has_subject:
            found.add(_explain(book, subject, args))
        else:
            prompt.add_triggers(found, book)
        found.remarks += [f'Skipped until fixed: {problem}' for problem in book.errors]
    if args.prompt is not None:
        prompt.apply(found, books, args.prompt)
    subject = masking.mask(subject)
    if args.json:
        print(json.dumps(_described(subject, found), indent=2))
        return 0
    sections = [[subject or '.', *_table(found)], _requests(found)]
    sections += [_paragraph(trigger, found) for trigger in found.triggers] or [['No pit applies.']]
    sections += [[line.removeprefix('fdd: ') for line in found.guard()], found.remarks]
    print('\n\n'.join('\n'.join(map(text.inert, lines)) for lines in sections if lines))
    return 0


def _explain(book: Rulebook, subject: str, args: argparse.Namespace) -> Explanation:
    if args.command:
        return explain.of_line(book, subject, os.getcwd())
    if args.tool:
        use = example_case.tool_use(subject)
        if use is None:
            raise UsageError('`--tool` takes a name and a JSON object: mcp:db/query {"sql": "..."}')
        return explain.of_tool(book, use)
    if os.path.isdir(book.checkout.path(subject)):
        return explain.of_folder(book, subject)
    return explain.of_path(book, subject)


def _from_root(checkout: checkouts.Checkout, path: str) -> str:
    relative = checkout.typed_path(path)
    if relative is None:
        raise UsageError(f'{path} is outside the repository, where its pits do not hold.')
    return relative


def _table(found: Explanation) -> list[str]:
    if not found.verdicts:
        return []
    rows = [['', *GATES]]
    for what, verdicts in found.verdicts.items():
        words = {gate: _WORDS[verdict.action] for gate, verdict in verdicts.items()}
        rows.append([what, *(words.get(gate, '-') for gate in GATES)])
    return ['  ' + ''.join(f'{cell:15}' for cell in row).rstrip() for row in rows]


def _requests(found: Explanation) -> list[str]:
    lines = []
    for word, why_not in found.requests.items():
        if why_not is None:
            lines.append(f'The prompt asks for `{word}`.')
        else:
            lines.append(f'The prompt does not ask for `{word}`: {why_not}.')
    return lines


def _paragraph(trigger: Trigger, found: Explanation) -> list[str]:
    pit = trigger.pit
    lines = [f'{trigger.kind}: {kinds.describe(trigger)}']
    if why := found.triggers[trigger]:
        lines.append(f'not firing: {why}')
    effects: dict[tuple[str, str], list[str]] = {}
    for what, row in found.verdicts.items():
        by_action: dict[str, list[str]] = {}
        for gate, verdict in row.items():
            if own := _own(trigger, verdict.findings):
                by_action.setdefault(Verdict(own).action, []).append(gate)
        for action, gates in by_action.items():
            effects.setdefault((action, ', '.join(gates)), []).append(what)
    lines += [f'{_WORDS[a]} ({gates}): {", ".join(what)}' for (a, gates), what in effects.items()]
    own = _own(trigger, found.findings())
    telling = (finding for finding in own if finding.line or 'run it' in found.verdicts)
    if places := {(f.path or f.detail, f.line): wording.place(f) for f in telling}:
        lines.append(f'matched: {shared.listed(list(places.values()), "; ")}')
    general = Finding(trigger)
    if own:
        general.captures = own[0].captures
    lines += wording.advice([general])
    return [f'{wording.name(pit)}  {pit.path}:{trigger.line}', *(f'  {line}' for line in lines)]


def _own(trigger: Trigger, findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.trigger is trigger]


def _described(subject: str, found: Explanation) -> dict[str, object]:
    return {
        'subject': subject,
        'verdicts': [
            {
                'operation': what,
                'gate': gate,
                'action': verdict.action,
                'pits': list(dict.fromkeys(finding.pit.id for finding in verdict.findings)),
            }
            for what, row in found.verdicts.items()
            for gate, verdict in row.items()
        ],
        'triggers': [
            {
                'id': trigger.pit.id,
                'path': trigger.pit.path,
                'line': trigger.line,
                'kind': trigger.kind,
                'override': trigger.pit.override,
                'silentBecause': why,
            }
            for trigger, why in found.triggers.items()
        ],
        'requests': [
            {'word': word, 'asked': why_not is None, 'whyNot': why_not}
            for word, why_not in found.requests.items()
        ],
        'remarks': found.guard() + found.remarks,
    }
