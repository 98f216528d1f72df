"""Keep a copy of each pit that was edited by hand, before a change of its pack replaces it."""

from __future__ import annotations

import os

from fdd_hooks.packs.changes import PackChange
from fdd_hooks.pits import layout, pack_lock
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files


def save(checkout: Checkout, due: list[PackChange]) -> list[str]:
    """Returns the lines to show."""
    lines = []
    for change in due:
        for path, data in change.overwritten().items():
            if reason := _why_to_keep(checkout, change, path, data):
                copy = checkout.state(f'edited-pits/{pack_lock.text_hash(data)}/{path}')
                os.makedirs(os.path.dirname(copy), exist_ok=True)
                files.write(copy, data)
                lines.append(f'{change.name}/{path} {reason}. Your version is in {copy}')
    return lines


def _why_to_keep(checkout: Checkout, change: PackChange, path: str, data: bytes) -> str | None:
    pin = change.old.pin
    assert pin
    if pack_lock.hash_or_none(data) != pin.pits[path]:
        return 'was edited by hand'
    if pack_lock.text_hash(data) == pin.texts.get(path):
        return None
    if _is_committed(checkout, f'{layout.PACKS}/{change.name}/{path}', data):
        return None  # often a formatter's work, and git can give it back
    if path in pin.texts:
        return 'was edited by hand'
    return 'may have been edited by hand'


def _is_committed(checkout: Checkout, path: str, data: bytes) -> bool:
    if not checkout.has_git or not git.is_committed(checkout.root, path):
        return False
    committed = git.run(checkout.root, 'cat-file', 'blob', f'HEAD:{path}')
    return pack_lock.text_hash(committed) == pack_lock.text_hash(data)
