"""Which folders a shell line must be followed into, and which of their files matter."""

from __future__ import annotations

import os

from fdd_hooks.gates.agent.predict.guarded import Guarded
from fdd_hooks.gates.agent.screen import Screen
from fdd_hooks.support import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.predict.covered import Covered
    from fdd_hooks.gates.agent.predict.effects import Prediction
    from fdd_hooks.repo.checkout import Checkout


class LineFolders:
    def __init__(self, prediction: Prediction, line: str) -> None:
        self.prediction = prediction
        self.resolver = prediction.resolver
        self.line = line
        self._guarded: dict[str, Guarded] = {}  # by root
        self._covered: dict[str, Covered] = {}
        self._submodules: dict[str, list[Checkout]] = {}

    def matters(self, folder: str) -> bool:
        """Saves the reader a walk through folders that no rule covers."""
        home = self.resolver.home
        if home and paths.holds(folder, home.root):
            return True
        if self._holds_guarded_elsewhere(folder):
            return True
        checkout = self.resolver.owner(folder)
        if checkout is None:
            return False
        if Screen(self.resolver.book(checkout)).is_off or self._holds_submodule(checkout, folder):
            return True
        relative = checkout.relative(os.path.realpath(folder))
        if relative is None:
            return False
        guarded = self.guarded_in(checkout)
        return guarded.matters(relative) or guarded.may_get_note(relative)

    def shown_below(self, folder: str, program: str) -> list[str] | None:
        if place := self._plain_place(folder):
            checkout, start = place
            return _named_from(start, self._covered_in(checkout).shown(start, program))
        return None

    def changed_below(self, folder: str, copy: str | None = None) -> list[str] | None:
        place = self._plain_place(folder)
        if place is None:
            return None
        checkout, start = place
        copy_start = None
        if copy is not None and self.matters(copy):
            copy_checkout, copy_start = self._plain_place(copy) or (None, None)
            if copy_checkout is not checkout:
                return None
        return _named_from(start, self._covered_in(checkout).changed(start, copy_start, self.line))

    def _plain_place(self, folder: str) -> tuple[Checkout, str] | None:
        """Where a folder lies, if only one checkout's pits bear on what is in it."""
        checkout = self.resolver.owner(folder)
        if checkout is None or checkout is not self.resolver.nearest(folder):
            return None
        relative = checkout.relative(os.path.realpath(folder))
        if relative is None or checkout.is_submodule() or self._holds_guarded_elsewhere(folder):
            return None
        return checkout, f'{relative}/' if relative else ''

    def _holds_submodule(self, checkout: Checkout, folder: str) -> bool:
        """One with pits of its own, of which this checkout's list knows nothing."""
        if checkout.root not in self._submodules:
            self._submodules[checkout.root] = self.resolver.submodules_with_pits(checkout)
        real = os.path.realpath(folder)
        return any(paths.holds(real, each.root) for each in self._submodules[checkout.root])

    def _holds_guarded_elsewhere(self, folder: str) -> bool:
        """Or lies in such a folder."""
        real = os.path.realpath(folder)
        guarded = self.resolver.guarded_elsewhere()
        return any(paths.holds(path, real) or paths.holds(real, path) for path in guarded)

    def guarded_in(self, checkout: Checkout) -> Guarded:
        if checkout.root not in self._guarded:
            book = self.resolver.book(checkout)
            self._guarded[checkout.root] = Guarded(book, self.prediction.git_failures)
        return self._guarded[checkout.root]

    def _covered_in(self, checkout: Checkout) -> Covered:
        from fdd_hooks.gates.agent.predict.covered import Covered

        if checkout.root not in self._covered:
            book = self.resolver.book(checkout)
            self._covered[checkout.root] = Covered(book, self.guarded_in(checkout))
        return self._covered[checkout.root]


def _named_from(start: str, found: list[str] | None) -> list[str] | None:
    return None if found is None else sorted({path.removeprefix(start) for path in found})
