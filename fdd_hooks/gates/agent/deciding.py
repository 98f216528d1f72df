"""Run the features of the hooks that answer a step, within the time limits. No fault wedges."""

from __future__ import annotations

import time

from fdd_hooks.clients import event as events
from fdd_hooks.support import watchdog
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from fdd_hooks.gates.agent.context import HookContext

# Processor time for the pits, so that a busy machine does not change a verdict.
TOOL_SECONDS = 10
TURN_SECONDS = 60
# Wall time for the pits and the script hooks together. The clients allow 120 seconds.
CALL_SECONDS = 115

_HANDLERS = {
    events.BEFORE_TOOL: 'before_call',
    events.AFTER_TOOL: 'after_call',
    events.SUB_AGENT_START: 'sub_agent_starts',
}
_FOR_A_PERSON = (
    'fdd: this needs a person, and nobody can be asked here. Do not work around it. Tell the user, '
    'who can {}'
)


def decide(hooks: list[HookContext]) -> None:
    """The team's pits and the personal ones are judged apart, and share one verdict and reply."""
    if not hooks:
        return
    first, last = hooks[0], hooks[-1]
    seconds = TOOL_SECONDS if first.event.is_about_tool else TURN_SECONDS
    for hook in hooks:
        hook.already_told = first.reported + first.notes
        _run_step(hook, _judge, seconds, 'the pits could not be judged')
    for hook in hooks:
        first.decision.share_verdict(last.decision)
        _run_step(hook, _after_judging, CALL_SECONDS, 'the script hooks did not end')
    first.decision.share_verdict(last.decision)
    if first.decision.verdict == 'ask':
        _turn_to_person(hooks)
    for hook in hooks:
        hook.room = first.room
        try:
            _conclude(hook)
        except Exception as error:
            report_late_fault(hook, error)


def _turn_to_person(hooks: list[HookContext]) -> None:
    """The call goes ahead if the person has answered all that either level asks."""
    _run_late(hooks, 'find_answers')
    if any(hook.decision.questions for hook in hooks):
        _run_late(hooks, 'put_questions')
        hooks[0].decision.share_verdict(hooks[-1].decision)
        return
    for hook in hooks:
        hook.decision.verdict = 'allow'


def _run_late(hooks: list[HookContext], handler: str) -> None:
    for hook in hooks:
        for error in hook.run(handler):
            _report_fault(hook, error)


def _judge(hook: HookContext) -> None:
    hook.load_rules()
    for error in hook.run(_HANDLERS.get(hook.event.name, 'between_calls')):
        _report_fault(hook, error)


def _after_judging(hook: HookContext) -> None:
    for error in hook.run('after_judging'):
        _report_fault(hook, error)


def _conclude(hook: HookContext) -> None:
    _fit_to_client(hook.decision, hook.event)
    faults = hook.run('before_reply')
    if hook.event.name == events.BEFORE_TOOL and hook.decision.verdict != 'deny':
        faults += hook.run('call_goes_ahead')
    for error in faults:
        report_late_fault(hook, error)


def _fit_to_client(decision: events.Decision, event: events.Event) -> None:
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


def _run_step(
    hook: HookContext, step: Callable[[HookContext], None], seconds: int, if_late: str
) -> None:
    wall_seconds = max(hook.started + CALL_SECONDS - time.monotonic(), 0.001)
    try:
        watchdog.within(
            wall_seconds, lambda: watchdog.within_processor_time(seconds, lambda: step(hook))
        )
    except (watchdog.Overdue, watchdog.Overworked) as late:
        limit = CALL_SECONDS if isinstance(late, watchdog.Overdue) else seconds
        message = f'fdd: {if_late} within {limit} seconds.'
        if hook.event.name == events.BEFORE_TOOL:
            hook.decision.object('ask', message)
        else:
            hook.decision.messages.append(message)
    except Exception as error:
        _report_fault(hook, error)


def _report_fault(hook: HookContext, error: Exception) -> None:
    """What was decided so far stands."""
    from fdd_hooks.repo import git

    if isinstance(error, git.GitError) and hook.event.name == events.BEFORE_TOOL:
        # Without git, not even the pits that cover the call are known.
        hook.decision.object('ask', notice_of(error, 'ask'))
    notice = notice_of(error, hook.decision.verdict)
    if notice not in hook.decision.messages:
        hook.decision.messages.append(notice)


def report_late_fault(hook: HookContext, error: Exception) -> None:
    decision = hook.decision
    if decision.verdict == 'ask' and not hook.event.can_ask:  # the client might run the tool
        decision.verdict = 'deny'
    decision.messages.append(notice_of(error, decision.verdict))


def notice_of(error: Exception, verdict: str = 'allow') -> str:
    from fdd_hooks.reports import crash
    from fdd_hooks.support import masking, text

    cause = masking.mask(str(error)) if isinstance(error, FddError) else crash.report(error)
    if verdict == 'allow':
        return f'fdd could not check this step, so it goes ahead: {text.printable(cause)}'
    return f'fdd could not check this step in full: {text.printable(cause)}'
