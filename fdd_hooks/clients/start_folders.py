"""Where each client must be started for it to load a project's hooks."""

from __future__ import annotations

import os

from fdd_hooks import clients
from fdd_hooks.clients import claude, codex, cursor, gemini, local_files
from fdd_hooks.clients.config import Defect, is_hook_command, local_settings
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files, text


def config_holder(name: str, checkout: Checkout) -> Checkout:
    """The checkout whose config the client loads."""
    if name == codex.NAME:
        return local_files.holder_of(checkout)
    return checkout


def gap(name: str, checkout: Checkout, folder: str) -> Defect | None:
    """Why the client loads no hook of ours in this subfolder, or in any if it is the root."""
    client = clients.get(name)
    is_root = folder == checkout.root
    if not is_root and _mentions_us(os.path.join(folder, client.CONFIG)):
        return None
    if name == claude.NAME:
        return local_settings.defect(checkout)
    if name == gemini.NAME or (name == cursor.NAME and not is_root):
        return Defect(f'it looks for {client.CONFIG} only where it starts', '')
    return None


def needs_local_settings(name: str) -> bool:
    """Then it loads no hook in a subfolder of a fresh clone."""
    return name == claude.NAME


def _mentions_us(path: str) -> bool:
    return is_hook_command(text.decode(files.read(path) or b''))
