"""SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import json
import os
from urllib.parse import quote

from fdd_hooks import __version__
from fdd_hooks.model import Finding, Pit
from fdd_hooks.pits.acks import Ack
from fdd_hooks.reports import AddedIgnore, Report, waivers, wording
from fdd_hooks.support import text

_SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json'
_LEVELS = {'block': 'error', 'ask': 'warning', 'warn': 'warning', 'note': 'note'}
_VALIDATE: dict[str, object] = {
    'id': 'fdd-validate',
    'shortDescription': {'text': 'The files in .fdd are valid'},
}


def render(report: Report) -> str:
    rules = {finding.pit.id: _rule(finding.pit) for finding in report.findings}
    results = list(map(_of_finding, report.findings))
    for ack, findings in report.excused.items():
        for finding in findings:
            rules.setdefault(finding.pit.id, _rule(finding.pit))
            results.append(_of_finding(finding) | {'suppressions': [_suppression(ack)]})
    for problem in report.problems:
        rules.setdefault('fdd-validate', _VALIDATE)
        level = 'warning' if problem.level == 'warning' else 'error'
        results.append(
            _result('fdd-validate', level, [problem.message], problem.path, problem.line)
        )
    notifications = [_notification('error', fault) for fault in report.faults]
    notes = [*map(wording.weakened, report.weakenings), *report.remarks]
    notes += [note.message for note in waivers.notes(report)]
    notifications += [_notification('note', note) for note in notes]
    notifications += map(_of_ignore, report.ignores)
    driver = {'name': 'fdd-hooks', 'version': __version__, 'rules': list(rules.values())}
    run = {
        'tool': {'driver': driver},
        'invocations': [
            {'executionSuccessful': not report.faults, 'toolExecutionNotifications': notifications}
        ],
        'results': results,
    }
    return json.dumps({'$schema': _SCHEMA, 'version': '2.1.0', 'runs': [run]}, indent=2)


def _notification(level: str, message: str) -> dict[str, object]:
    return {'level': level, 'message': _message([message])}


def _of_ignore(ignore: AddedIgnore) -> dict[str, object]:
    """No result, which code scanning would raise as an alert."""
    words = f'{ignore.path}:{ignore.line}: {wording.ignored(ignore)}'
    return _notification('note', words) | {'locations': [_location(ignore.path, ignore.line)]}


def _rule(pit: Pit) -> dict[str, object]:
    return {'id': pit.id, 'shortDescription': {'text': text.printable(pit.title)}}


def _of_finding(finding: Finding) -> dict[str, object]:
    parts = [finding.pit.title, finding.detail, *wording.advice([finding])]
    level = _LEVELS[finding.action]
    if finding.path:
        return _result(finding.pit.id, level, parts, finding.path, finding.line)
    # Code scanning drops a result with no location, so one about a commit points at its pit.
    return _result(finding.pit.id, level, parts, finding.pit.path, finding.trigger.line)


def _suppression(ack: Ack) -> dict[str, object]:
    return {
        'kind': 'external',
        'status': 'accepted',
        'justification': text.printable(ack.reason),
        'location': _location(ack.path, None),
    }


def _location(path: str, line: int | None) -> dict[str, object]:
    physical = {
        'artifactLocation': {'uri': quote(os.fsencode(path))},
        'region': {'startLine': line or 1},
    }
    return {'physicalLocation': physical}


def _result(
    rule: str, level: str, parts: list[str], path: str, line: int | None
) -> dict[str, object]:
    return {
        'ruleId': rule,
        'level': level,
        'message': _message(parts),
        'locations': [_location(path, line)],
    }


def _message(parts: list[str]) -> dict[str, str]:
    # A viewer would take `[words](target)` for a link.
    lines = (text.printable(part).replace('](', '\\](') for part in parts if part)
    return {'text': '\n'.join(lines)}
