"""Turn any spelling of a path into the one that the disk has, and tell where it lies.

An absolute path has the system's own separator, as `os.path` gives it. Only the shell reader works
with forward slashes everywhere, through `slashed`.
"""

from __future__ import annotations

import os

from fdd_hooks.support import folding

IS_WINDOWS = os.name == 'nt'
DRIVES = '/'  # where another system has the drives of Windows, each under its small letter
_TEMP_FOLDERS = ('/tmp', '/var/tmp', '/var/folders', '/dev/shm', '/private/tmp')
_TEMP_VARIABLES = ('TMPDIR', 'TEMP', 'TMP')

speaks_windows = IS_WINDOWS


def follow_client(cwd: str) -> None:
    """A client on Windows may start a hook on another system. Its folder gives it away."""
    global speaks_windows
    speaks_windows = IS_WINDOWS or _has_drive(cwd)


def slashed(path: str, cwd: str | None) -> str | None:
    """Absolute, with any `..` left in. None for a relative path in an unknown folder."""
    if not path:
        return None
    if speaks_windows and not path.startswith('/dev/'):
        return _from_windows(path, cwd)
    if path.startswith('/'):
        return path
    return f'{cwd.removesuffix("/")}/{path}' if cwd else None


def absolute(path: str, cwd: str | None = None) -> str:
    """For a path that a tool or a person names. It starts at `cwd`, or else the current folder."""
    path = os.path.expanduser(path.partition('\0')[0]) or '.'
    if not speaks_windows and _has_drive(path):
        return _from_windows(path, None) or path
    return _joined(path, cwd)


def real(path: str, cwd: str | None = None) -> str:
    """Where a shell's word leads: without links or `..`, and with each name as the disk has it."""
    return os.path.realpath(on_disk(_joined(path, cwd), {}))


def real_link(path: str, cwd: str | None = None) -> str:
    """As `real`, but a link that is named last stays, unless a slash follows it."""
    whole = on_disk(_joined(path, cwd), {})
    folder, name = os.path.split(whole)
    if name in ('', '.', '..'):
        return os.path.realpath(whole)
    return os.path.join(os.path.realpath(folder), name)


def is_absolute(path: str) -> bool:
    """Whether it means the same in every folder of a drive."""
    if speaks_windows:
        return path.startswith(('/', '\\')) or _has_drive(path)
    return path.startswith('/')


def native(path: str) -> str:
    return path.replace('/', os.sep)


def with_slashes(path: str) -> str:
    return path.replace('\\', '/') if speaks_windows else path


def below(folder: str, path: str) -> str | None:
    """The rest of an absolute path, as git spells it; '' for the folder, None for one outside."""
    start = folder.replace(os.sep, '/').rstrip('/')
    path = path.replace(os.sep, '/')
    if path == start or path.startswith(f'{start}/'):
        return path[len(start) + 1 :]
    if not (folding.is_on or IS_WINDOWS):
        return None
    depth = start.count('/') + 1
    names = path.split('/')
    if folding.folded('/'.join(names[:depth])) != folding.folded(start):
        return None
    return '/'.join(names[depth:])


def holds(folder: str, path: str) -> bool:
    """Whether an absolute path is the folder, or lies below it."""
    return below(folder, path) is not None


def is_same(path: str, other: str) -> bool:
    return below(path, other) == ''


def on_disk(path: str, listings: dict[str, list[str]]) -> str:
    """An absolute path, with each name as a disk that folds has it. `listings` is a cache."""
    if not folding.is_on:
        return path
    drive, rest = os.path.splitdrive(path)
    done = drive + os.sep
    for name in rest.split(os.sep):
        done = os.path.join(done, name_on_disk(done, name, listings))
    return done


def name_on_disk(folder: str, name: str, listings: dict[str, list[str]]) -> str:
    if name in ('', '.', '..'):
        return name
    if folder not in listings:
        try:
            listings[folder] = os.listdir(folder)
        except (OSError, ValueError):
            listings[folder] = []
    names = listings[folder]
    if name in names:
        return name
    wanted = folding.folded(name)
    for other in names:
        if folding.folded(other) == wanted:
            return other
    return _long_name(folder, name, names) if '~' in name else name


def current_folder() -> str:
    try:
        return os.getcwd()
    except OSError:  # it was removed
        return os.path.abspath(os.sep)


def shell_home() -> str | None:
    """What `~` is to a shell. Git Bash sets HOME, and PowerShell does not."""
    home = os.environ.get('HOME') or os.environ.get('USERPROFILE')
    if not home:
        return None
    return slashed(home, None) or home


def temp_folders() -> list[str]:
    named = (os.environ.get(name, '') for name in _TEMP_VARIABLES)
    folders = [real(each) for each in named if is_absolute(each)]
    folders += map(os.path.realpath, _TEMP_FOLDERS)
    return [folder for folder in folders if folder != os.path.dirname(folder)]


def _joined(path: str, cwd: str | None) -> str:
    if not cwd and not is_absolute(path):
        cwd = current_folder()
    return native(slashed(path or '.', cwd) or path)


def _has_drive(path: str) -> bool:
    path = path.removeprefix('\\\\?\\').removeprefix('\\\\.\\')
    return path[1:3] in (':\\', ':/') and path[0].isalpha()


def _from_windows(path: str, cwd: str | None) -> str | None:
    from fdd_hooks.support import windows_paths

    temp, machine = os.environ.get('TEMP', ''), os.environ.get('COMPUTERNAME', '')
    start = windows_paths.plain(cwd) if cwd else ''
    if IS_WINDOWS and not start and path.startswith(('/', '\\')):
        start = windows_paths.plain(current_folder())
    path = windows_paths.plain(path, start, temp, machine)
    drive, rest = windows_paths.split_drive(path)
    if not IS_WINDOWS and drive.endswith(':'):
        return f'{DRIVES}{drive[0].lower()}{rest}'
    return path if drive or rest.startswith('/') else None


def _long_name(folder: str, short: str, names: list[str]) -> str:
    """Only the disk knows that `MIGRAT~1` is `migrations`."""
    try:
        wanted = os.lstat(os.path.join(folder, short))
        for name in names:
            if wanted.st_ino and os.path.samestat(wanted, os.lstat(os.path.join(folder, name))):
                return name
    except (OSError, ValueError):
        pass
    return short
