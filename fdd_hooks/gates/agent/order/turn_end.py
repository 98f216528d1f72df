"""Which findings at the end of a turn the session's runs and reads answer.

This is all that the turn's check knows of order rules and `must_run`.
"""

from __future__ import annotations

import os

from fdd_hooks import kinds
from fdd_hooks.gates.agent.order import required_commands
from fdd_hooks.gates.agent.order.history import RunHistory
from fdd_hooks.gates.agent.order.state import Attempt, ReadRecord, RunRecord
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.gates.agent.snapshots.since import Since
from fdd_hooks.kinds.shared import order
from fdd_hooks.kinds.shared.order import Precondition
from fdd_hooks.model import Finding, Trigger
from fdd_hooks.support import globs

_CLOCK_TICK = 10_000_000  # in nanoseconds; a file's time may lag the clock by this


def unanswered(call: ToolCall, turn: Since, found: list[Finding]) -> list[Finding]:
    """Less the changes that were made with their precondition met, and the commands that passed."""
    history = RunHistory(call, turn.book)
    ordered = [each for each in found if order.is_ordered(each.trigger) and not each.error]
    in_turn = {change.path for change in turn.all_changes()} if ordered else set()
    answered = {each for each in ordered if _was_precondition_met(history, each, in_turn)}
    for finding in found:
        if finding.run and not finding.error and _has_passed(history, finding.run):
            answered.add(finding)
    return [finding for finding in found if finding not in answered]


def may_be_answered(call: ToolCall, turn: Since, finding: Finding) -> bool:
    """For a branch that the turn has left, whose files are no longer there to show the order."""
    trigger, path = finding.trigger, finding.path or ''
    if not order.is_ordered(trigger):
        return False
    history = RunHistory(call, turn.book)
    if history.was_asked(trigger):
        return True
    if history.state.was_any_version_allowed(trigger.pit.id, f'{history.root}/{path}'):
        return True
    if _reads(history, trigger, path) or _has_nothing_to_read(history, trigger, path):
        return True
    return any(not run.fault for run in history.runs_of(trigger))


def _has_passed(history: RunHistory, required: str) -> bool:
    commands = required_commands.of_line(required, history.root)
    return bool(commands) and all(map(history.has_passed, commands))


def _was_precondition_met(history: RunHistory, finding: Finding, in_turn: set[str]) -> bool:
    """`in_turn` are the paths that the turn changed."""
    trigger, path = finding.trigger, finding.path or ''
    if history.was_asked(trigger):
        return True
    if history.state.is_version_allowed(trigger.pit.id, f'{history.root}/{path}'):
        return True
    if any(_came_before(history, read, path) for read in _reads(history, trigger, path)):
        return True
    if _has_nothing_to_read(history, trigger, path):
        return True
    return any(_allowed(history, run, path, in_turn) for run in history.runs_of(trigger))


def _allowed(history: RunHistory, run: RunRecord, path: str, in_turn: set[str]) -> bool:
    if run.fault:
        return False
    if not run.voiding:
        return _came_before(history, run, path)
    changed = history.changed_since(run)
    if any(globs.match(run.voiding, earlier) for earlier in changed - in_turn):
        return False
    history.why_void(run, for_good=True)  # so that it allows no later change
    return path in changed


def _reads(history: RunHistory, trigger: Trigger, path: str) -> list[ReadRecord]:
    """Those that meet the precondition for this path."""
    reads = history.reads(trigger.read(Precondition.unless_read), _captures(trigger, path))
    return [read for read in reads if not read.fault]


def _has_nothing_to_read(history: RunHistory, trigger: Trigger, path: str) -> bool:
    return history.has_nothing_to_read(
        trigger.read(Precondition.unless_read), _captures(trigger, path)
    )


def _captures(trigger: Trigger, path: str) -> dict[str, str]:
    return globs.captures(kinds.of(trigger).path_globs(), path) or {}


def _came_before(history: RunHistory, attempt: Attempt, path: str) -> bool:
    if attempt.turn != history.call.session.turn_id():
        return True
    if attempt.root != history.root:  # its snapshot is of other files, so the clocks must tell
        return _last_change(history.book.checkout.path(path)) >= attempt.time
    return history.since(attempt) is None or path in history.changed_since(attempt)


def _last_change(path: str) -> int:
    """A deletion shows in the nearest folder that is left."""
    while not os.path.lexists(path):
        path = os.path.dirname(path)
    return os.lstat(path).st_ctime_ns + _CLOCK_TICK
