"""`unless_asked`: note what each of the person's prompts asks for."""

from __future__ import annotations

from fdd_hooks.clients.event import TURN_START
from fdd_hooks.gates.agent import person
from fdd_hooks.gates.agent.context import HookContext, stored
from fdd_hooks.gates.agent.order import requests
from fdd_hooks.gates.agent.screen import Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.pits.rulebook import Rulebook


def watches(book: Rulebook) -> Iterator[Watch]:
    if requests.listed_words(book):
        yield Watch(TURN_START)
    # A request must not outlive a prompt that came while its pit was away, as on another branch.
    yield Watch(TURN_START, stored(requests.LATEST_TOPIC))


def between_calls(hook: HookContext) -> None:
    prompt = person.prompt_of(hook)
    if prompt is not None:
        requests.record(hook.session, hook.resolver.books_in_use(), prompt)
