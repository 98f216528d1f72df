"""The commit gate and CI: choose the triggers for a span, and have the engine judge it."""

from __future__ import annotations

import itertools
import os
from collections.abc import Collection, Iterable
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property

from fdd_hooks import engine, kinds
from fdd_hooks.facts import Facts
from fdd_hooks.gates import switches
from fdd_hooks.gates.git import added_ignores, message, required_commands
from fdd_hooks.gates.git.facts import of_span
from fdd_hooks.kinds.shared import WhenChanged
from fdd_hooks.model import Pit, Trigger, Weakening
from fdd_hooks.pits import acks, layout, removed_rules
from fdd_hooks.pits.removed_rules import Removed
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import diff, git
from fdd_hooks.repo.change import Change
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.span import Span, Uncommitted
from fdd_hooks.reports import AddedIgnore, Report
from fdd_hooks.support.errors import FddError


@dataclass
class ReviewScope:
    """What one run is to judge."""

    gate: str
    span: Span
    names: list[str] | None  # the files to scan; None for all that the change has
    _: KW_ONLY
    is_whole: bool = False
    commits: bool = False
    kinds: Collection[str] = kinds.NAMES
    pit_id: str | None = None
    runs_commands: bool = True
    verifies: bool = False

    def takes(self, trigger: Trigger) -> bool:
        is_of_the_pit = self.pit_id is None or trigger.pit.has_id(self.pit_id)
        return is_of_the_pit and trigger.kind in self.kinds

    def takes_weakening(self, weakening: Weakening) -> bool:
        if weakening.pit is None:
            return self.pit_id is None
        is_of_the_pit = self.pit_id is None or weakening.pit.has_id(self.pit_id)
        return is_of_the_pit and any(kind in self.kinds for kind in weakening.kinds or ())

    def takes_ignore(self, ignore: AddedIgnore, of_kinds: Collection[str]) -> bool:
        """Where each kind has its own hook id, the first that runs names it."""
        if self.pit_id and not (ignore.pit and ignore.pit.has_id(self.pit_id)):
            return False
        skipped = switches.skipped_ids(os.environ)
        for kind in sorted(of_kinds):
            if kind in self.kinds or kinds.hook_id(kind) not in skipped:
                return kind in self.kinds
        return False


class _BeingCommitted(Uncommitted):
    """The staged change, with the message that git holds in a file."""

    def __init__(self, checkout: Checkout, message_file: str) -> None:
        super().__init__(checkout, diff.INDEX, None)
        self._message_file = message_file

    def messages(self) -> list[tuple[str, str]]:
        written = message.being_written(self.root, self._message_file, is_merge=bool(self.merging))
        return [('', written)]


class _Unchanged(Span):
    """Acks and authors still go by the real base."""

    @cached_property
    def changes(self) -> list[Change]:
        return []


def review(book: Rulebook, scope: ReviewScope) -> Report:
    report = Report()
    report.problems = book.errors
    try:
        _judge(book, scope, report)
    except FddError as error:
        report.faults.append(str(error))
    return report


def review_unchanged(book: Rulebook, scope: ReviewScope) -> Report:
    """For a whole scan of files that are known to be as in the base. It needs no diff."""
    report = Report()
    span = _Unchanged(
        book.checkout, diff.TRACKED, scope.span.named_base, may_fetch=scope.span.may_fetch
    )
    scope = replace(scope, span=span)
    try:
        _add_findings(report, book, triggers_in_force(book, scope, Removed()), scope)
    except FddError as error:
        report.faults.append(str(error))
    return report


def review_message(book: Rulebook, path: str, kind_names: Collection[str]) -> Report:
    """The commit-msg stage."""
    report = Report()
    report.problems = book.errors
    readers = [name for name in kind_names if kinds.may_need(name, 'messages')]
    if not readers:
        return report
    span = _BeingCommitted(book.checkout, path)
    scope = ReviewScope('commit', span, None, commits=True, kinds=readers)
    triggers = _reading_messages(triggers_in_force(book, scope, removed_by(book, span)))
    _add_findings(report, book, triggers, scope)
    return report


def _reading_messages(triggers: Iterable[Trigger]) -> list[Trigger]:
    return [trigger for trigger in triggers if 'messages' in kinds.needs([trigger])]


def all_files(checkout: Checkout) -> list[str]:
    return git.fields(git.run(checkout.root, 'ls-files', '-z'))


def _judge(book: Rulebook, scope: ReviewScope, report: Report) -> None:
    removed = removed_by(book, scope.span)
    report.add_weakenings(filter(scope.takes_weakening, removed.weakenings))
    triggers = triggers_in_force(book, scope, removed)
    _add_findings(report, book, triggers, scope)
    report.overridden = _overridden(book, scope, report)
    report.refused_acks = _refused_acks(scope.span, triggers)
    report.ignores = _added_ignores(book, scope, triggers, removed)
    if scope.gate == 'ci' and (judged := _at_the_gate(triggers, scope)):
        _say_what_was_judged(scope, report, judged)


def triggers_in_force(book: Rulebook, scope: ReviewScope, removed: Removed) -> list[Trigger]:
    """At any gate. A rule that the span removes still holds for that span."""
    branch = scope.span.branch()
    triggers = book.triggers(branch, scope.kinds)
    triggers += [old for old in removed.judges(branch) if _can_have_broken(scope.span, old)]
    if scope.verifies:
        triggers = required_commands.with_checks(triggers)
    return list(filter(scope.takes, triggers))


def verdict(triggers: list[Trigger], scope: ReviewScope) -> engine.Verdict:
    """Runs nothing: a `must_run` that is owed is a finding."""
    judged = _at_the_gate(triggers, scope)
    return engine.verdict(judged, _facts(scope, judged), lambda: acks_in(scope.span))


def acks_in(span: Span) -> list[acks.Ack]:
    """One that is only on disk would be missing at the next gate."""
    return acks.in_force(span.differ.files_in(layout.ACKS), span.history)


def _at_the_gate(triggers: list[Trigger], scope: ReviewScope) -> list[Trigger]:
    return [trigger for trigger in triggers if kinds.applies_at(scope.gate, trigger)]


def _overridden(book: Rulebook, scope: ReviewScope, report: Report) -> list[Pit]:
    """At every commit they would be noise, so a commit names only those that made a difference."""
    pits = [pit for pit in book.overridden_pits() if any(map(scope.takes, pit.triggers))]
    if not scope.commits or not pits:
        return pits
    branch = scope.span.branch()
    written = [pit.with_override(None) for pit in pits if _may_hide_findings(pit)]
    findings = list(itertools.chain(report.findings, *report.excused.values()))
    if triggers := [t for pit in written if pit.holds_on(branch) for t in pit.triggers]:
        findings += engine.judge(triggers, _facts(scope, triggers))
    objections = (
        finding for finding in findings if finding.action != 'note' or finding.pit in written
    )
    objecting = {finding.pit.id for finding in objections if not finding.error}
    return [pit for pit in pits if pit.id in objecting]


def _may_hide_findings(pit: Pit) -> bool:
    """A trial hides none, so its pack need not be judged twice."""
    return pit.is_off or any(key in (pit.override or ()) for key in ('exclude', 'gates'))


def _refused_acks(span: Span, triggers: list[Trigger]) -> dict[str, Pit]:
    """By their files. They are named whether or not their pit objects to anything."""
    pits = {t.pit.id.casefold(): t.pit for t in triggers if t.pit.exceptions == 'none'}
    if not pits or not os.path.isdir(span.checkout.path(layout.ACKS)):
        return {}
    named = {ack.path: ack.pit_id.casefold() for ack in acks_in(span)}
    return {path: pits[pit_id] for path, pit_id in named.items() if pit_id in pits}


def _added_ignores(
    book: Rulebook, scope: ReviewScope, triggers: list[Trigger], removed: Removed
) -> list[AddedIgnore]:
    """At whichever gates their pits hold. A batch of files names only its own."""
    if not any(map(added_ignores.reads_ignores, triggers)):
        return []
    branch = scope.span.branch()
    current = book.triggers(branch, kinds.needing('files'))
    ids = {trigger.pit.id for trigger in current}
    earlier = [old for old in removed.judges(branch) if 'files' in kinds.of(old).needs]
    # Where the change takes `exceptions` from a pit, its ignores do not count yet.
    ids -= {old.pit.id for old in earlier if old.pit.exceptions}
    current = [trigger for trigger in current if trigger.pit.id in ids]
    gone = [old for old in earlier if old.pit.id not in ids]
    scanners = list(filter(added_ignores.reads_ignores, current + gone))
    found = added_ignores.find(book, scope.span, scanners, scope.names)
    return [ignore for ignore, of_kinds in found if scope.takes_ignore(ignore, of_kinds)]


def _add_findings(
    report: Report, book: Rulebook, triggers: list[Trigger], scope: ReviewScope
) -> None:
    report.triggers = [trigger for trigger in triggers if not trigger.pit.is_removed]
    found = verdict(triggers, scope)
    report.findings = found.findings
    report.excused = found.excused
    if scope.runs_commands and any(finding.run for finding in report.findings):
        required_commands.run_owed(book, report)


def _has_had_pits(book: Rulebook) -> bool:
    """A repository with no trace of `.fdd` is spared the search for a base."""
    checkout = book.checkout
    return checkout.uses_fdd() or bool(
        git.run(checkout.root, 'rev-list', '-1', '--ignore-missing', 'HEAD', '--', '.fdd')
    )


def removed_by(book: Rulebook, span: Span) -> Removed:
    """No change to a repository removes a personal pit."""
    if book.is_personal or not _has_had_pits(book):
        return Removed()
    return removed_rules.of_span(book, span)


def _can_have_broken(span: Span, removed: Trigger) -> bool:
    """A change that only drops a rule about the set-up did not break that set-up."""
    if removed_rules.gives_way(removed, (change.path for change in span.changes)):
        return False
    if kinds.of(removed).needs != ('tree',):
        return True
    return any(not change.path.startswith('.fdd/') for change in span.changes)


def _facts(scope: ReviewScope, triggers: list[Trigger]) -> Facts:
    needs = kinds.needs(triggers)
    is_message_stage = isinstance(scope.span, _BeingCommitted)
    if is_message_stage and any(trigger.read(WhenChanged.when_changed) for trigger in triggers):
        needs.add('changes')  # git cannot list the paths of a commit that is not made yet
    return of_span(
        scope.gate,
        scope.span,
        needs,
        names=scope.names,
        is_whole=scope.is_whole,
        commits=scope.commits,
    )


def _say_what_was_judged(scope: ReviewScope, report: Report, judged: list[Trigger]) -> None:
    span = scope.span
    if note := span.history.base_note():
        report.unseen = note
        report.remarks.append(note)
    blocking = [finding.trigger for finding in report.findings if finding.action == 'block']
    if any(_compares_with_base(trigger) or not scope.is_whole for trigger in blocking):
        report.judged = span.describe()
        report.remarks.append(f'Judged: {report.judged}.')
    elif any(map(_compares_with_base, judged)) and scope.is_whole and not span.changes:
        base = span.history.base
        if base.name == 'HEAD':
            why = 'no base branch was found. Name one with --base or FDD_BASE'
        elif base.fork == span.head:
            why = f'{base.name} already holds this commit'
        else:
            return
        report.remarks.append(f'There was nothing to compare: the tree is clean and {why}.')


def _compares_with_base(trigger: Trigger) -> bool:
    kind = kinds.of(trigger)
    return not kind.is_note and ('changes' in kind.needs or 'messages' in kind.needs)
