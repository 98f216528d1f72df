"""Which of a shell line's commands and writes belong to one checkout."""

from __future__ import annotations

import os
from functools import cached_property

from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.kinds.shared import file_movers
from fdd_hooks.kinds.shared.line_order import Line
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.shell.model import Command, Reading
from fdd_hooks.shell.options import Options
from fdd_hooks.support import paths


class PlacedLine:
    def __init__(self, call: ToolCall, reading: Reading, book: Rulebook) -> None:
        self._call = call
        self._reading = reading
        self._checkout = book.checkout
        own_effects = [effects for effects in call.effects() if effects.book is book]
        judged = {command for effects in own_effects for command in effects.commands}
        self._commands = [command for command in reading.commands if command in judged]

    def roots(self) -> list[str]:
        """Where the commands run that this checkout's pits judge."""
        return [root for root in dict.fromkeys(map(self.root_of, self._commands)) if root]

    def part_in(self, root: str) -> Line:
        commands = [command for command in self._commands if self.root_of(command) == root]
        return Line(self._reading, commands, self.edits, root)

    def root_of(self, command: Command) -> str | None:
        """This checkout or a worktree that the line adds. None for a folder in neither.

        A command that git is told to run in another repository gets that one's git directory.
        """
        if command.cwd is None:
            return self._checkout.root
        if other := self._other_git_dir(command):
            return other
        folder = paths.real(command.cwd)
        for root in (*self._new_worktrees, self._checkout.root):
            if paths.holds(root, folder):
                return root
        return None

    def first_to_touch(self, path: str) -> Command | None:
        commands = self._reading.commands
        for write in self._reading.writes:
            if self._checkout.relative(write.path) == path:
                return commands[write.position] if write.position < len(commands) else None
        name = os.path.basename(path)
        for command in commands:
            if any(word.endswith(name) for word in command.words[1:]):
                return command
        return None

    @cached_property
    def edits(self) -> list[tuple[int, str]]:
        """The position and the path of each write that git would see."""
        edits = []
        for write in self._reading.writes:
            path = self._checkout.relative(write.path)
            if path and not path.startswith('.git/'):
                edits.append((write.position, path))
        ignored = self._call.resolver.ignored(self._checkout, sorted({path for _, path in edits}))
        return [(position, path) for position, path in edits if path not in ignored]

    def _other_git_dir(self, command: Command) -> str | None:
        named = file_movers.git_dir(command)
        if not named or not command.cwd:
            return None
        path = paths.real(named, command.cwd)
        own = (self._checkout.git_dir, self._checkout.path('.git'))
        return None if path in map(paths.real, own) else path

    @cached_property
    def _new_worktrees(self) -> list[str]:
        folders = []
        for command in self._reading.commands:
            if command.cwd and 'worktree' in command.words:
                match Options(file_movers.git_words(command), 'b= B= reason=').operands:
                    case ['worktree', 'add', folder, *_]:
                        folders.append(paths.real(folder, command.cwd))
        return folders
