"""Follow a script's working folder with no disk to look at, from a made-up root."""

from __future__ import annotations

import posixpath

from fdd_hooks.shell.model import UNKNOWN

ROOT = '/made-up/projects/repository'
SOMEWHERE = '/made-up/somewhere'  # what a variable, or an absolute path, leads to


def after_change(before: str | None, target: str) -> str | None:
    """None unless the reader was told where the script starts."""
    if before is None:
        return None
    if UNKNOWN in target:  # as in "$(dirname "$0")/../web"
        _, _, known = target.rpartition(UNKNOWN)[2].partition('/')
        return SOMEWHERE + posixpath.normpath(f'/{known.lstrip("/")}')
    return posixpath.normpath(posixpath.join(before, target.replace('\\', '/')))


def is_in(cwd: str | None, folder: str) -> bool | None:
    """Whether that is in a folder of the repository. None if it cannot be told."""
    if cwd is None:
        return None
    if f'{cwd}/'.startswith((f'{ROOT}/{folder}/', f'{SOMEWHERE}/{folder}/')):
        return True
    return False if f'{cwd}/'.startswith(f'{ROOT}/') else None
