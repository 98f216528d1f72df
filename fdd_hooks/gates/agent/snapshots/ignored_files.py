"""The protected files that git ignores, whose changes no diff shows."""

from __future__ import annotations

from fdd_hooks import kinds
from fdd_hooks.gates.agent.predict import guarded
from fdd_hooks.gates.agent.snapshots import copies
from fdd_hooks.kinds import protect
from fdd_hooks.kinds.shared import refinements
from fdd_hooks.model import OPERATIONS, Trigger
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.change import FileContent
from fdd_hooks.support import files, globs


class WatchedFiles:
    def __init__(self, triggers: list[Trigger]) -> None:
        self.triggers = triggers
        self.paths: list[str] = []
        self.first_left_out: str | None = None  # where the list was cut short

    @property
    def rules(self) -> str | None:
        """A digest of those that chose the paths, unless some are left out."""
        if self.first_left_out:
            return None
        return files.digest(repr([trigger.fields for trigger in self.triggers]))

    def keep(self, path: str, content: FileContent) -> copies.Copy | None:
        """Never the text, since any of these may be a secret."""
        for trigger in filter(refinements.looks_at_lines, self.triggers):
            if kinds.protects(trigger, path):
                return copies.line_hashes(content)
        return None


def find(book: Rulebook) -> WatchedFiles:
    protecting = [name for name in book.kinds if kinds.get(name).protects_files]
    triggers = list(filter(_judges_changes, book.triggers(book.checkout.branch(), protecting)))
    watched = WatchedFiles(triggers)
    if not triggers:
        return watched
    prefixes = globs.prefixes(glob for each in triggers for glob in kinds.of(each).path_globs())
    for count, path in enumerate(guarded.Guarded(book).ignored_files(tuple(prefixes))):
        if count == guarded.MAX_IGNORED_FILES:
            watched.first_left_out = path
            break
        if any(kinds.protects(trigger, path) for trigger in triggers):
            watched.paths.append(path)
    return watched


def _judges_changes(trigger: Trigger) -> bool:
    if not kinds.applies_at('agent', trigger):
        return False
    try:
        if not kinds.of(trigger).judges_turns():
            return False
    except Exception:  # or no pit would get its snapshot; the turn's check names this one
        return True
    return not set(protect.denied(trigger)).isdisjoint(OPERATIONS)
