"""Whether a command starts the very file that an entry such as `./scripts/deploy.sh` names.

The programs' names are known to fit, so only their folders are compared.
"""

from __future__ import annotations

import os
import posixpath

from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.typed.names import fits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.model import Command


def on_search_path(name: str, command: Command) -> str | None:
    """Where the shell finds a bare name. In a script, or after a `source`, that is not known."""
    if command.cwd is None or UNKNOWN in name:
        return None
    if any(earlier.words[0] in ('source', '.') for earlier in command.requires):
        return None
    import shutil

    inherited = os.environ.get('PATH', '')
    listed = command.env.get('PATH', inherited).replace(UNKNOWN, inherited)
    folders = [os.path.join(command.cwd, each) for each in listed.split(os.pathsep)]
    found = shutil.which(name, path=os.pathsep.join(folders))
    return found and found.replace(os.sep, '/')


def is_same(wanted: str, typed: str, cwd: str | None, root: str | None) -> bool:
    """A relative entry fits as it is typed, and from the repository's root."""
    wanted_folder, folder = _folder_of(wanted), _folder_of(typed)
    if fits(wanted_folder, folder):
        return True
    if UNKNOWN in folder or not (cwd or os.path.isabs(folder)):
        return not os.path.isabs(wanted_folder) and _may_end_in(wanted_folder, folder)
    if not (root or os.path.isabs(wanted_folder)):  # a script may name its checkout's place
        return fits(f'*/{wanted_folder}', folder)
    wanted_folder = os.path.realpath(os.path.join(root or '', wanted_folder))
    return fits(wanted_folder, os.path.realpath(os.path.join(cwd or '', folder)))


def _folder_of(path: str) -> str:
    return posixpath.normpath(posixpath.dirname(path))


def _may_end_in(wanted: str, folder: str) -> bool:
    """For a folder of which only the end is known, as in `$ROOT/scripts` or `../scripts`."""
    known = [part for part in folder.rpartition(UNKNOWN)[2].split('/') if part.strip('.')]
    parts = [part for part in wanted.split('/') if part != '.']
    if len(known) > len(parts):
        return False
    return all(map(fits, reversed(parts), reversed(known)))
