"""What the gate is given in place of the present: a recorded branch, and a session in memory."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from fdd_hooks.clients.event import Event
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.gates.agent.resolver import CheckoutResolver
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.pits import rulebook
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import paths

if TYPE_CHECKING:
    from fdd_hooks.clients import Client

# Those that reach a verdict from the call and the session, and neither run nor keep anything.
_REPLAYED_FEATURES = (
    *('judge', 'self_guard', 'trust', 'doubts'),
    *('person', 'asked', 'consent', 'own_files'),
)
_MOST_KEYS = 1000
_MOST_PATHS = 20_000


class PastCheckout(Checkout):
    """This checkout, on the branch that a call was made on."""

    def __init__(self, checkout: Checkout) -> None:
        super().__init__(checkout.root, checkout.git_dir)
        self.todays_branch = self.past_branch = checkout.branch()
        self.other_repositories: dict[str, Checkout] = {}  # that the session made, by root
        self.book = rulebook.load(self)
        self._ignores_case = checkout.ignores_case()
        self._is_ignored: dict[str, bool] = {}

    def branch(self) -> str | None:
        return self.past_branch

    def ignores_case(self) -> bool:
        return self._ignores_case

    def ignored(self, paths: list[str]) -> set[str]:
        if len(self._is_ignored) > _MOST_PATHS:
            self._is_ignored.clear()
        if new := [path for path in paths if path not in self._is_ignored]:
            ignored = git.ignored(self.root, new)
            self._is_ignored |= {path: path in ignored for path in new}
        return {path for path in paths if self._is_ignored[path]}


class PastResolver(CheckoutResolver):
    """Only this checkout's pits are replayed."""

    is_replay = True

    def __init__(self, cwd: str, checkout: PastCheckout) -> None:
        self.checkout = checkout
        super().__init__(cwd, checkout.root)
        self.books[checkout.root] = checkout.book

    def nearest(self, folder: str) -> Checkout | None:
        if folder == self.checkout.root:
            return self.checkout
        for root, other in self.checkout.other_repositories.items():
            if paths.holds(root, self.real(folder)):
                return other
        found = super().nearest(folder)
        return self.checkout if found and found.root == self.checkout.root else found

    def owner(self, folder: str) -> Checkout | None:
        return self.checkout if super().owner(folder) is self.checkout else None

    def ignored(self, checkout: Checkout, paths: list[str]) -> set[str]:
        return self.checkout.ignored(paths)


class MemorySession(Session):
    def __init__(self) -> None:
        super().__init__(None, '')
        self._topics: defaultdict[str, dict[str, object]] = defaultdict(dict)

    def is_writable(self) -> bool:
        return True

    def mark(self, topic: str, key: str) -> bool:
        return not self.has(topic, key) and self.write(topic, key, None)

    def has(self, topic: str, key: str) -> bool:
        return key in self._topics[topic]

    def names(self, topic: str) -> list[str]:
        return list(self._topics[topic] if topic else self._topics)

    def overwrite(self, topic: str, key: str, value: object) -> None:
        self.write(topic, key, value)

    def write(self, topic: str, key: str, value: object) -> bool:
        self.remove(topic, key)
        self._topics[topic][key] = value
        self.keep_latest(topic, _MOST_KEYS)
        return True

    def read(self, topic: str, key: str) -> object:
        return self._topics[topic].get(key)

    def remove(self, topic: str, key: str) -> bool:
        was_there = self.has(topic, key)
        self._topics[topic].pop(key, None)
        return was_there

    def values(self, topic: str) -> list[object]:
        return list(self._topics[topic].values())

    def clear(self, topic: str) -> None:
        self._topics[topic].clear()

    def keep_latest(self, topic: str, count: int) -> None:
        entries = self._topics[topic]
        while len(entries) > count:
            del entries[next(iter(entries))]


class PastHook(HookContext):
    def __init__(
        self, event: Event, client: Client, checkout: PastCheckout, session: MemorySession
    ) -> None:
        event.is_replayed = True
        super().__init__(event, client, lambda cwd, _: PastResolver(cwd, checkout))
        self.session = session
        self.call = ToolCall(event, self.resolver, session)

    def run(self, handler: str) -> list[Exception]:
        """A fault leaves the call unjudged."""
        for fault in super().run(handler):
            raise fault
        return []

    def _is_watched(self, event: str, feature: str) -> bool:
        return feature in _REPLAYED_FEATURES and super()._is_watched(event, feature)
