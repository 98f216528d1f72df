"""The text report, and workflow commands that GitHub Actions shows as annotations."""

from __future__ import annotations

from collections import Counter

from fdd_hooks.reports import Report, waivers, wording
from fdd_hooks.reports import text as text_report
from fdd_hooks.support import text

_MOST_SHOWN = 10  # errors, warnings and notices each; GitHub drops the rest without a word
_LEVELS = {'block': 'error', 'ask': 'warning', 'warn': 'warning', 'note': 'notice'}
_IN_DATA = str.maketrans({'%': '%25', '\r': '%0D', '\n': '%0A'})
_IN_PROPERTY = {**_IN_DATA, **str.maketrans({':': '%3A', ',': '%2C'})}


def render(report: Report) -> str:
    annotations = _annotations(report)
    levels = Counter(annotation.split()[0] for annotation in annotations)
    if max(levels.values(), default=0) <= _MOST_SHOWN:
        return '\n'.join(filter(None, [text_report.render(report), *annotations]))
    note = (
        f'GitHub shows only {_MOST_SHOWN} annotations of each level for a step, and there are '
        f'{len(annotations)} in all. The log of this step lists every finding.'
    )
    notice = _command('notice', None, None, 'fdd', [note])  # first, or it might be dropped itself
    return '\n'.join([text_report.render(report, folds=False), '', note, notice, *annotations])


def _annotations(report: Report) -> list[str]:
    lines = []
    for problem in report.problems:
        level = 'warning' if problem.level == 'warning' else 'error'
        lines.append(_command(level, problem.path, problem.line, 'fdd', [problem.message]))
    for finding in report.findings:
        parts = [finding.detail, *wording.advice([finding])]
        title = wording.name(finding.pit)
        lines.append(_command(_LEVELS[finding.action], finding.path, finding.line, title, parts))
    for ack, findings in report.excused.items():
        title = f'acknowledged: {wording.name(findings[0].pit)}'
        lines.append(_command('notice', ack.path, None, title, wording.excused(ack, findings)))
    for ignore in report.ignores:
        lines.append(_command('notice', ignore.path, ignore.line, 'fdd', [wording.ignored(ignore)]))
    for weakening in report.weakenings:
        lines.append(_command('notice', weakening.path, None, 'fdd', [wording.weakened(weakening)]))
    for note in waivers.notes(report):
        lines.append(_command('notice', note.path, None, 'fdd', [note.message]))
    lines += [_command('error', None, None, 'fdd', [fault]) for fault in report.faults]
    return lines


def _command(level: str, path: str | None, line: int | None, title: str, parts: list[str]) -> str:
    properties = []
    if path:
        # A line break in a name is encoded, so that the annotation still finds its file.
        file = '\n'.join(map(text.printable, path.split('\n')))
        properties.append(f'file={file.translate(_IN_PROPERTY)}')
    if line:
        properties.append(f'line={line}')
    title = text.inert(title)
    properties.append(f'title={title.translate(_IN_PROPERTY)}')
    message = '\n'.join(text.inert(part) for part in parts if part) or title
    return f'::{level} {",".join(properties)}::{message.translate(_IN_DATA)}'
