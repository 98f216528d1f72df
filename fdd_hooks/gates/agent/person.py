"""Whether a prompt is the person's own. No other prompt may grant or clear anything."""

from __future__ import annotations

from fdd_hooks.clients.event import TURN_START

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.event import Event
    from fdd_hooks.gates.agent.context import HookContext

ALLOW = 'fdd allow'


def prompt_of(hook: HookContext) -> str | None:
    """What the person wrote. None at any other event, and for a prompt that is not theirs."""
    return words_in(hook.event)


def words_in(event: Event) -> str | None:
    """As far as the event alone tells, which is all that a transcript has."""
    if event.name != TURN_START or event.is_notice or event.sub_agent or event.after_send_back:
        return None
    return event.prompt


def says_allow(prompt: str) -> bool:
    first_line, _, _ = prompt.lstrip().partition('\n')
    return first_line.rstrip() == ALLOW
