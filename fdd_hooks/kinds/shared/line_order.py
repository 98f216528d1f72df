"""Tell from the order of one shell line whether a run in it, or before it, still counts."""

from __future__ import annotations

from fdd_hooks.kinds.shared import CommandFields, file_movers, idle_runs, order, outside_runs
from fdd_hooks.kinds.shared.order import Precondition
from fdd_hooks.support import globs, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from fdd_hooks.model import Trigger
    from fdd_hooks.shell.model import Command, Reading


class Line:
    """What a line does in one checkout. A position is how many of its commands come before."""

    def __init__(
        self,
        reading: Reading,
        commands: list[Command],
        edits: list[tuple[int, str]],
        root: str | None = None,
    ) -> None:
        self.reading = reading
        self.commands = commands  # those that run in the checkout
        self.edits = edits  # the position and path of each file that it writes there
        self.root = root  # of the checkout; None in an example
        self.positions = {command: at for at, command in enumerate(reading.commands)}

    def why_not_run(
        self,
        trigger: Trigger,
        position: int,
        required: Sequence[Command],
        why_not_before: Callable[[], tuple[str, str] | None],
    ) -> str | None:
        """For a step that depends on `required`, as `Earlier.why_not_run`.

        `why_not_before` gives the latest run before this line, if any, and why it does not count.
        """
        voiding = order.voiding_globs(trigger)
        tries = [each for each in self.matching(trigger) if self.positions[each] < position]
        asked = order.asked_run(trigger)
        idle_faults = {each: why_idle(each, asked, self.root) for each in tries}
        if runs := [each for each in tries if not idle_faults[each]]:
            run = runs[-1]
            what = self.shown(run)
            fault = self.why_hidden(run, required) or self.why_changed(voiding, run.end, position)
        elif earlier := why_not_before():
            what, fault = earlier
            fault = fault or self.why_changed(voiding, 0, position)
        elif tries:
            what, fault = self.shown(tries[-1]), idle_faults[tries[-1]]
        else:
            return ''
        return not_counted(what, fault) if fault else None

    def matching(self, trigger: Trigger) -> list[Command]:
        """The commands that fit `unless_ran`, in the pit's folder."""
        pattern = trigger.read(Precondition.unless_ran)
        if pattern is None:
            return []
        found = {
            command_text.command
            for command_text in self.reading.command_texts
            if command_text.matches(pattern)
        }
        if folder := trigger.pit.within:
            from fdd_hooks.kinds.shared import working_folder

            found = {each for each in found if working_folder.checks(folder, each, self.root)}
        return [command for command in self.commands if command in found]

    def place_of(self, trigger: Trigger, step: Command | None) -> tuple[int, Sequence[Command]]:
        """The position of a guarded command, and those whose success it depends on."""
        step = step or self._raw_match(trigger)
        if step is None:
            return len(self.reading.commands), self.reading.proven
        return self.positions[step], step.requires

    def _raw_match(self, trigger: Trigger) -> Command | None:
        if trigger.read(CommandFields.match) != 'raw':
            return None
        pattern = trigger.read(CommandFields.pattern)
        for command_text in self.reading.command_texts:
            if pattern and pattern.is_in(command_text.text):
                return command_text.command
        return None

    def why_hidden(self, run: Command, proven: Sequence[Command]) -> str:
        if run in proven:
            return ''
        from fdd_hooks.shell.programs import viewers

        cause = 'the pipe' if viewers.piped_into(self.reading, run) else 'the rest of its line'
        return f'{cause} hides whether it passed'

    def why_changed(self, voiding: list[str], start: int, end: int) -> str:
        """What may change the files between two positions."""
        if not voiding:
            return ''
        if paths := self.written(voiding, start, end):
            return edited(paths[-1])
        writers = {position for position, _ in self.edits}
        for command in self.between(start, end):
            names_its_files = self.positions[command] in writers
            if file_movers.moves_files(command) and not names_its_files:
                return self.may_change(command)
        return ''

    def written(self, voiding: list[str], start: int, end: int) -> list[str]:
        paths = [path for position, path in self.edits if start <= position < end]
        return [path for path in paths if globs.match(voiding, path)]

    def between(self, start: int, end: int) -> list[Command]:
        """Without a command that only starts others, such as `bash -c`."""
        inside = [each for each in self.commands if start <= self.positions[each] < end]
        return [each for each in inside if each.end == self.positions[each] + 1]

    def may_change(self, command: Command) -> str:
        mover = _short(self.shown(command))
        return f'`{mover}` may change the files after it, so give that a call of its own'

    def shown(self, command: Command) -> str:
        texts = [
            command_text.text
            for command_text in self.reading.command_texts
            if command_text.command is command
        ]
        return max(texts, key=len, default=' '.join(command.words))


def why_idle(command: Command, asked: str, root: str | None = None) -> str:
    if word := idle_runs.idle_word(command, asked):
        return f'with `{word}` it checks nothing'
    if root and (target := outside_runs.outside_target(command, root, asked)):
        return f'it works on {_short(target)}, which is outside this checkout'
    return ''


def edited(path: str) -> str:
    return f'{path} changed after it'


def not_counted(what: str, fault: str) -> str:
    return f'`{_short(what)}` did not count: {fault}.'


def either(misses: list[str | None]) -> str | None:
    """For several ways to meet a precondition, each answered as `Earlier.why_not_run` does."""
    return None if None in misses else ' '.join(filter(None, misses))


def _short(command: str) -> str:
    return text.shorten(command.replace('\0', '...'), 100)
