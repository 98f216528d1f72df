"""Choose the script hooks that an event calls for, and run them as a chain."""

from __future__ import annotations

import os
import time

from fdd_hooks import watchdog
from fdd_hooks.gates.agent import event as events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from fdd_hooks.gates.agent.lifecycle import Moment
    from fdd_hooks.pits.rulebook import Rulebook

    Hook = dict[str, Any]

CHAIN_SECONDS = 110  # from the start of the hook call; the clients allow 120


def run_chain(moment: Moment) -> None:
    book = _book(moment)
    if book is None:
        return
    if moment.event.name == events.BEFORE_TOOL:
        _remember_paths(moment, book)
    for hook in book.script_hooks:
        if moment.event.name in hook['events'] and _applies(moment, book, hook):
            from fdd_hooks.gates.agent import script_run

            seconds = min(hook['timeout'], moment.started + CHAIN_SECONDS - time.monotonic())
            if not script_run.run(moment, book.checkout, hook, max(seconds, 0.01)):
                return


def paths_in(moment: Moment, root: str) -> list[str]:
    """What the tool call touches in one checkout."""
    paths = [
        path
        for acts in moment.call.acts()
        if acts.book.checkout.root == root
        for path in (*acts.writes, *acts.reads, *acts.searched)
    ]
    if moment.event.name == events.AFTER_TOOL:
        paths += moment.session.read('paths', _call_key(moment)) or []
    return list(dict.fromkeys(paths))


def _remember_paths(moment: Moment, book: Rulebook) -> None:
    """After the call, a file that it removed can no longer be found."""
    if any(events.AFTER_TOOL in hook['events'] for hook in book.script_hooks):
        removes = any(new is None for acts in moment.call.acts() for _, new in acts.writes.values())
        if removes:
            moment.session.write('paths', _call_key(moment), paths_in(moment, book.checkout.root))


def _call_key(moment: Moment) -> str:
    return f'{moment.event.cwd} {moment.event.arguments()}'


def _book(moment: Moment) -> Rulebook | None:
    """Of the working tree acted on. Another repository's scripts are not ours to run."""
    home = moment.places.home
    if home is None:
        return None
    is_tool = moment.event.name in (events.BEFORE_TOOL, events.AFTER_TOOL)
    acted_on = [a for a in moment.call.acts() if a.commands or a.writes] if is_tool else []
    for acts in reversed(acted_on):
        if os.path.samefile(acts.book.checkout.common_dir, home.common_dir):
            return acts.book
    return moment.places.book(home)


def _applies(moment: Moment, book: Rulebook, hook: Hook) -> bool:
    event = moment.event
    names = {event.tool.lower(), events.text_at(event.payload, 'tool_name').lower()}
    if hook['when_tools'] and names.isdisjoint(hook['when_tools']):
        return False
    if hook['when_paths']:
        from fdd_hooks import globs

        paths = paths_in(moment, book.checkout.root)
        if not any(globs.match(hook['when_paths'], path) for path in paths):
            return False
    if not hook['when_command']:
        return True
    from fdd_hooks.patterns import Pattern

    pattern = Pattern(*hook['when_command'])
    phrases = [phrase for acts in moment.call.acts() for phrase in acts.phrases]
    try:
        return watchdog.watching_matches(lambda: any(map(pattern.is_in_phrase, phrases)))
    except watchdog.Stuck:
        return True
