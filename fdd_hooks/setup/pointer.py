"""Record in the git directory where this copy is installed, for the launcher to follow.

The file has three lines: the interpreter, the path of launch.py, and the folders to import from.
The copy that the team's config pins is preferred to any other that happens to run.
"""

from __future__ import annotations

import os
import sys

from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.support import files, installs
from fdd_hooks.support.errors import FddError

NAME = 'product'  # the copy that ran last
PINNED = 'pinned'  # the launcher reads this one first


def refresh(checkout: checkouts.Checkout) -> None:
    if sys.executable.startswith(checkout.shared_state('sandbox')):
        return  # an agent's sandbox built this copy, so no hook outside it may run it
    pointer = this_copy()
    _write(checkout, NAME, pointer)
    if installs.is_pinned(sys.executable):
        _write(checkout, PINNED, pointer)
    elif pinned_python(checkout) is None:
        files.remove(checkout.shared_state(PINNED))


def refresh_here() -> None:
    try:
        checkout = checkouts.here()
    except FddError:
        return
    if checkout.uses_fdd():
        refresh(checkout)


def pinned_python(checkout: checkouts.Checkout) -> str | None:
    """The interpreter of the pinned copy, while that copy is there and the config pins one."""
    pointer = files.read(checkout.shared_state(PINNED)) or b''
    python, _, _ = os.fsdecode(pointer).partition('\n')
    if not python or not installs.is_pinned(python):
        return None
    from fdd_hooks.setup import precommit_config  # every verb comes here, and few get this far

    return python if precommit_config.pins_us(checkout) else None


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
