"""Tell whether what a session has run and read lifts an order rule, or meets a `must_run`."""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING

from fdd_hooks import kinds
from fdd_hooks.facts import Earlier
from fdd_hooks.gates.agent import order_state
from fdd_hooks.gates.agent.predict import awaited
from fdd_hooks.gates.agent.turn import reads
from fdd_hooks.kinds.shared import file_movers, line_order, order
from fdd_hooks.shell.options import Options
from fdd_hooks.support import files, globs, masking

if TYPE_CHECKING:
    from collections.abc import Sequence

    from fdd_hooks.facts import Step
    from fdd_hooks.gates.agent.order_state import Read, Record, Run
    from fdd_hooks.gates.agent.predict.tool_call import ToolCall
    from fdd_hooks.gates.agent.turn.snapshot import Since
    from fdd_hooks.model import Trigger
    from fdd_hooks.pits.rulebook import Rulebook
    from fdd_hooks.shell.model import Command, Reading

FAILED = 'it failed, or had not finished'
_COSMETIC_OPTIONS = ('q', 'v', 'x', 's', 'verbose', 'silent', 'color', 'no-color', 'tb')


class RunHistory(Earlier):
    """What the session has done in one checkout, and the call's own line up to a step."""

    def __init__(self, call: ToolCall, book: Rulebook) -> None:
        self.call = call
        self.book = book
        self.state = order_state.OrderState(call.session.store)
        self.root = book.checkout.root
        self.takes_snapshots = book.checkout.has_git and not call.resolver.is_replay
        self._edits: list[tuple[int, str]] | None = None
        self._since: dict[str, Since | None] = {}
        self._outline = ''

    # Reads.

    def why_not_read(self, wanted: list[str], bound: dict[str, str], step: Step) -> str | None:
        tries = self.reads(wanted, bound)
        if any(not read['fault'] for read in tries) or self.has_nothing_to_read(wanted, bound):
            return None
        return line_order.not_counted(tries[-1]['what'], tries[-1]['fault']) if tries else ''

    def reads(self, wanted: list[str], bound: dict[str, str]) -> list[Read]:
        """Those in another checkout too, if the file there was the same."""
        fitting = [read for read in self.state.reads() if globs.match(wanted, read['path'], bound)]
        return [read for read in fitting if read['root'] == self.root or self._is_same_file(read)]

    def _is_same_file(self, read: Read) -> bool:
        return read['version'] == order_state.version(self.book.checkout.path(read['path']))

    def has_nothing_to_read(self, wanted: list[str], bound: dict[str, str]) -> bool:
        """A `<name>` picks each folder's own guide, and not every folder has one."""
        if not any(map(globs.names, wanted)):
            return False
        return not reads.any_exists(self.book.checkout, wanted, bound)

    # Runs.

    def why_not_run(self, trigger: Trigger, step: Step) -> str | None:
        """Earlier in the session, or earlier in this line, as in `pytest && git push`."""
        reading = self.call.reading
        if reading is None:
            latest = self._latest(trigger)
            if latest is None:
                return ''
            what, fault = latest
            return line_order.not_counted(what, fault) if fault else None
        if isinstance(step, str):
            line = self.line(self.root)
            position, required = _place_of_path(reading, step, self.book)
            return line.why_not_run(trigger, position, required, lambda: self._latest(trigger))
        root = (step and self.root_of(step)) or self.root
        line = self.line(root)
        position, required = line.place_of(trigger, step)
        if root != self.root:  # this checkout's runs prove nothing there
            return line.why_not_run(trigger, position, required, lambda: None)
        return line.why_not_run(trigger, position, required, lambda: self._latest(trigger))

    def _latest(self, trigger: Trigger) -> tuple[str, str] | None:
        run = self.run_of(trigger)
        if run is None:
            return None
        return run['what'], self.check(run, for_good=guards_files(trigger))

    def run_of(self, trigger: Trigger) -> Run | None:
        return self.state.run(self.root, run_key(trigger))

    def check(self, run: Run, *, for_good: bool = False) -> str:
        """Why a run does not count now. Unless `for_good`, it will again if its files come back."""
        if run['fault'] or not run['voiding'] or not self.takes_snapshots:
            return run['fault']
        from fdd_hooks.gates.agent.turn import tested_code

        fault = ''
        since = self.since(run)
        if since is None:
            fault = 'it is too long ago'
        elif paths := {*tested_code.differing_paths(since, run['voiding'])} - {*run['output']}:
            fault = line_order.edited(min(paths))
        if fault and for_good:
            self.void(run, fault)
        return fault

    def void(self, run: Run, fault: str) -> None:
        if not run['fault']:
            self.allow_changes_since(run)
        self.state.save_run({**run, 'fault': fault, 'time': time.time_ns()})

    def has_met(self, duty: str) -> bool:
        """Whether each command of a `must_run` line has passed on the files that are there now."""
        from fdd_hooks.shell.reader import read_line

        wanted = [each for each in read_line(duty, self.root).commands if each.words[0] != 'cd']
        return bool(wanted) and all(map(self._has_passed, wanted))

    def _has_passed(self, command: Command) -> bool:
        run = self.state.run(self.root, duty_key(command))
        if run is None or not set(run['options']).issuperset(option_digests(command)):
            return False
        return not self.check(run)

    # The call's own line.

    def line(self, root: str) -> line_order.Line:
        reading = self.call.reading
        assert reading
        commands = [each for each in self.commands() if self.root_of(each) == root]
        return line_order.Line(reading, commands, self.line_edits())

    def commands(self) -> list[Command]:
        """Those that this checkout's pits judge."""
        mine = [effects for effects in self.call.effects() if effects.book is self.book]
        judged = {command for effects in mine for command in effects.commands}
        reading = self.call.reading
        return [command for command in reading.commands if command in judged] if reading else []

    def root_of(self, command: Command) -> str | None:
        """This checkout or a worktree that the line adds. None for a folder in neither.

        A command that git is told to run in another repository gets that one's git directory.
        """
        if command.cwd is None:
            return self.root
        if other := self._other_git_dir(command):
            return other
        folder = os.path.join(os.path.realpath(command.cwd), '')
        for root in (*self._new_worktrees(), self.root):
            if folder.startswith(os.path.join(root, '')):
                return root
        return None

    def _other_git_dir(self, command: Command) -> str | None:
        named = file_movers.git_dir(command)
        if not named or not command.cwd:
            return None
        path = os.path.realpath(os.path.join(command.cwd, named))
        own = (self.book.checkout.git_dir, self.book.checkout.path('.git'))
        return None if path in map(os.path.realpath, own) else path

    def _new_worktrees(self) -> list[str]:
        assert self.call.reading
        folders = []
        for command in self.call.reading.commands:
            if command.cwd and 'worktree' in command.words:
                words = Options(file_movers.git_words(command), 'b= B= reason=').operands
                if words[:2] == ['worktree', 'add'] and words[2:]:
                    folders.append(os.path.realpath(os.path.join(command.cwd, words[2])))
        return folders

    def line_edits(self) -> list[tuple[int, str]]:
        if self._edits is None:
            assert self.call.reading
            edits = []
            for write in self.call.reading.writes:
                path = self.book.checkout.relative(write.path)
                if path and not path.startswith('.git/'):
                    edits.append((write.position, path))
            ignored = self.ignored([path for _, path in edits])
            self._edits = [(position, path) for position, path in edits if path not in ignored]
        return self._edits

    def ignored(self, paths: list[str]) -> set[str]:
        return self.call.resolver.ignored(self.book.checkout, sorted(set(paths)))

    # The files, then and now.

    def triggers(self) -> list[Trigger]:
        """Those that wait for a run or a read, on any branch that the call is on."""
        mine = [effects for effects in self.call.effects() if effects.book is self.book]
        branches = [effects.branch for effects in mine] or [self.book.checkout.branch()]
        return [trigger for branch in branches for trigger in self.book.recalling_runs(branch)]

    def allow_changes_since(self, run: Run) -> None:
        """For the end of the turn: these were made while the run held."""
        for trigger in filter(guards_files, self.book.recalling_runs(self.book.checkout.branch())):
            if run_key(trigger) == run['key']:
                for path in self.changed_since(run):
                    if kinds.protects(trigger, path):
                        self.state.save_lifted(trigger.pit.id, f'{self.root}/{path}')

    def changed_since(self, record: Record) -> set[str]:
        """By the agent, with the protected files that git ignores."""
        since = self.since(record)
        if since is None:
            return set()
        paths = {change.path for change in (*since.losses(), *since.ignored_changes())}
        if since.snapshot['branch'] == self.book.checkout.branch():
            return paths.union(change.path for change in since.changes())
        return paths.union(since.differing_paths())

    def since(self, record: Record) -> Since | None:
        from fdd_hooks.gates.agent.turn import snapshot

        name = record['snapshot']
        if name not in self._since:
            then = self.state.snapshot(name)
            self._since[name] = snapshot.Since(self.book, then) if then else None
        return self._since[name]

    def outline(self) -> str:
        """Save what the files are like now, and give the snapshot's name."""
        if not self.takes_snapshots:
            return ''
        from fdd_hooks.gates.agent.turn import snapshot

        if not self._outline:
            with_ignored = any(map(guards_files, self.triggers()))
            now = snapshot.outline(self.book, with_ignored=with_ignored)
            self._outline = self.state.save_snapshot(now)
        return self._outline

    def record(self, what: str, fault: str) -> Record:
        return {
            'root': self.root,
            'what': masking.mask(what),
            'fault': masking.mask(fault),
            'snapshot': '',
            'turn': self.call.session.turn_id(),
            'time': time.time_ns(),
        }


def guards_files(trigger: Trigger) -> bool:
    """Whether the end of the turn must know which changes were made while it was lifted."""
    return order.is_ordered(trigger) and kinds.of(trigger).protects_files


def run_key(trigger: Trigger) -> str:
    parts = (order.asked_run(trigger), order.voiding_globs(trigger), guards_files(trigger))
    return files.digest(repr(parts))


def duty_key(command: Command) -> str:
    folder = os.path.realpath(command.cwd or os.sep)
    return files.digest(f'duty {folder} {awaited.without_flags(command)}')


def option_digests(command: Command) -> list[str]:
    """A run may add options to a duty's, but `git diff` is no `git diff --exit-code`."""
    names = [name for name, _, _ in Options(command.words[1:]).given]
    return [files.digest(name) for name in names if name not in _COSMETIC_OPTIONS]


def _place_of_path(reading: Reading, path: str, book: Rulebook) -> tuple[int, Sequence[Command]]:
    """How many commands come before the first that touches a file, and those that it depends on."""
    positions = [w.position for w in reading.writes if book.checkout.relative(w.path) == path]
    name = os.path.basename(path)
    for position, command in enumerate(reading.commands):
        if any(word.endswith(name) for word in command.words[1:]):
            positions.append(position)
    if not positions or positions[0] >= len(reading.commands):
        return 0, []
    return positions[0], reading.commands[positions[0]].requires
