"""Start a program or a script file from PowerShell."""

from __future__ import annotations

import os

from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.interpret.powershell.values import ScriptBlock, text_of, texts
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.programs import name_of
from fdd_hooks.shell.streams import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.powershell.session import PowerShell
    from fdd_hooks.shell.interpret.powershell.signatures import Argument
    from fdd_hooks.shell.interpret.powershell.values import Value

_EXTENSIONS = ('.exe', '.cmd', '.bat', '.com')
_SHIMS = ('npm.ps1', 'npx.ps1', 'pnpm.ps1', 'yarn.ps1')
_POWERSHELLS = ('pwsh', 'powershell')


class Bare(str):
    """An unquoted argument. For a program, its wildcards are expanded."""


class Listed(str):
    """One of `a,b`, which is an array to a cmdlet and one word to a program."""


def prepare(
    shell: PowerShell, name: str, arguments: list[Argument], stdin: Stream, lines: tuple[int, int]
) -> ProgramCall:
    words = []
    for parameter, value in arguments:
        if parameter:
            words.append(f'-{parameter}' if value is None else f'-{parameter}:{text_of(value)}')
        else:
            words += _words(shell, value or [])
    typed = shell.path(name) or UNKNOWN
    call = ProgramCall(shell.walker, [plain_name(typed), *words], shell.scope, stdin, {}, lines)
    if call.words[0] != typed:
        call.wrappers.append(([typed, *words], 1))
    return call


def plain_name(path: str) -> str:
    """Windows finds a program in any case of letters, and without its extension."""
    folder, slash, name = path.rpartition('/')
    if name.lower().endswith(_EXTENSIONS) or name.lower() in _SHIMS:
        return folder + slash + (name.lower().rpartition('.')[0] or name)
    is_cmdlet = '-' in name and name[0].isupper()
    return path if slash or is_cmdlet else name.lower()


def _words(shell: PowerShell, value: Value) -> list[str]:
    if value and all(isinstance(item, Listed) for item in value):
        return [','.join(texts(value))]
    words = []
    for item, word in zip(value, texts(value), strict=True):
        if isinstance(item, Bare) or word.startswith(('.\\', '..\\')):
            word = shell.path(word)
        if isinstance(item, Bare) and '*' in word and shell.walker.sees_disk:
            from fdd_hooks.shell.globbing import glob

            words += glob(word, shell.scope.cwd, shell.walker.disk, frozenset()) or [word]
        else:
            words.append(word)
    return words


def run(
    shell: PowerShell, call: ProgramCall, arguments: list[Argument], is_dotted: bool
) -> Value | Stream:
    if call.name.lower().endswith('.ps1'):
        return run_file(shell, call, arguments, is_dotted)
    result = call.run()
    shell.proven = shell.last_program = result.proven
    shell.programs_run += 1
    # Any command may run the script blocks that it is given, unless it sends them elsewhere.
    blocks = [
        item for _, value in arguments for item in value or [] if isinstance(item, ScriptBlock)
    ]
    for block in blocks:
        scope = shell.scope
        if name_of(call.words[0]) in _POWERSHELLS:
            shell.scope = scope.subshell()
        shell.call(block, [('', [UNKNOWN])])
        shell.scope = scope
        shell.stop_leaving('exit', 'throw')
    return result.output


def run_file(
    shell: PowerShell, call: ProgramCall, arguments: list[Argument], is_dotted: bool
) -> Value:
    """As with bash, only a script that the line supplies or a scratch file is read."""
    from fdd_hooks.shell.interpret.handlers.shells import script_text

    command, path = call.record(), call.words[0]
    text = script_text(call, path)
    output: Value = [UNKNOWN]
    if text.text():
        outer = shell.variable('psscriptroot')
        shell.assign('psscriptroot', [os.path.dirname(call.files.resolve(path) or UNKNOWN)])
        script = shell.parse(text.text(), (call.origin_of(text),))
        output = shell.call(script, arguments, dotted=is_dotted)
        shell.assign('psscriptroot', outer)
        shell.stop_leaving('exit')
    command.end = len(shell.walker.reading.commands)
    shell.programs_run += 1
    shell.proven = shell.last_program = (command,)
    return output
