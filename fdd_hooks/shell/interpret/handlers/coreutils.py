"""The coreutils that create, change or remove the files they are given."""

from __future__ import annotations

import os

from fdd_hooks.shell.disk import FILE, FOLDER, child
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.model import TEMP_FOLDER, UNKNOWN
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs.specs import number

_SPLIT = (
    'a|suffix-length= b|bytes= C|line-bytes= l|lines= n|number= t|separator= filter= '
    'additional-suffix= d numeric-suffixes? x hex-suffixes?'
)
_MAX_NAME = 255


def gnu_options(call: ProgramCall, spec: str = '') -> Options:
    """The options of a GNU tool, which does nothing to its operands under `--help`."""
    options = Options(call.args, spec, abbreviates=True)
    if options.has('help', 'version'):
        options.operands = []
    return options


def rm(call: ProgramCall) -> None:
    options = gnu_options(call, 'r|R|recursive d|dir interactive? preserve-root?')
    files, recursive = call.files, options.has('r')
    for path in options.operands:
        if os.path.basename(path.rstrip('/')) not in ('.', '..'):  # rm refuses these
            files.remove(path, recursive)


def trash(call: ProgramCall) -> None:
    from fdd_hooks.shell.globbing import glob

    files = call.files
    for pattern in Options(call.args).operands:
        for path in glob(pattern, call.cwd, files.disk, frozenset({'globstar'})):
            files.remove(path, recursive=True)


def shred(call: ProgramCall) -> None:
    options = gnu_options(call, 'n|iterations= s|size= random-source= u remove?')
    for path in options.operands:
        if options.has('u', 'remove'):
            call.files.remove(path)
        else:
            call.files.edit(path)


def mkdir(call: ProgramCall) -> None:
    for path in gnu_options(call, 'm|mode=').operands:
        call.files.make_folder(path)


def rmdir(call: ProgramCall) -> None:
    files = call.files
    for path in gnu_options(call).operands:
        folder = files.resolve(path, follow=False)
        if folder and files.disk.kind(folder) == FOLDER and not files.disk.listing(folder):
            files.remove(path, recursive=True)


def touch(call: ProgramCall) -> None:
    """A new time on an old file is no change to it."""
    options = gnu_options(call, 'c|no-create h|no-dereference d|date= r|reference= t= time=')
    for path in options.operands:
        if path != '-' and not options.has('c', 'h'):
            call.files.touch(path)


def truncate(call: ProgramCall) -> None:
    options = gnu_options(call, 's|size= r|reference= c|no-create')
    write = call.files.edit if options.has('c') else call.files.write
    for path in options.operands:
        write(path)


def fallocate(call: ProgramCall) -> None:
    for path in gnu_options(call, 'l|length= o|offset=').operands:
        call.files.write(path)


def tee(call: ProgramCall) -> None:
    options = gnu_options(call, 'a|append output-error?')
    files, appends = call.files, options.has('a')
    for path in options.operands:
        if write := files.write(path, appends=appends):
            files.fill(write, call.stdin)


def dd(call: ProgramCall) -> None:
    settings = dict(arg.split('=', 1) for arg in call.args if '=' in arg)
    call.files.read(settings.get('if', ''))
    call.files.write(settings.get('of', ''), appends='append' in settings.get('oflag', ''))


def chmod(call: ProgramCall) -> None:
    """Git records one bit of a mode, so only a change to the owner's `x` is a write."""
    # Any other word with a dash is a mode, such as `-x`.
    flags = [arg for arg in call.args if arg.startswith('--') or arg.strip('Rcfv') == '-']
    operands = [arg for arg in call.args if arg not in flags]
    if not operands:
        return
    options = Options([flag for flag in flags if flag != '--'], 'R|recursive reference?')
    files = call.files
    if reference := options.value('reference'):
        mode = 'u+x' if _is_executable(files.resolve(reference)) else 'u-x'
    else:
        mode = operands.pop(0)
    for path in filter(None, map(files.resolve, operands)):
        targets = [path]
        if options.has('R'):
            targets += [child(path, name) for name, kind in files.disk.walk(path) if kind == FILE]
        for file in targets:
            # The mode of a file that the line has written is part of that write.
            if file not in files.disk.entries and files.disk.kind(file) == FILE:
                before = _is_executable(file)
                if _makes_executable(mode, before) != before:
                    files.edit(file)


def _is_executable(path: str | None) -> bool:
    try:
        return bool(path and os.stat(path).st_mode & 0o100)
    except (OSError, ValueError):
        return False


def _makes_executable(mode: str, executable: bool) -> bool:
    if mode and not mode.strip('01234567'):
        return bool(int(mode, 8) & 0o100)
    for clause in mode.split(','):
        actions = clause.lstrip('ugoa')
        who = clause.removesuffix(actions)
        if who and 'u' not in who and 'a' not in who:
            continue
        operator, before = '', executable
        for char in actions:
            if char in '+-=':
                operator = char
                if operator == '=':
                    executable = False
            elif char == 'x' or (char == 'X' and before):
                executable = operator != '-'
    return executable


def split(call: ProgramCall) -> None:
    """Only the first piece is reported, since their number depends on the input."""
    if call.name == 'csplit':
        options = gnu_options(call, 'f|prefix= b|suffix-format= n|digits=')
        first = (options.value('f') or 'xx') + '00'
    else:
        options = gnu_options(call, _SPLIT)
        prefix = options.operands[1] if len(options.operands) > 1 else 'x'
        length = min(number(options.value('a'), 2), _MAX_NAME)
        digit = '0' if options.has('d', 'x', 'numeric-suffixes', 'hex-suffixes') else 'a'
        first = prefix + digit * length + (options.value('additional-suffix') or '')
    call.files.read(*options.operands[:1])
    if not options.has('filter', 'help', 'version'):
        call.files.write(first)


def mktemp(call: ProgramCall) -> None:
    options = gnu_options(call, 'd|directory u|dry-run')
    if options.has('d'):
        call.files.make_folder(temporary_name(call))
    elif not options.has('u'):
        call.files.write(temporary_name(call))


def temporary_name(call: ProgramCall) -> str:
    """The template stands in for the random name, where the line says which folder it is in."""
    options = gnu_options(call, 'd|directory p= tmpdir? suffix=')
    folder = options.value('p', 'tmpdir')
    if options.has('t') or folder == '' or not (folder or options.operands):
        return TEMP_FOLDER if options.has('d') and call.walker.sees_disk else UNKNOWN
    template = options.operands[0] if options.operands else 'tmp.XXXXXXXXXX'
    name = template + (options.value('suffix') or '')
    return child(folder, name) if folder else name
