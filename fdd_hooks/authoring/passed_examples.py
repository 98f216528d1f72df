"""Run a pit's examples only if they are not known to hold. A failure is never kept."""

from __future__ import annotations

from fdd_hooks.model import Pit, Problem
from fdd_hooks.pits import cache
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.support import files, shortcuts


def problems(book: Rulebook) -> list[Problem]:
    """A broken pit is left out: its examples would only repeat that a trigger is missing."""
    broken = {problem.path for problem in book.errors}
    pits = [pit for pit in book.live_pits if pit.examples and pit.path not in broken]
    if shortcuts.judges_all():
        return _run(book, pits)
    place = book.checkout.state('passed-examples')
    product = cache.product()
    passed = (files.unpack(files.read(place) or b'') or {}).get(product, {})
    due = [pit for pit in pits if passed.get(pit.path) != _inputs(pit)]
    if not due:
        return []
    found = _run(book, [pit for pit in due if not _is_as_shipped(book, pit)])
    failed = {problem.path for problem in found}
    passed = {pit.path: _inputs(pit) for pit in pits if pit.path not in failed}
    files.write_state(place, files.pack({product: passed}))
    return found


def _inputs(pit: Pit) -> tuple[object, ...]:
    """All that an example's result follows from. Examples run without the pit's override."""
    return pit.record, pit.wrappers, pit.packs


def _is_as_shipped(book: Rulebook, pit: Pit) -> bool:
    """Our own tests run these examples, but not with a team's `wrappers`."""
    from fdd_hooks.packs import builtin

    return not pit.wrappers and builtin.ships(pit.loaded_as, book.read(pit.loaded_as))


def _run(book: Rulebook, pits: list[Pit]) -> list[Problem]:
    if not pits:
        return []
    from fdd_hooks.authoring import examples  # it loads every reader, which most commits need not

    return examples.problems(book, pits)
