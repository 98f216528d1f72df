"""The check of what a turn changed, which shows what no reading of a call could predict."""

from __future__ import annotations

import time

from fdd_hooks.clients import event as events
from fdd_hooks.gates.agent.context import HookContext, when
from fdd_hooks.gates.agent.screen import ANYTHING, EVERY_EVENT, Watch
from fdd_hooks.gates.agent.turn import calls, progress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.pits.rulebook import Rulebook


def watches(book: Rulebook) -> Iterator[Watch]:
    for event in EVERY_EVENT:
        if event not in (events.BEFORE_TOOL, events.AFTER_TOOL):
            yield Watch(event)
    yield Watch(events.BEFORE_TOOL, when('leaves home'))
    yield Watch(events.BEFORE_TOOL, when('warns or asks'))
    yield Watch(events.BEFORE_TOOL, when('may write unseen'), when('may go ahead'))
    yield Watch(events.BEFORE_TOOL, ('written', ANYTHING), when('may go ahead'))
    # Where this hook is skipped, the launcher stamps the call's end.
    yield Watch(events.AFTER_TOOL, when('may write unseen'), may_be_skipped=True)
    yield Watch(events.AFTER_TOOL, ('written', ANYTHING), may_be_skipped=True)
    if not book.is_personal:  # a file that is gone has no time to compare with that stamp
        yield Watch(events.AFTER_TOOL, ('deleted', ANYTHING))
    elif book.kinds:  # it stamps the end of only the team's claims
        yield Watch(events.AFTER_TOOL, ('written', ANYTHING))


def before_call(hook: HookContext) -> None:
    if hook.reported and (hook.decision.verdict == 'allow' or hook.event.can_ask):
        from fdd_hooks.gates.agent.turn import raised

        raised.note(hook.session, hook.reported)
    for effects in hook.call.effects():
        checkout = effects.book.checkout
        if checkout is hook.resolver.home:  # watched from the prompt on
            continue
        if progress.is_open(hook.session) and not progress.is_watched(hook.session, checkout.root):
            from fdd_hooks.gates.agent.turn import boundaries

            boundaries.watch(hook, effects.book)


def call_goes_ahead(hook: HookContext) -> None:
    call, announced = hook.call, time.time_ns()
    needs_end = calls.announce(call, announced)
    if needs_end and (hook.event.in_background or (call.reading and call.reading.background)):
        from fdd_hooks.gates.agent.turn import background

        background.note_call(call)
    if any(effects.writes and effects.book.kinds for effects in call.effects()):
        from fdd_hooks.gates.agent.turn import claims

        claims.announce(call, announced)
        needs_end = True
    if needs_end:
        progress.note_more_work(hook.session)
        hook.end_stamp = calls.end_stamp(hook.session, announced)


def after_call(hook: HookContext) -> None:
    from fdd_hooks.gates.agent.turn import claims

    calls.settle(hook.session, hook.event)
    claims.settle(hook.session, hook.event)
    if hook.event.in_background:
        from fdd_hooks.gates.agent.turn import background

        background.note_task(hook.session)


def between_calls(hook: HookContext) -> None:
    if hook.event.name == events.SESSION_END:
        progress.note_session_end(hook.session)
        return
    from fdd_hooks.gates.agent.turn import boundaries

    if hook.event.name == events.TURN_END:
        boundaries.end(hook)
        return
    if hook.event.name != events.TURN_START:
        hook.session.prune_others()
    boundaries.begin(hook)
