"""Judge the predicted effects of a tool call, by the pits and by the self-guard."""

from __future__ import annotations

from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.context import HookContext
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects
    from fdd_hooks.gates.agent.predict.tool_call import ToolCall
    from fdd_hooks.model import Finding


def before_tool(hook: HookContext) -> None:
    if found := findings(hook.call):
        _apply_findings(hook, found)
    if hook.call.gave_up:
        hook.decision.object('ask', f'fdd: this line cannot be judged: {hook.call.gave_up}.')
    for reason in self_guard_reasons(hook.call):
        hook.decision.object('ask', reason)
    for effects in filter(_has_order_rules, hook.call.effects()):
        if hook.decision.verdict != 'deny' and not hook.call.git_failures:
            from fdd_hooks.gates.agent.turn import lifts

            lifts.announce(hook.call, effects, found)
    for failure in hook.call.git_failures[:1]:
        _report_git_failure(hook, failure)


def _has_order_rules(effects: PredictedEffects) -> bool:
    if not effects.book.recalls_runs:
        return False
    from fdd_hooks.kinds.shared import order

    return any(map(order.is_ordered, effects.candidates()))


def _report_git_failure(hook: HookContext, failure: str) -> None:
    from fdd_hooks.support import text

    notice = f'fdd judged this call without git, so no exception applied. {text.printable(failure)}'
    hook.decision.messages.append(notice)
    if hook.decision.reasons:
        hook.decision.reasons.append(notice)


def findings(call: ToolCall) -> list[Finding]:
    found = []
    for effects in call.effects():
        for finding in _judge(call, effects):
            finding.root = effects.book.checkout.root
            found.append(finding)
    return found


def notes_on_search_results(call: ToolCall) -> list[Finding]:
    """A search shows which files it touched only when it has run."""
    notes = []
    for effects in call.effects_of_search_results():
        notes += [finding for finding in _judge(call, effects) if finding.action == 'note']
    return notes


def self_guard_reasons(call: ToolCall) -> list[str]:
    reasons = []
    for effects in call.effects():
        try:
            reasons += _self_guard_reasons(effects)
        except FddError as error:
            call.git_failures.append(str(error))
            reasons.append("fdd: this may weaken the rules. That is a person's decision.")
    return list(dict.fromkeys(reasons))


def _self_guard_reasons(effects: PredictedEffects) -> list[str]:
    reasons = []
    if effects.may_weaken_rules():
        from fdd_hooks.gates.agent.self_guard import commands

        reasons += commands.reasons(effects)
    if effects.may_grant_trust():
        from fdd_hooks.gates.agent.self_guard import trust

        reasons += trust.reasons(effects)
    return reasons


def _judge(call: ToolCall, effects: PredictedEffects) -> list[Finding]:
    triggers = effects.candidates()
    if not triggers:
        return []
    from fdd_hooks.gates.agent.predict.facts import judge_call

    earlier = None
    if _has_order_rules(effects):
        from fdd_hooks.gates.agent.turn.run_history import RunHistory

        earlier = RunHistory(call, effects.book)
    try:
        return judge_call(triggers, effects, earlier)
    except FddError as error:
        call.git_failures.append(str(error))
        return judge_call(triggers, effects, asks_git=False)


def _apply_findings(hook: HookContext, found: list[Finding]) -> None:
    from fdd_hooks.reports import wording

    told = set(map(_gist, hook.already_told))
    news = [finding for finding in found if _gist(finding) not in told]
    hook.notes = [finding for finding in news if finding.action == 'note']
    hook.reported = [finding for finding in found if finding.action != 'note']
    for action, verdict in (('block', 'deny'), ('ask', 'ask')):
        if reason := wording.paragraphs(f for f in news if f.action == action):
            hook.decision.object(verdict, reason)
    if warning := wording.paragraphs(f for f in news if f.action == 'warn'):
        hook.decision.warn(warning)
    if hook.decision.verdict == 'allow' or hook.event.can_ask:
        for finding in found:
            if finding.action in ('ask', 'warn') and finding.path:
                hook.session.mark_raised(finding.pit.id, finding.path)


def _gist(finding: Finding) -> tuple[str | None, ...]:
    """The same for a team's and a personal copy of one pit."""
    return finding.pit.id, finding.action, finding.message, finding.path, finding.detail
