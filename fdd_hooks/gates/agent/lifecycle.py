"""What is done at each of a session's events. Most calls need none of the modules imported late."""

from __future__ import annotations

import os
import time

from fdd_hooks import clients
from fdd_hooks.clients import event as events
from fdd_hooks.gates.agent.turn import calls
from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.context import HookContext

_STAMP_SECONDS = 60
_NO_EXIT_CODES = (
    'fdd: {} does not say how commands end in this session, so `unless_ran` counts every run.'
)
_NO_TEXT = (
    "fdd could not check this step in full: the tool's input has no text at "
    '`{}`. Rules on paths were applied. A newer fdd-hooks may know this client.'
)
_FOR_A_PERSON = (
    'fdd: this needs a person, and nobody can be asked here. Do not work around it. Tell the user, '
    'who can {}'
)


def load_rules(hook: HookContext) -> None:
    if hook.resolver.home:
        hook.resolver.book(hook.resolver.home)


def apply_pits(hook: HookContext) -> None:
    event = hook.event
    _stamp_last_call(hook)
    load_rules(hook)
    if event.lost_context:
        hook.session.forget_delivered_notes()
    if event.name == events.BEFORE_TOOL:
        _before_tool(hook)
    elif event.name == events.AFTER_TOOL:
        _after_tool(hook)
    elif event.name == events.SESSION_END:
        hook.session.end()
    else:
        _between_turns(hook)
    if event.implied_call:
        _judge_implied_call(hook, event.implied_call)
    if event.name not in (events.SESSION_END, events.COMPACTION):
        _report_broken_pits(hook)


def run_scripts(hook: HookContext) -> None:
    if hook.event.repeats_call:
        return
    if hook.decision.verdict == 'deny' and hook.event.name == events.BEFORE_TOOL:
        return
    if any(book.script_hooks for book in hook.resolver.books.values()):
        from fdd_hooks.gates.agent import scripts

        scripts.run_chain(hook)


def conclude(hook: HookContext) -> None:
    """Fit the decision to what this client can do at this event."""
    event, decision = hook.event, hook.decision
    if decision.verdict == 'ask' and event.can_ask:  # the reason goes to the person alone
        decision.context += decision.reasons
    elif decision.verdict == 'ask':
        step = 'make the change.'
        if event.command:
            from fdd_hooks.support import masking

            step = f'run it themselves: {masking.quote(event.command, 2000)}'
        decision.object('deny', _FOR_A_PERSON.format(step))
    if event.repeats_call:
        decision.context, decision.messages = [], []
    if not event.shows_messages:
        decision.context += events.relayed(decision.messages, decision.reasons + decision.context)
        decision.messages = []
    if decision.context or hook.notes or hook.session.has_held_notes():
        from fdd_hooks.gates.agent import delivery

        delivery.deliver(hook)
    if event.starts_sub_agent and event.name == events.BEFORE_TOOL:
        hook.session.enter_sub_agent()
    elif event.starts_sub_agent or event.name == events.TURN_START:
        hook.session.leave_sub_agent()


def claim_writes(hook: HookContext) -> None:
    if hook.event.name != events.BEFORE_TOOL or hook.decision.verdict == 'deny':
        return
    if hook.event.command and hook.call.needs_recording():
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


def _before_tool(hook: HookContext) -> None:
    all_effects = hook.call.effects()
    if hook.event.missing_texts and any(effects.book.kinds for effects in all_effects):
        hook.decision.messages.append(_NO_TEXT.format(hook.event.missing_texts[0]))
    is_unsure = hook.call.gave_up or hook.call.git_failures
    if is_unsure or any(effects.needs_judging() for effects in all_effects):
        from fdd_hooks.gates.agent import judge

        judge.before_tool(hook)
    if hook.resolver.is_personal:
        from fdd_hooks.gates.agent.self_guard import personal

        for reason in personal.reasons(hook.call):
            hook.decision.object('ask', reason)
    elif clients.may_write_switches(hook.event, hook.call.reading):
        from fdd_hooks.gates.agent.self_guard import client_switches, commands

        for reason in commands.worded(list(client_switches.of_writes(hook.call))):
            hook.decision.object('ask', reason)
    for effects in all_effects:
        if any(map(clients.holds_instructions, effects.writes)):
            from fdd_hooks.gates.agent import instructions

            instructions.suggest_skill(hook, effects)
        checkout = effects.book.checkout
        if checkout is hook.resolver.home:  # watched from the prompt on
            continue
        if hook.session.is_turn_open() and not hook.session.has_snapshot(checkout.root):
            from fdd_hooks.gates.agent.turn import boundaries

            boundaries.watch(hook, effects.book)


def _judge_implied_call(hook: HookContext, call: events.Event) -> None:
    """The person typed the prompt, so there is nothing to ask, and only a block stands."""
    from fdd_hooks.gates.agent import judge
    from fdd_hooks.gates.agent.predict.tool_call import ToolCall
    from fdd_hooks.reports import wording

    found = judge.findings(ToolCall(call, hook.resolver, hook.session))
    if blocked := [finding for finding in found if finding.action == 'block']:
        hook.reported += blocked
        hook.decision.object('deny', wording.paragraphs(blocked))


def _after_tool(hook: HookContext) -> None:
    event = hook.event
    if event.found:
        from fdd_hooks.gates.agent import judge

        hook.notes = judge.notes_on_search_results(hook.call)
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


def _between_turns(hook: HookContext) -> None:
    from fdd_hooks.gates.agent import briefing
    from fdd_hooks.gates.agent.turn import boundaries

    if hook.event.name == events.TURN_END:
        boundaries.end(hook)
        return
    if hook.event.name in (events.SESSION_START, events.COMPACTION) and hook.resolver.home:
        hook.session.prune_others()
        book = hook.resolver.book(hook.resolver.home)
        hook.decision.context += briefing.of(book, hook.client.CONTEXT_LIMIT)
    boundaries.begin(hook)


def _report_broken_pits(hook: HookContext) -> None:
    for book in hook.resolver.books.values():
        if not book.has_errors:
            continue
        for problem in book.errors:
            if hook.session.mark_broken_pit(problem.path, problem.message):
                from fdd_hooks.reports import wording

                hook.decision.messages.append(wording.unenforced(problem))


def _stamp_last_call(hook: HookContext) -> None:
    """For `fdd doctor`, which shows when each client last called."""
    if hook.resolver.home is None or hook.resolver.is_personal:
        return
    path = hook.resolver.home.shared_state(f'seen-{hook.client.NAME}')
    try:
        info = os.stat(path)
        if not info.st_size:  # a release without trust wrote it, and `trust/` needs its date
            os.replace(path, f'{path}-before-trust')
        is_fresh = bool(info.st_size) and 0 <= time.time() - info.st_mtime < _STAMP_SECONDS
    except OSError:
        is_fresh = False
    if not is_fresh:
        files.write_state(path, b'1\n')
