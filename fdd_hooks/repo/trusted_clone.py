"""Whether a person has accepted this clone's rules: by `init`, `trust`, or its own agent hook."""

from __future__ import annotations

import os

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files

_RECORD = 'trusted-clone'


def is_trusted(checkout: Checkout) -> bool:
    return files.read(checkout.shared_state(_RECORD)) == _identity(checkout)


def trust(checkout: Checkout) -> None:
    if not is_trusted(checkout):
        files.write_state(checkout.shared_state(_RECORD), _identity(checkout))


def _identity(checkout: Checkout) -> bytes:
    """Of the git directory on this disk, so that an archive cannot bring its own record."""
    folder = os.path.realpath(checkout.common_dir)
    inode = os.stat(folder).st_ino if os.path.isdir(folder) else None
    return os.fsencode(f'{inode} {folder}\n')
