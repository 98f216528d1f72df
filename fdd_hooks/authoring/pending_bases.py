"""Warn of entries in `bases` that the default branch's config lacks: only those there count."""

from __future__ import annotations

from fdd_hooks.model import Problem
from fdd_hooks.pits import layout
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import bases_setting
from fdd_hooks.repo.clone import Clone
from fdd_hooks.repo.long_lived import LongLived


def problems(book: Rulebook) -> list[Problem]:
    entries = bases_setting.entries(book.read(layout.CONFIG) or b'')
    if not entries or not book.checkout.has_git:
        return []
    long_lived = LongLived(Clone(book.checkout))
    default = next(iter(long_lived.defaults()), None)
    if default is None or default.name == book.checkout.branch():  # it is on its way there
        return []
    found = []
    for entry in entries:
        name = entry.text.strip()
        if name not in long_lived.patterns():
            message = (
                f'`{name}` does not count yet: `bases` is read from {default.shown}. '
                f'Merge this config into {default.name}.'
            )
            found.append(Problem(layout.CONFIG, entry.line, message, 'warning'))
    return found
