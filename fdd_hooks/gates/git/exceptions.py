"""Find what a pit objects to, record acks, and remove the expired ones."""

from __future__ import annotations

from fdd_hooks import kinds
from fdd_hooks.gates.git import review
from fdd_hooks.model import Finding, Pit
from fdd_hooks.pits import acks, layout, removed_rules
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import diff, git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.span import Span, Uncommitted
from fdd_hooks.reports import wording
from fdd_hooks.support import files, text
from fdd_hooks.support.errors import FddError


def objections(book: Rulebook, pit_id: str, base: str | None) -> list[Finding]:
    """At any gate that is still to come: the next commit, and CI on the whole branch."""
    checkout = book.checkout

    def found_in(gate: str, span: Span, all_files: list[str] | None = None) -> list[Finding]:
        is_whole = all_files is not None
        scope = review.ReviewScope(
            gate, span, all_files, is_whole=is_whole, pit_id=pit_id, runs_commands=False
        )
        report = review.review(book, scope)
        if report.faults:
            raise FddError(report.faults[0])
        return [finding for finding in report.findings if finding.action != 'note']

    branch = Span(checkout, diff.EVERYTHING, base)
    found = [
        *found_in('commit', Uncommitted(checkout, diff.INDEX, base)),
        *found_in('commit', Uncommitted(checkout, diff.EVERYTHING, base)),
        *found_in('ci', branch),
    ]
    # Old lines come last, so that an ack for a new one does not take them in.
    return found or found_in('ci', branch, review.all_files(checkout))


def is_out_of_sight(book: Rulebook, pit_id: str) -> bool:
    """Whether a checkout never shows what the pit objects to, as with a pull request's title."""
    triggers = [trigger for pit in book.pits if pit.has_id(pit_id) for trigger in pit.triggers]
    return bool(triggers) and all('commit' not in kinds.of(each).gates for each in triggers)


def versions(book: Rulebook, pit_id: str, base: str | None) -> list[Pit]:
    """As it was before the change, if that removes or loosens it, and as it is."""
    span = Uncommitted(book.checkout, diff.EVERYTHING, base)
    earlier = [trigger.pit for trigger in removed_rules.of_span(book, span).triggers]
    return [pit for pit in earlier + book.pits if pit.has_id(pit_id)] or [book.find(pit_id)]


def refusal(pit: Pit) -> FddError:
    """For a pit that takes no ack."""
    cause = f'{pit.id} allows no exception (`exceptions: none`), so no ack was written.'
    fix = f'Fix what it objects to, or ask {pit.owner or "whoever keeps the rule"} to change it.'
    if pit.is_removed:
        fix = f'{fix} {wording.RULES_FIRST}'
    return FddError(text.printable(f'{cause} {fix}'))


def record(checkout: Checkout, pit_id: str, paths: list[str], reason: str) -> str:
    path = acks.new_path(pit_id)
    files.write(checkout.path_to_write(path), acks.render(pit_id, paths, reason))
    try:
        git.run(checkout.root, 'add', '--force', *_sparse_flag(checkout), '--', git.literal(path))
    except git.GitError:
        files.remove(checkout.path(path))
        raise
    return path


def prune(checkout: Checkout, base: str | None) -> list[str]:
    span = Span(checkout, diff.INDEX, base)
    recorded = [path for path in span.differ.files_in(layout.ACKS) if acks.is_ack(path)]
    expired = [path for path in recorded if span.history.base_contains(path)]
    if expired:
        pathspecs = map(git.literal, expired)
        options = ('-q', '--force', '--ignore-unmatch', *_sparse_flag(checkout))
        git.run(checkout.root, 'rm', *options, '--', *pathspecs)
    return expired


def _sparse_flag(checkout: Checkout) -> tuple[str, ...]:
    """Only where it is needed, since git before 2.34 lacks the flag."""
    return ('--sparse',) if checkout.is_sparse() else ()
