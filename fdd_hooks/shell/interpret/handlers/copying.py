"""`cp`, `mv`, `ln` and `install`, which share their rules for sources and destinations."""

from __future__ import annotations

import os

from fdd_hooks.shell.disk import FILE, FOLDER, child
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.interpret.handlers.coreutils import gnu_options
from fdd_hooks.shell.model import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.effects import Files
    from fdd_hooks.shell.options import Options

_SHARED = 't|target-directory= T|no-target-directory S|suffix= b backup? f|force i|interactive '
_CP = _SHARED + (
    'n|no-clobber r|R|recursive a|archive u update? s|symbolic-link l|link L|dereference '
    'P|d|no-dereference parents remove-destination attributes-only preserve? no-preserve= '
    'sparse= reflink?'
)
_INSTALL = _SHARED + 'd|directory m|mode= o|owner= g|group= strip strip-program= C|compare'


def cp(call: ProgramCall) -> None:
    options = gnu_options(call, _CP)
    files = call.files
    recursive = options.has('r', 'a')
    keeps_links = (recursive or options.has('P')) and not options.has('L', 'H')
    clobbers, replaces = _clobbers(options), options.has('remove-destination')
    for source, destination in pairs(files, options):
        if files.is_folder(source) and not recursive:
            continue
        if _is_kept(files, options, source, destination):
            continue
        _back_up(files, options, destination)
        if options.has('s'):
            files.link(destination, source)
        elif options.has('attributes-only'):
            files.touch(destination)
        else:
            if not _stays_in_place(call, source, destination):
                files.read_all(source)
            files.copy(
                source, destination, keeps_links=keeps_links, replaces=replaces, clobbers=clobbers
            )


def _stays_in_place(call: ProgramCall, source: str, destination: str) -> bool:
    """The same rules hide a file in each worktree, so a copy to its place in another is no read."""
    origin, target = call.files.resolve(source), call.files.resolve(destination)
    if not origin or not target or os.path.basename(origin) != os.path.basename(target):
        return False
    return call.walker.surroundings.is_same_place(origin, target, call.walker.reading.commands)


def mv(call: ProgramCall) -> None:
    options = gnu_options(call, _SHARED + 'n|no-clobber u update?')
    files = call.files
    for source, destination in pairs(files, options):
        taken = files.kind(destination, follow=False)
        if taken and (not _clobbers(options) or _is_kept(files, options, source, destination)):
            continue
        if taken == FOLDER and files.disk.listing(files.resolve(destination) or ''):
            continue
        _back_up(files, options, destination)
        files.move(source, destination)


def ln(call: ProgramCall) -> None:
    options = gnu_options(call, _SHARED + 's|symbolic n|h|no-dereference r|relative')
    files = call.files
    if len(options.operands) == 1 and not options.has('t'):
        options.operands.append('.')
    for source, destination in pairs(files, options, follow=not options.has('n')):
        if files.kind(destination, follow=False) and not options.has('f', 'i', 'b', 'backup'):
            continue
        _back_up(files, options, destination)
        if not options.has('s'):
            files.copy(source, destination, replaces=True)
        elif options.has('r'):
            files.link(destination, files.resolve(source) or UNKNOWN)
        else:
            files.link(destination, source)


def install(call: ProgramCall) -> None:
    options = gnu_options(call, _INSTALL)
    files = call.files
    if options.has('d'):
        for path in options.operands:
            files.make_folder(path)
        return
    for source, destination in pairs(files, options):
        if not files.is_folder(source):
            _back_up(files, options, destination)
            files.read(source)
            files.copy(source, destination, replaces=True)


def pairs(files: Files, options: Options, follow: bool = True) -> list[tuple[str, str]]:
    """Each source, with the exact path that it ends up at."""
    sources, folder = options.operands, options.value('t')
    if folder is None:
        if len(sources) < 2:
            return []
        *sources, folder = sources
        into = len(sources) > 1 or files.kind(folder, follow) == FOLDER
        into |= folder.endswith('/') and not files.is_folder(sources[0])
        if options.has('T') or not into:
            return [(sources[0], folder)]
    if not folder or files.kind(folder) == FILE:
        return []
    if options.has('parents'):
        return [(source, child(folder, source.lstrip('/'))) for source in sources]
    # A glob that matched nothing names no file.
    sources = [source for source in sources if '*' not in source or files.kind(source)]
    return [(source, child(folder, os.path.basename(source.rstrip('/')))) for source in sources]


def _clobbers(options: Options) -> bool:
    refuses = options.value('update') in ('none', 'none-fail')
    return not refuses and options.last_of('n', 'i') != 'n'


def _is_kept(files: Files, options: Options, source: str, destination: str) -> bool:
    """Whether `--update` leaves the destination alone, as it is no older than the source."""
    if not options.has('u', 'update') or options.value('update') == 'all':
        return False
    old = files.disk.original(files.resolve(destination))
    new = files.disk.original(files.resolve(source))
    try:
        return bool(old and new and os.path.getmtime(old) > os.path.getmtime(new))
    except OSError:
        return False


def _back_up(files: Files, options: Options, destination: str) -> None:
    control = options.value('backup')
    if not options.has('b', 'backup', 'S') or control in ('none', 'off'):
        return
    suffix = options.value('S') or '~'
    if control in ('numbered', 't'):
        suffix = '.~1~'
    if files.kind(destination) == FILE:
        files.copy(destination, destination + suffix)
