"""What a session remembers of each question: whom it was put to, and whether they went on."""

from __future__ import annotations

import os

from fdd_hooks import kinds
from fdd_hooks.gates.agent.confirm import accepted
from fdd_hooks.gates.agent.topics import Marks, Record, Values
from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.event import Event
    from fdd_hooks.gates.agent.context import HookContext
    from fdd_hooks.gates.agent.session import Session
    from fdd_hooks.model import Finding

_AT_THE_END = 'Think this over. If it is right as it is, finish: you will not be asked again.'


class _Question(Record):
    key: str  # of its entry in the log
    root: str  # of the checkout whose log that is
    turn: str
    finding: str  # as `_identity` names it


_PUT = Values('questions', _Question)
_OPEN = Values('open-questions', _Question)  # those with no outcome in the log
_HEARD = Marks('questions-heard')  # by the agent that was asked, and its call
_ANSWERED = Marks('questions-answered')

OPEN_TOPIC = _OPEN.name


def is_answered(session: Session, finding: Finding, event: Event) -> bool:
    """The agent has gone on in spite of this finding."""
    if _ANSWERED.has(session, _identity(finding, event)):
        return True
    return not event.is_about_tool and accepted.covers(session, finding)


def mark_answered(session: Session, finding: Finding, event: Event) -> None:
    _ANSWERED.mark(session, _identity(finding, event))
    if event.is_about_tool:
        accepted.note(session, finding, event)


def was_put(hook: HookContext, finding: Finding) -> bool:
    """To this agent, about this call."""
    return _HEARD.has(hook.session, _hearing(finding, hook.event))


def put(hook: HookContext, found: list[Finding]) -> bool:
    """Tell whether the questions could be remembered."""
    session = hook.session
    for finding in found:
        identity = _identity(finding, hook.event)
        earlier = _OPEN.read(session, identity)
        question = _Question(
            key=earlier.key if earlier else os.urandom(8).hex(),
            root=finding.root or '',
            turn=session.turn_id(),
            finding=identity,
        )
        _HEARD.mark(session, _hearing(finding, hook.event))
        if not _PUT.write(session, identity, question) or not was_put(hook, finding):
            return False
        _OPEN.write(session, identity, question)
        finding.log_key = question.key
    return True


def settle(hook: HookContext, found: list[Finding]) -> None:
    """The agent goes on."""
    settled = []
    for finding in found:
        identity = _identity(finding, hook.event)
        mark_answered(hook.session, finding, hook.event)
        _OPEN.remove(hook.session, identity)
        if question := _PUT.read(hook.session, identity):
            settled.append(question)
    _log(hook, settled, went_on=True)


def close(hook: HookContext) -> None:
    """The turn is over, so the agent changed course wherever it did not go on."""
    waiting = _OPEN.all(hook.session)
    closed = [question for question in waiting if _OPEN.remove(hook.session, question.finding)]
    _log(hook, closed, went_on=False)


def are_of_this_turn(session: Session) -> bool:
    turn = session.turn_id()
    return all(question.turn == turn for question in _OPEN.all(session))


def still_to_raise(hook: HookContext, found: list[Finding]) -> list[Finding]:
    """At the end of a turn. What is there in spite of this turn's question is the answer to it."""
    candidates = [finding for finding in found if finding.action == 'confirm']
    kept = [each for each in candidates if _OPEN.has(hook.session, _identity(each, hook.event))]
    settle(hook, kept)
    for finding in candidates:
        word_next_step(finding, _AT_THE_END)
    answered = set(kept)
    return [finding for finding in found if finding not in answered]


def word_next_step(finding: Finding, how_to_go_on: str) -> None:
    """In place of "do not", but after a step that would satisfy the pit."""
    from fdd_hooks.kinds.shared import order

    is_requirement = kinds.of(finding.trigger).has_requirements
    step = ''
    if finding.error or is_requirement or order.is_ordered(finding.trigger):
        step = finding.next_step
    if step and not step.endswith('.'):
        step += '.'
    finding.next_step = f'{step} {how_to_go_on}'.strip()


def _identity(finding: Finding, event: Event) -> str:
    """The same before a call and after it, and when lines move."""
    path = finding.path
    if 'branch' in kinds.of(finding.trigger).needs:  # its question is not about any one file
        path = None
    what = finding.command or finding.detail.removeprefix('would be ')
    arguments = []
    if finding.tool:  # a model may describe the same call in other words
        names = sorted(event.arguments.keys() - {'description'})
        arguments = [(name, event.arguments[name]) for name in names]
    rule = (finding.root, finding.pit.id, finding.trigger.index)
    return files.digest(repr((rule, path, what, finding.run, arguments)))


def _hearing(finding: Finding, event: Event) -> str:
    """Several calls of one reply may touch one file. The second is no answer to the first's denial.

    A finding that quotes a command or a line names its call well enough.
    """
    call = None
    if finding.path and not finding.line:
        call = (event.command, event.paths, [(edit.path, edit.hunks) for edit in event.edits])
    return repr((event.sub_agent, _identity(finding, event), call))


def _log(hook: HookContext, questions: list[_Question], *, went_on: bool) -> None:
    if not questions:
        return
    from fdd_hooks.pits import rulebook
    from fdd_hooks.reports.log import writer

    outcome = writer.WENT_ON if went_on else writer.CHANGED_COURSE
    for root in {question.root for question in questions}:
        checkout = hook.resolver.nearest(root)
        if checkout and checkout.has_git and hook.resolver.book(checkout).keeps_log:
            keys = [question.key for question in questions if question.root == root]
            writer.write_outcome(rulebook.load(checkout), keys, outcome)
