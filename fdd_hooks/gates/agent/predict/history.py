"""The history as a tool call will leave it."""

from __future__ import annotations

import os

from fdd_hooks.repo import git
from fdd_hooks.repo.history import GitHistory
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects
    from fdd_hooks.repo.base import Base
    from fdd_hooks.repo.change import Change


class PredictedHistory(GitHistory):
    """A call that undoes a change leaves nothing for the commit gate or CI to object to."""

    def __init__(self, effects: PredictedEffects) -> None:
        checkout = effects.book.checkout

        def find_base() -> Base:
            from fdd_hooks.repo import base

            return base.find(checkout)

        super().__init__(checkout.root, find_base)
        self.effects = effects

    def changes_since_base(self) -> list[Change]:
        """A file whose new text only the call would reveal counts as it is now."""
        from fdd_hooks.repo import diff
        from fdd_hooks.repo.change import Change, FileContent, link_renames

        so_far = diff.Differ(self.root, diff.EVERYTHING).changes(self.base.fork)
        changes = {change.path: change for change in so_far}
        for change in self.effects.changes():
            path, after = change.path, change.after
            if after and after.data is None:  # a copy spells out no text, yet its text is known
                after = FileContent(self.effects.whole_contents[path])
                if after.data is None:
                    continue
            if not after and _is_moved_and_rewritten(change):
                continue
            before = changes.pop(path, change).before
            if before or after:
                changes[path] = Change.between(path, before, after)
        return link_renames(list(changes.values()))

    def is_as_in_base(self, path: str) -> bool:
        _, content = self.effects.writes[path]
        try:
            if content is None:  # git could not bring back a file that was never committed
                return not self.base_contains(path) and git.is_committed(self.root, path)
            return self._is_put_back(path)
        except FddError:  # an exemption that cannot be proved does not apply
            return False

    def _is_put_back(self, path: str) -> bool:
        """Whether the file differs from the base's now, and will not afterwards."""
        whole_content = self.effects.whole_contents.get(path)
        data = whole_content() if whole_content else None
        if data is None or not self.base_contains(path):
            return False
        blobs = set()
        for commit in filter(None, {self.base.fork, self.base.tip}):
            entry = git.run(self.root, 'ls-tree', commit, '--', git.literal(path))
            blobs.update(entry.split()[2:3])
        if os.path.isfile(os.path.join(self.root, path)):
            blobs.discard(self._blob('--', path))
        return bool(blobs) and self._blob('--stdin', f'--path={path}', stdin=data) in blobs

    def _blob(self, *args: str, stdin: bytes = b'') -> bytes:
        """The id that git would store the content under, after its filters."""
        return git.run(self.root, 'hash-object', *args, stdin=stdin).strip()


def _is_moved_and_rewritten(deletion: Change) -> bool:
    moved = deletion.other_end()
    return bool(moved and moved.after and moved.after.data is None)
