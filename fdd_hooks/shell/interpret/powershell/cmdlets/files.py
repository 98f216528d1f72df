"""The cmdlets that write and remove files."""

from __future__ import annotations

import os

from fdd_hooks.shell.disk import FOLDER, child
from fdd_hooks.shell.interpret.powershell import values
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.streams import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.powershell.cmdlet import Cmdlet
    from fdd_hooks.shell.interpret.powershell.values import Value


def remove(cmdlet: Cmdlet) -> None:
    files, paths = cmdlet.files, []
    is_recursive = cmdlet.has('recurse')
    selects = is_recursive and any(map(cmdlet.get, ('filter', 'include', 'exclude')))
    for path in cmdlet.paths(filtered=not selects):
        if _set_environment(cmdlet, path, []):
            return
        if selects and files.is_folder(path):
            paths += _selected_below(cmdlet, path)
        elif cmdlet.admits(path):
            paths.append(path)
    letters = 'r' if is_recursive else ''
    if cmdlet.has('force'):
        letters += 'f'
    flags = [f'-{letters}'] if letters else []
    operands = [f'./{path}' if path.startswith('-') else path for path in paths]
    cmdlet.record('rm', *flags, *operands)
    for path in paths:
        files.remove(path, is_recursive)


def _selected_below(cmdlet: Cmdlet, path: str) -> list[str]:
    """`-Exclude` spares a folder, but not the files in it."""
    if cmdlet.admits(path) and not cmdlet.get('exclude'):
        return [path]
    entries = cmdlet.files.disk.walk(cmdlet.files.resolve(path) or '')
    keeps_folders = bool(cmdlet.get('exclude'))
    names = [name for name, kind in entries if kind != FOLDER or not keeps_folders]
    return [child(path, name) for name in names if cmdlet.admits(name)]


def _set_environment(cmdlet: Cmdlet, path: str, value: Value) -> bool:
    is_variable = path.lower().startswith('env:')
    if is_variable:
        cmdlet.shell.assign(path.replace('/', ''), value)
    return is_variable


def set_item(cmdlet: Cmdlet) -> None:
    _set_environment(cmdlet, cmdlet.path('path'), cmdlet.get('value'))


def copy(cmdlet: Cmdlet) -> None:
    files, is_recursive = cmdlet.files, cmdlet.has('recurse')
    flags = ['-r'] if is_recursive else []
    for source, target in _transfers(cmdlet, 'cp', *flags):
        if not files.is_folder(source):
            files.read(source)
            files.copy(source, target)
        elif is_recursive:
            files.read_all(source)
            files.copy(source, target, wanted=lambda name, kind: _is_copied(cmdlet, name, kind))
        else:
            files.make_folder(target)


def _is_copied(cmdlet: Cmdlet, name: str, kind: str) -> bool:
    is_filtered = kind != FOLDER and cmdlet.get('filter') and not cmdlet.fits('filter', name)
    return not is_filtered and not cmdlet.fits('exclude', name)


def move(cmdlet: Cmdlet) -> None:
    for source, target in _transfers(cmdlet, 'mv'):
        cmdlet.files.move(source, target)


def _transfers(cmdlet: Cmdlet, *equivalent: str) -> list[tuple[str, str]]:
    files = cmdlet.files
    filters_below = cmdlet.has('recurse') and cmdlet.get('filter')
    sources = [
        path
        for path in cmdlet.paths(filtered=False)
        if cmdlet.admits(path) or (filters_below and files.is_folder(path))
        if '*' not in path or not files.resolve(path)
    ]
    destinations = [cmdlet.path('destination', source) or '.' for source in sources]
    cmdlet.record(*equivalent, *sources, *destinations[:1])
    pairs = []
    for source, target in zip(sources, destinations, strict=True):
        if target.endswith('/') or files.is_folder(target):
            target = child(target, os.path.basename(source.rstrip('/')))
        pairs.append((source, target))
    return pairs


def rename(cmdlet: Cmdlet) -> None:
    for source in cmdlet.paths():
        name = os.path.basename(cmdlet.path('newname', source))
        target = os.path.join(os.path.dirname(source.rstrip('/')), name)
        cmdlet.record('mv', source, target)
        cmdlet.files.move(source, target)


def new(cmdlet: Cmdlet, kind: str = '') -> Value:
    files, kind = cmdlet.files, kind or cmdlet.text('itemtype').lower()
    made: Value = []
    for folder in values.texts(cmdlet.get('path')) or ['']:
        path = os.path.join(cmdlet.shell.path(folder), cmdlet.path('name')).rstrip('/')
        made.append(values.File(files.resolve(path) or UNKNOWN))
        if _set_environment(cmdlet, path, cmdlet.get('value')):
            continue
        if kind.startswith(('d', 'c')):
            files.make_folder(path)
        elif files.kind(path) and not cmdlet.has('force'):
            continue
        elif kind.startswith(('s', 'j', 'h')):
            files.link(path, cmdlet.path('value'))
        else:
            _put(cmdlet, path, values.stream_of(cmdlet.get('value') or cmdlet.input(), ''))
    return made


def new_folder(cmdlet: Cmdlet) -> Value:
    return new(cmdlet, 'directory')


def write(cmdlet: Cmdlet, appends: bool = False) -> None:
    has_value = 'value' in cmdlet.bound.values
    content = cmdlet.get('value') if has_value else cmdlet.piped or cmdlet.input()
    stream = values.stream_of(content, '' if cmdlet.has('nonewline') else '\n')
    for path in cmdlet.paths(piped=has_value):
        if not _set_environment(cmdlet, path, cmdlet.get('value')):
            _put(cmdlet, path, stream, appends or cmdlet.has('append'))


def append(cmdlet: Cmdlet) -> None:
    write(cmdlet, appends=True)


def tee(cmdlet: Cmdlet) -> Value | Stream | None:
    write(cmdlet)
    if cmdlet.get('variable'):
        cmdlet.shell.assign(cmdlet.text('variable'), cmdlet.input())
    return cmdlet.piped


def clear(cmdlet: Cmdlet) -> None:
    for path in filter(cmdlet.files.kind, cmdlet.paths()):
        _put(cmdlet, path, values.stream_of([]))


def export(cmdlet: Cmdlet) -> None:
    _put(cmdlet, cmdlet.path('path'), Stream(), cmdlet.has('append'))


def download(cmdlet: Cmdlet) -> Value:
    target = cmdlet.path('outfile')
    cmdlet.record(cmdlet.names[-1], *cmdlet.bound.words)
    cmdlet.files.read(cmdlet.path('infile'))
    if cmdlet.files.is_folder(target):
        target = child(target, os.path.basename(cmdlet.text('uri')))
    _put(cmdlet, target, Stream())
    return [UNKNOWN]


def unzip(cmdlet: Cmdlet) -> None:
    for path in cmdlet.paths():
        folder = cmdlet.path('destinationpath') or os.path.basename(path).removesuffix('.zip')
        words = ['unzip', '-o' if cmdlet.has('force') else '-n', path, '-d', folder]
        (cmdlet.call or cmdlet.record()).run_program(words, cmdlet.files.cwd)


def zip_files(cmdlet: Cmdlet) -> None:
    for path in cmdlet.paths():
        cmdlet.files.read_all(path)
    _put(cmdlet, cmdlet.path('destinationpath'), Stream())


def _put(cmdlet: Cmdlet, path: str, content: Stream, appends: bool = False) -> None:
    if cmdlet.has('noclobber') and not appends and cmdlet.files.kind(path):
        return
    if path and (written := cmdlet.files.write(path, appends=appends)):
        cmdlet.files.fill(written, content)
