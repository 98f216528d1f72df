"""Whether a command starts the very file that an entry such as `./scripts/deploy.sh` names.

The programs' names are known to fit, so only their folders are compared.
"""

from __future__ import annotations

import os
import posixpath

from fdd_hooks.shell.command_match.names import fits
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.support import folding, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.model import Command

_ALWAYS_SEARCHED = ('/bin', '/sbin', '/usr/bin', '/usr/sbin', '/usr/local/bin')


def is_found_by_name(wanted: str, name: str, command: Command, root: str | None) -> bool:
    """Whether the shell finds that file for a bare name."""
    if command.cwd is None:  # as in a committed script, which runs on any machine
        return _folder_of(wanted) in _ALWAYS_SEARCHED
    import shutil

    inherited = os.environ.get('PATH', '')
    listed = command.env.get('PATH', inherited).replace(UNKNOWN, inherited).split(os.pathsep)
    for activated in _activated_folders(command):
        if UNKNOWN in activated or not os.path.isdir(activated):  # the line may make it
            return is_same(wanted, f'{activated}/{name}', command.cwd, root)
        listed.insert(0, activated)
    folders = [os.path.join(command.cwd, each) for each in listed]
    found = shutil.which(name, path=os.pathsep.join(folders))
    return found is not None and is_same(wanted, found.replace(os.sep, '/'), command.cwd, root)


def _activated_folders(command: Command) -> list[str]:
    """Those of the virtual environments that the line has entered."""
    folders = []
    for earlier in command.requires:
        match earlier.words:
            case ['source' | '.', script, *_] if posixpath.basename(script) == 'activate':
                folders.append(posixpath.join(earlier.cwd or '', posixpath.dirname(script)))
    return folders


def is_same(wanted: str, typed: str, cwd: str | None, root: str | None) -> bool:
    """A relative entry fits as it is typed, and from any folder of the repository."""
    wanted_folder, folder = _folder_of(wanted), _folder_of(typed)
    if fits(folding.key(wanted_folder), folding.key(folder)):
        return True
    is_absolute = paths.is_absolute(wanted_folder)
    if UNKNOWN in folder or not (cwd or paths.is_absolute(folder)):
        return not is_absolute and _may_end_in(wanted_folder, folder)
    if not (root or is_absolute):  # a script may name its checkout's place
        return _may_end_in(wanted_folder, folder)
    real_folder = paths.real(folder, cwd)
    if fits(paths.real(wanted_folder, root), real_folder):
        return True
    if is_absolute or not paths.holds(paths.real(root or ''), real_folder):
        return False
    return _may_end_in(wanted_folder, paths.with_slashes(real_folder))


def _folder_of(path: str) -> str:
    return posixpath.normpath(posixpath.dirname(paths.with_slashes(path)))


def _may_end_in(wanted: str, folder: str) -> bool:
    """Only the end of the folder may be known, as in `$ROOT/scripts` or `../scripts`."""
    known = [part for part in folder.rpartition(UNKNOWN)[2].split('/') if part.strip('.')]
    parts = [part for part in wanted.split('/') if part != '.']
    return all(map(fits, reversed(parts), reversed(known)))
