"""Record in the git directory where this copy is installed, for the launcher to follow.

The file has three lines: the interpreter, the path of launch.py, and the folders to import from.
The copy that the team's config pins is preferred to any other that happens to run.
"""

from __future__ import annotations

import os
import sys

from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.setup import precommit_config
from fdd_hooks.support import files, installs
from fdd_hooks.support.errors import FddError

NAME = 'product'
# The launcher reads this one first. The first release writes over NAME, whatever is pinned.
PINNED = 'pinned'


def refresh(checkout: checkouts.Checkout) -> None:
    if installs.is_pinned(sys.executable):
        pinned: bytes | None = this_copy()
    else:
        pinned = _pinned_copy(checkout)
    _write(checkout, NAME, pinned or this_copy())
    if pinned:
        _write(checkout, PINNED, pinned)
    else:
        files.remove(checkout.shared_state(PINNED))


def refresh_here() -> None:
    try:
        checkout = checkouts.here()
    except FddError:
        return
    if checkout.uses_fdd():
        refresh(checkout)


def pinned_python(checkout: checkouts.Checkout) -> str | None:
    pinned = _pinned_copy(checkout)
    return _python_of(pinned) if pinned else None


def _pinned_copy(checkout: checkouts.Checkout) -> bytes | None:
    """The pointer that a pinned copy left, while that copy is there and the config pins one."""
    for name in (NAME, PINNED):
        data = files.read(checkout.shared_state(name))
        if data and installs.is_pinned(_python_of(data)) and precommit_config.pins_us(checkout):
            return data
    return None


def _python_of(pointer: bytes) -> str:
    return os.fsdecode(pointer).partition('\n')[0]


def _write(checkout: checkouts.Checkout, name: str, data: bytes) -> None:
    if files.read(checkout.shared_state(name)) != data:
        files.write_state(checkout.shared_state(name), data)


def this_copy() -> bytes:
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    # The launcher starts Python without `site`, so it must be told where the dependencies are.
    standard = os.path.dirname(os.__file__)
    libraries = [
        folder
        for folder in sys.path
        if folder != standard and os.path.isabs(folder) and _holds_dependency(folder)
    ]
    folders = os.pathsep.join(dict.fromkeys([os.path.dirname(package), *libraries]))
    lines = (sys.executable, os.path.join(package, 'launch.py'), folders)
    return os.fsencode(''.join(f'{line}\n' for line in lines).replace(os.sep, '/'))


def _holds_dependency(folder: str) -> bool:
    names = ('yaml', 'identify', 'regex', 'tomlkit')
    return any(os.path.isfile(f'{folder}/{name}/__init__.py') for name in names)
