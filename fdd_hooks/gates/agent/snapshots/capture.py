"""Take a snapshot of a checkout."""

from __future__ import annotations

import time

from fdd_hooks.gates.agent.snapshots import (
    Snapshot,
    copies,
    own_commits,
    submodule_edits,
)
from fdd_hooks.gates.agent.snapshots.file_states import StateReader
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import diff, git


def with_copies(book: Rulebook) -> Snapshot:
    """Enough to tell which lines were added since."""
    from fdd_hooks.gates.agent.snapshots import ignored_files

    reader = StateReader(book.checkout.root)
    snapshot = _of_uncommitted(book, reader, copies.Copier(book).of_uncommitted)
    snapshot.taken = time.time_ns()
    watched = ignored_files.find(book)
    snapshot.ignored_by = watched.rules
    snapshot.left_out = watched.first_left_out
    snapshot.ignored = reader.states(watched.paths, watched.keep)
    return snapshot


def outline(book: Rulebook, *, with_ignored: bool) -> Snapshot:
    """Only enough to tell whether anything changed. The same files give the same outline."""
    reader = StateReader(book.checkout.root)
    snapshot = _of_uncommitted(book, reader, None)
    snapshot.in_submodules = submodule_edits.digests(book.checkout.root)
    if with_ignored:  # most runs do without
        from fdd_hooks.gates.agent.snapshots import ignored_files

        watched = ignored_files.find(book)
        snapshot.ignored_by = watched.rules
        snapshot.ignored = reader.states(watched.paths)
    return snapshot


def _of_uncommitted(book: Rulebook, reader: StateReader, keep: copies.Keep | None) -> Snapshot:
    checkout = book.checkout
    head = git.commit_id(checkout.root, 'HEAD')
    uncommitted = diff.Differ(checkout.root, diff.EVERYTHING).since(head)
    return Snapshot(
        root=checkout.root,
        head=head,
        branch=checkout.branch(),
        is_midway=own_commits.is_midway(checkout),
        reflog_size=own_commits.reflog_size(checkout),
        stashes=own_commits.stashes(checkout),
        files=reader.states(uncommitted, keep),
        ignored={},
        in_submodules={},
    )
