"""`pwsh` and `powershell` as programs, with the script that their options give them."""

from __future__ import annotations

import binascii

from fdd_hooks.shell.interpret.calls import RunResult
from fdd_hooks.shell.interpret.powershell import programs
from fdd_hooks.shell.interpret.powershell.interpreter import Interpreter
from fdd_hooks.shell.streams import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.calls import ProgramCall
    from fdd_hooks.shell.interpret.powershell.signatures import Argument

# The options that take a value. An abbreviation stands for the first that it starts.
_OPTIONS = (
    *('command', 'commandwithargs', 'file', 'encodedcommand', 'executionpolicy', 'windowstyle'),
    *('workingdirectory', 'outputformat', 'inputformat', 'configurationname', 'settingsfile'),
    'version',
)
_SHORT = {'ec': 'enc', 'ep': 'ex', 'wd': 'wo', 'of': 'o', 'if': 'in', 'cwa': 'commandw', 'i': '-'}


def run(call: ProgramCall) -> RunResult:
    return call.walker.in_child(lambda: _run(call, Interpreter(call.walker, call.child_scope())))


def _run(call: ProgramCall, shell: Interpreter) -> RunResult:
    option, rest = _script_option(call, shell)
    if option == 'file' and rest[:1] != ['-']:
        arguments = _arguments(rest[1:])
        started = programs.prepare(shell, rest[0], arguments, call.stdin, call.lines)
        programs.run_file(shell, started, arguments, is_dotted=True)
        return RunResult(Stream(), shell.proven)
    if option == 'encodedcommand':
        script = Stream(_decoded(rest[0]))
    elif option == 'commandwithargs':
        script = Stream(rest[0])
    else:
        script = call.stdin if rest in ([], ['-']) else Stream(' '.join(rest))
    arguments = _arguments(rest[1:]) if option == 'commandwithargs' else []
    shell.run_top(shell.parse(script.text(), (call.origin_of(script),)), arguments)
    return RunResult(Stream(), shell.proven)


def _script_option(call: ProgramCall, shell: Interpreter) -> tuple[str, list[str]]:
    """The option that gives the script, and the arguments from its value on."""
    place, args = 0, call.args
    while place < len(args) and args[place].startswith('-') and args[place] != '-':
        name = args[place].lstrip('-').lower()
        name = _SHORT.get(name, name)
        option = next((each for each in _OPTIONS if each.startswith(name)), '')
        place += 1
        if not option or place == len(args):
            continue
        if option in _OPTIONS[:4]:
            return option, args[place:]
        if option == 'workingdirectory':
            shell.scope.cwd = shell.files.resolve(shell.path(args[place]))
        place += 1
    rest = args[place:]
    return 'file' if rest and call.name == 'pwsh' else 'command', rest


def _arguments(words: list[str]) -> list[Argument]:
    return [(word[1:], None) if word.startswith('-') else ('', [word]) for word in words]


def _decoded(text: str) -> str:
    try:
        return binascii.a2b_base64(text).decode('utf-16-le')
    except ValueError:  # PowerShell refuses it too
        return ''
