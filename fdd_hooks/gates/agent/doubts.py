"""Say so when a call could not be judged in full."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks.clients.event import BEFORE_TOOL
from fdd_hooks.gates.agent.context import HookContext, when
from fdd_hooks.gates.agent.screen import Watch
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.support import text

_NO_TEXT = (
    "fdd could not check this step in full: the tool's input has no text at "
    '`{}`. Rules on paths were applied. A newer fdd-hooks may know this client.'
)
_NO_GIT = 'fdd judged this call without git, so no exception applied. {}'


def watches(book: Rulebook) -> Iterator[Watch]:
    yield Watch(BEFORE_TOOL, when('lacks a text'))
    yield Watch(BEFORE_TOOL, when('is not understood'))


def before_call(hook: HookContext) -> None:
    call, decision = hook.call, hook.decision
    if hook.event.missing_texts and any(effects.book.kinds for effects in call.effects()):
        decision.messages.append(_NO_TEXT.format(hook.event.missing_texts[0]))
    if call.gave_up:
        decision.object('ask', f'fdd: this line cannot be judged: {call.gave_up}.')
    if call.git_failures:
        notice = _NO_GIT.format(text.printable(call.git_failures[0]))
        decision.messages.append(notice)
        if decision.reasons:
            decision.reasons.append(notice)
