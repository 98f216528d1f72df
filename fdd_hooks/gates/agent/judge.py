"""Judge the predicted effects of a tool call by the pits."""

from __future__ import annotations

from fdd_hooks.clients.event import AFTER_TOOL, BEFORE_TOOL
from fdd_hooks.gates.agent.context import HookContext, when
from fdd_hooks.gates.agent.screen import Watch
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.gates.agent.predict.effects import PredictedEffects
    from fdd_hooks.gates.agent.predict.tool_call import ToolCall
    from fdd_hooks.model import Finding
    from fdd_hooks.pits.rulebook import Rulebook


def watches(book: Rulebook) -> Iterator[Watch]:
    """The kinds declare them, as each trigger's prefilters."""
    first_fields = set()
    for number, parsed in book.parsed_files():
        for conditions in parsed.get('prefilters', ()):
            yield Watch(BEFORE_TOOL, *conditions, pit=number)
            (field, _), *_ = conditions
            first_fields.add(field)
    yield Watch(AFTER_TOOL, when('has found files'), may_be_skipped=True)
    if 'touched' in first_fields:
        yield Watch(AFTER_TOOL, when('may find files'))


def guarded_globs(book: Rulebook) -> list[str]:
    return [glob for _, parsed in book.parsed_files() for glob in parsed.get('guarded', ())]


def before_call(hook: HookContext) -> None:
    if found := findings(hook.call):
        report(hook, found)


def after_call(hook: HookContext) -> None:
    """A search shows which files it touched only when it has run."""
    for effects in hook.call.effects_of_search_results():
        found = _judge(hook.call, effects)
        hook.notes += [finding for finding in found if finding.action == 'note']


def findings(call: ToolCall) -> list[Finding]:
    found = []
    for effects in call.effects():
        for finding in _judge(call, effects):
            finding.root = effects.book.checkout.root
            found.append(finding)
    return found


def _judge(call: ToolCall, effects: PredictedEffects) -> list[Finding]:
    triggers = effects.candidates()
    if not triggers:
        return []
    from fdd_hooks.gates.agent.predict.facts import judge_call

    effects.is_own = lambda path: _is_own(call, effects, path)
    earlier = None
    if any(trigger.needs_session for trigger in triggers):
        from fdd_hooks.gates.agent import order

        earlier = order.history_for(call, effects)
    try:
        return judge_call(triggers, effects, earlier)
    except FddError as error:
        call.git_failures.append(str(error))
        return judge_call(triggers, effects, asks_git=False)


def _is_own(call: ToolCall, effects: PredictedEffects, path: str) -> bool:
    from fdd_hooks.gates.agent import own_files

    return own_files.is_own(call, effects, path)


def report(hook: HookContext, found: list[Finding]) -> None:
    """Have the findings decide the call, and reach the reply and the log. Each needs its `root`."""
    from fdd_hooks.reports import wording

    told = set(map(_gist, hook.already_told))
    news = [finding for finding in found if _gist(finding) not in told]
    hook.notes += [finding for finding in news if finding.action == 'note']
    hook.reported += [finding for finding in found if finding.action != 'note']
    for action, verdict in (('block', 'deny'), ('ask', 'ask')):
        if objections := [finding for finding in news if finding.action == action]:
            hook.decision.object(verdict, wording.paragraphs(objections), objections)
    if warning := wording.paragraphs(f for f in news if f.action == 'warn'):
        hook.decision.warn(warning)


def _gist(finding: Finding) -> tuple[str | None, ...]:
    """The same for a team's and a personal copy of one pit."""
    return finding.pit.id, finding.action, finding.message, finding.path, finding.detail
