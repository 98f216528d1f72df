"""Join the two ends of each file that a shell line moves, as the commit will show them."""

from __future__ import annotations

from fdd_hooks.repo.change import Change, FileContent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects


def link(changes: list[Change], effects: PredictedEffects) -> None:
    """A line spells out no text for a file that it moves, yet that text is known."""
    deleted = {}
    for change in changes:
        if change.op == 'delete':
            on_disk, _ = effects.writes[change.path]
            deleted[on_disk] = change
    for change in changes:
        source = deleted.get(effects.origins.get(change.path, ''))
        if source and change.op == 'create':
            change.after = FileContent(effects.whole_contents[change.path])
            change.set_source(source)
