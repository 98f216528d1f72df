"""The ways in which Windows and Git Bash spell one path. It is all text, so it runs anywhere."""

from __future__ import annotations

_NAMESPACES = ('//?/', '//./', '/??/')
_DRIVE_MOUNTS = ('/', '/cygdrive/', '/proc/cygdrive/', '/mnt/')
_THIS_MACHINE = ('localhost', '127.0.0.1')
# These name the file or the folder itself. Any other stream is not its content.
_MAIN_STREAMS = ('::$data', '::$index_allocation', ':$i30:$index_allocation')


def plain(path: str, cwd: str = '', temp: str = '', machine: str = '') -> str:
    """As `C:/a/b` or `//server/share/a`, with any `..` left in.

    `cwd` is plain already. Without it, a path that names no drive gets none.
    `temp` is the folder that Git Bash calls `/tmp`, and `machine` this computer's name.
    """
    if path.startswith('/') and not path.startswith('/??/'):
        path = _unmounted(path, cwd, temp)
    path = _without_namespace(path.replace('\\', '/'))
    drive, rest = split_drive(path)
    drive = _local(drive, machine)
    rest = '/'.join(map(_plain_name, rest.split('/')))
    own_drive, _ = split_drive(cwd)
    if rest.startswith('/'):
        return (drive or own_drive) + rest
    if drive and (drive != own_drive or drive.startswith('//')):
        return f'{drive}/{rest}'
    if not cwd:
        return rest
    return f'{cwd.removesuffix("/")}/{rest}'


def split_drive(path: str) -> tuple[str, str]:
    """A path with forward slashes. A share counts as a drive."""
    if path[1:2] == ':' and _is_letter(path[0]):
        return path[:2].upper(), path[2:]
    if path.startswith('//'):
        server, _, rest = path[2:].partition('/')
        share, slash, rest = rest.partition('/')
        if server and share:
            return f'//{server}/{share}', slash + rest
    return '', path


def _unmounted(path: str, cwd: str, temp: str) -> str:
    """Git Bash, Cygwin and WSL show each drive as a folder. A URL has `/c:/`."""
    if path[2:4] in (':/', ':\\') and _is_letter(path[1]):
        return path[1:]
    for mount in _DRIVE_MOUNTS:
        letter, _, rest = path.removeprefix(mount).partition('/')
        if path.startswith(mount) and _is_letter(letter):
            return f'{letter}:/{rest}'
    _, folder = split_drive(cwd)
    is_in_drives_tmp = f'{folder}/'.lower().startswith('/tmp/')  # then that one may be meant
    if temp and f'{path}/'.startswith('/tmp/') and not is_in_drives_tmp:
        return temp.rstrip('/\\') + path.removeprefix('/tmp')
    return path


def _without_namespace(path: str) -> str:
    for namespace in _NAMESPACES:
        if path.startswith(namespace):
            rest = path.removeprefix(namespace)
            if rest.upper().startswith('UNC/'):
                return '/' + rest[len('UNC') :]
            if rest[1:2] == ':':
                return rest
    return path


def _local(drive: str, machine: str) -> str:
    """`//localhost/c$` is the drive C."""
    server, _, share = drive.removeprefix('//').lower().partition('/')
    is_here = server in (*_THIS_MACHINE, machine.lower())
    if is_here and share[1:] == '$' and _is_letter(share[0]):
        return f'{share[0].upper()}:'
    return drive


def _plain_name(name: str) -> str:
    if ':' in name:
        for stream in _MAIN_STREAMS:
            if name.lower().endswith(stream):
                name = name[: -len(stream)]
    return name.rstrip('. ') or name


def _is_letter(text: str) -> bool:
    return len(text) == 1 and text.isascii() and text.isalpha()
