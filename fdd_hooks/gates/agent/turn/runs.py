"""Record what the agent runs, reads and edits, for order rules and `must_run`.

A run is worked out before its call, when the folder and the files are still those that its line
starts with. It counts from the call's end, if the files that it met can be told.
"""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from fdd_hooks.gates.agent import order_state
from fdd_hooks.gates.agent.predict import awaited
from fdd_hooks.gates.agent.turn import reads
from fdd_hooks.gates.agent.turn import run_history as recalls
from fdd_hooks.gates.agent.turn.run_history import RunHistory
from fdd_hooks.kinds.shared import file_movers, line_order, order
from fdd_hooks.support import globs, masking, watchdog

if TYPE_CHECKING:
    from fdd_hooks.gates.agent.order_state import Read, Run, Start
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects
    from fdd_hooks.gates.agent.predict.tool_call import ToolCall
    from fdd_hooks.shell.model import Command

_MOST_OUTPUTS = 200


def announce(call: ToolCall) -> None:
    """Before a call that was not denied. Until its runs have passed, no earlier one counts."""
    state = order_state.OrderState(call.session.store)
    starts = []
    for run_history in _recalls(call):
        for start in _starts(run_history):
            run = start['run']
            is_on_disk = run['root'] == run_history.root
            if is_on_disk and not run['fault']:
                run['snapshot'] = run_history.outline()
            _replace(run_history, {**run, 'fault': run['fault'] or order_state.UNFINISHED})
            starts.append(start)
    state.save_starts(_call_keys(call)[0], starts)


def record(call: ToolCall) -> bool:
    """After a call; tell whether a run in it counts."""
    starts = _take_starts(call)
    for effects in call.effects():
        if effects.book.recalls_runs:
            run_history = RunHistory(call, effects.book)
            _record_reads(run_history, effects)
            _record_edits(run_history, effects, [start['run'] for start in starts])
    by_root = {run_history.root: run_history for run_history in _recalls(call)}
    has_counted = False
    for start in starts:
        root = start['run']['root']
        checkout = call.resolver.owner(root)
        if root not in by_root and checkout and checkout.root == root:
            by_root[root] = RunHistory(call, call.resolver.book(checkout))
        if root in by_root:
            has_counted |= _finish(by_root[root], start)
    return has_counted


def _recalls(call: ToolCall) -> list[RunHistory]:
    books = dict.fromkeys(effects.book for effects in call.effects())
    return [RunHistory(call, book) for book in books if book.recalls_runs]


def _call_keys(call: ToolCall) -> list[str]:
    """The best first. Not every client gives a call an id, or the same one before and after."""
    event = call.event
    plain = f'{event.sub_agent} {event.command}'
    return [f'{event.call_id} {plain}', plain] if event.call_id else [plain]


def _take_starts(call: ToolCall) -> list[Start]:
    if call.reading is None:
        return []
    state = order_state.OrderState(call.session.store)
    for key in _call_keys(call):
        if (starts := state.take_starts(key)) is not None:
            return starts
    return [start for run_history in _recalls(call) for start in _starts(run_history)]


def _replace(run_history: RunHistory, run: Run) -> None:
    earlier = run_history.state.run(run['root'], run['key'])
    if earlier and not earlier['fault']:
        run_history.allow_changes_since(earlier)
    run_history.state.save_run(run)


# What a line will run.


def _starts(run_history: RunHistory) -> list[Start]:
    starts: list[Start] = []
    for root in dict.fromkeys(map(run_history.root_of, run_history.commands())):
        if root:
            planner = _Planner(run_history, root)
            watchdog.watching_matches(planner.plan)
            starts += planner.starts.values()
    return starts


class _Planner:
    """Finds the latest run of a line in one checkout, for each rule and each command of a duty."""

    def __init__(self, run_history: RunHistory, root: str) -> None:
        self.run_history = run_history
        self.root = root
        self.line = run_history.line(root)
        self.starts: dict[str, Start] = {}

    def plan(self) -> None:
        triggers = self.run_history.triggers()
        for trigger in triggers:
            if tries := self.line.matching(trigger):
                voiding = order.voiding_globs(trigger)
                self._add(recalls.run_key(trigger), tries, order.asked_run(trigger), voiding)
        duties = [duty for trigger in triggers for duty in trigger.get('must_run', ())]
        by_key: dict[str, list[Command]] = {}
        for command in self.line.commands:
            if any(awaited.may_be_part_of(duty, command) for duty in duties):
                by_key.setdefault(recalls.duty_key(command), []).append(command)
        for key, tries in by_key.items():
            asking = [duty for duty in duties if awaited.may_be_part_of(duty, tries[0])]
            is_verbatim = (self.run_history.call.event.command or '').strip() in asking
            self._add(key, tries, '\n'.join(asking), ['**'], is_verbatim=is_verbatim)

    def _add(
        self,
        key: str,
        tries: list[Command],
        asked: str,
        voiding: list[str],
        *,
        is_verbatim: bool = False,
    ) -> None:
        """A duty that is run as it is written answers for its own pipes."""
        earlier = self.run_history.state.run(self.root, key)
        runs = [each for each in tries if not line_order.why_idle(each, asked)]
        if not runs and earlier:  # `pytest --version` neither counts nor voids
            return
        command = (runs or tries)[-1]
        fault = line_order.why_idle(command, asked)
        if not fault and not is_verbatim:
            fault = self.line.why_hidden(command, self.line.reading.proven)
        run: Run = {
            **self.run_history.record(self.line.shown(command), fault),
            'root': self.root,
            'key': key,
            'voiding': voiding,
            'options': recalls.option_digests(command),
            'rewrote': earlier['rewrote'] if earlier else [],
            'output': [],
        }
        self.starts[key] = self._start(run, command, runs)

    def _start(self, run: Run, command: Command, runs: list[Command]) -> Start:
        line, voiding = self.line, run['voiding']
        position, end = line.positions[command], len(line.reading.commands)
        others = [each for each in line.commands if each not in runs and each.words[0] != 'cd']
        unsure = {each for each in others if not file_movers.is_predictable(each)}
        before = [each for each in line.between(0, position) if each in unsure]
        after = [each for each in line.between(command.end, end) if each in unsure]
        moves = [each for each in after if file_movers.is_git_move(each)]
        written = line.written(voiding, 0, command.end)
        later_writes = line.written(voiding, command.end, end + 1)
        return {
            'run': run,
            'late_fault': self._late_fault(later_writes, moves, bool(before or written), voiding),
            'written': written,
            'follows_changes': bool(before) or file_movers.rewrites_code(command),
            'precedes_changes': bool(after),
            'precedes_git_move': bool(moves),
            'moves_untracked_files': any(map(file_movers.moves_untracked_files, moves)),
            'lifts_own_call': not others or any(command in each.requires for each in others),
        }

    def _late_fault(
        self, writes: list[str], moves: list[Command], follows_changes: bool, voiding: list[str]
    ) -> str:
        """Why the run will have ceased to count by the end of its own line."""
        if writes:
            return line_order.edited(writes[-1])
        if voiding and moves and follows_changes:  # as in `git stash && pytest && git stash pop`
            return masking.mask(self.line.may_change(moves[0]))
        return ''


# What a call did.


def _finish(run_history: RunHistory, start: Start) -> bool:
    run = start['run']
    if run['fault'] or run_history.call.event.succeeded is False:
        _replace(
            run_history, {**run, 'fault': run['fault'] or recalls.FAILED, 'time': time.time_ns()}
        )
        return False
    if start['lifts_own_call']:
        run_history.allow_changes_since(run)
    latest = run_history.state.run(run['root'], run['key'])
    if latest and latest['time'] > run['time']:  # another call has run it or edited meanwhile
        return False
    run['fault'] = start['late_fault'] or _find_tested_files(run_history, start)
    _replace(run_history, run)
    return not run['fault']


def _find_tested_files(run_history: RunHistory, start: Start) -> str:
    """Give the run the snapshot from before its call or from after, or say why neither will do."""
    run = start['run']
    since = run_history.since(run) if run['voiding'] and run['snapshot'] else None
    if since is None:
        run['snapshot'] = run_history.outline()
        is_unsure = run['voiding'] and run['snapshot'] and start['precedes_git_move']
        return 'git may have changed the files after it' if is_unsure else ''
    from fdd_hooks.gates.agent.turn import tested_code

    differing = tested_code.differing_paths(since, run['voiding'])
    changed = [path for path in differing if path not in start['written']]
    last_time = [] if start['precedes_changes'] else run['rewrote']
    run['rewrote'] = changed[:_MOST_OUTPUTS]
    output = set()
    if not start['moves_untracked_files']:
        output = tested_code.own_output(since, changed, last_time)
    changed = [path for path in changed if path not in output]
    if not changed or (start['follows_changes'] and not start['precedes_changes']):
        run['snapshot'] = run_history.outline()
    elif start['follows_changes'] or start['written'] or not start['precedes_changes']:
        return f'{changed[0]} changed while its call ran'
    else:  # the rest of its line changed them, so it met those from before the call
        run['output'] = sorted(output)
    return ''


def _record_edits(run_history: RunHistory, effects: PredictedEffects, own_runs: list[Run]) -> None:
    for trigger in filter(recalls.guards_files, run_history.triggers()):
        for path in effects.writes:
            run_history.state.settle_lifted(trigger.pit.id, f'{run_history.root}/{path}')
    if run_history.call.reading:
        edited = [path for _, path in run_history.line_edits()]
    elif effects.writes and run_history.call.event.succeeded:
        edited = sorted(set(effects.writes) - run_history.ignored([*effects.writes]))
    else:
        return
    own_keys = [run['key'] for run in own_runs if run['root'] == run_history.root]
    for run in run_history.state.live_runs(run_history.root):
        paths = [path for path in edited if globs.match(run['voiding'], path)]
        if not paths or run['key'] in own_keys:
            continue
        if run['fault'] == order_state.UNFINISHED:
            run_history.void(run, f'{paths[0]} changed while its call ran')
        else:
            run_history.void(run, line_order.edited(paths[0]))


def _record_reads(run_history: RunHistory, effects: PredictedEffects) -> None:
    event, checkout = run_history.call.event, run_history.book.checkout
    triggers = run_history.triggers()
    for path in effects.reads:
        waiting = [each for each in triggers if globs.match(each.get('unless_read', ()), path)]
        if not waiting:
            continue
        fault = recalls.FAILED if event.succeeded is False else ''
        if not reads.shows(run_history.call, checkout, path):
            fault = f'it does not show {path}'
        version = order_state.version(checkout.path(path))
        earlier = run_history.state.read(run_history.root, path)
        if earlier and not earlier['fault']:  # the first read is the one that lifted the rule
            if not fault:
                run_history.state.save_read({**earlier, 'version': version})
            continue
        what = event.command or f'{event.client_tool} {path}'
        read: Read = {**run_history.record(what, fault), 'path': path, 'version': version}
        if not fault and any(map(recalls.guards_files, waiting)):
            read['snapshot'] = run_history.outline()
        run_history.state.save_read(read)
