"""`action: confirm`: put a pit's question to the model once, and let it through if it repeats.

The check of a turn comes in by `questions.py`.
"""

from __future__ import annotations

from fdd_hooks.clients.event import BEFORE_TOOL, SESSION_END, TURN_END, TURN_START
from fdd_hooks.gates.agent.confirm import questions
from fdd_hooks.gates.agent.context import HookContext, stored, when
from fdd_hooks.gates.agent.screen import Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.model import Finding
    from fdd_hooks.pits.rulebook import Rulebook

_BEFORE_A_CALL = 'Think this over. To go on, repeat the same call, and it will go ahead.'
_ENDINGS = (TURN_START, TURN_END, SESSION_END)


def watches(book: Rulebook) -> Iterator[Watch]:
    yield Watch(BEFORE_TOOL, when('has a question'))
    yield Watch(TURN_END, when('has a question'))
    for event in _ENDINGS:
        yield Watch(event, stored(questions.OPEN_TOPIC))


def before_call(hook: HookContext) -> None:
    found = [finding for finding in hook.reported if finding.action == 'confirm']
    hook.reported = [finding for finding in hook.reported if finding not in found]
    waiting = [each for each in found if not questions.is_answered(hook.session, each, hook.event)]
    if _is_denied_anyway(hook):  # a repeat would not go ahead, so this try does not count
        _deny(hook, waiting, '')
    elif news := [finding for finding in waiting if not questions.was_put(hook, finding)]:
        _ask(hook, news)
    else:
        questions.settle(hook, waiting)


def _is_denied_anyway(hook: HookContext) -> bool:
    is_blocked = any(finding.action == 'block' for finding in hook.already_told)
    return is_blocked or hook.decision.verdict == 'deny'


def _ask(hook: HookContext, found: list[Finding]) -> None:
    from fdd_hooks.reports import wording

    hook.reported += found
    can_be_repeated = questions.put(hook, found)
    if not can_be_repeated:  # the call would be denied for ever
        for finding in found:
            finding.action = 'warn'
        hook.decision.warn(wording.paragraphs(found))
        return
    _deny(hook, found, _BEFORE_A_CALL)


def _deny(hook: HookContext, found: list[Finding], how_to_go_on: str) -> None:
    from fdd_hooks.reports import wording

    for finding in found:
        questions.word_next_step(finding, how_to_go_on)
    told = set(map(_gist, hook.already_told))
    if reason := wording.paragraphs(each for each in found if _gist(each) not in told):
        hook.decision.object('deny', reason)


def _gist(finding: Finding) -> tuple[str | None, ...]:
    """The same for a team's and a personal copy of one pit."""
    return finding.pit.id, finding.action, finding.message, finding.path, finding.detail


def after_judging(hook: HookContext) -> None:
    if hook.event.name == TURN_END and hook.decision.verdict == 'deny':  # the turn goes on
        questions.put(hook, [finding for finding in hook.reported if finding.action == 'confirm'])
    elif hook.event.name in _ENDINGS and not _is_in_mid_turn(hook):
        questions.close(hook)


def _is_in_mid_turn(hook: HookContext) -> bool:
    """Some clients deliver a send-back as a prompt."""
    if hook.event.name != TURN_START:
        return False
    return questions.are_of_this_turn(hook.session)
