"""Record what the agent runs, reads and edits.

A run is worked out before its call, when the folder and the files are still those that its line
starts with. It counts from the call's end, if the files that it met can be told.
"""

from __future__ import annotations

import time

from fdd_hooks import kinds
from fdd_hooks.gates.agent.order import planning, reads
from fdd_hooks.gates.agent.order.history import RunHistory, guards_files
from fdd_hooks.gates.agent.order.state import (
    FAILED,
    UNFINISHED,
    OrderState,
    PlannedRun,
    ReadRecord,
    version,
)
from fdd_hooks.gates.agent.predict.effects import PredictedEffects
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.kinds.shared import line_order
from fdd_hooks.kinds.shared.order import Precondition
from fdd_hooks.model import Finding, Trigger
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.support import globs, masking

_MOST_OUTPUTS = 200


def allow_coming_changes(call: ToolCall, found: list[Finding]) -> None:
    """Before a call that was not denied. Its own edits may void the run that allowed them."""
    if call.git_failures:
        return
    state = OrderState(call.session)
    objected = {(finding.trigger, finding.path) for finding in found}
    for effects in call.effects():
        root = effects.book.checkout.root
        for path in effects.writes:
            for trigger in filter(guards_files, effects.candidates()):
                if kinds.protects(trigger, path) and (trigger, path) not in objected:
                    state.allow_coming_change(trigger.pit.id, f'{root}/{path}')


def start_runs(call: ToolCall, books: list[Rulebook]) -> bool:
    """Before a call that was not denied. Until its runs have passed, no earlier one counts.

    Tell whether it has any.
    """
    if call.reading is None:
        return False
    plan = []
    for book in books:
        history = RunHistory(call, book)
        for planned in planning.runs_of_line(history):
            run = planned.run
            is_on_disk = run.root == history.root
            if is_on_disk and not run.fault:
                run.snapshot = history.outline
            history.replace_run(run.replace(fault=run.fault or UNFINISHED))
            plan.append(planned)
    best_key, *_ = _call_keys(call)
    OrderState(call.session).save_plan(best_key, plan)
    return bool(plan)


def record(call: ToolCall, books: list[Rulebook]) -> bool:
    """After a call; tell whether a run in it counts."""
    by_root = {book.checkout.root: RunHistory(call, book) for book in books}
    plan = _take_plan(call, list(by_root.values()))
    for effects in call.effects():
        if history := by_root.get(effects.book.checkout.root):
            _record_reads(history, effects)
            _record_edits(history, effects, plan)
    has_counted = False
    for planned in plan:
        root = planned.run.root
        checkout = call.resolver.owner(root)
        if root not in by_root and checkout and checkout.root == root:
            by_root[root] = RunHistory(call, call.resolver.book(checkout))
        if root in by_root:
            has_counted |= _finish(by_root[root], planned)
    return has_counted


def _call_keys(call: ToolCall) -> list[str]:
    """The best first. Not every client gives a call an id, or the same one before and after."""
    event = call.event
    plain = f'{event.sub_agent} {event.command}'
    return [f'{event.call_id} {plain}', plain] if event.call_id else [plain]


def _take_plan(call: ToolCall, histories: list[RunHistory]) -> list[PlannedRun]:
    if call.reading is None:
        return []
    state = OrderState(call.session)
    for key in _call_keys(call):
        if (plan := state.take_plan(key)) is not None:
            return plan
    return [planned for history in histories for planned in planning.runs_of_line(history)]


def _finish(history: RunHistory, planned: PlannedRun) -> bool:
    run = planned.run
    if run.fault or history.call.event.succeeded is False:
        history.replace_run(run.replace(fault=run.fault or FAILED, time=time.time_ns()))
        return False
    if planned.covers_own_call:
        history.allow_changes_since(run)
    latest = history.state.run(run.root, run.key)
    if latest and latest.time > run.time:  # another call has run it or edited meanwhile
        return False
    run.fault = planned.late_fault or _find_tested_files(history, planned)
    history.replace_run(run)
    return not run.fault


def _find_tested_files(history: RunHistory, planned: PlannedRun) -> str:
    """Give the run the snapshot from before its call or from after, or say why neither will do."""
    run = planned.run
    since = history.since(run) if run.voiding and run.snapshot else None
    if since is None:
        run.snapshot = history.outline
        is_unsure = run.voiding and run.snapshot and planned.precedes_git_move
        return 'git may have changed the files after it' if is_unsure else ''
    from fdd_hooks.gates.agent.order import tested_code  # an edit or a read does without

    differing = tested_code.differing_paths(since, run.voiding)
    changed = [path for path in differing if path not in planned.written]
    last_time = [] if planned.precedes_changes else run.rewrote
    run.rewrote = changed[:_MOST_OUTPUTS]
    output = set()
    if not planned.moves_untracked_files:
        output = tested_code.own_output(since, changed, last_time)
    changed = [path for path in changed if path not in output]
    if not changed or (planned.follows_changes and not planned.precedes_changes):
        run.snapshot = history.outline
    elif planned.follows_changes or planned.written or not planned.precedes_changes:
        return _changed_meanwhile(changed[0])
    else:  # the rest of its line changed them, so it met those from before the call
        run.output = sorted(output)
    return ''


def _record_edits(history: RunHistory, effects: PredictedEffects, plan: list[PlannedRun]) -> None:
    for trigger in filter(guards_files, history.triggers):
        for path in effects.writes:
            history.state.settle_change(trigger.pit.id, f'{history.root}/{path}')
    live_runs = history.state.live_runs(history.root)
    edited = _edited_paths(history, effects) if live_runs else []
    own_keys = [planned.run.key for planned in plan if planned.run.root == history.root]
    for run in live_runs:
        voiding = next((path for path in edited if globs.match(run.voiding, path)), None)
        if voiding is None or run.key in own_keys:
            continue
        if run.fault == UNFINISHED:
            history.void(run, _changed_meanwhile(voiding))
        else:
            history.void(run, line_order.edited(voiding))


def _edited_paths(history: RunHistory, effects: PredictedEffects) -> list[str]:
    """Less those that git ignores."""
    if history.line:
        return [path for _, path in history.line.edits]
    if not effects.writes or not history.call.event.succeeded:
        return []
    paths = sorted(effects.writes)
    ignored = history.call.resolver.ignored(history.book.checkout, paths)
    return [path for path in paths if path not in ignored]


def _changed_meanwhile(path: str) -> str:
    return f'{path} changed while its call ran'


def _waits_for_read(trigger: Trigger, path: str) -> bool:
    return globs.match(trigger.read(Precondition.unless_read), path)


def _record_reads(history: RunHistory, effects: PredictedEffects) -> None:
    call, checkout = history.call, history.book.checkout
    for path in effects.reads:
        waiting = [each for each in history.triggers if _waits_for_read(each, path)]
        if not waiting:
            continue
        fault = FAILED if call.event.succeeded is False else ''
        if not reads.shows(call, checkout, path):
            fault = f'it does not show {path}'
        seen = version(checkout.path(path))
        earlier = history.state.read(history.root, path)
        if earlier and not earlier.fault:  # the first read is the one that met the precondition
            if not fault:
                history.state.save_read(earlier.replace(version=seen))
            continue
        read = ReadRecord(
            root=history.root,
            what=masking.mask(call.event.command or f'{call.event.client_tool} {path}'),
            fault=masking.mask(fault),
            turn=call.session.turn_id(),
            time=time.time_ns(),
            path=path,
            version=seen,
        )
        if not fault and any(map(guards_files, waiting)):
            read.snapshot = history.outline
        history.state.save_read(read)
