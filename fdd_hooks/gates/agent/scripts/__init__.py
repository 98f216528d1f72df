"""Choose the script hooks that an event calls for, and run them as a chain."""

from __future__ import annotations

import os
import time

from fdd_hooks.clients import event as events
from fdd_hooks.gates.agent.screen import EVERY_EVENT, Watch
from fdd_hooks.gates.agent.topics import Marks, Record, Values
from fdd_hooks.support import watchdog
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.gates.agent.context import HookContext
    from fdd_hooks.pits.records import ScriptHook
    from fdd_hooks.pits.rulebook import Rulebook

CHAIN_SECONDS = 110  # from the start of the hook call; the clients allow 120


class _CallPaths(Record):
    paths: list[str]


_PATHS_OF_CALL = Values('paths', _CallPaths, for_one_turn=True)
_UNTRUSTED = Marks('untrusted')  # the notices that were given


def watches(book: Rulebook) -> Iterator[Watch]:
    """Every event, since a call may act on a worktree whose scripts differ."""
    if book.script_hooks:
        for event in EVERY_EVENT:
            yield Watch(event, may_be_skipped=not _has_script_after_calls(book))


def guarded_globs(book: Rulebook) -> list[str]:
    return [glob for script in book.script_hooks for glob in script['when_paths']]


def after_judging(hook: HookContext) -> None:
    is_denied = hook.decision.verdict == 'deny' and hook.event.name == events.BEFORE_TOOL
    if is_denied or hook.event.repeats_call:
        return
    book = _book(hook)
    if book is None:
        return
    if hook.event.name == events.BEFORE_TOOL:
        _remember_paths(hook, book)
    for script in book.script_hooks:
        if hook.event.name in script['events'] and _applies(hook, book, script):
            if not _may_run(hook, book, script):
                continue
            from fdd_hooks.gates.agent.scripts import run

            seconds_left = max(hook.started + CHAIN_SECONDS - time.monotonic(), 0.01)
            seconds = min(script['timeout'], seconds_left)
            if not run.run(hook, book.checkout, script, _paths(hook, book), seconds):
                return


def _has_script_after_calls(book: Rulebook) -> bool:
    return any(events.AFTER_TOOL in script['events'] for script in book.script_hooks)


def _may_run(hook: HookContext, book: Rulebook, script: ScriptHook) -> bool:
    """If not, tell the person."""
    from fdd_hooks.gates.agent.trust import record
    from fdd_hooks.support import text

    try:
        parts = record.untrusted(book.checkout, script)
    except FddError as error:
        parts, cause = [], f'its origin cannot be told: {error}'
    else:
        if not parts:
            return True
        cause = (
            f'it is not trusted: {record.describe(parts)} came neither from the default branch nor '
            'from this checkout. A person can read that, then run `fdd trust`.'
        )
    notice = text.printable(f'fdd: the script hook `{script["name"]}` did not run, since {cause}')
    if script['on_error'] == 'deny' and hook.event.name == events.BEFORE_TOOL:
        hook.decision.object('ask', notice)
    elif _UNTRUSTED.mark(hook.session, f'{notice} {[part.digest() for part in parts]}'):
        hook.decision.messages.append(notice)
    return False


def _paths(hook: HookContext, book: Rulebook) -> list[str]:
    """What the tool call touches in one checkout."""
    paths: list[str] = []
    for effects in hook.call.effects():
        if effects.book is book:
            paths += [*effects.writes, *effects.reads, *effects.searched]
    if hook.event.name == events.AFTER_TOOL:
        earlier = _PATHS_OF_CALL.read(hook.session, _call_key(hook))
        paths += earlier.paths if earlier else []
    return list(dict.fromkeys(paths))


def _remember_paths(hook: HookContext, book: Rulebook) -> None:
    """After the call, a file that it removed can no longer be found."""
    if not _has_script_after_calls(book):
        return
    writes = [write for effects in hook.call.effects() for write in effects.writes.values()]
    if any(content is None for _, content in writes):
        _PATHS_OF_CALL.write(hook.session, _call_key(hook), _CallPaths(paths=_paths(hook, book)))


def _call_key(hook: HookContext) -> str:
    return f'{hook.event.cwd} {hook.event.arguments}'


def _book(hook: HookContext) -> Rulebook | None:
    """Of the working tree acted on. Another repository's scripts are not ours to run."""
    home = hook.resolver.home
    if home is None:
        return None
    for effects in reversed(hook.call.effects()):
        acts = effects.commands or effects.writes
        if acts and os.path.samefile(effects.book.checkout.common_dir, home.common_dir):
            return effects.book
    return hook.resolver.book(home)


def _applies(hook: HookContext, book: Rulebook, script: ScriptHook) -> bool:
    names = {hook.event.tool.lower(), hook.event.client_tool.lower()}
    if script['when_tools'] and names.isdisjoint(script['when_tools']):
        return False
    if script['when_paths']:
        from fdd_hooks.support import globs

        if not any(globs.match(script['when_paths'], path) for path in _paths(hook, book)):
            return False
    if not script['when_command']:
        return True
    from fdd_hooks.support.patterns import Pattern

    pattern = Pattern(*script['when_command'])
    command_texts = [each for effects in hook.call.effects() for each in effects.command_texts]
    try:
        return watchdog.watching_matches(
            lambda: any(each.matches(pattern) for each in command_texts)
        )
    except watchdog.Stuck:
        return True
