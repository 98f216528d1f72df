"""Judge what a prompt runs or reads with no tool call of its own, such as an `@file`."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks.clients.event import TURN_START
from fdd_hooks.gates.agent import judge
from fdd_hooks.gates.agent.context import HookContext, when
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.gates.agent.screen import Watch
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.reports import wording


def watches(book: Rulebook) -> Iterator[Watch]:
    yield Watch(TURN_START, when('implies a call'))


def between_calls(hook: HookContext) -> None:
    """The person typed the prompt, so there is nothing to ask, and only a block stands."""
    if hook.event.implied_call is None:
        return
    found = judge.findings(ToolCall(hook.event.implied_call, hook.resolver, hook.session))
    if blocked := [finding for finding in found if finding.action == 'block']:
        hook.reported += blocked
        hook.decision.object('deny', wording.paragraphs(blocked))
