"""Judge the changes that no end of a turn has seen.

A turn that the person interrupts has no end, and a command in the background works on after one.
The person may have been at work by then too, so the next prompt sorts out whose each change is.
"""

from __future__ import annotations

import os

from fdd_hooks import kinds
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.gates.agent.snapshots import Snapshot
from fdd_hooks.gates.agent.topics import Marks, Record, Values
from fdd_hooks.gates.agent.turn import (
    background,
    baselines,
    blame,
    calls,
    claims,
    progress,
    review,
)
from fdd_hooks.gates.agent.turn.faults import Faults
from fdd_hooks.model import Finding
from fdd_hooks.repo import git
from fdd_hooks.reports import wording
from fdd_hooks.support import text

_MOST_CARRIED = 8
_INTERRUPTED = 'fdd: the last turn was interrupted before its changes were checked.'
_BACKGROUND = 'fdd: files changed after the last turn, while its background command was running.'
_ABANDONED = 'fdd: an earlier session ended before its last changes were checked.'
MAY_BE_THE_USERS = (
    "Some of these changes may be the user's own. Leave those alone, and ask if you cannot tell."
)
_TAKEN_AS_YOURS = (
    'fdd: a pit covers these changes. Unless a command that the agent left running made them, '
    'they are your own work: {}'
)


class _Carried(Record):
    """What the end of the next turn answers for."""

    snapshot: Snapshot
    findings: dict[str, bool]  # by identity: whether it is surely the agent's


_CARRIED = Values('carried', _Carried)
_TAKEN_AS_PERSONS = Marks('taken-as-own')


class _ByAuthor:
    """The findings since one snapshot, by whose they are."""

    def __init__(
        self, call: ToolCall, snapshot: Snapshot, until: int | None, faults: Faults
    ) -> None:
        self.agents: list[Finding] = []
        self.doubtful: list[Finding] = []
        self.persons: list[Finding] = []
        for finding in review.findings(call, snapshot, faults.tell, is_shared=True):
            if finding.error or finding.is_notice:
                faults.tell(wording.paragraphs([finding]))
                continue
            whose = self.doubtful
            with faults.in_judging('whose change it is'):
                whose = self._whose(call.session, snapshot, finding, until)
            whose.append(finding)

    def _whose(
        self, session: Session, snapshot: Snapshot, finding: Finding, until: int | None
    ) -> list[Finding]:
        path = os.path.join(snapshot.root, finding.path or '')
        if claims.explains(session, path, snapshot.taken):
            return self.agents
        if until is not None and _latest_change(path, finding) <= until:
            was_at_work = progress.was_interrupted(session) and not background.is_suspected(session)
            return self.agents if was_at_work else self.doubtful
        if until is None or claims.has_written(session, path, snapshot.taken):
            return self.doubtful
        # A folder's time does not tell when one of its files went.
        if until and not os.path.lexists(path):
            return self.doubtful
        return self.persons

    def to_tell(self) -> list[Finding]:
        """A required change or command can wait until the work is done."""
        return _without_requirements(self.agents + self.doubtful)


def take_over(hook: HookContext) -> None:
    """At a prompt, before the new turn replaces the snapshots."""
    session = hook.session
    was_interrupted = progress.was_interrupted(session)
    if not was_interrupted:
        _CARRIED.clear(session)  # an end has seen them
    until = background.busy_until(session, hook.event)
    was_blamed = False
    for snapshot in _unchecked_snapshots(session):
        faults = Faults(snapshot.root, hook.decision.messages.append)
        found = _ByAuthor(hook.call, snapshot, until, faults)
        with faults.in_judging('what the last turn left'):
            _carry(session, snapshot, found, was_interrupted)
            _tell(hook, found, _INTERRUPTED if was_interrupted else _BACKGROUND)
            was_blamed |= bool(found.to_tell())
            if not progress.session_ended_at(session):
                _tell_of_persons(hook, found)
    background.close_turn(session, hook.event)
    if was_blamed or progress.session_ended_at(session):
        background.give_up_waiting(session)
    background.age(session, was_blamed=was_blamed)
    if progress.session_ended_at(session):
        background.forget(session)
    for other in session.others():
        if progress.session_ended_at(other) or (
            progress.was_interrupted(other) and calls.is_silent(other)
        ):
            _report_abandoned(hook, other)


def carried(hook: HookContext, known: list[Finding]) -> dict[Finding, bool]:
    """Those that still stand and are not known, and whether each is surely the agent's."""
    standing = {}
    tell = hook.decision.messages.append
    seen = set(map(_place, known))
    for span in _CARRIED.all(hook.session):
        for finding in review.findings(hook.call, span.snapshot, tell, is_shared=True):
            is_sure = span.findings.get(_identity(finding))
            if is_sure is not None and _place(finding) not in seen:
                standing[finding] = is_sure
        seen.update(map(_place, standing))
    return standing


def forget_carried(session: Session) -> None:
    _CARRIED.clear(session)


def _unchecked_snapshots(session: Session) -> list[Snapshot]:
    if progress.was_interrupted(session):
        return baselines.starts(session)
    return baselines.ends(session)


def _report_abandoned(hook: HookContext, other: Session) -> None:
    """To the person, and to an agent that is not sent back for another's work."""
    snapshots = _unchecked_snapshots(other)
    roots = {book.checkout.root for book in hook.resolver.books_in_use()}
    if not any(snapshot.root in roots for snapshot in snapshots):
        return
    if not (calls.has_any(other) or background.is_suspected(other) or claims.has_any(other)):
        return
    call = ToolCall(hook.event, hook.resolver, other)
    for snapshot in snapshots:
        faults = Faults(snapshot.root, hook.decision.messages.append)
        with faults.in_judging('what an earlier session left'):
            _tell(
                hook,
                _ByAuthor(call, snapshot, background.busy_until(other, None), faults),
                _ABANDONED,
            )
    progress.note_check(other)
    if progress.session_ended_at(other):
        progress.close(other)
    baselines.forget_ends(other)


def _carry(session: Session, snapshot: Snapshot, found: _ByAuthor, was_interrupted: bool) -> None:
    # A server that runs all day would otherwise have the agent owe for each edit of the person's.
    doubtful = found.doubtful if was_interrupted else _without_requirements(found.doubtful)
    findings = {_identity(finding): False for finding in doubtful}
    for finding in found.agents:
        findings[_identity(finding)] = True
        blame.allow_undoing(session, snapshot, finding)
    if findings:
        span = _Carried(snapshot=snapshot, findings=findings)
        _CARRIED.write(session, f'{snapshot.root} {snapshot.taken}', span)
        _CARRIED.keep_latest(session, _MOST_CARRIED)


def _tell(hook: HookContext, found: _ByAuthor, introduction: str) -> None:
    findings = found.to_tell()
    if not findings:
        return
    hook.decision.warn(f'{introduction}\n{wording.paragraphs(findings)}')
    if _without_requirements(found.doubtful):
        hook.decision.context.append(MAY_BE_THE_USERS)
    hook.reported += _without_requirements(found.agents)


def _tell_of_persons(hook: HookContext, found: _ByAuthor) -> None:
    """In case that a script left a process behind, which nothing shows. Once for each file."""
    blocked = [each for each in _without_requirements(found.persons) if each.action == 'block']
    news = [each for each in blocked if _TAKEN_AS_PERSONS.mark(hook.session, _identity(each))]
    if places := ', '.join(dict.fromkeys(map(wording.place, news))):
        listed = text.printable(text.shorten(places, 300))
        hook.decision.messages.append(_TAKEN_AS_YOURS.format(listed))


def _without_requirements(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if not kinds.of(finding.trigger).has_requirements]


def _latest_change(path: str, finding: Finding) -> int:
    """The latest time at which it can have come about."""
    if finding.commit and finding.root:
        seconds = git.run(finding.root, 'log', '-1', '--format=%ct', finding.commit, '--')
        return int(seconds.split()[-1]) * 10**9
    while not os.path.lexists(path):
        path = os.path.dirname(path)
    return claims.last_change(path)


def _identity(finding: Finding) -> str:
    """The same after an edit elsewhere in the file."""
    return f'{finding.pit.id} {finding.trigger.index} {finding.path} {finding.subject}'


def _place(finding: Finding) -> str:
    return f'{finding.root} {_identity(finding)} {finding.line} {finding.run}'
