"""The functions and methods of Python's library that name, read or change files."""

from __future__ import annotations

import posixpath

from fdd_hooks.shell.globbing import glob
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.interpret.handlers import replacements
from fdd_hooks.shell.interpret.inline.file_calls import perform
from fdd_hooks.shell.interpret.inline.python_values import (
    WRITE_FLAG,
    Archive,
    EditedLines,
    FileText,
    OpenFile,
    PathText,
    as_list,
    filled,
    text_of,
)
from fdd_hooks.shell.model import ASSUMED, UNKNOWN
from fdd_hooks.shell.programs import names
from fdd_hooks.support import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_FILE_ACTIONS = {
    **dict.fromkeys(('open', 'io.open', 'codecs.open', 'gzip.open', 'tarfile.open'), 'open'),
    **dict.fromkeys(('os.remove', 'os.unlink'), 'remove'),
    **dict.fromkeys(('os.rename', 'os.renames', 'os.replace'), 'move'),
    **dict.fromkeys(('shutil.copy', 'shutil.copy2'), 'copy-into'),
    **dict.fromkeys(('shutil.copyfile', 'shutil.copytree', 'os.link'), 'copy'),
    **dict.fromkeys(('os.mkdir', 'os.makedirs'), 'mkdir'),
    **dict.fromkeys(('os.system', 'os.popen', 'subprocess.getoutput'), 'shell'),
    'dotenv.dotenv_values': 'read',
    'dotenv.set_key': 'write',
    'os.chdir': 'chdir',
    'sqlite3.connect': 'touch',
    'os.symlink': 'symlink',
    'os.truncate': 'write',
    'shutil.move': 'move-into',
    'shutil.rmtree': 'remove-tree',
    'zipfile.ZipFile': 'open',
}
_PATH_ACTIONS = {
    **dict.fromkeys(('write_text', 'write_bytes'), 'write'),
    **dict.fromkeys(('read_text', 'read_bytes'), 'read'),
    **dict.fromkeys(('rename', 'replace'), 'move'),
    'mkdir': 'mkdir',
    'open': 'open',
    'touch': 'touch',
    'unlink': 'remove',
}
_FIRST = ('file', 'path', 'src', 'name', 'filename', 'args', 'files')
_SECOND = ('mode', 'dst', 'target')


class _Use:
    """One call of a function or method."""

    def __init__(
        self, call: ProgramCall, name: str, args: list[object], keywords: dict[str, object]
    ) -> None:
        self.call = call
        self.name = name
        self.args = args
        self.keywords = keywords
        self.first = _argument(args, keywords, _FIRST, None)
        self.second = _argument(args[1:], keywords, (), None)
        self.text = text_of(self.first)
        self.texts = list(map(text_of, args))


def function(
    call: ProgramCall, name: str, args: list[object], keywords: dict[str, object]
) -> object:
    use = _Use(call, name, args, keywords)
    if name in _FILE_ACTIONS:
        return _act_on_file(use)
    if name.startswith('subprocess.'):
        return _run(use)
    return _FUNCTIONS[name](use) if name in _FUNCTIONS else None


def method(
    call: ProgramCall, owner: object, name: str, args: list[object], keywords: dict[str, object]
) -> object:
    use = _Use(call, name, args, keywords)
    if isinstance(owner, dict) and name == 'items':
        return [list(item) for item in owner.items()]
    if isinstance(owner, Archive) and name == 'extractall':
        return _extract(owner, use)
    if isinstance(owner, str) and name == 'format':
        return filled(owner, '{}', args)
    if isinstance(owner, FileText):
        return owner.replacing(use.text) if name == 'replace' and args else None
    if isinstance(owner, OpenFile):
        return _use_open_file(owner, name, args)
    if type(owner) is str and name in ('startswith', 'endswith') and len(args) == 1:
        return _has_end(owner, name, list(map(text_of, as_list(use.first))))
    if isinstance(owner, PathText) and name in _PATH_ACTIONS:
        return _act_on_path(owner, use)
    if isinstance(owner, PathText) and name in _PATH_METHODS:
        return _PATH_METHODS[name](owner, use)
    return None


def _act_on_file(use: _Use) -> object:
    opened = _perform(use.call, _FILE_ACTIONS[use.name], use.first, use.args[1:], use.keywords)
    module, _, _ = use.name.partition('.')
    if module in ('tarfile', 'zipfile'):
        return Archive(module, use.text)
    return opened if use.name == 'open' else None


def _act_on_path(path: PathText, use: _Use) -> object:
    opened = _perform(use.call, _PATH_ACTIONS[use.name], path, use.args, use.keywords)
    if use.name in ('read_text', 'write_text'):
        return _use_open_file(opened, use.name.removesuffix('_text'), use.args)
    return opened if use.name == 'open' else None


def _extract(archive: Archive, use: _Use) -> object:
    from fdd_hooks.shell.interpret.handlers.archives import python_module

    folder = text_of(_argument(use.args, use.keywords, ('path',), '.'))
    python_module(use.call, archive.module, ['-e', '--', archive.path, folder])
    return None


def _substitute(use: _Use) -> FileText | None:
    if len(use.args) != 3 or use.keywords:
        return None
    _pattern, _replacement, subject = use.args
    if not isinstance(subject, FileText):
        return None
    return subject.replacing(replacements.of_pattern(use.text))


def _open_descriptor(use: _Use) -> None:
    perform(use.call, 'open', use.text, 'w' if use.second is WRITE_FLAG else 'r')


def _change_mode(use: _Use) -> None:
    if isinstance(use.second, int):
        use.call.run_program(['chmod', f'{use.second & 0o777:o}', use.text], use.call.cwd)


def _input_lines(use: _Use) -> EditedLines | None:
    is_in_place = use.keywords.get('inplace') or use.second
    mode = 'r+' if is_in_place else 'r'
    opened = [_perform(use.call, 'open', path, [mode], {}) for path in as_list(use.first)]
    return EditedLines(opened) if is_in_place else None


def _new_path(use: _Use) -> PathText:
    return PathText(posixpath.join('', *use.texts) or '.')


def _working_folder(use: _Use) -> PathText:
    return PathText(use.call.cwd or UNKNOWN)


def _folder_of(use: _Use) -> str | None:
    return None if UNKNOWN in use.text else posixpath.dirname(use.text)


def _any_or_all(use: _Use) -> bool | None:
    items = use.first
    if not items or not isinstance(items, list):
        return None
    if not all(isinstance(item, bool) for item in items):
        return None
    return any(items) if use.name == 'any' else all(items)


def _glob_names(use: _Use) -> list[str]:
    return _glob(use.call, use.text, {'globstar'} if use.keywords.get('recursive') else set())


def _list_folder(use: _Use) -> list[str] | None:
    files = use.call.files
    folder = files.resolve(use.text if use.args else '.')
    return list(files.disk.listing(folder)) if folder else None


def _paths_below(folder: str, use: _Use) -> list[PathText]:
    if use.name == 'rglob':
        folder = posixpath.join(folder, '**')
    pattern = posixpath.join(folder, *(use.texts or ['*']))
    return list(map(PathText, _glob(use.call, pattern, {'globstar', 'dotglob'})))


def _link(path: str, use: _Use) -> None:
    if use.args:
        perform(use.call, 'symlink', use.text, path)


def _with_name(path: str, use: _Use) -> PathText | None:
    return PathText(posixpath.join(posixpath.dirname(path), use.text)) if use.args else None


def _with_suffix(path: str, use: _Use) -> PathText | None:
    stem, _ = posixpath.splitext(path)
    return PathText(stem + use.text) if use.args else None


def _absolute(call: ProgramCall, path: str) -> str:
    if call.cwd is None or UNKNOWN in path:
        return path
    return posixpath.normpath(paths.slashed(path, call.cwd) or call.cwd)


def _use_open_file(file: OpenFile, method: str, args: list[object]) -> FileText | None:
    if method == 'read' and not args:
        return FileText(file.path, [])
    if method.startswith('write') and file.write:
        text = args[0] if args else None
        is_first = file.write.replaces is None and not file.write.appends
        if isinstance(text, FileText) and text.path == file.path and is_first:
            file.write.replaces = text.replaced
        else:
            file.write_unknown()
    return None


def _has_end(text: str, method: str, ends: list[str]) -> bool | None:
    if any(UNKNOWN in each for each in (text, *ends)):
        return None
    return text.startswith(tuple(ends)) if method == 'startswith' else text.endswith(tuple(ends))


def attribute(owner: object, name: str) -> object:
    if not isinstance(owner, PathText):
        return None
    folder, base = posixpath.split(owner)
    stem, suffix = posixpath.splitext(base)
    parts = {'parent': PathText(folder or '.'), 'name': base, 'stem': stem, 'suffix': suffix}
    if name in ('parents', 'parts') and UNKNOWN not in owner:
        from pathlib import PurePosixPath

        if name == 'parts':
            return list(PurePosixPath(owner).parts)
        return [PathText(str(parent)) for parent in PurePosixPath(owner).parents]
    return parts.get(name)


def _argument(
    args: list[object], keywords: dict[str, object], names: tuple[str, ...], default: object
) -> object:
    """The first of the arguments, or else the one that is given under any of these names."""
    if args:
        return args[0]
    return next((keywords[name] for name in names if name in keywords), default)


def _perform(
    call: ProgramCall, action: str, path: object, rest: list[object], keywords: dict[str, object]
) -> OpenFile:
    default = 'r' if action == 'open' else ''
    second = _argument(rest, keywords, _SECOND, default)
    writes = call.walker.reading.writes
    earlier = len(writes)
    perform(call, action, text_of(path), text_of(second))
    return OpenFile(text_of(path), writes[-1] if len(writes) > earlier else None)


def _run(use: _Use) -> object:
    call, command = use.call, use.first
    cwd = call.cwd
    if 'cwd' in use.keywords:
        cwd = call.files.resolve(text_of(use.keywords['cwd']))
    if isinstance(command, list) and command:
        call.run_program(list(map(text_of, command)), cwd)
    elif isinstance(command, str) and use.keywords.get('shell'):
        call.run_program(['sh', '-c', use.text], cwd)
    return None


def _glob(call: ProgramCall, pattern: str, options: set[str]) -> list[str]:
    if UNKNOWN in pattern or not call.walker.sees_disk:
        return []
    return glob(pattern, call.cwd, call.files.disk, frozenset(options))


# `exists` and its like guard against a missing file. They choose no files.
_FUNCTIONS: dict[str, Callable[[_Use], object]] = {
    **dict.fromkeys(names('os.path.exists os.path.isfile os.path.isdir'), lambda _: ASSUMED),
    **dict.fromkeys(names('list sorted tuple set os.path.normpath'), lambda use: use.first),
    **dict.fromkeys(('str', 'os.fspath'), lambda use: use.text),
    **dict.fromkeys(('any', 'all'), _any_or_all),
    **dict.fromkeys(('glob.glob', 'glob.iglob'), _glob_names),
    **dict.fromkeys(('fileinput.input', 'fileinput.FileInput'), _input_lines),
    **dict.fromkeys(('pathlib.Path', 'pathlib.PosixPath', 'Path'), _new_path),
    **dict.fromkeys(('pathlib.Path.cwd', 'os.getcwd'), _working_folder),
    'os.chmod': _change_mode,
    'os.listdir': _list_folder,
    'os.open': _open_descriptor,
    'os.path.abspath': lambda use: _absolute(use.call, use.text),
    'os.path.basename': lambda use: posixpath.basename(use.text),
    'os.path.dirname': _folder_of,
    'os.path.join': lambda use: posixpath.join('', *use.texts),
    'os.path.realpath': lambda use: _absolute(use.call, use.text),
    're.sub': _substitute,
}
_PATH_METHODS: dict[str, Callable[[str, _Use], object]] = {
    **dict.fromkeys(('exists', 'is_file', 'is_dir'), lambda *_: ASSUMED),
    **dict.fromkeys(('symlink_to', 'hardlink_to'), _link),
    **dict.fromkeys(('glob', 'rglob', 'iterdir'), _paths_below),
    **dict.fromkeys(('resolve', 'absolute'), lambda path, use: PathText(_absolute(use.call, path))),
    'joinpath': lambda path, use: PathText(posixpath.join(path, *use.texts)),
    'with_name': _with_name,
    'with_suffix': _with_suffix,
}
