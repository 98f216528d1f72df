"""Compare the packs that the loader found with their lock."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks.model import Problem
from fdd_hooks.packs.store import Store
from fdd_hooks.pits import layout, pack_lock
from fdd_hooks.pits.pack_lock import Pin
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.support.errors import FileError


def problems(book: Rulebook, store: Store) -> list[Problem]:
    """They fail `validate` and no other hook: the pits on disk hold meanwhile."""
    if line := store.conflict_line():
        message = 'a merge left this lock in conflict. Run `fdd pack resolve` to keep both sides.'
        return [Problem(f'{store.shown}/packs.lock', line, message, 'incomplete')]
    try:
        pins = store.pins()
    except FileError as error:
        return [Problem(error.path, error.line, error.message, 'incomplete')]
    found = _unlike_the_lock(book, pins)
    return [Problem(path, 1, message, 'incomplete') for path, message in found]


def _unlike_the_lock(book: Rulebook, pins: dict[str, Pin]) -> Iterator[tuple[str, str]]:
    broken = {problem.path for problem in book.errors}
    for path in book.paths:
        if not layout.is_pack_file(path) or not layout.is_pit(path) or path in broken:
            continue
        name = layout.pack_of(path) or ''
        if name not in pins:
            fix = (
                f'Restore the lock from git, pin the pack with `fdd pack add URL --name {name}`, '
                f'or move the pit to {layout.PITS}/'
            )
            yield path, f'{layout.PACKS_LOCK} has no pack with this pit. {fix}.'
            continue
        locked = pins[name].pits.get(path.removeprefix(f'{layout.PACKS}/{name}/'))
        if locked is None:
            yield path, f'this pit is not part of the pack `{name}`. Move it to {layout.PITS}/.'
        elif locked != pack_lock.rule_hash(book.read(path) or b'', path):
            fix = pack_lock.restore(name)
            yield path, f'this rule differs from what {layout.PACKS_LOCK} pins. {fix}'
