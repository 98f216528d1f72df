"""The cmdlets that list and read files."""

from __future__ import annotations

import os

from fdd_hooks.shell.disk import FILE, FOLDER, child
from fdd_hooks.shell.interpret.powershell import operators, values
from fdd_hooks.shell.interpret.powershell.values import File
from fdd_hooks.shell.model import UNKNOWN, RecursiveSearch
from fdd_hooks.shell.streams import NUL, Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.powershell.cmdlet import Cmdlet
    from fdd_hooks.shell.interpret.powershell.values import Value

_MAX_NAMES = 200  # in a search; past that, their extensions stand for them


def content(cmdlet: Cmdlet) -> Value:
    paths = cmdlet.paths()
    cmdlet.record('cat', *paths)
    cmdlet.files.read(*paths)
    if cmdlet.shell.is_shown or cmdlet.has('asbytestream') or cmdlet.get('delimiter'):
        return [UNKNOWN]
    found: Value = []
    for path in paths:
        text = cmdlet.files.text(path).removeprefix('\ufeff')
        lines = [text] if cmdlet.has('raw') and NUL not in text else values.lines_of(Stream(text))
        found += lines[: cmdlet.number('totalcount')][-(cmdlet.number('tail') or 0) :]
    return found


def parsed(cmdlet: Cmdlet) -> Value:
    cmdlet.files.read(*cmdlet.paths())
    return [UNKNOWN]


def search(cmdlet: Cmdlet) -> Value:
    piped: Value = cmdlet.piped if isinstance(cmdlet.piped, list) else [UNKNOWN]
    if cmdlet.named():
        paths = cmdlet.paths()
    else:  # other input is the text to search
        paths = [each for each in piped if isinstance(each, File) and cmdlet.admits(each)]
    if cmdlet.has('quiet'):
        cmdlet.record().shows_input = False
    else:
        _note_reads(cmdlet, paths)
    if cmdlet.shell.is_shown or len(paths) > _MAX_NAMES:
        return [UNKNOWN]
    found: Value = []
    for path in paths or [UNKNOWN]:
        lines = values.lines_of(Stream(cmdlet.files.text(path))) if paths else piped
        fits = operators.binary('-cmatch', lines, [_shown(cmdlet) or UNKNOWN], cmdlet.shell.budget)
        if values.truth(fits) is not False and not cmdlet.files.is_folder(path):
            found.append(_match(cmdlet, path))
        if values.truth(fits) is None or cmdlet.shell.programs_run:
            found.append(UNKNOWN)
    return [False] if cmdlet.has('quiet') and not found else found


def _note_reads(cmdlet: Cmdlet, paths: list[str]) -> None:
    listed: dict[str, set[str]] = {}
    for path in paths:
        if not (isinstance(path, File) and path.listed_in):
            cmdlet.files.read(path)
        elif not path.is_folder:
            listed.setdefault(path.listed_in, set()).add(path[len(path.listed_in) :].lstrip('/'))
    for folder, names in listed.items():
        if len(names) > _MAX_NAMES:
            names = {'*' + name.rpartition('/')[2].rpartition('.')[2] for name in names}
        cmdlet.files.search(RecursiveSearch(folder, _shown(cmdlet), include=tuple(sorted(names))))


def _match(cmdlet: Cmdlet, path: str) -> dict[str, Value]:
    return {'path': [cmdlet.files.resolve(path) or UNKNOWN], 'filename': [os.path.basename(path)]}


def _shown(cmdlet: Cmdlet) -> str | None:
    """A regex for the lines that a search shows."""
    import re

    patterns = cmdlet.get('pattern')
    if cmdlet.has('notmatch') or not values.is_known(patterns):
        return None
    quote = re.escape if cmdlet.has('simplematch') else str
    flags = '' if cmdlet.has('casesensitive') else '(?i)'
    return flags + '|'.join(map(quote, values.texts(patterns)))


def children(cmdlet: Cmdlet) -> Value:
    if cmdlet.shell.is_shown:
        return [UNKNOWN]
    files = cmdlet.files
    is_recursive = cmdlet.has('recurse') or cmdlet.number('depth') is not None
    given = cmdlet.named() or (['.'] if cmdlet.piped is None else cmdlet.input())
    found: Value = []
    for each in given:
        folder, name = os.path.split(cmdlet.shell.path(values.text_of([each])))
        if not files.resolve(folder or '.') or UNKNOWN in name or ':' in name:
            found.append(UNKNOWN)
        elif '*' in name and '*' not in folder and is_recursive:  # it is a filter at any depth
            below = _below(cmdlet, folder or '.', is_recursive)
            budget = cmdlet.shell.budget
            found += [f for f in below if operators.is_like(os.path.basename(f), name, budget)]
        else:
            for path in cmdlet.paths_of(each):
                if files.is_folder(path) and ('*' not in name or is_recursive):
                    found += _below(cmdlet, path, is_recursive)
                elif _is_listed(cmdlet, path, files.kind(path)):
                    found.append(_file(files.resolve(path, follow=False), files.kind(path)))
    if cmdlet.has('name'):
        return [_relative(each) if isinstance(each, File) else each for each in found]
    return found


def _relative(file: File) -> str:
    return file[len(file.listed_in or os.path.dirname(file)) :].lstrip('/')


def _below(cmdlet: Cmdlet, path: str, is_recursive: bool) -> list[File]:
    folder = cmdlet.files.resolve(path) or ''
    depth = cmdlet.number('depth') if is_recursive else 0
    shows_hidden = cmdlet.has('force') or cmdlet.has('hidden')

    def is_reached(name: str, _: str) -> bool:
        # Only outside Windows does a dot hide a file, and the line may be meant for either.
        is_hidden = os.path.basename(name) == '.git' and not shows_hidden
        return not is_hidden and (depth is None or name.count('/') <= depth)

    entries = cmdlet.files.disk.walk(folder, is_reached)
    listed = [(name, kind) for name, kind in entries if _is_listed(cmdlet, name, kind)]
    return [_file(child(folder, name), kind, folder) for name, kind in listed]


def _is_listed(cmdlet: Cmdlet, path: str, kind: str) -> bool:
    unwanted = 'file' if kind == FOLDER else 'directory'
    if not kind or (unwanted in cmdlet.bound.values and cmdlet.has(unwanted)):
        return False
    return cmdlet.admits(path)


def _file(path: str | None, kind: str, listed_in: str = '') -> File:
    file = File(path or UNKNOWN)
    file.is_folder, file.listed_in = kind == FOLDER, listed_in
    return file


def item(cmdlet: Cmdlet) -> Value:
    files = cmdlet.files
    paths = [path for path in cmdlet.paths() if files.kind(path) or not cmdlet.shell.knows(path)]
    return [_file(files.resolve(path, follow=False), files.kind(path)) for path in paths]


def exists(cmdlet: Cmdlet) -> Value:
    paths = cmdlet.paths()
    is_plain = len(cmdlet.named() or cmdlet.input()) == 1 and not cmdlet.bound.unknown
    if not is_plain or not all(map(cmdlet.shell.knows, paths)):
        return [UNKNOWN]
    kinds = set(map(cmdlet.files.kind, paths)) - {''}
    wanted = {'l': {FILE}, 'c': {FOLDER}}.get(cmdlet.text('pathtype')[:1].lower(), kinds)
    return [bool(kinds & wanted)]
