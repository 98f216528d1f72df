"""Tell whether the steps of an example meet the precondition of an order rule."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fdd_hooks import prompts
from fdd_hooks.facts import Earlier
from fdd_hooks.kinds.shared import order, tool_names
from fdd_hooks.kinds.shared.example_case import ExampleCase, tool_use
from fdd_hooks.kinds.shared.line_order import Line, edited, either, not_counted, why_idle
from fdd_hooks.model import OPERATIONS, Trigger
from fdd_hooks.shell.model import Command, Reading
from fdd_hooks.shell.programs import viewers
from fdd_hooks.support import globs

if TYPE_CHECKING:
    from fdd_hooks.facts import Step


@dataclass
class Steps(Earlier):
    """The steps of an example that come before the one that is judged. Each has succeeded."""

    case: ExampleCase
    read: Callable[[str], Reading]
    root: str | None  # None if `read` gives the commands no folder
    reading: Reading | None = None  # of the line that is judged

    def why_not_run(self, trigger: Trigger, step: Step) -> str | None:
        return either([self._why_not_called(trigger, step), self._why_no_command(trigger, step)])

    def _why_not_called(self, trigger: Trigger, step: Step) -> str | None:
        wanted = trigger.read(order.Precondition.unless_called)
        voiding = order.voiding_globs(trigger)
        what = fault = ''
        for verb, rest in self._before(step):
            if name := tool_names.first_match(wanted, _tool_names(verb, rest)):
                what, fault = name, ''
            elif verb in OPERATIONS and globs.match(voiding, rest):
                fault = edited(rest)
            elif verb == 'run' and what:
                line = self._line(self.read(rest))
                fault = fault or line.why_changed(voiding, 0, len(line.commands))
        if not what:
            return ''
        if self.reading and not isinstance(step, str):
            line = self._line(self.reading)
            position, _ = line.place_of(trigger, step)
            fault = fault or line.why_changed(voiding, 0, position)
        return not_counted(what, fault) if fault else None

    def _why_no_command(self, trigger: Trigger, step: Step) -> str | None:
        latest = self._latest(trigger, step)
        if self.reading is None or isinstance(step, str):
            return self._line(Reading()).why_not_run(trigger, 0, [], lambda: latest)
        line = self._line(self.reading)
        position, required = line.place_of(trigger, step)
        return line.why_not_run(trigger, position, required, lambda: latest)

    def _latest(self, trigger: Trigger, step: Step) -> tuple[str, str] | None:
        """The latest run, and why it does not count. Each pull or switch brings changes."""
        voiding, asked = order.voiding_globs(trigger), order.asked_run(trigger)
        what = fault = ''
        for verb, rest in self._before(step):
            if verb in OPERATIONS and globs.match(voiding, rest):
                fault = edited(rest)
            elif verb == 'run':
                line, start = self._line(self.read(rest)), 0
                if runs := [each for each in line.matching(trigger) if not why_idle(each, asked)]:
                    what, start = line.shown(runs[-1]), runs[-1].end
                    fault = line.why_hidden(runs[-1], line.reading.proven)
                fault = fault or line.why_changed(voiding, start, len(line.commands))
        return (what, fault) if what else None

    def why_not_read(self, wanted: list[str], bound: dict[str, str], step: Step) -> str | None:
        paths = []
        for verb, rest in self._before(step):
            if verb == 'read':
                paths.append(rest)
            elif verb == 'run':
                shown = viewers.showing(self.read(rest))
                paths += [self._path(word, each) for each in shown for word in each.words[1:]]
        return None if any(globs.match(wanted, path, bound) for path in paths) else ''

    def _path(self, word: str, command: Command) -> str:
        if self.root and command.cwd:
            word = posixpath.normpath(f'{command.cwd}/{word}').removeprefix(f'{self.root}/')
        return globs.normalise(word)

    def _line(self, reading: Reading) -> Line:
        return Line(reading, reading.commands, [], self.root)

    def was_asked(self, trigger: Trigger) -> bool:
        said = [rest for verb, rest in self._up_to_last_act() if verb == 'say']
        if not order.holds_for_session(trigger):
            said = said[-1:]
        words = trigger.read(order.Precondition.unless_asked)
        return any(prompts.asked_for(prompt, words) for prompt in said)

    def _up_to_last_act(self) -> list[tuple[str, str]]:
        """A prompt that comes after the act is too late for it."""
        acts = [at for at, (verb, _) in enumerate(self.case.steps) if verb not in ('say', 'on')]
        return self.case.steps[: max(acts, default=0)]

    def _before(self, step: Step) -> list[tuple[str, str]]:
        steps = self.case.steps
        if isinstance(step, str):
            judged = [at for at, (verb, rest) in enumerate(steps) if rest == step and verb != 'run']
        else:
            own = 'run' if self.reading else 'call-tool'
            judged = [at for at, (verb, _) in enumerate(steps) if verb == own]
        return steps[: judged[-1]] if judged else steps


def _tool_names(verb: str, rest: str) -> list[str]:
    if verb == 'run':
        return ['shell']
    use = tool_use(rest) if verb == 'call-tool' else None
    return use.names if use else []
