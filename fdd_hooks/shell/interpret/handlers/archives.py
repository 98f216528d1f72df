"""`tar`, `zip` and `unzip`."""

from __future__ import annotations

import os

from fdd_hooks.shell.disk import FOLDER, child
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs.specs import number, strip_folders
from fdd_hooks.shell.streams import NUL, Stream
from fdd_hooks.shell.wildcards import Wildcard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from fdd_hooks.shell.interpret.effects import Files

_TAR = (
    'c|create x|extract|get t|list r|append u|update A|catenate|concatenate delete f|file= '
    'C|directory= T|files-from= X|exclude-from= b|blocking-factor= I|use-compress-program= '
    'H|format= g|listed-incremental= N|newer= V|label= K= L= F= exclude= owner= group= mode= '
    'mtime= sort= transform|xform= strip-components= O|to-stdout to-command= one-top-level? '
    'k|keep-old-files|skip-old-files remove-files'
)
_ZIP = 'b= n= t= P|password= O|out|output-file= Z= s= r|recurse-paths m|move d|delete'
# The content given to an archive that the line makes: this mark, then its members' names.
_MADE_HERE = f'{NUL}archive{NUL}'
_MAX_UNPACKED = 100_000_000  # a compressed tar can be listed only by unpacking it
_MAX_MEMBERS = 5000
_MAX_LETTERS = 64


def _tar_options(call: ProgramCall) -> Options:
    if not call.args or call.args[0].startswith('-'):
        return Options(call.args, _TAR, abbreviates=True)
    letters, *rest = call.args  # the old style, `tar xfC a.tar folder`
    values = iter(rest)
    args = []
    for letter in letters[:_MAX_LETTERS]:
        args.append(f'-{letter}')
        if letter in 'fCTXbI':
            args.append(next(values, ''))
    return Options([*args, *values], _TAR, abbreviates=True)


def _tar_inputs(call: ProgramCall, options: Options) -> list[tuple[Files, str]]:
    """Each name given, in the folder that the `-C` options before it lead to."""
    steps = list(options.given)
    for name, place in zip(options.operands, options.operand_places, strict=True):
        steps.append(('operand', name, place))
    files, inputs = call.files, []
    for option, value, _ in sorted(steps, key=lambda step: step[-1]):
        if option == 'C':
            files = files.within(value)
        elif option == 'T':
            inputs += [(files, name) for name in call.input_text(value).split('\n') if name]
        elif option == 'operand':
            inputs.append((files, value))
    return inputs


def tar(call: ProgramCall) -> None:
    options = _tar_options(call)
    archive = options.value('f') or '-'
    if options.has('x') and not options.has('O', 'to-command'):
        _extract_tar(call, options, archive)
    if not options.has('c', 'r', 'u', 'A', 'delete'):
        return
    inputs = [] if options.has('delete') else _tar_inputs(call, options)
    for files, name in inputs:
        files.read_all(name, tuple(options.values('exclude')))
    if archive != '-':
        write = call.files.write(archive)
        if write and options.has('c'):
            call.files.fill(write, Stream(lambda: tar_output(call)))
    if options.has('remove-files'):
        for files, name in inputs:
            files.remove(name, recursive=True)


def tar_output(call: ProgramCall) -> str:
    options = _tar_options(call)
    if options.has('t') and not options.has('v'):
        return ''.join(f'{name}\n' for name in _tar_members(call, options.value('f') or '-'))
    if not options.has('c') or options.has('transform'):
        return UNKNOWN
    members = []
    for files, name in _tar_inputs(call, options):
        members += _packed(files, name)
    excluded = _any_part(call, options.values('exclude'))
    return _MADE_HERE + NUL.join(name for name in members if not excluded(name))


def _packed(files: Files, name: str) -> list[str]:
    """The members that a file or folder becomes."""
    folder = files.resolve(name, follow=False)
    if not folder or files.disk.kind(folder) != FOLDER:
        return [name]
    below = [child(name, each) for each, kind in files.disk.walk(folder) if kind != FOLDER]
    return below or [f'{name}/{UNKNOWN}']


def git_archive(call: ProgramCall) -> str:
    from fdd_hooks.shell.interpret.handlers.git_queries import tree_names

    options = Options(call.args, 'format= prefix= o|output= remote=')
    if options.has('o', 'remote'):
        return UNKNOWN
    members = tree_names(call, options.operands, recursive=True)
    if members is None:
        return UNKNOWN
    prefix = options.value('prefix') or ''
    return _MADE_HERE + NUL.join(prefix + name for name in members)


def _extract_tar(call: ProgramCall, options: Options, archive: str) -> None:
    files = call.files
    for folder in options.values('C'):
        files = files.within(folder)
    if (top := options.value('one-top-level')) is not None:
        stem, _, _ = os.path.basename(archive).partition('.t')
        files = files.within(top or stem)
    strip = number(options.value('strip-components'), 0)
    excluded = _any_part(call, options.values('exclude'))
    chosen = _any_of(call, [name.rstrip('/') + '?(/*)' for name in options.operands])
    members = [UNKNOWN] if options.has('transform') else _tar_members(call, archive)
    for member in members:
        if UNKNOWN in member:
            for name in options.operands or ['?']:
                files.write(strip_folders(name, strip) or '?')
        elif not excluded(member) and (not options.operands or chosen(member)):
            _unpack(files, strip_folders(member, strip), keeps=options.has('k'))


def _unpack(files: Files, name: str, keeps: bool) -> None:
    name = name.lstrip('/')
    if name.endswith('/') or '..' in name.split('/'):
        return
    if not (keeps and files.kind(name, follow=False)):
        files.write(name, follow=False)


def _any_of(call: ProgramCall, patterns: list[str]) -> Callable[[str], bool]:
    wildcards = [Wildcard(pattern, call.walker.budget) for pattern in patterns]
    return lambda name: any(wildcard.matches(name) for wildcard in wildcards)


def _any_part(call: ProgramCall, patterns: list[str]) -> Callable[[str], bool]:
    """Tar's exclusions match any run of whole path parts."""
    return _any_of(call, [f'?(*/){pattern.rstrip("/")}?(/*)' for pattern in patterns])


def _tar_members(call: ProgramCall, archive: str) -> list[str]:
    """The names in an archive, with UNKNOWN for those that cannot be had."""
    path = call.stdin.path if archive == '-' else call.files.resolve(archive)
    real = call.files.disk.original(path)
    if real is None:
        text = call.input_text(archive)
        if text.startswith(_MADE_HERE):
            return text.removeprefix(_MADE_HERE).split(NUL)
        return [UNKNOWN]
    import tarfile

    names = []
    try:
        with tarfile.open(real) as opened:
            for member in opened:
                names.append(f'{member.name}/' if member.isdir() else member.name)
                if member.offset + member.size > _MAX_UNPACKED or len(names) > _MAX_MEMBERS:
                    return [*names, UNKNOWN]
    except Exception:  # each decompressor has errors of its own for a damaged file
        return [*names, UNKNOWN]
    return names


def zip_files(call: ProgramCall) -> None:
    args, excluded = _cut_at(call.args, '-x', '--exclude')
    args, _ = _cut_at(args, '-i', '--include')
    options = Options(args, _ZIP)
    if not options.operands or '-sf' in args:
        return
    files = call.files
    archive, *inputs = options.operands
    if '-@' in args:
        inputs += call.stdin.text().split('\n')
    if not options.has('d'):
        for name in inputs:
            if options.has('r'):
                files.read_all(name, tuple(excluded))
            files.read(name)
    archive = options.value('O') or archive
    if archive != '-' and (inputs or not options.has('T')):
        if '.' not in os.path.basename(archive):
            archive += '.zip'
        write = files.write(archive)
        if write and write.op == 'create' and options.has('r') and not excluded:
            members = (NUL.join(_packed(files, name)) for name in inputs)
            files.fill(write, Stream(lambda: _MADE_HERE + NUL.join(members)))
    if options.has('m'):
        for name in inputs:
            files.remove(name, recursive=options.has('r'))


def unzip(call: ProgramCall) -> None:
    args, excluded = _cut_at(call.args, '-x')
    options = Options(args, 'd= P= O= I=')
    if not options.operands or options.has('l', 't', 'v', 'z', 'Z', 'p', 'c', 'h'):
        return
    archive, *wanted = options.operands
    files = call.files.within(options.value('d') or '.')
    chosen, refused = _any_of(call, wanted), _any_of(call, excluded)
    for member in _zip_members(call.files, archive):
        if refused(member) or (wanted and member != '?' and not chosen(member)):
            continue
        name = os.path.basename(member) if options.has('j') else member
        if files.kind(name) or not options.has('f'):
            _unpack(files, name, keeps=options.has('n'))


def python_module(call: ProgramCall, module: str, args: list[str]) -> None:
    """`python -m tarfile` and `python -m zipfile`, which share their options."""
    options = Options(args, 'e|extract c|create filter=')
    archive, *rest = options.operands or ['']
    if options.has('c'):
        call.files.write(archive)
    elif options.has('e'):
        if module == 'tarfile':
            members = _tar_members(call, archive)
        else:
            members = _zip_members(call.files, archive)
        files = call.files.within(rest[0] if rest else '.')
        for member in members:
            _unpack(files, member.replace(UNKNOWN, '?'), keeps=False)


def _zip_members(files: Files, archive: str) -> list[str]:
    import zipfile

    if not files.kind(archive):
        archive += '.zip'
    path = files.resolve(archive)
    real = files.disk.original(path)
    if real is None and (text := files.disk.text(path)).startswith(_MADE_HERE):
        return text.removeprefix(_MADE_HERE).split(NUL)
    try:
        with zipfile.ZipFile(real or '') as opened:
            return opened.namelist()
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return ['?']


def _cut_at(args: list[str], *flags: str) -> tuple[list[str], list[str]]:
    """Take out the list that follows a flag, which runs up to the next option."""
    kept: list[str] = []
    listed: list[str] = []
    listing = False
    for arg in args:
        if arg.startswith('-'):
            listing = arg in flags
        if not listing:
            kept.append(arg)
        elif arg not in flags:
            listed.append(arg)
    return kept, listed
