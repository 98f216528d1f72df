"""Tell what the agent has changed in a checkout since a snapshot."""

from __future__ import annotations

import os
from functools import cached_property

from fdd_hooks.gates.agent.snapshots import (
    FileState,
    Snapshot,
    file_states,
    ignored_files,
    left_branches,
    own_commits,
)
from fdd_hooks.gates.agent.snapshots.left_branches import LeftBranch
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import diff
from fdd_hooks.repo.change import Change, FileContent, link_renames
from fdd_hooks.repo.span import Uncommitted
from fdd_hooks.support import text


class Since:
    """What differs from a snapshot and is the agent's doing: a pull or a switch is not."""

    def __init__(self, book: Rulebook, snapshot: Snapshot) -> None:
        self.book = book
        self.snapshot = snapshot
        self.root = book.checkout.root
        self.span = Uncommitted(book.checkout, diff.EVERYTHING, None)
        self._sources = snapshot.stashes + own_commits.being_squashed(book.checkout)

    @cached_property
    def _all_commits(self) -> list[own_commits.Commit]:
        return own_commits.since(self.book.checkout, self.snapshot.head, self.snapshot.reflog_size)

    @cached_property
    def left_branches(self) -> list[LeftBranch]:
        return left_branches.find(self.root, self._all_commits, self.book.checkout.branch())

    @cached_property
    def commits(self) -> list[own_commits.Commit]:
        """Those that the working tree builds on."""
        elsewhere = {left.name for left in self.left_branches if not left.is_in_head}
        return [commit for commit in self._all_commits if commit.left not in elsewhere]

    def leave_out_commits(self) -> None:
        """Where they cannot be read, what is uncommitted can still be judged."""
        self.left_branches, self.commits = [], []

    def changes(self) -> list[Change]:
        """Of the files that git sees."""
        snapshot, candidates = self.snapshot, self._touched
        if not candidates:
            return []
        drift = {change.path: change for change in self.span.differ.changes(snapshot.head)}
        changes = []
        for path, candidate in sorted(candidates.items()):
            if path in snapshot.files:
                change = self._change(path, snapshot.files[path])
            elif change := drift.get(path):
                before = [*change.before, *candidate.before]
                change = Change.between(path, before, change.after)
            if change and (change := self._without_borrowed_text(change)):
                changes.append(change)
        # An untracked file that was moved shows in no diff under its old name.
        known = snapshot.files
        untouched = (self._change(path, known[path]) for path in known if path not in candidates)
        link_renames(changes + [each for each in untouched if each and each.op == 'delete'])
        return changes

    def losses(self) -> list[Change]:
        """The uncommitted work that is gone, which no diff shows: deleted, or reset to HEAD."""
        kept = set(self._touched).union(*(left.touched for left in self.left_branches))
        known = self.snapshot.files
        changes = (self._change(path, known[path]) for path in known if path not in kept)
        return [change for change in changes if change]

    @cached_property
    def _touched(self) -> dict[str, Change]:
        """What is uncommitted now, or in one of the turn's commits."""
        touched = {change.path: change for change in self.span.changes}
        objects = self.span.differ.objects
        for commit in reversed(self.commits):  # so that the first commit's `before` wins
            changes = diff.Differ(self.root, commit.id, objects).changes(*commit.starts)
            touched |= {change.path: change for change in changes}
        return touched

    def differing_paths(self) -> list[str]:
        """The files that are not as they were, whatever has been committed or switched to."""
        known = self.snapshot.files
        drifted = self.span.differ.since(self.snapshot.head).keys() - known.keys()
        return sorted(drifted.union(path for path in known if self._change(path, known[path])))

    def lacks_copy(self, change: Change) -> bool:
        """Whether the file was past the snapshot's budget, so that its new text is unknown."""
        if change.after is None or change.after not in change.before:
            return False
        return change.after.is_text(change.path)

    def _without_borrowed_text(self, change: Change) -> Change | None:
        """What comes out of an earlier stash, or from a squashed branch, is not the agent's."""
        if change.after is None:
            return change
        held = (self.span.differ.objects.find(source, change.path) for source in self._sources)
        versions = [FileContent.of(text.decode_as_git(data)) for data in held if data is not None]
        if any(version.text == change.after.text for version in versions):
            return None
        if versions and change.before:
            change.before = [*change.before, *versions]
        return change

    @cached_property
    def ignored(self) -> ignored_files.WatchedFiles:
        return ignored_files.find(self.book)

    def ignored_changes(self) -> list[Change]:
        """Of the protected files that git ignores."""
        known = self.snapshot.ignored
        paths, rules = self.ignored.paths, self.ignored.rules
        # Otherwise a file that the snapshot lacks may be old, and only now have come into view.
        if rules is None or rules != self.snapshot.ignored_by:
            paths = [path for path in paths if path in known or self._is_recent(path)]
        watched = sorted({*known, *paths} - self.snapshot.files.keys())
        changes = (self._change(path, known.get(path)) for path in watched)
        return [change for change in changes if change]

    def all_changes(self) -> list[Change]:
        return [*self.changes(), *self.losses(), *self.ignored_changes()]

    def _is_recent(self, path: str) -> bool:
        signature = file_states.signature(os.path.join(self.root, path))
        return signature is not None and signature.changed > self.snapshot.taken

    def _change(self, path: str, then: FileState | None) -> Change | None:
        def committed() -> bytes | None:
            head = self.snapshot.head
            return self.span.differ.objects.find(head, path) if head else None

        return file_states.change_since(self.root, path, then, self.snapshot.taken, committed)
