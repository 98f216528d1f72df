"""What the file functions of a scripting language do, once their arguments are known."""

from __future__ import annotations

import os

from fdd_hooks.shell.disk import child
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.streams import Stream


def perform(call: ProgramCall, action: str, first: str, second: str = UNKNOWN) -> None:
    """`first` is the path acted on; `second` is a destination, or for `open` the mode."""
    files = call.files
    if action == 'open':
        if 'r' in second or '+' in second:
            files.read(first)
        if any(letter in second for letter in 'wax+'):
            files.write(first, appends='a' in second)
    elif action == 'read':
        files.read(first)
    elif action in ('write', 'append'):
        files.write(first, appends=action == 'append')
    elif action == 'touch':
        files.touch(first)
    elif action in ('remove', 'remove-tree'):
        files.remove(first, recursive=action == 'remove-tree')
    elif action == 'mkdir':
        files.make_folder(first)
    elif action == 'symlink':
        files.link(second, first)
    elif action == 'chdir':
        call.change_folder(first)
    elif action == 'shell':
        call.run_shell(Stream(first))
    else:
        _copy_or_move(call, action, first, second)


def _copy_or_move(call: ProgramCall, action: str, source: str, destination: str) -> None:
    files = call.files
    if action.endswith('-into') and files.is_folder(destination):
        destination = child(destination, os.path.basename(source.rstrip('/')))
    if action.startswith('move'):
        files.move(source, destination)
    else:
        files.read_all(source)
        files.copy(source, destination)
