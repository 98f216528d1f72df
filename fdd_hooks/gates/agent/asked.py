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
    if prompt is None:
        return
    carries_on = person.says_allow(prompt)  # the prompt before it
    if not carries_on:
        requests.end_latest(hook.session)
    listed = {word for book in hook.resolver.books_in_use() for word in requests.listed_words(book)}
    if not listed:
        return
    if carries_on:
        _take_back(hook, prompt, listed)
    requests.record(hook.session, _asked_for(hook, prompt, listed))


def _take_back(hook: HookContext, prompt: str, listed: set[str]) -> None:
    from fdd_hooks import prompts

    for word in prompts.refused(prompt, listed):
        requests.take_back(hook.session, word)


def _asked_for(hook: HookContext, prompt: str, listed: set[str]) -> list[str]:
    from fdd_hooks import prompts
    from fdd_hooks.clients import slash_commands

    root = hook.resolver.home.root if hook.resolver.home else hook.event.cwd
    asked = prompts.asked_for(prompt, listed)
    for name in slash_commands.expanded_in(prompt, hook.client.NAME, root):
        asked += prompts.asked_for(f'/{name}', listed)
    return asked
