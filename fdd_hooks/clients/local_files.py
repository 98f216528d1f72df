"""Where Claude Code's local settings are, and a quick look at them for the agent hook.

`config/local_settings.py`, which is slow to import, edits them.
"""

from __future__ import annotations

import os

from fdd_hooks import clients
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files

PATH, _COMMITTED = clients.GUARDED_FILES[clients.DEFAULT]


def holder_of(checkout: Checkout) -> Checkout:
    """A linked worktree gets the main checkout's file."""
    folder, name = os.path.split(checkout.common_dir)
    if name == '.git' and checkout.git_dir != checkout.common_dir:
        return Checkout(folder, checkout.common_dir)
    return checkout


def hold_our_hooks(checkout: Checkout) -> bool:
    """Of this working tree's own file, which is the one that other clients read."""
    return b'.fdd/launch.sh' in (files.read(checkout.path(PATH)) or b'')


def refresh(checkout: Checkout, *, retries: bool) -> None:
    """Update our handlers if a file has changed. With `retries`, also if they are missing."""
    if not os.path.exists(checkout.path(_COMMITTED)) and not hold_our_hooks(checkout):
        return
    record = checkout.state('local-settings')
    is_missing = retries and not hold_our_hooks(holder_of(checkout))
    if is_missing or files.read(record) != _signature(checkout):
        from fdd_hooks.clients.config import local_settings

        local_settings.update(checkout)
        files.write_state(record, _signature(checkout))


def _signature(checkout: Checkout) -> bytes:
    holder = holder_of(checkout)
    paths = (checkout.path(_COMMITTED), holder.path(_COMMITTED), holder.path(PATH))
    return ' '.join(files.digest(files.read(path) or b'') for path in paths).encode()
