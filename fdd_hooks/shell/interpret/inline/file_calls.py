"""What the file functions of a scripting language do, once their arguments are known."""

from __future__ import annotations

import os

from fdd_hooks.shell.disk import child
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.streams import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def perform(call: ProgramCall, action: str, first: str, second: str = UNKNOWN) -> None:
    """`first` is the path acted on; `second` is a destination, or for `open` the mode."""
    if action in _ACTIONS:
        _ACTIONS[action](call, first, second)
    else:
        _copy_or_move(call, action, first, second)


def _open(call: ProgramCall, path: str, mode: str) -> None:
    if 'r' in mode or '+' in mode:
        call.files.read(path)
    if any(letter in mode for letter in 'wax+'):
        call.files.write(path, appends='a' in mode)


def _copy_or_move(call: ProgramCall, action: str, source: str, destination: str) -> None:
    files = call.files
    if action.endswith('-into') and files.is_folder(destination):
        destination = child(destination, os.path.basename(source.rstrip('/')))
    if action.startswith('move'):
        files.move(source, destination)
    else:
        files.read_all(source)
        files.copy(source, destination)


_ACTIONS: dict[str, Callable[[ProgramCall, str, str], object]] = {
    'open': _open,
    'read': lambda call, path, _: call.files.read(path),
    'write': lambda call, path, _: call.files.write(path),
    'append': lambda call, path, _: call.files.write(path, appends=True),
    'touch': lambda call, path, _: call.files.touch(path),
    'remove': lambda call, path, _: call.files.remove(path),
    'remove-tree': lambda call, path, _: call.files.remove(path, recursive=True),
    'mkdir': lambda call, path, _: call.files.make_folder(path),
    'symlink': lambda call, target, link: call.files.link(link, target),
    'chdir': lambda call, folder, _: call.change_folder(folder),
    'shell': lambda call, script, _: call.run_shell(Stream(script)),
}
