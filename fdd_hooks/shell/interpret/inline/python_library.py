"""The functions and methods of Python's library that name, read or change files."""

from __future__ import annotations

import posixpath

from fdd_hooks.shell.globbing import glob
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.interpret.handlers import replacements
from fdd_hooks.shell.interpret.inline.file_calls import perform
from fdd_hooks.shell.model import ASSUMED, UNKNOWN
from fdd_hooks.shell.programs import names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.model import Write

PLACEHOLDER = '\u2e2e'  # UNKNOWN while the program is parsed, since Python refuses a NUL
WRITE_FLAG = object()  # `os.O_WRONLY`, alone or among other flags
_MAX_TEXT = 4096

_FUNCTIONS = {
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
_PATH_METHODS = {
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
_PATH_CLASSES = ('pathlib.Path', 'pathlib.PosixPath', 'Path')
# These guard against a missing file. They choose no files.
_FILE_TESTS = names('exists is_file is_dir os.path.exists os.path.isfile os.path.isdir')
_UNCHANGED = names('list sorted tuple set os.path.normpath')


class PathText(str):
    """A `pathlib.Path`, as against a plain string, whose `replace` moves no file."""

    def __new__(cls, text: str) -> PathText:
        return super().__new__(cls, text.removeprefix('./').rstrip('/') or text)


class Archive:
    """An open `TarFile` or `ZipFile`."""

    def __init__(self, module: str, path: str) -> None:
        self.module = module
        self.path = path


class OpenFile:
    def __init__(self, path: str, write: Write | None) -> None:
        self.path = path
        self.write = write  # what opening it came to, until other text is written

    def write_unknown(self) -> None:
        if self.write:
            self.write.replaces = None
        self.write = None


class FileText:
    """What a file holds, after these texts in it were replaced."""

    def __init__(self, path: str, replaced: list[str]) -> None:
        self.path = path
        self.replaced = replaced

    def replacing(self, literal: str | None) -> FileText | None:
        if not literal or UNKNOWN in literal:
            return None
        return FileText(self.path, [*self.replaced, literal][:_MAX_TEXT])


def text_of(value: object) -> str:
    return str(value) if isinstance(value, str) and len(value) <= _MAX_TEXT else UNKNOWN


def as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def filled(template: str, marker: str, values: list[object]) -> str:
    head, *rest = text_of(template).split(marker)
    texts = map(text_of, values)
    return head + ''.join(next(texts, UNKNOWN) + piece for piece in rest)


def function(
    call: ProgramCall, name: str, args: list[object], keywords: dict[str, object]
) -> object:
    first = _argument(args, keywords, _FIRST, None)
    if name in _FUNCTIONS:
        opened = _perform(call, _FUNCTIONS[name], first, args[1:], keywords)
        if name == 'open':
            return opened
        if name.startswith(('tarfile.', 'zipfile.')):
            return Archive(name.partition('.')[0], text_of(first))
    elif name == 're.sub' and len(args) == 3 and isinstance(args[-1], FileText) and not keywords:
        return args[-1].replacing(replacements.of_pattern(text_of(first)))
    elif name == 'os.open':
        perform(call, 'open', text_of(first), 'w' if args[1:2] == [WRITE_FLAG] else 'r')
    elif name == 'os.chmod' and args[1:] and isinstance(args[1], int):
        call.run_program(['chmod', f'{args[1] & 0o777:o}', text_of(first)], call.cwd)
    elif name.startswith('subprocess.'):
        _run(call, first, keywords)
    elif name in ('fileinput.input', 'fileinput.FileInput'):
        mode = 'r+' if keywords.get('inplace') else 'r'
        for path in as_list(first):
            perform(call, 'open', text_of(path), mode)
    elif name in _PATH_CLASSES:
        return PathText(posixpath.join('', *map(text_of, args)) or '.')
    elif name in ('pathlib.Path.cwd', 'os.getcwd'):
        return PathText(call.cwd or UNKNOWN)
    elif name == 'os.path.join':
        return posixpath.join('', *map(text_of, args))
    elif name == 'os.path.dirname':
        return posixpath.dirname(text_of(first)) if UNKNOWN not in text_of(first) else None
    elif name in ('os.path.abspath', 'os.path.realpath'):
        return _absolute(call, text_of(first))
    elif name == 'os.path.basename':
        return posixpath.basename(text_of(first))
    elif name in _FILE_TESTS:
        return ASSUMED
    elif name in ('any', 'all') and first and isinstance(first, list):
        if all(isinstance(item, bool) for item in first):
            return any(first) if name == 'any' else all(first)
    elif name in ('str', 'os.fspath'):
        return text_of(first)
    elif name in ('glob.glob', 'glob.iglob'):
        return _glob(call, text_of(first), {'globstar'} if keywords.get('recursive') else set())
    elif name == 'os.listdir':
        folder = call.files.resolve(text_of(first) if args else '.')
        return list(call.files.disk.listing(folder)) if folder else None
    return first if name in _UNCHANGED else None


def method(
    call: ProgramCall, owner: object, name: str, args: list[object], keywords: dict[str, object]
) -> object:
    texts = list(map(text_of, args))
    if isinstance(owner, dict) and name == 'items':
        return [list(item) for item in owner.items()]
    if isinstance(owner, Archive) and name == 'extractall':
        from fdd_hooks.shell.interpret.handlers.archives import python_module

        folder = text_of(_argument(args, keywords, ('path',), '.'))
        python_module(call, owner.module, ['-e', '--', owner.path, folder])
    if isinstance(owner, str) and name == 'format':
        return filled(owner, '{}', args)
    if isinstance(owner, FileText):
        return owner.replacing(texts[0]) if name == 'replace' and args else None
    if isinstance(owner, OpenFile):
        return _use_open_file(owner, name, args)
    if type(owner) is str and name in ('startswith', 'endswith') and len(args) == 1:
        return _has_end(owner, name, list(map(text_of, as_list(args[0]))))
    if not isinstance(owner, PathText):
        return None
    if name in _FILE_TESTS:
        return ASSUMED
    if name in _PATH_METHODS:
        opened = _perform(call, _PATH_METHODS[name], owner, args, keywords)
        if name in ('read_text', 'write_text'):
            return _use_open_file(opened, name.removesuffix('_text'), args)
        return opened if name == 'open' else None
    if name in ('symlink_to', 'hardlink_to') and args:
        perform(call, 'symlink', texts[0], owner)
    elif name in ('glob', 'rglob', 'iterdir'):
        folders = [owner, '**'] if name == 'rglob' else [owner]
        pattern = posixpath.join(*folders, *(texts or ['*']))
        return list(map(PathText, _glob(call, pattern, {'globstar', 'dotglob'})))
    elif name == 'joinpath':
        return PathText(posixpath.join(owner, *texts))
    elif name == 'with_name' and args:
        return PathText(posixpath.join(posixpath.dirname(owner), texts[0]))
    elif name == 'with_suffix' and args:
        return PathText(posixpath.splitext(owner)[0] + texts[0])
    return PathText(_absolute(call, owner)) if name in ('resolve', 'absolute') else None


def _absolute(call: ProgramCall, path: str) -> str:
    if call.cwd is None or UNKNOWN in path:
        return path
    return posixpath.normpath(posixpath.join(call.cwd, path))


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


def _run(call: ProgramCall, command: object, keywords: dict[str, object]) -> None:
    cwd = call.cwd
    if 'cwd' in keywords:
        cwd = call.files.resolve(text_of(keywords['cwd']))
    if isinstance(command, list) and command:
        call.run_program(list(map(text_of, command)), cwd)
    elif isinstance(command, str) and keywords.get('shell'):
        call.run_program(['sh', '-c', text_of(command)], cwd)


def _glob(call: ProgramCall, pattern: str, options: set[str]) -> list[str]:
    if UNKNOWN in pattern or not call.walker.sees_disk:
        return []
    return glob(pattern, call.cwd, call.files.disk, frozenset(options))
