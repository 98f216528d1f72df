"""The builtins that change the shell's variables and options."""

from __future__ import annotations

from fdd_hooks.shell.interpret.calls import ProgramCall, RunResult
from fdd_hooks.shell.limits import MAX_DIGITS
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.streams import BLANKS, NUL, Stream
from fdd_hooks.shell.syntax.tree import is_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

OPTION_LETTERS = {'a': 'allexport', 'e': 'errexit', 'f': 'noglob'}


def declare(call: ProgramCall) -> None:
    scope = call.scope
    options = Options(call.args)
    if options.has('f', 'F', 'p'):  # it only prints, or is about functions
        return
    for operand in options.operands:
        name, equals, value = operand.partition('=')
        if not is_name(name):
            continue
        if call.name == 'local' and not equals:
            scope.make_local(name)
            scope.assign(name, [])
        # An assignment spelled as one has been made already; `export "A=1"` has not.
        if equals and ' '.join(scope.get(name) or [UNKNOWN]) != value:
            scope.assign(name, [value])
        if call.name == 'export' and options.has('n'):
            scope.exported -= {name}
        elif call.name == 'export' or options.has('x'):
            scope.exported |= {name}


def unset(call: ProgramCall) -> None:
    scope = call.scope
    options = Options(call.args)
    names = set(options.operands)
    if options.has('f'):
        scope.functions = {k: v for k, v in scope.functions.items() if k not in names}
        return
    scope.exported -= names
    for name in names:
        scope.assign(name, [BLANKS] if name == 'IFS' else [])


def set_options(call: ProgramCall) -> None:
    scope = call.scope
    args = iter(call.args)
    for arg in args:
        if arg == '--':
            scope.assign('@', list(args))
        elif not arg.startswith(('-', '+')):
            scope.assign('@', [arg, *args])
        elif arg.startswith('-'):
            scope.options |= _option_names(arg, args)
        else:
            scope.options -= _option_names(arg, args)


def _option_names(bundle: str, following: Iterator[str]) -> set[str]:
    names = {OPTION_LETTERS[letter] for letter in bundle if letter in OPTION_LETTERS}
    return names | {next(following, '') for letter in bundle if letter == 'o'}


def shopt(call: ProgramCall) -> None:
    options = Options(call.args)
    if options.has('s'):
        call.scope.options |= set(options.operands)
    elif options.has('u'):
        call.scope.options -= set(options.operands)


def shift(call: ProgramCall) -> None:
    arguments = call.scope.get('@')
    count = call.args[0] if call.args else '1'
    if arguments is None or not count.isdecimal():
        call.scope.assign('@')
    elif arguments != [UNKNOWN]:
        shifted = int(count[:MAX_DIGITS])
        call.scope.assign('@', arguments[shifted:])


def read(call: ProgramCall) -> None:
    options = Options(call.args, 'a= d= i= n= N= p= t= u=')
    record = _input(call, options).take(_delimiter(options))
    array = options.value('a')
    names = options.operands or ['REPLY']
    if array:
        names = [array]
    if record is None or record == UNKNOWN or options.has('n', 'N'):
        for name in names:
            call.scope.assign(name, [UNKNOWN])
        return
    call.walker.records_read += 1
    separators = call.prefix.get('IFS', call.scope.text('IFS', BLANKS))
    blanks = ''.join(char for char in BLANKS if char in separators)
    fields: list[str] = []
    rest = record.strip(blanks)
    while rest and (array or len(fields) < len(names) - 1):
        call.walker.budget.spend_text(len(rest))
        end = min((rest.find(char) for char in separators if char in rest), default=len(rest))
        fields.append(rest[:end])
        rest = rest[end + 1 :].lstrip(blanks)
    if array:
        call.scope.assign(array, fields)
        return
    fields.append(rest)
    remaining = iter(fields)
    for name in names:
        call.scope.assign(name, [next(remaining, '')])


def mapfile(call: ProgramCall) -> None:
    options = Options(call.args, 'd= n= O= s= u= C= c=')
    delimiter = _delimiter(options)
    text = _input(call, options).text()
    records = text.removesuffix(delimiter).split(delimiter) if text else []
    call.scope.assign(options.operands[0] if options.operands else 'MAPFILE', records)


def _input(call: ProgramCall, options: Options) -> Stream:
    descriptor = options.value('u') or '0'
    if descriptor == '0':
        return call.stdin
    return call.walker.pipes.get(f'&{descriptor}') or Stream()


def _delimiter(options: Options) -> str:
    delimiter = options.value('d')
    if delimiter is None:
        return '\n'
    return delimiter[:1] or NUL


def printf(call: ProgramCall) -> RunResult | None:
    if call.args[:1] != ['-v'] or len(call.args) < 3:
        return None
    from fdd_hooks.shell.interpret.handlers.printers import formatted

    _, name, *args = call.args
    call.scope.assign(name, [formatted(call, args)])
    return RunResult()


def wait(call: ProgramCall) -> None:
    if not call.args:
        reading, ended = call.walker.reading, set(call.scope.jobs)
        reading.background = [command for command in reading.background if command not in ended]
        call.scope.jobs = ()


def leave(call: ProgramCall) -> RunResult:
    status = call.args[0] if call.args else UNKNOWN
    if not status.isdecimal() or not status.strip('0'):
        call.walker.may_exit_zero = True
    return RunResult(exits=True)
