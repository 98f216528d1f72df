"""Judge a shell line as the agent gate would, without running it.

Exits 0 if it is allowed, 1 if it is blocked and 2 if it gets a warning.
"""

from __future__ import annotations

import argparse
import os
import shlex
import sys

from fdd_hooks import reports
from fdd_hooks.gates.agent import judge
from fdd_hooks.gates.agent.personal_resolver import PersonalResolver
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.model import Finding
from fdd_hooks.pits import personal
from fdd_hooks.reports import Report, wording
from fdd_hooks.support.errors import UsageError

EXAMPLE = "fdd guard 'cd web && npm install'"
_FLAGS = {'-q': 'quiet', '--quiet': 'quiet', '--json': 'json', '--person': 'person'}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('command', metavar='COMMAND', help='the line, best as one quoted word')
    parser.add_argument('rest', nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    parser.add_argument('-q', '--quiet', action='store_true', help='say nothing')
    parser.add_argument('--json', action='store_true', help='print the triggers that fired')
    parser.add_argument(
        '--person', action='store_true', help='leave out the pits that apply only to agents'
    )


def run(args: argparse.Namespace) -> int:
    if set(args.rest) <= _FLAGS.keys():  # else they belong to a line that was not quoted
        vars(args).update({_FLAGS[flag]: True for flag in args.rest}, rest=[])
    if args.json and args.quiet:
        raise UsageError('`--json` and `--quiet` do not go together. Drop one.')
    line = ' '.join([args.command, *map(shlex.quote, args.rest)])
    call = ToolCall.of_line(line, os.getcwd())
    calls = [call]
    if not args.person and personal.load():
        calls.append(ToolCall.of_line(line, os.getcwd(), PersonalResolver))
    report = Report()
    for each in calls:
        report.findings += [finding for finding in judge.findings(each) if finding.action != 'note']
    if args.person:
        report.findings = [f for f in report.findings if _binds_people(f)]
    warnings = [f'fdd: this line cannot be judged: {call.gave_up}.'] if call.gave_up else []
    warnings += [f'fdd judged this line without git. {said}' for said in call.git_failures[:1]]
    books = [book for each in calls for book in each.resolver.books.values()]
    broken = [wording.unenforced(p) for book in books for p in book.errors]
    if args.json:
        report.problems = [problem for book in books for problem in book.errors]
        reports.show(report, 'json')
    elif not args.quiet:
        notices = warnings + broken
        for said in filter(None, (wording.paragraphs(report.findings), *notices)):
            print(said, file=sys.stderr)
    if any(finding.action == 'block' for finding in report.findings):
        return 1
    return 2 if report.findings or warnings else 0


def _binds_people(finding: Finding) -> bool:
    """Files are judged when a person commits them, and no record is kept of what they ran."""
    is_about_the_line = finding.command is not None or finding.error
    return is_about_the_line and not finding.trigger.binds_agents_only()
