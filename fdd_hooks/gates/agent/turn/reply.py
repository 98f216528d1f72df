"""Tell what the check of a turn found, and send the agent back once for each piece of news."""

from __future__ import annotations

from fdd_hooks import kinds
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.gates.agent.topics import Marks
from fdd_hooks.gates.agent.turn import progress, unchecked
from fdd_hooks.gates.agent.turn.faults import Faults
from fdd_hooks.kinds.shared import Requirements
from fdd_hooks.model import Finding
from fdd_hooks.reports import wording
from fdd_hooks.support import text

_INTRODUCTION = (
    'fdd: before you finish, see to what this turn changed. If only a person can settle it, '
    'tell the user and stop.'
)

_REPORTED = Marks('findings-reported')
_REQUIREMENTS_REPORTED = Marks('requirements-reported')  # until the agent has met them


def report(hook: HookContext, findings: list[Finding], *, is_sure: bool) -> None:
    """`is_sure` unless some may be about the person's own work."""
    session, decision = hook.session, hook.decision
    owed = list(filter(_is_owed, findings))
    warnings = [finding for finding in findings if not _is_owed(finding)]
    if warnings and _REPORTED.mark(session, _key(session, warnings)):
        decision.warn(_worded(hook, warnings))
        hook.reported += warnings
    reported = _REPORTED
    if any(map(_is_for_the_agent, owed)):
        reported = _REQUIREMENTS_REPORTED
    elif hook.event.after_send_back:
        _REQUIREMENTS_REPORTED.clear(session)  # the same ones are news if they come up again
    if not owed:
        return
    worded = _worded(hook, owed)
    key = _key(session, owed)
    is_news = reported.mark(session, key)
    if is_news:
        hook.reported += owed
    if is_news and progress.may_send_back(hook):
        caution = '' if is_sure else f' {unchecked.MAY_BE_THE_USERS}'
        decision.object('deny', f'{_INTRODUCTION}{caution}\n\n{worded}')
    elif any(f.action != 'warn' for f in owed) and reported.mark(session, f'shown {key}'):
        decision.messages.append(f'fdd: the turn ended with this still open.\n{worded}')


def _worded(hook: HookContext, findings: list[Finding]) -> str:
    with Faults(hook.resolver.cwd, hook.decision.messages.append).in_judging('its advice'):
        return wording.paragraphs(findings)
    return text.printable('; '.join(f'{f.pit.id}: {wording.place(f)}' for f in findings))


def _is_owed(finding: Finding) -> bool:
    if finding.is_notice:
        return False
    return finding.action != 'warn' or kinds.of(finding.trigger).has_requirements


def _is_for_the_agent(finding: Finding) -> bool:
    """A required change or command, unlike a reminder or what waits for a person's ack."""
    return bool(finding.run or finding.trigger.read(Requirements.must_change))


def _key(session: Session, findings: list[Finding]) -> str:
    """A requirement stays the same from turn to turn. Any other fault is new in each turn."""
    turn = session.turn_id()

    def identity(finding: Finding) -> str:
        if not kinds.of(finding.trigger).has_requirements:
            return f'{turn} {finding.path} {finding.detail}'
        return f'{finding.path} {finding.next_step}' if _is_for_the_agent(finding) else ''

    return '\n'.join(sorted({f'{f.pit.id} {f.trigger.index} {identity(f)}' for f in findings}))
