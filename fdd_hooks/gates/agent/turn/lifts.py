"""Tell at the end of a turn whether a protected file changed while its order rule was lifted."""

from __future__ import annotations

import os

from fdd_hooks import kinds
from fdd_hooks.gates.agent.order_state import OrderState
from fdd_hooks.gates.agent.turn.run_history import RunHistory, guards_files
from fdd_hooks.support import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.order_state import Read, Record
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects
    from fdd_hooks.gates.agent.predict.tool_call import ToolCall
    from fdd_hooks.model import Finding, Trigger

_CLOCK_TICK = 10_000_000  # in nanoseconds; a file's time may lag the clock by this


def announce(call: ToolCall, effects: PredictedEffects, found: list[Finding]) -> None:
    """Before a call that was not denied. Its own edits may void the run that lifted the rule."""
    state, root = OrderState(call.session.store), effects.book.checkout.root
    objected = {(finding.trigger, finding.path) for finding in found}
    for trigger in filter(guards_files, effects.candidates()):
        for path in effects.writes:
            if kinds.protects(trigger, path) and (trigger, path) not in objected:
                state.expect_lifted(trigger.pit.id, f'{root}/{path}')


def was_lifted(run_history: RunHistory, finding: Finding, in_turn: set[str]) -> bool:
    """`in_turn` are the paths that the turn changed."""
    trigger, path = finding.trigger, finding.path or ''
    if run_history.state.was_lifted(trigger.pit.id, f'{run_history.root}/{path}'):
        return True
    if any(_came_before(run_history, read, path) for read in _reads(run_history, trigger, path)):
        return True
    if _has_nothing_to_read(run_history, trigger, path):
        return True
    run = run_history.run_of(trigger)
    if run is None or run['fault']:
        return False
    if not run['voiding']:
        return _came_before(run_history, run, path)
    changed = run_history.changed_since(run)
    if any(globs.match(run['voiding'], earlier) for earlier in changed - in_turn):
        return False
    run_history.check(run, for_good=True)  # so that it lifts no later change
    return path in changed


def may_have_been_lifted(run_history: RunHistory, finding: Finding) -> bool:
    """For a branch that the turn has left, whose files are no longer there to show the order."""
    trigger, path = finding.trigger, finding.path or ''
    if run_history.state.was_ever_lifted(trigger.pit.id, f'{run_history.root}/{path}'):
        return True
    if _reads(run_history, trigger, path) or _has_nothing_to_read(run_history, trigger, path):
        return True
    run = run_history.run_of(trigger)
    return bool(run and not run['fault'])


def _reads(run_history: RunHistory, trigger: Trigger, path: str) -> list[Read]:
    """Those that lift the rule for this path."""
    reads = run_history.reads(trigger.get('unless_read', []), _captures(trigger, path))
    return [read for read in reads if not read['fault']]


def _has_nothing_to_read(run_history: RunHistory, trigger: Trigger, path: str) -> bool:
    return run_history.has_nothing_to_read(trigger.get('unless_read', []), _captures(trigger, path))


def _captures(trigger: Trigger, path: str) -> dict[str, str]:
    return globs.captures(kinds.of(trigger).path_globs(trigger), path) or {}


def _came_before(run_history: RunHistory, record: Record, path: str) -> bool:
    if record['turn'] != run_history.call.session.turn_id():
        return True
    if (
        record['root'] != run_history.root
    ):  # its snapshot is of other files, so the clocks must tell
        return _last_change(run_history.book.checkout.path(path)) >= record['time']
    return run_history.since(record) is None or path in run_history.changed_since(record)


def _last_change(path: str) -> int:
    """A deletion shows in the nearest folder that is left."""
    while not os.path.lexists(path):
        path = os.path.dirname(path)
    return os.lstat(path).st_ctime_ns + _CLOCK_TICK
