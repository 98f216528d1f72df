"""Say what a prompt asks for, and leave out the findings that it lifts."""

from __future__ import annotations

from fdd_hooks import prompts
from fdd_hooks.authoring.explain import silence
from fdd_hooks.authoring.explain.outcome import Explanation
from fdd_hooks.kinds.shared.order import Precondition
from fdd_hooks.pits.rulebook import Rulebook


def add_triggers(found: Explanation, book: Rulebook) -> None:
    """All that read a prompt, where no call narrows them."""
    branch = book.checkout.branch()
    for pit in book.pits:
        for trigger in pit.triggers:
            if trigger.has(Precondition.unless_asked):
                found.triggers[trigger] = silence.why_not_in_force(pit, branch)


def apply(found: Explanation, books: list[Rulebook], prompt: str) -> None:
    # The hook reads a prompt for all of a rulebook's words at once.
    triggers = [trigger for book in books for pit in book.pits for trigger in pit.triggers]
    listed = {word for trigger in triggers for word in trigger.read(Precondition.unless_asked)}
    reasons = prompts.read(prompt, listed)
    for trigger, why_silent in found.triggers.items():
        words = trigger.read(Precondition.unless_asked)
        found.requests |= {word: reasons[word] for word in words}
        asked = [word for word in words if reasons[word] is None]
        if asked and not why_silent:
            found.silence(trigger, f'the prompt asks for `{asked[0]}`')
