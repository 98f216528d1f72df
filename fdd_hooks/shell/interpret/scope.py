"""The state of one shell: its variables, functions, options and working folder."""

from __future__ import annotations

from fdd_hooks.shell.model import UNKNOWN, Command
from fdd_hooks.shell.streams import BLANKS, MAX_CHOICES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.streams import Origin
    from fdd_hooks.shell.syntax.tree import ShellNode

    # Every value is an array, empty when unset. After a branch a variable may hold one of
    # several; the first is the one in use.
    Values = tuple[list[str], ...]
    Changes = dict[str, Values]
    Origins = tuple[Origin, ...]

_MAX_REQUIRES = 100
# What a shell starts with. Of a shell's path, only the name matters.
_PRESET = {'IFS': [BLANKS], 'SHELL': [f'{UNKNOWN}/sh'], 'BASH': [f'{UNKNOWN}/bash']}


class Scope:
    def __init__(self, cwd: str | None) -> None:
        self.cwd = cwd  # as `pwd` prints it, links and all
        self.cwd_after_failure: str | None = None  # set by a `cd` that is sure to fail
        self.pushed: tuple[str | None, ...] = ()
        self.variables: Changes = {}  # the arguments are under `@`
        self.exported: frozenset[str] = frozenset()
        self.functions: dict[str, tuple[ShellNode, Origins]] = {}
        self.aliases: dict[str, str] = {}
        self.options: frozenset[str] = frozenset()  # from `set -o` and `shopt`
        self.requires: tuple[Command, ...] = ()  # the shell gets here only if these succeeded
        self.jobs: tuple[Command, ...] = ()  # what this very shell has started with `&`
        self.locals: Changes | None = None  # what the running function has shadowed
        self.ambiguous: set[str] = set()  # the variables just used that have several values
        self._journal: list[tuple[str, Values]] = []

    def subshell(self) -> Scope:
        child = Scope(None)
        child.__dict__.update(self.__dict__)
        child.variables = self.variables.copy()
        child.locals, child.ambiguous, child._journal = None, set(), []
        child.jobs = ()
        return child

    def get(self, name: str) -> list[str] | None:
        """A variable's value, or None if neither the line nor the shell gave it one."""
        values = self.variables.get(name)
        if not values and name == 'PWD':
            return [self.cwd or UNKNOWN]
        if not values:
            return _PRESET.get(name)
        if len(values) > 1:
            self.ambiguous.add(name)
        return values[0]

    def text(self, name: str, default: str = UNKNOWN) -> str:
        value = self.get(name)
        return default if value is None else ''.join(value[:1])

    def assign(self, name: str, *values: list[str]) -> None:
        self._journal.append((name, self.variables.get(name, ())))
        self.variables[name] = values
        if 'allexport' in self.options and name != '@':
            self.exported |= {name}

    def make_local(self, name: str) -> None:
        """Have the running function put the variable back when it returns."""
        if self.locals is not None:
            self.locals.setdefault(name, self.variables.get(name, ()))

    def environment(self) -> dict[str, str]:
        environment = {}
        for name in self.exported:
            values = self.variables.get(name)
            if values and (in_use := values[0]):
                environment[name] = in_use[0]
        return environment

    def apply_prefix(self, prefix: dict[str, str]) -> tuple[Changes, set[str]]:
        """Set and export variables for one command. Return what `restore` takes."""
        before = {name: self.variables.get(name, ()) for name in prefix}
        newly_exported = prefix.keys() - self.exported
        for name, value in prefix.items():
            self.assign(name, [value])
        self.exported |= newly_exported
        return before, newly_exported

    def restore(self, before: Changes, newly_exported: set[str]) -> None:
        for name, values in before.items():
            self.assign(name, *values)
        self.exported -= newly_exported

    def rely_on(self, commands: tuple[Command, ...]) -> None:
        self.requires = combined(self.requires, commands)

    def mark(self) -> int:
        return len(self._journal)

    def undo(self, mark: int) -> Changes:
        """Take back the assignments since the mark, and return them."""
        changes: Changes = {}
        while len(self._journal) > mark:
            name, before = self._journal.pop()
            changes.setdefault(name, self.variables[name])
            self.variables[name] = before
        return changes

    def merge(self, branches: list[Changes]) -> None:
        """Let each variable hold whatever one of the branches leaves in it."""
        for name in {name for branch in branches for name in branch}:
            values: list[list[str]] = []
            for branch in branches:
                for value in branch.get(name, self.variables.get(name, ())):
                    if len(values) < MAX_CHOICES and value not in values:
                        values.append(value)
            self.assign(name, *values)


def combined(first: tuple[Command, ...], second: tuple[Command, ...]) -> tuple[Command, ...]:
    """Both, without repeats. Only the latest are kept, so that a long chain stays linear."""
    if not (first and second):
        return first or second
    return tuple(dict.fromkeys(first + second))[-_MAX_REQUIRES:]
