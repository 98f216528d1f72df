"""fdd-cli's TriggerResult: one for each trigger that was judged, and one for each fault."""

from __future__ import annotations

import itertools
import json
import re
from typing import TYPE_CHECKING, Any, TypedDict

from fdd_hooks.kinds.shared import ignores
from fdd_hooks.model import Finding, Pit, Trigger, Weakening, is_of_a_pack
from fdd_hooks.pits import overriding
from fdd_hooks.pits.acks import Ack
from fdd_hooks.reports import AddedIgnore, Report, wording
from fdd_hooks.support import text

if TYPE_CHECKING:
    from fdd_hooks.model import Override

_SURROGATES = re.compile(r'[\ud800-\udfff]+')


class TriggerResult(TypedDict, total=False):
    """The first five fields are always there."""

    pitfallId: str
    pitfallTitle: str
    triggerIndex: int
    kind: str
    triggered: bool
    override: Override | None
    lapsedOverride: Override
    refusedOverride: Override
    matches: list[str]
    changedFiles: list[str]
    blocked: bool
    message: str
    source: list[dict[str, str | None]]
    owner: str
    findings: list[dict[str, object]]
    action: str
    error: str
    acknowledged: list[dict[str, object]]
    range: str
    path: str
    line: int
    reason: str | None
    honoured: bool


def render(report: Report) -> str:
    results = _trigger_results(report)
    for result in results:
        if report.judged and result.get('blocked'):
            result['range'] = report.judged
    shown = {result['pitfallId'] for result in results if 'override' in result}
    results += _overrides(report, shown)
    results += [_refused_ack(path, pit) for path, pit in report.refused_acks.items()]
    for problem in report.problems:
        if problem.level != 'warning':
            results.append(_error(str(problem), problem.path))
    results += [_error(fault) for fault in report.faults]
    results += map(_ignore, report.ignores)
    results += map(_weakening, report.weakenings)
    if report.unseen:
        results.append(_notice(report.unseen))
    return json.dumps(_unicode(results), indent=2)


def _trigger_results(report: Report) -> list[TriggerResult]:
    standing = _by_trigger(report.findings)
    found = itertools.chain(report.findings, *report.excused.values())
    results = {}
    for trigger in (*report.triggers, *(finding.trigger for finding in found)):
        key = _key(trigger)
        if key not in results:
            results[key] = _result(trigger, standing.get(key, []))
    for ack, findings in report.excused.items():
        for key, own in _by_trigger(findings).items():
            results[key].setdefault('acknowledged', []).append(_excused(ack, own))
    return list(results.values())


def _key(trigger: Trigger) -> tuple[Pit, int]:
    """The checks of `--verify` ride on a copy of their trigger, and share its result."""
    return trigger.pit, trigger.index


def _by_trigger(findings: list[Finding]) -> dict[tuple[Pit, int], list[Finding]]:
    groups: dict[tuple[Pit, int], list[Finding]] = {}
    for finding in findings:
        groups.setdefault(_key(finding.trigger), []).append(finding)
    return groups


def _unicode(value: Any) -> Any:
    """Strict parsers refuse the lone surrogates that stand for a name's stray bytes."""
    if isinstance(value, dict):
        return {key: _unicode(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_unicode(item) for item in value]
    if isinstance(value, str):
        return _SURROGATES.sub(lambda found: text.printable(found[0]), value)
    return value


def _result(trigger: Trigger, findings: list[Finding]) -> TriggerResult:
    result: TriggerResult = {
        'pitfallId': trigger.pit.id,
        'pitfallTitle': trigger.pit.title,
        'triggerIndex': trigger.index,
        'kind': trigger.kind,
        'triggered': bool(findings),
    }
    if trigger.pit.override:
        result['override'] = trigger.pit.override
    if trigger.pit.lapsed_override:
        result['lapsedOverride'] = trigger.pit.lapsed_override
    if trigger.pit.refused_override:
        result['refusedOverride'] = trigger.pit.refused_override
    if not findings:
        return result
    paths = list(dict.fromkeys(finding.path for finding in findings if finding.path))
    result |= {
        'matches': list(dict.fromkeys(map(_match, findings))),
        'changedFiles': paths,
        'blocked': any(finding.action == 'block' for finding in findings),
        'message': '\n'.join(dict.fromkeys(finding.message for finding in findings)),
        'findings': [_finding(finding) for finding in findings],
    }
    if trigger.pit.sources:
        result['source'] = sources(trigger.pit)
    if trigger.pit.owner:
        result['owner'] = trigger.pit.owner
    if findings[0].action != 'note':
        result['action'] = findings[0].action
    if errors := [finding.detail for finding in findings if finding.error]:
        result['error'] = errors[0]
    return result


def sources(pit: Pit) -> list[dict[str, str | None]]:
    """One that is plain text has no `file`."""
    return [
        {'file': each['file'] or None, 'quote': each['quote'], 'partly': each['partly'] or None}
        for each in pit.sources
    ]


def _match(finding: Finding) -> str:
    if finding.path and finding.line:
        return f'{finding.path}:{finding.line}: {finding.detail}'
    return finding.path or finding.detail


def _finding(finding: Finding) -> dict[str, object]:
    fields = {
        'path': finding.path,
        'line': finding.line,
        'commit': finding.commit,
        'detail': finding.detail,
        'output': finding.output,
        'next': finding.next_step,
        'refusedAck': finding.refused_ack,
    }
    return {name: value for name, value in fields.items() if value}


def _excused(ack: Ack, findings: list[Finding]) -> dict[str, object]:
    return {
        'ack': ack.path,
        'reason': ack.reason,
        'paths': list(dict.fromkeys(finding.path for finding in findings if finding.path)),
        'matches': list(dict.fromkeys(map(_match, findings))),
    }


def _ignore(ignore: AddedIgnore) -> TriggerResult:
    pit = ignore.pit
    return {
        'pitfallId': pit.id if pit else '',
        'pitfallTitle': pit.title if pit else '',
        'triggerIndex': -1,
        'kind': 'ignored',
        'triggered': False,
        'message': wording.ignored(ignore),
        'path': ignore.path,
        'line': ignore.line,
        'reason': ignore.reason or None,
        'honoured': pit is not None and ignores.are_honoured(pit),
    }


def _weakening(weakening: Weakening) -> TriggerResult:
    pit, cause = weakening.pit, weakening.override
    if pit and cause:
        return _of_override('weakened', cause, pit, wording.weakened(weakening))
    return {
        'pitfallId': pit.id if pit else weakening.path,
        'pitfallTitle': pit.title if pit else '',
        'triggerIndex': -1,
        'kind': 'weakened',
        'triggered': False,
        'message': wording.weakened(weakening),
    }


def _overrides(report: Report, shown: set[str]) -> list[TriggerResult]:
    """One for each, except that of one pit if it is `shown` with the pit's triggers."""
    results = []
    for pit in report.overridden:
        if pit.override and (is_of_a_pack(pit.override) or pit.id not in shown):
            results.append(_of_override('overridden', pit.override, pit, wording.overridden(pit)))
        if lapsed := pit.lapsed_override:
            results.append(_of_override('lapsed', lapsed, pit, f'{overriding.lapse(lapsed)}.'))
    for refused, pits in report.refused_overrides():
        results.append(_of_override('refused', refused, pits[0], overriding.refusal(refused, pits)))
    return list({(each['kind'], each['pitfallId']): each for each in results}.values())


def _of_override(kind: str, override: Override, pit: Pit, message: str) -> TriggerResult:
    is_of_the_pit = not is_of_a_pack(override)
    return {
        'pitfallId': pit.id if is_of_the_pit else override['id'],
        'pitfallTitle': pit.title if is_of_the_pit else '',
        'triggerIndex': -1,
        'kind': kind,
        'triggered': False,
        'message': message,
        'override': override,
    }


def _refused_ack(path: str, pit: Pit) -> TriggerResult:
    return {
        'pitfallId': pit.id,
        'pitfallTitle': pit.title,
        'triggerIndex': -1,
        'kind': 'refused',
        'triggered': False,
        'message': wording.refused_ack(path, pit),
        'path': path,
    }


def _notice(message: str) -> TriggerResult:
    return {
        'pitfallId': '',
        'pitfallTitle': '',
        'triggerIndex': -1,
        'kind': 'notice',
        'triggered': False,
        'message': message,
    }


def _error(message: str, path: str = '') -> TriggerResult:
    return {
        'pitfallId': path,
        'pitfallTitle': '',
        'triggerIndex': -1,
        'kind': 'error',
        'triggered': False,
        'blocked': True,
        'error': message,
    }
