"""Find what a pit objects to, and put exceptions on the record and take spent ones off."""

from __future__ import annotations

import os

from fdd_hooks import files
from fdd_hooks.facts import diff, git
from fdd_hooks.facts.checkout import Checkout
from fdd_hooks.facts.span import Span, Uncommitted
from fdd_hooks.gates.git import review
from fdd_hooks.model import Finding
from fdd_hooks.pits import acks, former
from fdd_hooks.pits.rulebook import Rulebook


def objections(book: Rulebook, pit_id: str, base: str | None) -> list[Finding]:
    """At any gate that is still to come: the next commit, and CI on the whole branch."""
    checkout = book.checkout
    found = []
    for gate, span in (
        ('commit', Uncommitted(checkout, diff.INDEX, base)),
        ('commit', Uncommitted(checkout, diff.EVERYTHING, base)),
        ('ci', Span(checkout, diff.EVERYTHING, base)),
    ):
        scope = review.Scope(gate, span, None)
        scope.pit_id, scope.runs_commands = pit_id, False
        found += [f for f in review.review(book, scope).findings if f.action != 'note']
    return found


def known_id(book: Rulebook, pit_id: str, base: str | None) -> str:
    """A pit that the change removes can be acknowledged too."""
    span = Span(book.checkout, diff.EVERYTHING, base)
    changes = span.differ.changes_in('.fdd', span.history.base.fork)
    removed = [trigger.pit for trigger in former.triggers(changes, [], book.checkout.branch())]
    return next((pit.id for pit in removed if pit.has_id(pit_id)), None) or book.find(pit_id).id


def record(checkout: Checkout, pit_id: str, paths: list[str], reason: str) -> str:
    path = acks.new_path(pit_id)
    files.write(checkout.path(path), acks.render(pit_id, paths, reason))
    try:
        git.run(checkout.root, 'add', '--force', '--', git.literal(path))
    except git.GitError:
        files.remove(checkout.path(path))
        raise
    return path


def prune(checkout: Checkout, base: str | None) -> list[str]:
    history = Span(checkout, diff.EVERYTHING, base).history
    spent = [ack.path for ack in acks.load(checkout.root)[0] if history.base_contains(ack.path)]
    if spent:
        pathspecs = map(git.literal, spent)
        git.run(checkout.root, 'rm', '-q', '--force', '--ignore-unmatch', '--', *pathspecs)
    return [path for path in spent if not os.path.exists(checkout.path(path))]
