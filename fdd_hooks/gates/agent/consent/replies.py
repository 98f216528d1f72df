"""What a prompt does to a yes: `fdd allow` gives one, and the next turn ends it."""

from __future__ import annotations

from fdd_hooks.gates.agent import passes, person
from fdd_hooks.gates.agent.consent import grants, stops
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.gates.agent.person import send_backs

_ALLOWED = 'fdd: allowed once, in this turn: {}'
_REPEAT = 'fdd: repeat exactly the call that was stopped. Any other is judged as before.'
_NOTHING_WAITS = (
    'fdd: no call is waiting for `fdd allow`, so nothing was allowed. '
    'It lifts a call that needs approval, once; a blocked one needs an ack.'
)
_NOT_THE_PERSON = (
    'fdd: that `fdd allow` seems to come from an agent, a hook or a schedule, so nothing was '
    'allowed. Only one that the user types counts.'
)
_NOT_SAVED = 'fdd: nothing was allowed, since the state of the session cannot be saved.'


def read(hook: HookContext) -> None:
    session = hook.session
    says_allow = hook.event.says_allow()
    if not says_allow and not grants.exists(session):
        return
    is_persons = person.prompt_of(hook) is not None
    if is_persons or (grants.has_turn_ended(session) and not send_backs.is_one(hook)):
        grants.clear(session)
    if says_allow and is_persons:
        _grant(hook)
    elif says_allow:
        hook.decision.warn(_NOT_THE_PERSON)


def void_if_from_call(hook: HookContext) -> None:
    """After a call. If none has started since the reply, this one ran all the while."""
    if grants.awaits_first_call(hook.session):
        grants.clear(hook.session)
        hook.decision.warn(_NOT_THE_PERSON)


def _grant(hook: HookContext) -> None:
    stop = stops.waiting(hook)
    if stop is None:
        hook.decision.warn(_NOTHING_WAITS)
        return
    grant = grants.Grant(stopped=stop.time, call=stop.call, questions=stop.questions)
    if grants.give(hook.session, grant):
        hook.decision.warn(_ALLOWED.format(stop.description))
        hook.decision.context.append(_REPEAT)
        if not hook.event.is_replayed:
            passes.withdraw_all(hook)  # the end of a call that is running must be seen
    else:
        hook.decision.warn(_NOT_SAVED)
