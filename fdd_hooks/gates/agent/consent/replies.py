"""What a prompt does to a yes: `fdd allow` gives one, and any other of the person's ends it."""

from __future__ import annotations

from fdd_hooks.clients import prompts
from fdd_hooks.gates.agent import passes, person
from fdd_hooks.gates.agent.consent import grants, stops
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.gates.agent.person import agents_shell

_ALLOWED = 'fdd: allowed once, in this turn: {}'
_REPEAT = 'fdd: repeat exactly the call that was stopped. Any other is judged as before.'
_NOTHING_WAITS = (
    'fdd: no call is waiting for `fdd allow`, so nothing was allowed. '
    'It lifts a call that needs approval, once; it does not lift a block.'
)
_NOT_THE_PERSON = (
    'fdd: that `fdd allow` seems to come from an agent, a hook or a schedule, so nothing was '
    'allowed. If the user typed it, they can repeat it once the agents here have stopped.'
)
_NEAR_MISS = (
    'fdd: nothing was allowed. To let the stopped call through, the first line of the reply must '
    'be exactly these two words: fdd allow'
)
_NOT_SAVED = 'fdd: nothing was allowed, since the state of the session cannot be saved.'


def read(hook: HookContext) -> None:
    words = person.prompt_of(hook)
    if words is None:
        if prompts.says_allow(prompts.persons_part(hook.event.prompt) or ''):
            hook.decision.warn(_NOT_THE_PERSON)
        return
    grants.clear(hook.session)
    if prompts.says_allow(words):
        _grant(hook)
    elif prompts.names_allow(words) and stops.waiting(hook):
        hook.decision.warn(_NEAR_MISS)


def void_if_from_call(hook: HookContext) -> None:
    """After a call. A command may have sent the reply that came while it ran."""
    if hook.event.command is None or not grants.came_during_call(hook.session):
        return
    from fdd_hooks.clients import prompt_sources

    if prompts.says_allow(prompt_sources.typed_in_mid_turn(hook.client.NAME, hook.event)):
        grants.drop_doubt(hook.session)
    else:
        grants.clear(hook.session)
        hook.decision.warn(_NOT_THE_PERSON)


def _grant(hook: HookContext) -> None:
    stop = stops.waiting(hook)
    if stop is None:
        hook.decision.warn(_NOTHING_WAITS)
        return
    grant = grants.Grant(stopped=stop.time, call=stop.call, questions=stop.questions)
    if grants.give(hook.session, grant, is_in_mid_turn=agents_shell.is_at_work(hook.session)):
        hook.decision.warn(_ALLOWED.format(stop.description))
        hook.decision.context.append(_REPEAT)
        if not hook.event.is_replayed:
            passes.withdraw_all(hook)  # the end of a call that is running must be seen
    else:
        hook.decision.warn(_NOT_SAVED)
