"""Whether a command runs in the repository, and whether its operands lie outside it."""

from __future__ import annotations

import os

from fdd_hooks.shell.model import UNKNOWN

_TEMP_FOLDERS = ('/tmp', '/var/tmp', '/var/folders', '/dev/shm', '/private/tmp')
_TEMP_VARIABLES = ('TMPDIR', 'TEMP', 'TMP')
_HISTORY = ('.git', os.path.join('.git', 'objects'), os.path.join('.git', 'refs'))


def is_inside(cwd: str | None, root: str) -> bool:
    return bool(cwd) and _holds(os.path.realpath(root), os.path.realpath(cwd or ''))


def is_outside(operand: str, cwd: str | None, root: str, home: str | None) -> bool:
    """The root, its ancestors and its history count too, and the home folder wherever it is."""
    known, unknown, rest = operand.partition(UNKNOWN)
    if unknown:  # `~/$NAME` goes by its folder, which it is if the name is empty
        known = known[: known.rfind('/') + 1]
    if not known or '..' in rest or not (cwd or os.path.isabs(known)):
        return False
    path = _real(os.path.join(cwd or '', known))
    root = os.path.realpath(root)
    home = home and os.path.realpath(home)
    harmless = [root, *_temp_folders()]
    if home and _holds(home, path):  # a home folder is no scratch space, even in /tmp
        harmless = [root, *(folder for folder in _temp_folders() if _holds(home, folder))]
    is_history = path in (os.path.join(root, each) for each in _HISTORY)
    if not unknown and (_holds(path, root) or path == home or is_history):
        return True
    return not any(_holds(folder, path) for folder in harmless)


def _real(path: str) -> str:
    """A link that is named last is itself the operand, unless a slash follows it."""
    folder, name = os.path.split(path)
    if name in ('', '.', '..'):
        return os.path.realpath(path)
    return os.path.join(os.path.realpath(folder), name)


def _temp_folders() -> list[str]:
    named = (os.environ.get(name, '') for name in _TEMP_VARIABLES)
    folders = [os.path.realpath(each) for each in (*_TEMP_FOLDERS, *named) if os.path.isabs(each)]
    return [folder for folder in folders if folder != os.path.dirname(folder)]


def _holds(folder: str, path: str) -> bool:
    return os.path.join(os.path.normcase(path), '').startswith(
        os.path.join(os.path.normcase(folder), '')
    )
