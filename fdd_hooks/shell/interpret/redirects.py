"""Apply a command's redirects."""

from __future__ import annotations

from fdd_hooks.shell.interpret.calls import RunResult
from fdd_hooks.shell.streams import Origin, Stream
from fdd_hooks.shell.syntax.tree import Redirect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.effects import Files
    from fdd_hooks.shell.interpret.expansion import Expander
    from fdd_hooks.shell.model import Write


class Redirection:
    """Opens the files before the command runs, and fills the output file afterwards."""

    def __init__(self, expander: Expander, redirects: list[Redirect]) -> None:
        self._expander = expander
        self._cwd = expander.scope.cwd
        self._diverted = False
        self.discards = False  # the output goes to /dev/null
        self._write: Write | None = None
        self.stdin = expander.stdin
        for redirect in redirects:
            if redirect.operator.startswith('<'):
                self._input(redirect)
            else:
                self._output(redirect)
        self._first_command = len(expander.walker.reading.commands)

    def fills_file(self) -> bool:
        return self._write is not None

    def finish(self, result: RunResult) -> RunResult:
        if self.discards:
            for command in self._expander.walker.reading.commands[self._first_command :]:
                command.is_captured = True
        if self._write:
            self._files().fill(self._write, result.output)
        if not self._diverted:
            return result
        return RunResult(None, result.proven, result.call, result.exits)

    def _files(self) -> Files:
        from fdd_hooks.shell.interpret.effects import Files

        walker = self._expander.walker
        return Files(walker, self._cwd, len(walker.reading.commands))

    def _path(self, redirect: Redirect) -> str:
        """Bash refuses a target that expands to several words."""
        fields = self._expander.fields(redirect.target)
        return fields[0] if len(fields) == 1 else ''

    def _input(self, redirect: Redirect) -> None:
        is_stdin = redirect.descriptor in ('', '0')
        if redirect.operator == '<<<':
            stream = Stream(self._expander.text(redirect.target) + '\n', spelled=True)
        elif redirect.operator.startswith('<<'):
            stream = self._heredoc(redirect)
        elif redirect.operator == '<&':
            stream = self._expander.walker.pipes.get(f'&{self._path(redirect)}') or Stream()
        else:
            path, files = self._path(redirect), self._files()
            files.read(path)
            if redirect.operator == '<>' and is_stdin:
                files.touch(path)
            elif redirect.operator == '<>':
                files.write(path)
            stream = Stream(lambda: files.text(path))
            stream.path = files.resolve(path)
        if is_stdin:
            self.stdin = stream
        else:
            self._expander.walker.pipes[f'&{redirect.descriptor}'] = stream

    def _heredoc(self, redirect: Redirect) -> Stream:
        text = self._expander.text(redirect.target)
        if redirect.origin is None:  # the text ends before the body starts
            return Stream('', spelled=True)
        first, last = self._expander.walker.outer_lines(redirect.origin.first, redirect.origin.last)
        return Stream(text, spelled=True, origin=Origin(first, last, redirect.origin.folds))

    def _output(self, redirect: Redirect) -> None:
        path = self._path(redirect)
        operator = redirect.operator
        duplicates = operator == '>&' and (path.rstrip('-').isdigit() or path == '-')
        write = None
        if not duplicates and path != '/dev/null' and self._expander.walker.sees_disk:
            write = self._files().write(path, appends='>>' in operator)
        if redirect.descriptor in ('', '1') and path != '/dev/stdout':
            self._diverted, self._write = True, write
            self.discards = path == '/dev/null' or (duplicates and path == '-')
