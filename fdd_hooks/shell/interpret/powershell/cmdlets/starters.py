"""The cmdlets that change the folder or start other commands."""

from __future__ import annotations

from fdd_hooks.shell.interpret.handlers import folders
from fdd_hooks.shell.interpret.powershell import cmd, programs, values
from fdd_hooks.shell.interpret.powershell.values import ScriptBlock
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.streams import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.powershell.cmdlet import Cmdlet
    from fdd_hooks.shell.interpret.powershell.values import Value


def go(cmdlet: Cmdlet) -> None:
    folders.cd(cmdlet.record('cd', *cmdlet.paths()))


def push(cmdlet: Cmdlet) -> None:
    folders.pushd(cmdlet.record('pushd', *cmdlet.paths() or ['.']))


def pop(cmdlet: Cmdlet) -> None:
    folders.popd(cmdlet.record('popd'))


def evaluate(cmdlet: Cmdlet) -> Value:
    shell, call = cmdlet.shell, cmdlet.record()
    output = []
    for text in values.texts(cmdlet.get('command') or cmdlet.input()):
        output += shell.run(shell.parse(text, (call.origin_of(Stream(text)),)))
    return output


def invoke(cmdlet: Cmdlet) -> Value:
    cmdlet.record()
    script = cmdlet.get('scriptblock')
    is_remote = cmdlet.get('computername') or set(cmdlet.bound.unknown) - {'NoNewScope'}
    if is_remote or not script or not isinstance(script[0], ScriptBlock):
        return [UNKNOWN]
    return cmdlet.shell.call(script[0], [('', [item]) for item in cmdlet.get('argumentlist')])


def job(cmdlet: Cmdlet) -> Value:
    shell, scope = cmdlet.shell, cmdlet.shell.scope
    shell.scope = scope.subshell()
    shell.scope.cwd = _folder(cmdlet)
    first = len(shell.walker.reading.commands)
    invoke(cmdlet)
    shell.walker.leave_running(first)
    shell.scope, shell.leaving, shell.proven, shell.last_program = scope, '', (), ()
    return [UNKNOWN]


def start(cmdlet: Cmdlet) -> Value:
    """It joins the arguments with spaces, and the program splits them again."""
    shell, call = cmdlet.shell, cmdlet.record()
    program = programs.plain_name(cmdlet.path('filepath') or UNKNOWN)
    words = cmd.words_of(cmdlet.text('argumentlist'))
    for table in cmdlet.get('environment'):
        if isinstance(table, dict):
            call.env |= {name.upper(): values.text_of(value) for name, value in table.items()}
    for stream in ('redirectstandardoutput', 'redirectstandarderror'):
        cmdlet.files.write(cmdlet.path(stream))
    call.run_program([program, *words], _folder(cmdlet))
    if not cmdlet.has('wait'):
        shell.walker.leave_running(call.position)
    shell.programs_run += 1
    shell.proven = ()
    return [UNKNOWN]


def _folder(cmdlet: Cmdlet) -> str | None:
    return cmdlet.files.resolve(cmdlet.path('workingdirectory') or '.')
