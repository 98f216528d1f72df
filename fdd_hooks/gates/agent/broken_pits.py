"""Tell the person, once in a session, of each pit that cannot be loaded."""

from __future__ import annotations

from fdd_hooks.clients import event as events
from fdd_hooks.gates.agent.screen import EVERY_EVENT, Watch
from fdd_hooks.gates.agent.topics import Marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.gates.agent.context import HookContext
    from fdd_hooks.pits.rulebook import Rulebook

_REPORTED = Marks('broken')
_UNHEARD = (events.SESSION_END, events.COMPACTION, events.SUB_AGENT_START)


def watches(book: Rulebook) -> Iterator[Watch]:
    if book.has_errors:
        for event in EVERY_EVENT:
            yield Watch(event, may_be_skipped=True)


def after_judging(hook: HookContext) -> None:
    if hook.event.name in _UNHEARD:
        return
    for book in hook.resolver.books.values():
        for problem in book.errors:
            if _REPORTED.mark(hook.session, f'{problem.path} {problem.message}'):
                from fdd_hooks.reports import wording

                hook.decision.messages.append(wording.unenforced(problem))
