"""Say how much a pit really does about a statement that it quotes."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from dataclasses import dataclass

from fdd_hooks import clients, kinds
from fdd_hooks.authoring.coverage.documents import governed_folder
from fdd_hooks.authoring.coverage.statements import Statement
from fdd_hooks.model import ACTIONS, GATES, Pit
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.reports.enforcement import by_gate


@dataclass(frozen=True)
class Enforcement:
    """What one pit does about a statement."""

    pit: str
    action: str  # the strictest at any gate
    gates: tuple[str, ...]  # where it does that
    partly: str  # what is left

    def is_full(self) -> bool:
        return self.action in ('block', 'ask') and not self.partly


class Enforcers:
    def __init__(self, book: Rulebook) -> None:
        self._root = book.checkout.root
        self._branch = book.checkout.branch()

    def of(self, pit: Pit, partly: str, statement: Statement) -> Enforcement | None:
        gates_by_action: dict[str, set[str]] = defaultdict(set)
        for trigger in pit.triggers:
            if not trigger.is_allowance():
                for gate, action in by_gate(trigger).items():
                    gates_by_action[action].add(gate)
        if not gates_by_action:
            return None
        action = min(gates_by_action, key=ACTIONS.index)
        gates = tuple(gate for gate in GATES if gate in gates_by_action[action])
        return Enforcement(pit.id, action, gates, self._gap(pit, statement) or partly)

    def _gap(self, pit: Pit, statement: Statement) -> str | None:
        """What the pit leaves out, whatever its author claims."""
        if not pit.holds_on(self._branch):
            return f'it holds only on the branch {pit.branch}'
        if pit.within and _are_apart(pit.within, statement.file):
            return f'it holds only within {pit.within}'
        if self._has_dead_reference(pit):
            return 'the check that it names is gone or off; `fdd validate` says why'
        return None

    def _has_dead_reference(self, pit: Pit) -> bool:
        if 'tree' not in kinds.needs(pit.triggers):
            return False
        from fdd_hooks.authoring import validate  # it loads every kind's reader

        return any(validate.dead_references(self._root, [pit]))


def _are_apart(folder: str, file: str) -> bool:
    """A file further up may well state a rule for one folder, and so may a page of the docs."""
    if not clients.holds_instructions(file):
        return False
    ours, theirs = posixpath.join(folder, ''), posixpath.join(governed_folder(file), '')
    return not ours.startswith(theirs) and not theirs.startswith(ours)
