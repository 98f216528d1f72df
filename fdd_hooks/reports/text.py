"""The report for a person at a terminal, or in a CI log."""

from __future__ import annotations

import os
import sys

from fdd_hooks.model import Problem, Weakening
from fdd_hooks.reports import AddedIgnore, Report, waivers, wording
from fdd_hooks.support import text

_COLOURS = {'block': '1;31', 'ask': '1;33', 'confirm': '1;33', 'warn': '1;33', 'note': '1;36'}


def render(report: Report, *, folds: bool = True) -> str:
    sections = ['\n'.join(map(_problem, report.problems))]
    for group in wording.grouped(report.findings):
        heading = _coloured(wording.heading(group), group[0].action)
        sections.append('\n  '.join([heading, *wording.body(group, folds=folds)]))
    for ack, findings in report.excused.items():
        heading = _coloured(text.inert(f'acknowledged: {wording.name(findings[0].pit)}'), 'note')
        sections.append('\n  '.join([heading, *wording.excused(ack, findings, folds=folds)]))
    sections.append('\n'.join(map(_ignore, report.ignores)))
    sections.append('\n'.join(map(_weakening, report.weakenings)))
    sections.append('\n'.join(map(_waiver, waivers.notes(report))))
    faults = [f'{_coloured("error", "block")}: {text.inert(fault)}' for fault in report.faults]
    sections.append('\n'.join((*faults, *map(text.inert, report.remarks))))
    return '\n\n'.join(filter(None, sections))


def _problem(problem: Problem) -> str:
    if problem.level == 'warning':
        label = _coloured('warning', 'warn')
    else:
        label = _coloured('error', 'block')
    where = text.inert(f'{problem.path}:{problem.line}')
    return f'{where}: {label}: {text.inert(problem.message)}'


def _ignore(ignore: AddedIgnore) -> str:
    where = text.inert(f'{ignore.path}:{ignore.line}')
    return f'{where}: {_coloured("note", "note")}: {text.inert(wording.ignored(ignore))}'


def _weakening(weakening: Weakening) -> str:
    label = _coloured('note', 'note')
    return f'{text.inert(weakening.path)}: {label}: {text.inert(wording.weakened(weakening))}'


def _waiver(note: waivers.Note) -> str:
    return f'{text.inert(note.path)}: {_coloured("note", "note")}: {text.inert(note.message)}'


def _coloured(words: str, action: str) -> str:
    if os.environ.get('NO_COLOR') or os.environ.get('TERM') == 'dumb' or not sys.stdout.isatty():
        return words
    return f'\x1b[{_COLOURS[action]}m{words}\x1b[m'
