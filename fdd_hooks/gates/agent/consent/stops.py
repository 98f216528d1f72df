"""The last call that a question stopped: keep it, show it, and let it through."""

from __future__ import annotations

import os
import time

from fdd_hooks.gates.agent.confirm import accepted
from fdd_hooks.gates.agent.consent import acts
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.gates.agent.topics import Record, Values
from fdd_hooks.gates.agent.turn import raised
from fdd_hooks.pits import layout
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.support import files

_FOR_THE_PERSON = 'fdd stopped this: {}\nTo let it through once, reply `fdd allow`.'
_IF_NOT_PROMPTED = 'fdd asks about this: {}\nIf you get no prompt, reply `fdd allow`.'
_FOR_THE_MODEL = (
    'fdd: this needs a person, and nobody can be asked here. Do not work around it. End your turn, '
    'and ask the user to reply `fdd allow`; then repeat exactly this call. Or the user can {}'
)
_IF_NOBODY_IS_ASKED = 'fdd: if this is denied without a prompt, ask the user to reply `fdd allow`.'


class Stop(Record):
    time: int
    call: str
    questions: set[str]
    description: str  # masked
    is_waiting: bool = True


_STOPS = Values('stop', Stop)
_KEY = 'last'


def note(hook: HookContext) -> bool:
    """False if it cannot be kept, so that no reply could lift it."""
    call, questions = acts.key(hook.call), acts.question_keys(hook.decision.questions)
    earlier = _STOPS.read(hook.session, _KEY)
    if earlier and earlier.call == call and (hook.allowed or hook.event.repeats_call):
        questions |= earlier.questions  # or two questions could take turns for ever
    description = acts.described(hook.call)
    stop = Stop(time=time.time_ns(), call=call, questions=questions, description=description)
    _tie_to_log(hook, stop.time)
    return _STOPS.write(hook.session, _KEY, stop)


def offer(hook: HookContext) -> None:
    decision, event = hook.decision, hook.event
    if event.can_ask and not event.may_be_unattended:
        return
    description = acts.described(hook.call)
    decision.messages += [question.reason for question in decision.questions]
    if event.can_ask:
        decision.messages.append(_IF_NOT_PROMPTED.format(description))
        decision.reasons.append(_IF_NOBODY_IS_ASKED)
        return
    decision.messages.append(_FOR_THE_PERSON.format(description))
    step = 'run it themselves' if event.command else 'make the change'
    decision.object('deny', _FOR_THE_MODEL.format(f'{step}: {description}'))


def let_through(hook: HookContext, stopped: int) -> None:
    decision = hook.decision
    _tie_to_log(hook, stopped)
    hook.allowed = list(decision.questions)
    for question in hook.allowed:
        for finding in question.findings:
            accepted.note(hook.session, finding, hook.event)
            raised.forget(hook.session, finding)  # or it would count as a yes at the prompt
    decision.withdraw(hook.allowed)
    settle(hook)


def settle(hook: HookContext) -> None:
    """This call goes ahead, so a later `fdd allow` is not for it, nor for an earlier one."""
    stop = _STOPS.read(hook.session, _KEY)
    if stop and stop.call == acts.key(hook.call):
        _STOPS.write(hook.session, _KEY, stop.replace(time=time.time_ns(), is_waiting=False))


def waiting(hook: HookContext) -> Stop | None:
    """The last stop by the team's or the personal pits, with only this level's questions."""
    own = _STOPS.read(hook.session, _KEY)
    both = [stop for stop in (own, _STOPS.read(_other_level(hook), _KEY)) if stop]
    if not both:
        return None
    last = max(both, key=lambda stop: stop.time)
    if not last.is_waiting:
        return None
    if own and own.call == last.call:
        return own
    return last.replace(questions=set())


def _tie_to_log(hook: HookContext, stopped: int) -> None:
    """With one key, a stop and the call that is let through make one entry."""
    for question in hook.decision.questions:
        for finding in question.findings:
            finding.log_key = files.digest(f'{stopped} {acts.finding_key(finding)}')


def _other_level(hook: HookContext) -> Session:
    if hook.event.is_replayed:
        return Session(None, '')
    if hook.resolver.is_personal:
        home = hook.resolver.home
        return Session(home and checkouts.find(home.root), hook.event.session)
    if not os.path.isdir(layout.personal_folder()):
        return Session(None, '')
    from fdd_hooks.pits.personal import Folder

    return Session(Folder(), hook.event.session)
