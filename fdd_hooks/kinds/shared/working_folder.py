"""Whether a command or a tool call is made in the folder that a pit's `within` names."""

from __future__ import annotations

import os

from fdd_hooks.kinds.shared import outside_runs, workspace_options
from fdd_hooks.shell import script_folders
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.support import folding, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.facts import Call
    from fdd_hooks.shell.model import Command

MOVES = ('cd', 'pushd', 'popd')
# These run their commands beside the file. Any other script is taken to start at the root.
_RUN_BESIDE_THE_FILE = ('makefile', 'justfile', 'package_json')


def runs_in(folder: str, command: Command, root: str | None) -> bool:
    """A folder that cannot be told may be this one. A commit or a push counts by its change too."""
    if root is None or command.cwd is None:
        return True
    for target in _targets(command, command.cwd, root) or ['.']:
        if UNKNOWN in target or _lies_in(folder, paths.real(target, command.cwd), root):
            return True
    return bool(command.touches and command.touches(folder))


def checks(folder: str, command: Command, root: str | None) -> bool:
    """Whether a run surely is about the folder: it is made there, or is given a path in it."""
    if root is None:
        return True
    if command.cwd is None:
        return False
    targets = _targets(command, command.cwd, root) or ['.', *command.words]
    known = [word for word in targets if UNKNOWN not in word and not word.startswith('-')]
    return any(_lies_in(folder, paths.real(word, command.cwd), root) for word in known)


def starts_in(folder: str, call: Call) -> bool:
    return not call.root or not call.cwd or _lies_in(folder, paths.real(call.cwd), call.root)


def is_about(folder: str, call: Call, arguments: dict[str, object]) -> bool:
    """A tool that is called there, or that is given a path in it."""
    commands = {each.command for each in call.command_texts if each.command.words[0] not in MOVES}
    if commands:
        return any(runs_in(folder, command, call.root) for command in commands)
    if starts_in(folder, call) or any(holds(folder, path) for path in call.reads):
        return True
    assert call.root
    named = (paths.absolute(value, call.cwd) for value in _paths_among(arguments))
    return any(_lies_in(folder, paths.real(path), call.root) for path in named)


def holds(folder: str, path: str) -> bool:
    """Both are from the root."""
    return folding.starts_with(f'{path}/', (f'{folder}/',))


def start_of_script(folder: str, path: str, kind: str) -> str:
    if kind in _RUN_BESIDE_THE_FILE or holds(folder, path):
        return f'{script_folders.ROOT}/{path}'.rpartition('/')[0]
    return script_folders.ROOT


def runs_in_script(folder: str, command: Command, path: str) -> bool:
    """Where that cannot be told, it goes by where the script lies."""
    if _names_its_package(folder, command):
        return True
    for target in outside_runs.folders_named(command) or ['.']:
        is_there = script_folders.is_in(script_folders.after_change(command.cwd, target), folder)
        if is_there or (is_there is None and holds(folder, path)):
            return True
    return False


def _targets(command: Command, cwd: str, root: str) -> list[str]:
    """Where its options tell it to work."""
    if selection := workspace_options.of_command(command):
        from fdd_hooks.kinds.shared import workspace_folders

        if packages := workspace_folders.selected(selection, cwd, root):
            return packages
    return outside_runs.folders_named(command)


def _names_its_package(folder: str, command: Command) -> bool:
    """A script is read with no disk, so a package is taken to be named after its folder."""
    selection = workspace_options.of_command(command)
    if selection is None:
        return False
    names = {each.strip('.^').rpartition('/')[2] for each in selection.wanted if './' not in each}
    return folder.rpartition('/')[2] in names


def _lies_in(folder: str, real: str, root: str) -> bool:
    return paths.holds(paths.real(folder, root), real)


def _paths_among(value: object) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [path for item in value for path in _paths_among(item)]
    if isinstance(value, str) and value.isprintable() and ('/' in value or os.sep in value):
        return [value]
    return []
