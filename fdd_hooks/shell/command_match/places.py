"""Whether a command runs in the repository, and whether its operands lie outside it."""

from __future__ import annotations

from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.support import paths

_HISTORY = ('.git', '.git/objects', '.git/refs')


def is_inside(cwd: str | None, root: str) -> bool:
    return bool(cwd) and paths.holds(paths.real(root), paths.real(cwd or ''))


def is_outside(operand: str, cwd: str | None, root: str, home: str | None) -> bool:
    """The root, its ancestors and its history count too, and the home folder wherever it is."""
    known, unknown, rest = paths.with_slashes(operand).partition(UNKNOWN)
    if unknown:  # `~/$NAME` goes by its folder, which it is if the name is empty
        known = known[: known.rfind('/') + 1]
    if not known or '..' in rest or not (cwd or paths.is_absolute(known)):
        return False
    path = paths.real_link(known, cwd)
    root = paths.real(root)
    home = home and paths.real(home)
    scratch = paths.temp_folders()
    if home and paths.holds(home, path):  # a home folder is no scratch space, even in /tmp
        scratch = [folder for folder in scratch if paths.holds(home, folder)]
    is_home = bool(home and paths.is_same(home, path))
    is_history = paths.below(root, path) in _HISTORY
    if not unknown and (paths.holds(path, root) or is_home or is_history):
        return True
    return not any(paths.holds(folder, path) for folder in (root, *scratch))
