"""`unless_called`: record the tool calls that a trigger waits for.

A call counts as a run does, from its end. Unlike a run, one that fails leaves an earlier one
standing: some clients send no event for it, and a failed look-up unlearns nothing.
"""

from __future__ import annotations

import time

from fdd_hooks.clients.event import BEFORE_TOOL
from fdd_hooks.gates.agent.order.history import RunHistory, call_key, guards_files
from fdd_hooks.gates.agent.order.state import FAILED, UNFINISHED, OrderState, RunRecord
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.gates.agent.topics import Values
from fdd_hooks.kinds.shared import order, tool_names
from fdd_hooks.kinds.shared.order import Precondition
from fdd_hooks.support import masking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.model import Trigger
    from fdd_hooks.pits.rulebook import Rulebook

# By tool. A client may name the server in one event before the call, and in none after it.
_FULL_NAMES = Values('mcp-names', str, for_one_turn=True)


def start(call: ToolCall) -> bool:
    """Before a call that was not denied, so that an edit meanwhile voids it. Tell if any waits."""
    if call.event.repeats_call:
        _FULL_NAMES.write(call.session, call.event.client_tool, '\n'.join(call.event.tool_names()))
    is_awaited = False
    for history, trigger, run in _awaited(call):
        if guards_files(trigger):
            run.snapshot = history.outline
        history.state.start_call(run.replace(fault=UNFINISHED))
        is_awaited = True
    return is_awaited


def finish(call: ToolCall) -> None:
    event = call.event
    for history, trigger, run in _awaited(call):
        started = history.state.take_started_call(run)
        if not event.has_returned and event.succeeded is False:
            run.fault = FAILED
        elif started and started.fault != UNFINISHED:
            run.fault = started.fault
        if run.fault:
            earlier = history.state.run(run.root, run.key)
            if earlier is None or earlier.fault:
                history.state.save_run(run)
            continue
        if started:  # what the tool itself has written
            history.allow_changes_since(run.replace(snapshot=started.snapshot))
        if run.voiding or guards_files(trigger):
            run.snapshot = history.outline
        history.replace_run(run)
        history.state.note_checkout(run.root)


def _awaited(call: ToolCall) -> Iterator[tuple[RunHistory, Trigger, RunRecord]]:
    """The call as a run that counts, once for each checkout and key that waits for it."""
    names = _names(call)
    for book in _books(call):
        history = RunHistory(call, book)
        for key, trigger in {call_key(each): each for each in history.triggers}.items():
            name = tool_names.first_match(trigger.read(Precondition.unless_called), names)
            if name is None:
                continue
            run = RunRecord(
                root=history.root,
                what=masking.mask(name),
                fault='',
                turn=call.session.turn_id(),
                time=time.time_ns(),
                key=key,
                voiding=order.voiding_globs(trigger),
                options=[],
                rewrote=[],
                output=[],
            )
            yield history, trigger, run


def _names(call: ToolCall) -> list[str]:
    names = call.event.tool_names()
    tool = tool_names.without_server(names)
    if tool is None:
        return names
    if call.event.name == BEFORE_TOOL:  # this call may go to another server than the last
        _FULL_NAMES.remove(call.session, tool)
    full_names = _FULL_NAMES.read(call.session, tool)
    return [*full_names.split('\n'), call.event.client_tool] if full_names else names


def _books(call: ToolCall) -> list[Rulebook]:
    """A call is made in no folder, so it counts in each checkout that has asked for one."""
    books = call.resolver.books_in_use()
    for root in OrderState(call.session).noted_checkouts():
        checkout = call.resolver.owner(root)
        if checkout and checkout.root == root:
            books.append(call.resolver.book(checkout))
    return list(dict.fromkeys(books))
