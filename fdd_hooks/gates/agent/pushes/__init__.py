"""Before a push, judge its commits as CI would, where no git hook of ours has seen them."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks import clients
from fdd_hooks.clients.event import BEFORE_TOOL
from fdd_hooks.gates.agent.context import HookContext, when
from fdd_hooks.gates.agent.pushes import commit_hook
from fdd_hooks.gates.agent.screen import Watch
from fdd_hooks.pits.rulebook import Rulebook

HOW_TO_SPLIT = 'Run the line without the push, then push in a call of its own.'


def watches(book: Rulebook) -> Iterator[Watch]:
    yield Watch(BEFORE_TOOL, ('program', ('git',)), ('words', ('push',)), when('may go ahead'))


def before_call(hook: HookContext) -> None:
    if hook.event.is_replayed or hook.decision.verdict == 'deny':  # a replay lacks the commits
        return
    for effects in hook.call.effects():
        book = effects.book
        pushes = [command for command in effects.commands if 'push' in command.words]
        if not pushes or book.is_personal or not book.kinds or not book.checkout.has_git:
            continue
        runs_hooks = hook.client.NAME not in clients.WITHOUT_GIT_HOOKS
        if runs_hooks and commit_hook.calls_us(book.checkout):
            continue
        from fdd_hooks.gates.agent.pushes import review

        for command in pushes:
            review.check(hook, book, command)
