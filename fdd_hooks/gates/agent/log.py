"""Write what a reply tells of to the repository's log."""

from __future__ import annotations

import os

from fdd_hooks.clients.event import TURN_END
from fdd_hooks.gates.agent.context import HookContext, when
from fdd_hooks.gates.agent.screen import EVERY_EVENT, Watch
from fdd_hooks.pits import rulebook
from fdd_hooks.reports.log import writer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.pits.rulebook import Rulebook


def watches(book: Rulebook) -> Iterator[Watch]:
    for event in EVERY_EVENT:
        yield Watch(event, when('has findings'), may_be_skipped=True)


def before_reply(hook: HookContext) -> None:
    if not hook.reported and not hook.allowed:
        return
    for book in hook.resolver.books.values():
        try:
            _write(hook, book)
        except Exception as error:  # the reply matters more
            from fdd_hooks.reports import crash

            hook.decision.messages.append(f'fdd could not log this step: {crash.report(error)}')


def _write(hook: HookContext, book: Rulebook) -> None:
    found = [finding for finding in hook.reported if finding.root == book.checkout.root]
    is_allowed = bool(hook.allowed) and hook.decision.verdict != 'deny'
    lacks_pit = is_allowed and book is next(iter(hook.resolver.books.values()))
    lacks_pit = lacks_pit and any(not question.findings for question in hook.allowed)
    if book.is_personal:
        if not ((found or lacks_pit) and book.keeps_log and book.checkout.has_git):
            return
        book = rulebook.load(book.checkout)  # the log is the repository's, as is the say over it
        if os.path.exists(book.checkout.path(hook.client.CONFIG)):
            found = writer.beyond(book, found)
    run = ''
    if hook.event.name == TURN_END:  # a turn that is sent back ends again
        run = f'{hook.event.session} {hook.session.turn_id()}'
    writer.write(book, 'agent', found, client=hook.client.NAME, run=run)
    if allowed := [finding for finding in found if is_allowed and finding.action == 'ask']:
        writer.write_outcome(book, [finding.log_key for finding in allowed], writer.ALLOWED)
    if lacks_pit:
        writer.write_allowed_without_pit(book, hook.client.NAME)
