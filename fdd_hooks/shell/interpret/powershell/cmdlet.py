"""One call of a cmdlet: its arguments, its input and the paths that they name."""

from __future__ import annotations

from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.interpret.powershell import values
from fdd_hooks.shell.interpret.powershell.operators import is_like
from fdd_hooks.shell.interpret.powershell.values import File, ScriptBlock
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.streams import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.powershell.session import PowerShell
    from fdd_hooks.shell.interpret.powershell.signatures import Bound
    from fdd_hooks.shell.interpret.powershell.values import Value

_CHANGING = ('Remove-', 'Copy-', 'Move-', 'Rename-', 'New-Item', 'Set-Content', 'Add-', 'Out-File')


class Cmdlet:
    def __init__(
        self,
        shell: PowerShell,
        names: list[str],
        bound: Bound,
        piped: Value | Stream | None,
        lines: tuple[int, int],
    ) -> None:
        self.shell = shell
        self.names = names  # as typed, and in full
        self.bound = bound
        self.piped = piped
        self.lines = lines
        self.files = shell.files
        self.call: ProgramCall | None = None  # once it is recorded

    def record(self, *equivalent: str) -> ProgramCall:
        """Add it to the line's commands, as the program that does the same, if there is one.

        Without an equivalent its arguments are literal, as those of `echo` are.
        """
        shell = self.shell
        spellings = [[name, *self.bound.words] for name in dict.fromkeys(self.names)]
        words = [*equivalent] or self.names[-1:]
        self.call = ProgramCall(shell.walker, words, shell.scope, Stream(), {}, self.lines)
        self.call.wrappers = [(each, len(each) if equivalent else 1) for each in spellings]
        shell.proven = (self.call.record(),)
        return self.call

    def get(self, name: str) -> Value:
        return self.bound.values.get(name, [])

    def text(self, name: str) -> str:
        return values.text_of(self.get(name))

    def has(self, switch: str) -> bool:
        return values.truth(self.get(switch)) is not False

    def is_dry_run(self) -> bool:
        """Only where that is sure, which `-WhatIf:$dry` may not be."""
        changes_files = self.names[-1].startswith(_CHANGING)
        preference = self.shell.variable('whatifpreference') if changes_files else []
        return values.truth(self.bound.values.get('whatif', preference)) is True

    def number(self, name: str) -> int | None:
        text = self.text(name)
        return int(text) if text.isdecimal() and len(text) < 10 else None

    def input(self) -> Value:
        if self.piped is None:
            return self.get('inputobject')
        if self.shell.is_shown and isinstance(self.piped, Stream) and self._only_shows():
            return [UNKNOWN]
        return values.lines_of(self.piped)

    def _only_shows(self) -> bool:
        return self.names[-1] in ('Select-Object', 'Sort-Object', 'Where-Object', 'Out-String')

    def path(self, name: str, item: values.Item = UNKNOWN) -> str:
        """A script block in its place works it out for each piped item."""
        value = self.get(name)
        if value and isinstance(value[0], ScriptBlock):
            is_shown, self.shell.is_shown = self.shell.is_shown, False
            value = self.shell.for_each(value[0], [item])
            self.shell.is_shown = is_shown
        return self.shell.path(values.text_of(value))

    def named(self) -> Value:
        """What stands for its paths, whether given or piped."""
        given = self.bound.values
        return given.get('literalpath', given.get('path', self.get('inputobject')))

    def paths(self, piped: bool = True, filtered: bool = True) -> list[str]:
        items = self.named() or (self.input() if piped else [])
        found = [path for item in items for path in self.paths_of(item)]
        return [path for path in found if not filtered or self.admits(path)]

    def paths_of(self, item: values.Item) -> list[str]:
        if isinstance(item, File):
            return [item]
        if isinstance(item, dict):  # it binds by the name of its property
            return values.texts(item.get('path', [UNKNOWN]))
        path = self.shell.path(values.text_of([item]))
        if not path:
            return []
        is_wild = any(char in path for char in '*?[') and not self.get('literalpath')
        if not is_wild or UNKNOWN in path or not self.shell.walker.sees_disk:
            return [path]
        from fdd_hooks.shell.globbing import glob

        options = frozenset({'nocaseglob', 'dotglob'})
        return glob(path, self.files.cwd, self.files.disk, options) or [path]

    def admits(self, path: str) -> bool:
        """Whether `-Filter`, `-Include` and `-Exclude` let it through."""
        wanted = [name for name in ('filter', 'include') if self.get(name)]
        return all(self.fits(name, path) for name in wanted) and not self.fits('exclude', path)

    def fits(self, parameter: str, path: str) -> bool:
        name = path.rstrip('/').rpartition('/')[2]
        patterns = values.texts(self.get(parameter))
        return any(is_like(name, pattern, self.shell.budget) for pattern in patterns)
