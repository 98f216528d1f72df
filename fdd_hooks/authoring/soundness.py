"""The part of `validate` that every commit runs. It loads a reader only when it has work for it."""

from __future__ import annotations

import os
from collections.abc import Collection

from fdd_hooks.authoring import coverage, passed_examples
from fdd_hooks.model import Problem
from fdd_hooks.pits import acks, layout
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.span import Span


def problems(book: Rulebook) -> list[Problem]:
    """Those of the rule files, the acks, the packs' lock and the examples."""
    _, ack_problems = acks.read(acks.on_disk(book.checkout.root))
    return book.problems + ack_problems + _of_packs(book) + passed_examples.problems(book)


def failures(book: Rulebook) -> list[Problem]:
    return [problem for problem in problems(book) if problem.level != 'warning']


def _of_packs(book: Rulebook) -> list[Problem]:
    """A sparse checkout may have neither the packs nor the lock on disk."""
    paths = map(book.checkout.path, (layout.PACKS, layout.PACKS_LOCK))
    if not any(map(os.path.lexists, paths)):
        return []
    if book.derived('packs are as locked', lambda: not _unlike_the_lock(book)):
        return []
    return _unlike_the_lock(book)


def _unlike_the_lock(book: Rulebook) -> list[Problem]:
    from fdd_hooks.packs import integrity, store  # they parse every pit of a pack again

    return integrity.problems(book, store.Store(book.checkout.path('.fdd'), '.fdd'))


def lost_quotes(book: Rulebook, changed: Collection[str] | None = None) -> list[Problem]:
    """With `changed`, only those that a change to these files may have lost."""
    quoted = {source['file'] for pit in book.live_pits for source in pit.sources} - {''}
    if not quoted and not os.path.lexists(book.checkout.path(coverage.MARKS)):
        return []
    if (
        changed is not None
        and quoted.isdisjoint(changed)
        and not any(map(coverage.is_prose, changed))
    ):
        return []
    from fdd_hooks.authoring.coverage import upkeep  # most commits do without the Markdown parser

    return upkeep.problems(book, changed)


def is_due(span: Span) -> bool:
    """Whether a change may have made a warning true: it drops files, or edits the rules."""
    return any(
        change.op == 'delete'
        or '.fdd/' in change.path
        or os.path.basename(change.path).startswith(('.pre-commit-config.', 'prek.toml'))
        for change in span.changes
    )
