"""pre-commit starts a hook once for each part of a long list of files. The first judges the change.

A diff reads the whole tree, so the first part also tells the others which files have changed.
"""

from __future__ import annotations

import os

from fdd_hooks import kinds
from fdd_hooks.gates.git import parent, review
from fdd_hooks.gates.git.review import ReviewScope
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.reports import Report
from fdd_hooks.support import files, shortcuts

# pre-commit splits a list of names only where a command line would pass 4 kB at the least.
_SPLITS_ABOVE = 2048


class Part:
    """One call of a hook id, with its share of the names."""

    def __init__(self, checkout: Checkout, hook_id: str, names: list[str]) -> None:
        self._names = names if os.environ.get('PRE_COMMIT') else []
        self._may_go_on = sum(len(os.fsencode(name)) + 1 for name in self._names) > _SPLITS_ABOVE
        self._marker = checkout.state(f'split-{hook_id}')
        self._changed = checkout.state(f'changed-{hook_id}')

    def is_later(self) -> bool:
        """Whether an earlier call got the first names of this list. Ask only once."""
        if not self._names:
            return False
        run, _, last = (files.read(self._marker) or b'').partition(b'\0')
        is_later = bool(run) and last < os.fsencode(self._names[0]) and run == parent.identity()
        if self._may_go_on:
            own_last = os.fsencode(self._names[-1])
            files.write_state(self._marker, parent.identity() + b'\0' + own_last)
        elif run:
            files.remove(self._marker)
        return is_later

    def review_first(self, book: Rulebook, scope: ReviewScope) -> Report:
        report = review.review(book, scope) if scope.kinds else Report()
        if self._may_go_on and scope.is_whole and report.triggers and not report.faults:
            changed = {change.path for change in scope.span.changes}
            files.write_state(self._changed, files.pack({_comparison(scope): changed}))
        elif self._may_go_on:
            files.remove(self._changed)
        return report

    def review_later(self, book: Rulebook, scope: ReviewScope) -> Report:
        """Only its own files: the first part has said all the rest."""
        scope.kinds = kinds.needing('files', scope.kinds)
        if self._is_unchanged(scope):
            return review.review_unchanged(book, scope)
        report = review.review(book, scope)
        report.problems = []
        report.overridden = []
        report.weakenings = []
        report.refused_acks = {}
        return report

    def _is_unchanged(self, scope: ReviewScope) -> bool:
        if not scope.is_whole or shortcuts.judges_all():
            return False
        changed = (files.unpack(files.read(self._changed) or b'') or {}).get(_comparison(scope))
        return changed is not None and changed.isdisjoint(self._names)


def _comparison(scope: ReviewScope) -> tuple[bytes, str | None]:
    """One run may list a hook id twice, each with its own base."""
    return parent.identity(), scope.span.named_base
