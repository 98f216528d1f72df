"""What a shell line runs, writes and reads. Nothing in the line is ever executed."""

from __future__ import annotations

from fdd_hooks.shell.interpret.scope import Scope
from fdd_hooks.shell.interpret.walker import Walker
from fdd_hooks.shell.limits import TOO_DEEP, Budget, LimitError
from fdd_hooks.shell.model import UNKNOWN, Reading, Surroundings
from fdd_hooks.shell.streams import Stream
from fdd_hooks.support import paths

# An agent waits for the verdict on a line. A script is read at commit, and may be long.
_LINE_SECONDS = 1.5
_SCRIPT_SECONDS = 10


def read_line(
    line: str,
    cwd: str,
    surroundings: Surroundings | None = None,
    wrappers: tuple[str, ...] = (),
    *,
    is_powershell: bool = False,
) -> Reading:
    """Read a line that is about to run in `cwd`."""
    surroundings = surroundings or Surroundings()
    scope = Scope(paths.slashed(cwd, None) or cwd)
    if home := paths.shell_home():
        scope.assign('HOME', [home])
    for name, value in surroundings.variables().items():
        scope.assign(name, [value])
    scope.options = frozenset({'zsh' if surroundings.is_zsh else 'any_shell'})
    budget = Budget(_LINE_SECONDS, len(line))
    reading = _read(line, scope, Walker(budget, surroundings), wrappers, is_powershell)
    if paths.IS_WINDOWS:
        _make_native(reading)
    return reading


def _make_native(reading: Reading) -> None:
    """Its files are compared with what `os.path` gives."""
    reading.reads = list(map(paths.native, reading.reads))
    for write in reading.writes:
        write.path = paths.native(write.path)
        write.origin = write.origin and paths.native(write.origin)


def read_script(
    text: str,
    wrappers: tuple[str, ...] = (),
    *,
    is_powershell: bool = False,
    start: str | None = None,
) -> Reading:
    """Read a script's commands, without looking at the disk. With `start`, each gets a folder."""
    walker = Walker(Budget(_SCRIPT_SECONDS, len(text)), None)
    return _read(text, Scope(start), walker, wrappers, is_powershell)


def _read(
    text: str, scope: Scope, walker: Walker, wrappers: tuple[str, ...], is_powershell: bool
) -> Reading:
    walker.wrappers = wrappers
    reading = walker.reading
    text = text.replace(UNKNOWN, '')
    try:
        if is_powershell:
            from fdd_hooks.shell.interpret.powershell import interpreter

            result = interpreter.walk_text(walker, text, scope)
        else:
            result = walker.walk_text(text, scope, Stream(), ())
        if not walker.may_exit_zero:
            reading.proven = list(result.proven)
        for call, action in walker.traps:  # by now, the variables that a trap uses are set
            walker.budget.spend_command()
            trapped = call.scope.subshell()
            trapped.requires = ()
            call.evaluate(Stream(action), trapped, Stream())
        if walker.uncalled:
            from fdd_hooks.shell.interpret.control import walk_uncalled

            walk_uncalled(walker)
    except LimitError as error:
        reading.gave_up = str(error)
    except RecursionError:
        reading.gave_up = TOO_DEEP
    reading.reads = list(dict.fromkeys(reading.reads))
    return reading
