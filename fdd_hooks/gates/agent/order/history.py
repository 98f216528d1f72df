"""Tell whether what a session has run and read meets a precondition, or a `must_run`."""

from __future__ import annotations

import time
from functools import cached_property, partial

from fdd_hooks import kinds
from fdd_hooks.facts import Earlier
from fdd_hooks.gates.agent.order import reads, required_commands
from fdd_hooks.gates.agent.order.placed_line import PlacedLine
from fdd_hooks.gates.agent.order.state import Attempt, OrderState, ReadRecord, RunRecord, version
from fdd_hooks.gates.agent.screen import Screen
from fdd_hooks.kinds.shared import line_order, order
from fdd_hooks.support import files, globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.facts import Step
    from fdd_hooks.gates.agent.predict.tool_call import ToolCall
    from fdd_hooks.gates.agent.snapshots.since import Since
    from fdd_hooks.model import Trigger
    from fdd_hooks.pits.rulebook import Rulebook
    from fdd_hooks.shell.model import Command


class RunHistory(Earlier):
    """What the session has done in one checkout, and the call's own line up to a step.

    A call that is denied for want of any run loads this, so what compares files is imported late.
    """

    def __init__(self, call: ToolCall, book: Rulebook) -> None:
        self.call = call
        self.book = book
        self.state = OrderState(call.session)
        self.root = book.checkout.root
        self.line = PlacedLine(call, call.reading, book) if call.reading else None
        self._takes_snapshots = book.checkout.has_git and not call.resolver.is_replay
        self._since: dict[str, Since | None] = {}

    @cached_property
    def triggers(self) -> list[Trigger]:
        """Those that wait for a run or a read, on any branch that the call is on."""
        branches = [effects.branch for effects in self.call.effects() if effects.book is self.book]
        branches = branches or [self.book.checkout.branch()]
        return [trigger for branch in branches for trigger in self._triggers_on(branch)]

    def _triggers_on(self, branch: str | None) -> list[Trigger]:
        triggers = Screen(self.book).triggers_for('order', branch)
        return [trigger for trigger in triggers if kinds.applies_at('agent', trigger)]

    def was_asked(self, trigger: Trigger) -> bool:
        if not trigger.has(order.Precondition.unless_asked):
            return False
        from fdd_hooks.gates.agent.order import requests

        return requests.was_asked(self.call.session, trigger)

    # Reads.

    def why_not_read(self, wanted: list[str], bound: dict[str, str], step: Step) -> str | None:
        tries = self.reads(wanted, bound)
        if any(not read.fault for read in tries) or self.has_nothing_to_read(wanted, bound):
            return None
        if not tries:
            return ''
        latest = tries[-1]
        return line_order.not_counted(latest.what, latest.fault)

    def reads(self, wanted: list[str], bound: dict[str, str]) -> list[ReadRecord]:
        """Those in another checkout too, if the file there was the same."""
        fitting = [read for read in self.state.reads() if globs.match(wanted, read.path, bound)]
        return [read for read in fitting if read.root == self.root or self._is_same_file(read)]

    def _is_same_file(self, read: ReadRecord) -> bool:
        return read.version == version(self.book.checkout.path(read.path))

    def has_nothing_to_read(self, wanted: list[str], bound: dict[str, str]) -> bool:
        """A `<name>` picks each folder's own guide, and not every folder has one."""
        if not any(map(globs.names, wanted)):
            return False
        return not reads.any_exists(self.book.checkout, wanted, bound)

    # Runs.

    def why_not_run(self, trigger: Trigger, step: Step) -> str | None:
        """Either a command of `unless_ran` or a call of `unless_called` will do."""
        misses = []
        if trigger.has(order.Precondition.unless_called):
            misses.append(self._why_not_called(trigger, step))
        if trigger.has(order.Precondition.unless_ran) and None not in misses:
            misses.append(self._why_no_command(trigger, step))
        return line_order.either(misses)

    def _why_not_called(self, trigger: Trigger, step: Step) -> str | None:
        run = self._call_of(trigger)
        if run is None or run.fault:
            self.state.note_checkout(self.root)
        if run is None:
            return ''
        fault = self.why_void(run, for_good=guards_files(trigger))
        if self.line and not fault:
            line = self.line.part_in(self.root)
            command = self.line.first_to_touch(step) if isinstance(step, str) else step
            if command or not isinstance(step, str):
                position, _ = line.place_of(trigger, command)
                fault = line.why_changed(run.voiding, 0, position)
        return line_order.not_counted(run.what, fault) if fault else None

    def _call_of(self, trigger: Trigger) -> RunRecord | None:
        """One that no edit voids counts in every checkout."""
        roots = [self.root]
        if order.holds_for_session(trigger):
            roots += self.state.noted_checkouts()
        runs = list(filter(None, (self.state.run(root, call_key(trigger)) for root in roots)))
        return min(runs, key=lambda run: bool(run.fault), default=None)

    def _why_no_command(self, trigger: Trigger, step: Step) -> str | None:
        """Earlier in the session, or earlier in this line, as in `pytest && git push`."""
        in_session = partial(self._latest, trigger)
        if self.line is None:
            latest = in_session()
            if latest is None:
                return ''
            what, fault = latest
            return line_order.not_counted(what, fault) if fault else None
        if isinstance(step, str):
            line = self.line.part_in(self.root)
            if command := self.line.first_to_touch(step):
                return line.why_not_run(trigger, *line.place_of(trigger, command), in_session)
            return line.why_not_run(trigger, 0, [], in_session)
        root = (step and self.line.root_of(step)) or self.root
        line = self.line.part_in(root)
        position, required = line.place_of(trigger, step)
        if root != self.root:  # this checkout's runs prove nothing there
            return line.why_not_run(trigger, position, required, lambda: None)
        return line.why_not_run(trigger, position, required, in_session)

    def _latest(self, trigger: Trigger) -> tuple[str, str] | None:
        run = self.state.run(self.root, run_key(trigger))
        if run is None:
            return None
        return run.what, self.why_void(run, for_good=guards_files(trigger))

    def runs_of(self, trigger: Trigger) -> list[RunRecord]:
        """The latest command and the latest tool call that it waits for."""
        runs = (self.state.run(self.root, run_key(trigger)), self._call_of(trigger))
        return list(filter(None, runs))

    def why_void(self, run: RunRecord, *, for_good: bool = False) -> str:
        """Why a run does not count now. Unless `for_good`, it will again if its files come back."""
        if run.fault or not run.voiding or not self._takes_snapshots:
            return run.fault
        from fdd_hooks.gates.agent.order import tested_code

        fault = ''
        since = self.since(run)
        if since is None:
            fault = 'it is too long ago'
        elif paths := set(tested_code.differing_paths(since, run.voiding)).difference(run.output):
            fault = line_order.edited(min(paths))
        if fault and for_good:
            self.void(run, fault)
        return fault

    def void(self, run: RunRecord, fault: str) -> None:
        if not run.fault:
            self.allow_changes_since(run)
        self.state.save_run(run.replace(fault=fault, time=time.time_ns()))

    def replace_run(self, run: RunRecord) -> None:
        earlier = self.state.run(run.root, run.key)
        if earlier and not earlier.fault:
            self.allow_changes_since(earlier)
        self.state.save_run(run)

    def has_passed(self, command: Command) -> bool:
        """Whether one command of a `must_run` line has, on the files that are there now."""
        run = self.state.run(self.root, required_commands.key(command))
        if run is None or not set(run.options) >= set(required_commands.option_digests(command)):
            return False
        return not self.why_void(run)

    # The files, then and now.

    def allow_changes_since(self, run: RunRecord) -> None:
        """For the end of the turn: these were made while the run held."""
        for trigger in filter(guards_files, self._triggers_on(self.book.checkout.branch())):
            if run.key in (run_key(trigger), call_key(trigger)):
                for path in self.changed_since(run):
                    if kinds.protects(trigger, path):
                        self.state.allow_version(trigger.pit.id, f'{self.root}/{path}')

    def changed_since(self, attempt: Attempt) -> set[str]:
        """By the agent, with the protected files that git ignores."""
        since = self.since(attempt)
        if since is None:
            return set()
        if since.snapshot.branch == self.book.checkout.branch():
            return {change.path for change in since.all_changes()}
        unseen = {change.path for change in (*since.losses(), *since.ignored_changes())}
        return unseen.union(since.differing_paths())

    def since(self, attempt: Attempt) -> Since | None:
        from fdd_hooks.gates.agent.snapshots.since import Since

        if attempt.snapshot not in self._since:
            then = self.state.snapshot(attempt.snapshot)
            self._since[attempt.snapshot] = Since(self.book, then) if then else None
        return self._since[attempt.snapshot]

    @cached_property
    def outline(self) -> str:
        """The name of a snapshot of the files as they are now, which this saves."""
        if not self._takes_snapshots:
            return ''
        from fdd_hooks.gates.agent.snapshots import capture

        with_ignored = any(map(guards_files, self.triggers))
        return self.state.save_snapshot(capture.outline(self.book, with_ignored=with_ignored))


def guards_files(trigger: Trigger) -> bool:
    """Whether the end of the turn must know which changes were made with the precondition met."""
    return order.is_ordered(trigger) and kinds.of(trigger).protects_files


def run_key(trigger: Trigger) -> str:
    parts = (order.asked_run(trigger), order.voiding_globs(trigger), guards_files(trigger))
    return files.digest(repr(parts) + trigger.pit.within)


def call_key(trigger: Trigger) -> str:
    tools = trigger.read(order.Precondition.unless_called)
    return files.digest(repr((tools, order.voiding_globs(trigger), guards_files(trigger))))
