"""The methods of .NET that touch files or the environment, or start a program."""

from __future__ import annotations

import os

from fdd_hooks.shell.disk import FOLDER, child
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.interpret.powershell import cmd, operators, programs, values
from fdd_hooks.shell.interpret.powershell.values import File, ScriptBlock, text_of
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.streams import NUL, Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.powershell.session import PowerShell
    from fdd_hooks.shell.interpret.powershell.values import Value

_WRITERS = ('write', 'append', 'create', 'openwrite')


def static(shell: PowerShell, owner: str, name: str, arguments: list[Value]) -> Value:
    if f'[{owner}]' in shell.functions:  # a class of the line's own
        shell.call(shell.functions[f'[{owner}]'], [])
    texts = [text_of(argument) for argument in arguments]
    match owner, name, texts:
        case 'io.path', 'combine' | 'join', [_, *_]:
            return [os.path.join(*map(shell.path, texts))]
        case 'io.path', 'getfullpath', [path]:
            return [shell.files.resolve(_path(shell, path)) or UNKNOWN]
        case 'io.path', 'getfilename', [path]:
            return [os.path.basename(shell.path(path))]
        case 'io.path', 'getdirectoryname', [path]:
            return [os.path.dirname(shell.path(path)) or UNKNOWN]
        case 'io.directory', 'setcurrentdirectory', [path]:
            shell.process_folder = shell.files.resolve(_path(shell, path))
        case 'string', 'join', [separator, *_]:
            items = [item for argument in arguments[1:] for item in argument]
            return operators.binary('-join', items, [separator], shell.budget)
        case 'string', 'isnullorempty' | 'isnullorwhitespace', [text] if UNKNOWN not in text:
            return [not (text if name.endswith('empty') else text.strip())]
        case _, 'new', [] if owner.partition('[')[0].endswith(('.arraylist', '.list')):
            return []
        case 'environment', 'setenvironmentvariable', [variable, *_]:
            shell.assign(f'env:{variable}', arguments[1] if arguments[1:] else [])
        case 'scriptblock', 'create', [text]:
            return [shell.parse(text, shell.walker.origins)]
        case 'io.streamwriter', 'new', [path, *_]:
            shell.files.write(_path(shell, path))
        case 'io.compression.zipfile', 'createfromdirectory', [folder, path, *_]:
            shell.files.read_all(_path(shell, folder))
            shell.files.write(_path(shell, path))
        case 'io.compression.zipfile', 'extracttodirectory', [path, folder, *_]:
            _run(shell, ['unzip', '-o', _path(shell, path), '-d', _path(shell, folder)])
        case 'diagnostics.processstartinfo', 'new', _:
            return [dict(zip(('filename', 'arguments'), arguments, strict=False))]
        case 'diagnostics.process', 'new', _:
            return [{'startinfo': [{}]}]
        case 'diagnostics.process', 'start', [_, *_]:
            _start(shell, *arguments)
        case 'io.fileinfo' | 'io.directoryinfo', 'new', [path]:
            return [File(_path(shell, path))]
        case 'io.filestream', 'new', [path, *_]:
            return _on_file(shell, _path(shell, path), 'open', arguments[1:])
        case 'io.streamreader', 'new', [path, *_]:
            shell.files.read(_path(shell, path))
        case 'io.file' | 'io.directory', 'exists', [path] if shell.knows(_path(shell, path)):
            kind = shell.files.kind(_path(shell, path))
            return [bool(kind) and (kind == FOLDER) == (owner == 'io.directory')]
        case 'io.file' | 'io.directory', _, [path, *_]:
            return _on_file(shell, _path(shell, path), name, arguments[1:])
    return [UNKNOWN]


def method(shell: PowerShell, holder: Value, name: str, arguments: list[Value]) -> Value:
    match name, arguments:
        case 'foreach', [[ScriptBlock() as script]]:
            return shell.for_each(script, holder)
        case 'where', [[ScriptBlock() as script], *_]:
            shell.is_shown = False
            return [x for x in holder if values.truth(shell.for_each(script, [x])) is not False]
    texts = [text_of(argument) for argument in arguments]
    if name in ('downloadfile', 'save') and texts:
        shell.files.write(_path(shell, texts[-1]))
    output: Value = []
    for item in holder:
        if isinstance(item, ScriptBlock) and name.startswith('invoke'):
            output += shell.call(item, [('', argument) for argument in arguments])
        elif isinstance(item, dict) and name == 'getenumerator':
            output += values.entries(item)
        elif isinstance(item, dict) and name == 'containskey':
            output += operators.binary('-in', [*texts], [*item], shell.budget)
        elif isinstance(item, dict) and name == 'start' and 'startinfo' in item:
            _start(shell, item['startinfo'])
        elif isinstance(item, File) and name != 'tostring':
            output += _on_file(shell, item, name.removesuffix('to'), arguments)
        else:
            output += operators.string_method(text_of([item]), name, texts, shell.budget)
    return output


def _path(shell: PowerShell, text: str) -> str:
    if shell.process_folder == shell.scope.cwd:
        return shell.path(text)
    return os.path.join(shell.process_folder or UNKNOWN, shell.path(text))


def _run(shell: PowerShell, words: list[str]) -> None:
    if shell.walker.sees_disk:  # in a script, its line would not be known
        ProgramCall(shell.walker, words, shell.scope, Stream(), {}, (1, 1)).run()
        shell.programs_run += 1


def _start(shell: PowerShell, program: Value, *arguments: Value) -> None:
    match program:
        case [dict() as info]:
            program, arguments = info.get('filename', []), (info.get('arguments', []),)
    name = programs.plain_name(shell.path(text_of(program)) or UNKNOWN)
    _run(shell, [name, *cmd.words_of(' '.join(map(text_of, arguments)))])


def _on_file(shell: PowerShell, path: str, name: str, arguments: list[Value]) -> Value:
    files = shell.files
    argument = arguments[0] if arguments else []
    options = [text_of(each).lower() for each in arguments]
    if name == 'delete':
        files.remove(path, recursive=values.truth(argument) is not False)
    elif name == 'copy':
        files.read(path)
        files.copy(path, _path(shell, text_of(argument)))
    elif name in ('move', 'replace'):
        files.move(path, _path(shell, text_of(argument)))
    elif name == 'createdirectory':
        files.make_folder(path)
    elif name in ('getfiles', 'enumeratefiles'):
        return _files_in(shell, path, *options)
    elif name == 'open' and _opens_to_write(*options):
        files.write(path)
    elif name.startswith(_WRITERS):
        write = files.write(path, appends=name.startswith('append'))
        if write and name.endswith(('alltext', 'alllines')):
            files.fill(write, values.stream_of(argument, '\n' if name.endswith('lines') else ''))
    elif name.startswith(('read', 'open')):
        files.read(path)
        text = files.text(path).removeprefix('\ufeff')
        if name.endswith('lines'):
            return values.lines_of(Stream(text))
        if name == 'readalltext' and NUL not in text:
            return [text]
    return [UNKNOWN]


def _opens_to_write(mode: str = '', access: str = '', *_: str) -> bool:
    return mode.startswith(('create', 'truncate', 'append')) or access == 'write'


def _files_in(shell: PowerShell, path: str, pattern: str = '*', *options: str) -> Value:
    folder = shell.files.resolve(path)
    if not folder or not shell.walker.sees_disk or shell.is_shown:
        return [UNKNOWN]
    is_recursive = 'alldirectories' in options
    entries = shell.files.disk.walk(folder, lambda name, _: is_recursive or '/' not in name)
    return [
        File(child(folder, name))
        for name, kind in entries
        if kind != FOLDER and operators.is_like(os.path.basename(name), pattern, shell.budget)
    ]
