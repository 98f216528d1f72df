"""Tell the copies of fdd-hooks on one machine apart."""

from __future__ import annotations

import os

# What pre-commit, prek and .fdd/installer leave in an environment that they have built.
_MARKS = ('.install_state_v1', '.install_state_v2', '.prek-hook.json', '.fdd-pinned')


def is_pinned(python: str) -> bool:
    """Whether this interpreter's copy was installed at the version that a config names."""
    environment = os.path.dirname(os.path.dirname(python))
    return any(os.path.exists(os.path.join(environment, mark)) for mark in _MARKS)


def _on_path(name: str) -> str | None:
    """As `shutil.which`, which is too slow to import for a denied tool call."""
    if os.name == 'nt':
        name += '.exe'
    for folder in os.environ.get('PATH', '').split(os.pathsep):
        program = os.path.join(folder, name)
        if os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    return None


def name_on_path() -> str | None:
    """The name that starts us from PATH. fdd-cli installs an `fdd` too, but no `fdd-hooks`."""
    if program := _on_path('fdd'):
        folder, name = os.path.split(os.path.realpath(program))
        if os.path.exists(os.path.join(folder, name.replace('fdd', 'fdd-hooks'))):
            return 'fdd'
    if _on_path('fdd-hooks'):
        return 'fdd-hooks'
    return None
