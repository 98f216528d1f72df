"""The job summary of GitHub Actions, which is Markdown.

All but our own headings is in code blocks, where no link, mention, image or tag takes effect.
"""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass

from fdd_hooks.reports import Report, waivers, wording
from fdd_hooks.support import files, text

_MOST_BYTES = 1024 * 1024  # for one step; GitHub drops the whole of a larger summary
_LONGEST_LINE = 2000
_TITLE = '## fdd'
_CUT = '(cut short; the log of this step has the rest)'
_BACKTICKS = re.compile('`+')


@dataclass
class _Section:
    heading: str
    entries: list[str]  # each of one or more lines


def write(report: Report, path: str) -> None:
    """Append what the summary lacks. Each hook id, and each batch of files, calls this in turn."""
    try:
        earlier = files.read(path) or b''
        # Half of what is left, so that later hooks and the team's own commands still have room.
        room = (_MOST_BYTES - len(earlier)) // 2
        if addition := _render(report, text.decode(earlier), room):
            with open(path, 'ab') as file:
                file.write(text.encode(addition))
    except OSError as error:
        message = f'fdd: no job summary was written to {path}: {error.strerror}.'
        print(text.inert(message), file=sys.stderr)


def _render(report: Report, earlier: str, room: int) -> str:
    said = set(text.lines(earlier))
    sections = []
    for section in _sections(report):
        entries = (entry for entry in dict.fromkeys(section.entries) if entry not in said)
        if news := list(entries):
            sections.append(_Section(section.heading, news))
    if not sections:
        return ''
    parts = [] if _TITLE in said else [_TITLE]
    # Equal shares, so that a flood of findings cannot push an exception out.
    share = room // len(sections)
    parts += [_block(section, share) for section in sections]
    addition = ''.join(f'\n\n{part}' for part in parts) + '\n'
    return addition if len(text.encode(addition)) <= 2 * room else ''


def _sections(report: Report) -> list[_Section]:
    objections = [finding for finding in report.findings if finding.action != 'note']
    findings = []
    for group in wording.grouped(objections):
        findings.append(_entry(wording.heading(group), *wording.body(group)))
    acks = []
    for ack, excused in report.excused.items():
        name = wording.name(excused[0].pit)
        acks.append(_entry(name, *wording.excused(ack, excused, folds=False)))
    ignores = [f'{each.path}:{each.line}: {wording.ignored(each)}' for each in report.ignores]
    loosened = [f'{each.path}: {wording.weakened(each)}' for each in report.weakenings]
    overrides = [f'{note.path}: {note.message}' for note in waivers.notes(report)]
    problems = [*report.faults, *filter(None, [report.unseen])]
    if findings or report.fails():  # a warning about a glob alone would be in every summary
        problems += map(str, report.problems)
    return [
        _Section('Findings', findings),
        _Section('Acknowledged', acks),
        _Section('Ignores that this change adds', list(map(_entry, ignores))),
        _Section('May be loosened by this change', list(map(_entry, loosened))),
        _Section('Overrides', list(map(_entry, overrides))),
        _Section('Problems', list(map(_entry, problems))),
    ]


def _entry(*lines: str) -> str:
    return '\n  '.join(text.shorten(text.printable(line), _LONGEST_LINE) for line in lines)


def _block(section: _Section, room: int) -> str:
    kept = []
    for line in text.lines('\n'.join(section.entries)):
        room -= len(text.encode(line)) + 1
        if room < 0:
            kept.append(_CUT)
            break
        kept.append(line)
    body = '\n'.join(kept)
    longest_run = max(map(len, _BACKTICKS.findall(body)), default=0)
    fence = '`' * max(longest_run + 1, 3)
    return f'### {section.heading}\n\n{fence}text\n{body}\n{fence}'
