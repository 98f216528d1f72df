"""Find the settings, in a client's JSON or TOML files, that switch our hooks off."""

from __future__ import annotations

import os
from collections.abc import Sequence

from fdd_hooks.gates.agent.clients.config import Switch, is_hook_command
from fdd_hooks.support import configs, files, jsonc, text
from fdd_hooks.support.errors import FileError


def find(
    root: str,
    paths: Sequence[str],
    off_values: dict[str, bool],
    disabled_lists: Sequence[str] = (),
    user_paths: Sequence[str] | None = None,
) -> list[Switch]:
    """The first path that sets a key wins, and the project's files beat the home folder's."""
    settings = {path: _load(os.path.join(root, path)) for path in paths}
    if user_paths is None:
        user_paths = [f'~/{path}' for path in paths]
    settings |= {path: _load(os.path.expanduser(path)) for path in user_paths}
    found = []
    for key, off in off_values.items():
        setters = [path for path in settings if _look_up(settings[path], key) is not None]
        if setters and _look_up(settings[setters[0]], key) is off:
            found.append(Switch(setters[0], key))
    for path, content in settings.items():
        for key in disabled_lists:
            if is_hook_command(str(_look_up(content, key))):
                found.append(Switch(path, key))
    return found


def _load(path: str) -> object:
    source = text.decode(files.read(path) or b'')
    try:
        if path.endswith('.toml'):
            return configs.parse_toml(source, path)
        return jsonc.parse(source, path, comments=True).value
    except FileError:
        return None  # the client cannot read a switch from it either


def _look_up(content: object, dotted_key: str) -> object:
    if isinstance(content, dict) and dotted_key in content:  # as VS Code spells it
        return content[dotted_key]
    for key in dotted_key.split('.'):
        if not isinstance(content, dict):
            return None
        content = content.get(key)
    return content
