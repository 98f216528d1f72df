"""Keep a copy of each pit that was edited by hand, before a change of its pack replaces it."""

from __future__ import annotations

import hashlib
import os

from fdd_hooks.packs.changes import PackChange
from fdd_hooks.pits import layout, pack_lock
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files


def save(checkout: Checkout, due: list[PackChange]) -> list[str]:
    """Returns the lines to show."""
    uncommitted = _uncommitted(checkout)
    lines = []
    for change in due:
        hashes = change.old.pin.pits if change.old.pin else {}
        for path, data in change.overwritten().items():
            is_rule_edited = pack_lock.hash_or_none(data) != hashes[path]
            if is_rule_edited or f'{layout.PACKS}/{change.name}/{path}' in uncommitted:
                digest = hashlib.sha256(data).hexdigest()[:8]
                copy = checkout.state(f'edited-pits/{digest}/{path}')
                os.makedirs(os.path.dirname(copy), exist_ok=True)
                files.write(copy, data)
                lines.append(f'{change.name}/{path} was edited by hand. Your version is in {copy}')
    return lines


def _uncommitted(checkout: Checkout) -> list[str]:
    """The lock has no hash of a pit's prose. Where it changed too, `fdd pack` wrote these."""
    if not checkout.has_git or git.commit_id(checkout.root, 'HEAD') is None:
        return []
    options = ('-z', '--name-only', '--no-renames', 'HEAD')
    listed = git.ask(checkout.root, 'diff', *options, '--', layout.PACKS, layout.PACKS_LOCK)
    paths = git.fields(listed)
    return [] if layout.PACKS_LOCK in paths else paths
