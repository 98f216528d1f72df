"""Work out which runs a shell line will make, and what in the line itself may spoil each."""

from __future__ import annotations

import time

from fdd_hooks.gates.agent.order import required_commands
from fdd_hooks.gates.agent.order.history import RunHistory, run_key
from fdd_hooks.gates.agent.order.state import PlannedRun, RunRecord
from fdd_hooks.kinds.shared import Requirements, file_movers, line_order, order
from fdd_hooks.kinds.shared.line_order import Line
from fdd_hooks.shell.model import Command
from fdd_hooks.support import masking, watchdog


def runs_of_line(history: RunHistory) -> list[PlannedRun]:
    if history.line is None:
        return []
    planned: list[PlannedRun] = []
    for root in history.line.roots():
        planner = _Planner(history, history.line.part_in(root), root)
        watchdog.watching_matches(planner.plan)
        planned += planner.by_key.values()
    return planned


class _Planner:
    """Finds a line's latest run in one checkout, for each `unless_ran` and required command."""

    def __init__(self, history: RunHistory, line: Line, root: str) -> None:
        self.history = history
        self.line = line
        self.root = root
        self.by_key: dict[str, PlannedRun] = {}

    def plan(self) -> None:
        triggers = self.history.triggers
        for trigger in triggers:
            if tries := self.line.matching(trigger):
                voiding = order.voiding_globs(trigger)
                self._add(run_key(trigger), tries, order.asked_run(trigger), voiding)
        required = [line for each in triggers for line in each.read(Requirements.must_run)]
        self._add_required(required)

    def _add_required(self, required: list[str]) -> None:
        def asking_for(command: Command) -> list[str]:
            root = self.history.root
            return [
                each for each in required if required_commands.may_be_part_of(each, root, command)
            ]

        by_key: dict[str, list[Command]] = {}
        for command in filter(asking_for, self.line.commands):
            by_key.setdefault(required_commands.key(command), []).append(command)
        typed = (self.history.call.event.command or '').strip()
        for key, tries in by_key.items():
            asking = asking_for(tries[0])
            self._add(key, tries, '\n'.join(asking), ['**'], is_verbatim=typed in asking)

    def _add(
        self,
        key: str,
        tries: list[Command],
        asked: str,
        voiding: list[str],
        *,
        is_verbatim: bool = False,
    ) -> None:
        """A `must_run` line that is run as it is written answers for its own pipes."""
        earlier = self.history.state.run(self.root, key)
        runs = [each for each in tries if not line_order.why_idle(each, asked, self.root)]
        if not runs and earlier:  # `pytest --version` neither counts nor voids
            return
        command = (runs or tries)[-1]
        fault = line_order.why_idle(command, asked, self.root)
        if not fault and not is_verbatim:
            fault = self.line.why_hidden(command, self.line.reading.proven)
        run = RunRecord(
            root=self.root,
            what=masking.mask(self.line.shown(command)),
            fault=masking.mask(fault),
            turn=self.history.call.session.turn_id(),
            time=time.time_ns(),
            key=key,
            voiding=voiding,
            options=required_commands.option_digests(command),
            rewrote=earlier.rewrote if earlier else [],
            output=[],
        )
        self.by_key[key] = self._in_its_line(run, command, runs)

    def _in_its_line(self, run: RunRecord, command: Command, runs: list[Command]) -> PlannedRun:
        line = self.line
        position, end = line.positions[command], len(line.reading.commands)
        others = [each for each in line.commands if each not in runs and each.words[0] != 'cd']
        unsure = {each for each in others if not file_movers.is_predictable(each)}
        before = [each for each in line.between(0, position) if each in unsure]
        after = [each for each in line.between(command.end, end) if each in unsure]
        moves = [each for each in after if file_movers.is_git_move(each)]
        written = line.written(run.voiding, 0, command.end)
        late_fault = ''
        if later_writes := line.written(run.voiding, command.end, end + 1):
            late_fault = line_order.edited(later_writes[-1])
        elif run.voiding and moves and (before or written):  # git stash && pytest && git stash pop
            late_fault = masking.mask(line.may_change(moves[0]))
        return PlannedRun(
            run=run,
            late_fault=late_fault,
            written=written,
            follows_changes=bool(before) or file_movers.rewrites_code(command),
            precedes_changes=bool(after),
            precedes_git_move=bool(moves),
            moves_untracked_files=any(map(file_movers.moves_untracked_files, moves)),
            covers_own_call=not others or any(command in each.requires for each in others),
        )
