"""What simple programs print, for substitutions and pipes that lead somewhere."""

from __future__ import annotations

import os

from fdd_hooks.shell.escapes import unescape
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options
from fdd_hooks.support.text import shell_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_MAX_COUNT = 1000


def as_lines(items: Iterable[str], end: str = '\n') -> str:
    return ''.join(item + end for item in items)


def echo(call: ProgramCall) -> str:
    args = call.args
    count = 0
    while count < len(args) and args[count] != '-' and args[count].rstrip('neE') == '-':
        count += 1
    flags, text = ''.join(args[:count]), ' '.join(args[count:])
    if flags.rfind('e') > flags.rfind('E'):
        text = unescape(text, echo=True)
    return text if 'n' in flags else text + '\n'


def printf(call: ProgramCall) -> str:
    return formatted(call, call.args[1:] if call.args[:1] == ['--'] else call.args)


def formatted(call: ProgramCall, args: list[str]) -> str:
    if not args:
        return ''
    template, *values = args
    values.reverse()  # they are taken from the end
    printed = []
    while True:
        call.walker.budget.spend_text(len(template) * 8)
        left = len(values)
        printed.append(_format_once(template, values))
        if not values or len(values) == left:
            return ''.join(printed)


def _format_once(template: str, values: list[str]) -> str:
    printed = []
    pos = 0
    while (start := template.find('%', pos)) >= 0:
        printed.append(unescape(template[pos:start]))
        end = start + 1
        while end < len(template) and template[end] in '-+ #.0123456789':
            end += 1
        flags, letter = template[start + 1 : end], template[end : end + 1]
        pos = end + 1
        value = values.pop() if values and letter != '%' else ''
        printed.append(_converted(flags, letter, value))
    return ''.join(printed) + unescape(template[pos:])


def _converted(flags: str, letter: str, value: str) -> str:
    if letter == '%':
        return '%'
    if UNKNOWN in value or len(flags) > 4:
        return UNKNOWN
    if letter == 'b':
        return unescape(value, echo=True)
    if letter == 'q':
        return shell_word(value)
    try:
        if letter == 's':
            return f'%{flags}s' % value
        if letter in ('d', 'i'):
            return f'%{flags}d' % int(value or '0')
    except ValueError:
        pass
    return UNKNOWN


def cat(call: ProgramCall) -> str:
    options = Options(call.args)
    return UNKNOWN if options.given else ''.join(map(call.input_text, options.operands))


def pwd(call: ProgramCall) -> str:
    folder = call.files.resolve('.') if '-P' in call.args else call.cwd
    return (folder or UNKNOWN) + '\n'


def which(call: ProgramCall) -> str:
    """The folder is not known, but the name is."""
    options = Options(call.args)
    if call.name != 'which' and not options.has('v', 'p', 'P'):
        return UNKNOWN
    return as_lines(name if '/' in name else f'{UNKNOWN}/{name}' for name in options.operands)


def basename(call: ProgramCall) -> str:
    options = Options(call.args, 's|suffix= a|multiple')
    paths, suffix = options.operands, options.value('s') or ''
    if not options.has('a', 's'):
        paths, suffix = paths[:1], ''.join(paths[1:2])
    names = (os.path.basename(path.rstrip('/')) for path in paths)
    return as_lines(name.removesuffix(suffix) or name for name in names)


def dirname(call: ProgramCall) -> str:
    def folder(path: str) -> str:
        if UNKNOWN in os.path.basename(path.rstrip('/')):
            return UNKNOWN
        return os.path.dirname(path.rstrip('/') or path) or '.'

    return as_lines(map(folder, Options(call.args).operands))


def realpath(call: ProgramCall) -> str:
    options = Options(call.args, 'f|e|m|canonicalize relative-to= relative-base=')
    files = call.files
    if options.has('relative-to', 'relative-base', 's'):
        return UNKNOWN
    if call.name == 'readlink' and not options.has('f'):
        links = (files.resolve(path, follow=False) for path in options.operands)
        return as_lines((link and files.disk.link_target(link)) or UNKNOWN for link in links)
    return as_lines(files.resolve(path) or UNKNOWN for path in options.operands)


def seq(call: ProgramCall) -> str:
    args = [arg for arg in call.args if arg != '-w']
    if not 1 <= len(args) <= 3 or not all(arg.isdecimal() and len(arg) < 10 for arg in args):
        return UNKNOWN
    *given, last = map(int, args)
    first, step, *_ = *given, 1, 1  # each is 1 unless given
    numbers = range(first, last + 1, max(step, 1))
    if len(numbers) > _MAX_COUNT:
        return UNKNOWN
    width = max(map(len, args)) if '-w' in call.args else 0
    return as_lines(str(number).zfill(width) for number in numbers)


def mktemp(call: ProgramCall) -> str:
    from fdd_hooks.shell.interpret.handlers.coreutils import temporary_name

    return temporary_name(call) + '\n'


def ls(call: ProgramCall) -> str:
    options = Options(call.args, 'a|all A|almost-all d|directory r|reverse t v color?')
    given = {name for name, _, _ in options.given}
    if given - {'1', 'a', 'A', 'd', 'r', 't', 'v', 'color'}:
        return UNKNOWN
    files = call.files
    paths = options.operands or ['.']

    def ordered(names: Iterable[str], folder: str) -> list[str]:
        if not options.has('t'):
            return sorted(names)
        return sorted(names, key=lambda name: (-_time(files.within(folder).resolve(name)), name))

    printed = []
    for path in ordered(paths, '.'):
        folder = files.resolve(path)
        if folder is None:
            printed.append(UNKNOWN)
        elif files.is_folder(path) and not options.has('d'):
            names = ordered(files.disk.listing(folder), folder)
            printed += [name for name in names if options.has('a', 'A') or name[0] != '.']
        elif files.kind(path, follow=False):
            printed.append(path)
    if options.has('r'):
        printed.reverse()
    return as_lines(printed)


def _time(path: str | None) -> float:
    """When the file last changed. One that is not on the disk yet is the newest."""
    try:
        return os.path.getmtime(path or '')
    except (OSError, ValueError):
        return float('inf')
