"""The turn and the order rules, at each of a session's events."""

from __future__ import annotations

import time

from fdd_hooks.clients import event as events
from fdd_hooks.gates.agent.screen import ANYTHING, EVERY_EVENT, Watch
from fdd_hooks.gates.agent.turn import calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.gates.agent.context import HookContext
    from fdd_hooks.pits.rulebook import Rulebook

_NO_EXIT_CODES = (
    'fdd: {} does not say how commands end in this session, so `unless_ran` counts every run.'
)


def watches(book: Rulebook) -> Iterator[Watch]:
    for event in EVERY_EVENT:
        yield Watch(event, may_be_skipped=True)
    if not book.is_personal:  # a file that is gone has no time to compare with the pass's stamp
        yield Watch(events.AFTER_TOOL, ('deleted', ANYTHING))
    elif book.kinds:  # a pass can stamp the end of only the team's claims
        yield Watch(events.AFTER_TOOL, ('written', ANYTHING))


def before_call(hook: HookContext) -> None:
    if hook.decision.verdict == 'allow' or hook.event.can_ask:
        for finding in hook.reported:
            if finding.action in ('ask', 'warn') and finding.path:
                hook.session.mark_raised(finding.pit.id, finding.path)
    for effects in hook.call.effects():
        goes_ahead = hook.decision.verdict != 'deny' and not hook.call.git_failures
        if goes_ahead and effects.book.recalls_runs and effects.candidates():
            from fdd_hooks.gates.agent.turn import lifts

            lifts.announce(hook.call, effects, hook.reported)
        checkout = effects.book.checkout
        if checkout is hook.resolver.home:  # watched from the prompt on
            continue
        if hook.session.is_turn_open() and not hook.session.has_snapshot(checkout.root):
            from fdd_hooks.gates.agent.turn import boundaries

            boundaries.watch(hook, effects.book)


def call_goes_ahead(hook: HookContext) -> None:
    if hook.call.needs_recording():
        hook.leaves_work = True
        if hook.event.command:
            from fdd_hooks.gates.agent.turn import runs

            runs.announce(hook.call)
    announced = time.time_ns()
    needs_end = calls.announce(hook.call, announced)
    if any(effects.writes and effects.book.kinds for effects in hook.call.effects()):
        from fdd_hooks.gates.agent.turn import claims

        claims.announce(hook.call, announced)
        needs_end = True
    if needs_end:
        hook.session.store.remove('state', 'checked')
        hook.end_stamp = calls.end_stamp(hook.session, announced)


def after_call(hook: HookContext) -> None:
    event = hook.event
    calls.settle(hook.session, event)
    if hook.session.store.has('open-claims', calls.key(event)):
        from fdd_hooks.gates.agent.turn import claims

        claims.settle(hook.session, event)
    if hook.call.needs_recording():
        from fdd_hooks.gates.agent.turn import runs

        hook.leaves_work = True  # an edit that is under way may void a run
        is_guess = runs.record(hook.call) and event.succeeded is None
        if is_guess and hook.session.mark_exit_codes_unknown():
            hook.decision.messages.append(_NO_EXIT_CODES.format(hook.client.TITLE))


def between_calls(hook: HookContext) -> None:
    if hook.event.name == events.SESSION_END:
        hook.session.end()
        return
    from fdd_hooks.gates.agent.turn import boundaries

    if hook.event.name == events.TURN_END:
        boundaries.end(hook)
        return
    if hook.event.name != events.TURN_START:
        hook.session.prune_others()
    boundaries.begin(hook)
