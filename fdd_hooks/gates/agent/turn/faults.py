"""Keep a fault in one part of a turn's check from dropping what the other parts find."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator

from fdd_hooks.model import Finding
from fdd_hooks.reports import crash
from fdd_hooks.support import masking, text
from fdd_hooks.support.errors import FddError

_UNJUDGED = 'fdd: the check of the turn in {} could not judge {}: {} Run `fdd check` there.'


class Faults:
    def __init__(self, root: str, tell: Callable[[str], None]) -> None:
        self.tell = tell
        self._root = root
        self._told: set[str] = set()

    @contextlib.contextmanager
    def in_judging(self, part: str) -> Iterator[None]:
        """Name the part if it fails, and go on after it."""
        try:
            yield
        except Exception as error:
            if part not in self._told:
                self._told.add(part)
                self.tell(text.printable(_UNJUDGED.format(self._root, part, _cause(error))))

    def standing(self, found: list[Finding], stands: Callable[[Finding], bool]) -> list[Finding]:
        """An excuse that cannot be proved does not apply."""
        kept = []
        for finding in found:
            with self.in_judging(f'what may excuse a finding of {finding.pit.id}'):
                if not finding.error and not stands(finding):
                    continue
            kept.append(finding)
        return kept


def _cause(error: Exception) -> str:
    cause = masking.mask(str(error)) if isinstance(error, FddError) else crash.report(error)
    return f'{cause.removesuffix(".")}.'
