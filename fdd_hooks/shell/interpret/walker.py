"""Walk a parsed line in the order that bash would run it. Every branch counts as taken."""

from __future__ import annotations

from fdd_hooks.shell.interpret import command_texts
from fdd_hooks.shell.interpret.calls import RunResult
from fdd_hooks.shell.interpret.scope import combined
from fdd_hooks.shell.interpret.simple import run_simple
from fdd_hooks.shell.model import (
    ASSUMED,
    UNKNOWN,
    Certainty,
    Command,
    Reading,
    Surroundings,
    opposite,
)
from fdd_hooks.shell.programs import is_filter
from fdd_hooks.shell.streams import MAX_CHOICES, Stream, joined
from fdd_hooks.shell.syntax.parser import Parser
from fdd_hooks.shell.syntax.tree import Compound, Series, ShellNode, Simple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable

    from fdd_hooks.shell.disk import Disk
    from fdd_hooks.shell.interpret.calls import ProgramCall
    from fdd_hooks.shell.interpret.scope import Origins, Scope
    from fdd_hooks.shell.limits import Budget


class Walker:
    """One reading in progress."""

    def __init__(self, budget: Budget, surroundings: Surroundings | None) -> None:
        """Without surroundings, as for a committed script, it does not look at the disk."""
        self.reading = Reading()
        self.budget = budget
        self.sees_disk = surroundings is not None
        self.surroundings = surroundings or Surroundings()
        self.wrappers: Collection[str] = ()  # the team's own programs that run their arguments
        self.origins: Origins = ()  # of the nested scripts being walked, outermost first
        self.pipes: dict[str, Stream] = {}  # process substitutions, by the path they become
        self.records_read = 0  # by `read`, which keeps a `while` loop going
        self.may_exit_zero = False  # an `exit` that can succeed has been passed
        self.uncalled: dict[Compound, tuple[Scope, Origins]] = {}  # function definitions
        self.called: set[ShellNode | tuple[ShellNode, tuple[str, ...]]] = set()
        self.calling: list[ProgramCall] = []  # the calls of functions that are running
        self.traps: list[tuple[ProgramCall, str]] = []  # each with the text that it will run
        self.scripts_read: set[tuple[str | None, ...]] = set()  # from disk: folder and words
        self.certainty = Certainty()
        self.weighs_tests = False  # in a loop or a script, where they choose the files to change
        self.outcome = ASSUMED  # of the last command, as a condition
        self._disk: Disk | None = None

    @property
    def disk(self) -> Disk:
        if self._disk is None:
            from fdd_hooks.shell.disk import Disk

            self._disk = Disk(self.budget, self.surroundings)
        return self._disk

    def walk_text(self, text: str, scope: Scope, stdin: Stream, origins: Origins) -> RunResult:
        outer, self.origins = self.origins, origins
        parser = Parser(text, self.budget)
        parser.may_be_zsh = 'zsh' in scope.options or 'any_shell' in scope.options
        with self.budget:
            result = self._sequence(parser.lines(), scope, stdin)
        self.origins = outer
        return result

    def walk(self, node: ShellNode, scope: Scope, stdin: Stream) -> RunResult:
        if isinstance(node, Simple):
            return run_simple(self, node, scope, stdin)
        if isinstance(node, Compound):
            from fdd_hooks.shell.interpret.control import run_compound

            return run_compound(self, node, scope, stdin)
        assert isinstance(node, Series)
        if node.kind == ';':
            return self._sequence(node.nodes, scope, stdin)
        if node.kind == '&&':
            return self._and_or(node, scope, stdin)
        if node.kind == '|':
            return self._pipeline(node.nodes, scope, stdin)
        if node.kind == '(':
            return self.walk_subshell(node.nodes[0], scope, stdin)
        # The status of a command under `&` or `!` proves nothing.
        if node.kind == '&':
            first = len(self.reading.commands)
            output = self.walk_subshell(node.nodes[0], scope, stdin).output
            scope.jobs = (*scope.jobs, *self.leave_running(first))
            return RunResult(output)
        output = self.walk_condition(node.nodes[0], scope, stdin).output
        self.outcome = opposite(self.outcome)
        return RunResult(output)

    def weighing_tests(self, walk: Callable[[], RunResult]) -> RunResult:
        outer, self.weighs_tests = self.weighs_tests, self.sees_disk
        result = walk()
        self.weighs_tests = outer
        return result

    def leave_running(self, first: int) -> list[Command]:
        """Note that the line does not wait for the commands from this one on."""
        started = self.reading.commands[first:]
        self.reading.background += started
        return started

    def note_fallback(self, first: int, middle: int) -> None:
        """The commands from `middle` on run only if those from `first` up to there failed."""
        commands = self.reading.commands
        tried = commands[middle - 1] if middle > first else None
        for command in commands[middle:]:
            command.fallback_for.append(tried)
        self.note_branch(middle)

    def note_branch(self, first: int) -> None:
        """The commands from this one on run together or not at all, whatever they require."""
        branch = object()
        for command in self.reading.commands[first:]:
            command.branches.append(branch)

    def walk_subshell(self, node: ShellNode, scope: Scope, stdin: Stream) -> RunResult:
        """Walk in a subshell, whose variables and folder end with it."""
        return self.in_child(lambda: self.walk(node, scope.subshell(), stdin))

    def in_child(self, walk: Callable[[], RunResult]) -> RunResult:
        """Walk what another shell runs. An `exit` there ends that shell alone."""
        outer, self.may_exit_zero = self.may_exit_zero, False
        jumps = set(self.certainty.jumps)
        result = walk()
        self.certainty.jumps = jumps
        proven = () if self.may_exit_zero else result.proven
        self.may_exit_zero = outer
        return RunResult(result.output, proven, result.call)

    def walk_condition(self, node: ShellNode, scope: Scope, stdin: Stream) -> RunResult:
        """Walk a command whose failure is looked at, so that `set -e` does not apply in it."""
        strict = scope.options & {'errexit'}
        scope.options -= strict
        result = self.walk(node, scope, stdin)
        scope.options |= strict
        return result

    def outer_lines(self, line: int, end_line: int) -> tuple[int, int]:
        """Turn lines of the nested script being walked into lines of the outermost one."""
        for origin in reversed(self.origins):
            if origin.folds:
                from bisect import bisect_left, bisect_right

                line += bisect_left(origin.folds, line)
                end_line += bisect_right(origin.folds, end_line)
            line = min(origin.first + line - 1, origin.last)
            end_line = min(origin.first + end_line - 1, origin.last)
        return line, end_line

    def _sequence(self, nodes: Iterable[ShellNode], scope: Scope, stdin: Stream) -> RunResult:
        before = scope.requires
        outputs = []
        last = RunResult()
        for node in nodes:
            if scope.cwd_after_failure and 'errexit' not in scope.options:
                scope.cwd = scope.cwd_after_failure
            scope.cwd_after_failure = None
            last = self.walk(node, scope, stdin)
            outputs.append(last.output)
            # `set -e` lets a list go on when a command before its last `&&` fails.
            if 'errexit' in scope.options and not (isinstance(node, Series) and node.operators):
                scope.rely_on(last.proven)
        gained = tuple(command for command in scope.requires if command not in before)
        proven = combined(gained, last.proven)
        return RunResult(joined(outputs, self.budget), proven, last.call, last.exits)

    def _and_or(self, node: Series, scope: Scope, stdin: Stream) -> RunResult:
        start = scope.cwd
        first_new = len(self.reading.commands)
        first = self.walk_condition(node.nodes[0], scope, stdin)
        requires = scope.requires
        proven, call = first.proven, first.call
        outputs = [first.output]
        mark = scope.mark()
        ends_on_failure = is_open = False
        result = first
        for operator, following in zip(node.operators, node.nodes[1:], strict=True):
            middle = len(self.reading.commands)
            outcome = self.outcome
            if operator == '&&':
                scope.requires = combined(requires, proven)
                is_open = is_open or not (proven and result.proven)  # as after `[[ … ]]` or `!`
                with self.certainty.under(outcome):
                    result = self.walk_condition(following, scope, stdin)
                if is_open:
                    self.note_branch(middle)
                self._chain_outcomes(outcome, operator)
                proven = combined(proven, result.proven)
                outputs.append(result.output)
                call, ends_on_failure = result.call, False
                continue
            scope.requires = requires
            with self.certainty.under(opposite(outcome)):
                result = self._fallback(following, scope, stdin, start)
            self.note_fallback(first_new, middle)
            self._chain_outcomes(outcome, operator)
            ends_on_failure = result.exits
            if not result.exits:
                proven = ()
                outputs = [_first_to_print(joined(outputs, self.budget), result.output)]
        scope.requires = combined(requires, proven) if ends_on_failure else requires
        if scope.mark() > mark:
            scope.merge([scope.undo(mark), {}])
        return RunResult(joined(outputs, self.budget), proven, call)

    def _chain_outcomes(self, first: str, operator: str) -> None:
        if self.weighs_tests:
            from fdd_hooks.shell.interpret import conditions

            self.outcome = conditions.of_chain(first, operator, self.outcome)
        else:
            self.outcome = ASSUMED

    def _fallback(
        self, node: ShellNode, scope: Scope, stdin: Stream, start: str | None
    ) -> RunResult:
        """Walk what follows `||`. It does not undo a `cd` before it that works."""
        reached, failed = scope.cwd, scope.cwd_after_failure
        scope.cwd, scope.cwd_after_failure = failed or reached, None
        mark, could_exit_zero = scope.mark(), self.may_exit_zero
        result = self.walk_condition(node, scope, stdin)
        if isinstance(node, Simple) and node.words in ([['exit']], [['return']]):
            self.may_exit_zero = could_exit_zero  # it hands on the failure
        if result.exits or (reached != start and not failed):
            scope.cwd, scope.cwd_after_failure = reached, None
        if scope.mark() > mark:
            changes = scope.undo(mark)
            if not result.exits:
                scope.merge([{}, changes])
        return result

    def _pipeline(self, stages: list[ShellNode], scope: Scope, stdin: Stream) -> RunResult:
        calls = []
        result = RunResult(stdin)
        reading = self.reading
        reads, searches, writes = len(reading.reads), len(reading.searches), len(reading.writes)
        commands = len(reading.commands)
        for stage in stages:
            proven = result.proven if 'pipefail' in scope.options else ()
            result = self.walk_subshell(stage, scope, result.output)
            result.proven = combined(proven, result.proven)
            if result.call:
                calls.append(result.call)
            if result.call and not result.call.shows_input and len(reading.writes) == writes:
                feeders = reading.commands[commands:-1]
                if all(is_filter(feeder.words) for feeder in feeders):
                    del reading.reads[reads:], reading.searches[searches:]  # `cat x | wc -l`
        command_texts.add_pipeline(self, calls)
        return result


def _first_to_print(first: Stream, fallback: Stream) -> Stream:
    """What `a || b` prints, as in `$(git rev-parse --show-toplevel || pwd)`."""

    def text() -> str:
        printed = first.text()
        return printed if printed.strip(f'{UNKNOWN}\n') else printed + fallback.text()

    either = Stream(text)
    earlier = first.choices or (first,)
    either.choices = (*earlier, fallback)[-MAX_CHOICES:]
    return either
