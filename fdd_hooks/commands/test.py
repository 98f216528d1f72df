"""Run each pit's examples through the engine. Exits 1 when one does not hold.

An example is a command, a line of text, a commit message, a branch's name, or steps such as
`update PATH`. Nothing is run or written, and the branch, the base and acks play no part.
The gaps in `known` are listed, and never fail. In a pack's own repository, it tests that pack.
"""

from __future__ import annotations

import argparse
import json
from collections import Counter

from fdd_hooks import reports
from fdd_hooks.authoring import examples, known_gaps, own_packs
from fdd_hooks.kinds import shared
from fdd_hooks.model import Pit
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.reports import Report
from fdd_hooks.support import text

EXAMPLE = 'fdd test\nfdd test use-bun --verbose'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('ids', nargs='*', metavar='PIT-ID', help='default: every pit in use')
    parser.add_argument('-i', '--id', action='append', default=[], help='the same as PIT-ID')
    parser.add_argument('--user', action='store_true', help='test only your personal pits')
    parser.add_argument('--path', metavar='DIR', help='test this folder alone, as a pack')
    form = parser.add_mutually_exclusive_group()
    form.add_argument('-v', '--verbose', action='store_true', help='show those that hold too')
    form.add_argument('--json', action='store_true', help='print the outcomes as one object')


def run(args: argparse.Namespace) -> int:
    books, packs = own_packs.with_books(args.path, only_personal=args.user)
    ids = (*args.ids, *args.id)
    named = list(dict.fromkeys(pit for each in ids for pit in own_packs.find(books, packs, each)))
    holders: list[Rulebook | own_packs.OwnPack] = [*books, *packs]
    pits = named or [pit for holder in holders for pit in holder.live_pits]
    all_errors = [problem for holder in holders for problem in holder.errors]
    errors = [p for p in all_errors if not named or any(p.path == pit.path for pit in named)]
    sound = [pit for pit in pits if all(problem.path != pit.path for problem in errors)]
    outcomes = [outcome for pit in sound for outcome in own_packs.outcomes(pit)]
    gaps = known_gaps.of(sound)
    report = Report()
    report.problems = errors + examples.problems_of(outcomes) + known_gaps.warnings(gaps)
    if args.json:
        output = {
            'examples': list(map(_described, outcomes)),
            'known': list(map(_described_gap, gaps)),
            'errors': list(map(str, errors)),
        }
        print(json.dumps(output, indent=2))
        return int(report.fails())
    if args.verbose:
        for outcome in outcomes:
            mark = 'FAIL' if outcome.fault else 'ok'
            example = examples.shown(outcome.example)
            print(text.inert(f'{mark:4}  {outcome.pit.id}  {outcome.expected:6}  {example}'))
    for gap in gaps:
        if gap.status == 'open':
            print(text.inert(f'{gap.name}  {gap.pit.id}  {examples.shown(gap.example)}'))
    report.remarks = _summary(sound, outcomes) + _gap_summary(gaps)
    if not named:
        report.remarks += [remark for pack in packs for remark in pack.remarks(report.problems)]
    reports.show(report, 'text')
    return int(report.fails())


def _summary(pits: list[Pit], outcomes: list[examples.ExampleResult]) -> list[str]:
    failed = sum(outcome.fault is not None for outcome in outcomes)
    tested = text.counted(sum(bool(pit.examples) for pit in pits), 'pit')
    verdict = f'{failed} failed' if failed else 'none failed'
    lines = [f'{text.counted(len(outcomes), "example")} in {tested}: {verdict}.']
    testable = filter(examples.example_forms, pits)
    if untested := [pit.id for pit in testable if not pit.examples]:
        lines.append(
            f'No examples in {shared.listed(untested)}. Add `examples` with `fires` and `passes`.'
        )
    return lines


def _gap_summary(gaps: list[known_gaps.Gap]) -> list[str]:
    if not gaps:
        return []
    counts = Counter(gap.status for gap in gaps)
    statuses = ', '.join(f'{count} {status}' for status, count in counts.items())
    return [f'{text.counted(len(gaps), "known gap")}: {statuses}.']


def _described_gap(gap: known_gaps.Gap) -> dict[str, object]:
    return {
        'id': gap.pit.id,
        'path': gap.pit.path,
        'line': gap.line,
        'list': gap.listed_in,
        'example': gap.example,
        'status': gap.status,
        'error': gap.fault and gap.warning().message,
    }


def _described(outcome: examples.ExampleResult) -> dict[str, object]:
    return {
        'id': outcome.pit.id,
        'path': outcome.pit.path,
        'line': outcome.line,
        'expected': outcome.expected,
        'example': outcome.example,
        'holds': outcome.fault is None,
        'error': outcome.fault and outcome.problem().message,
    }
