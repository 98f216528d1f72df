"""Gather the facts of a change from git, and have the engine judge them."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable

from fdd_hooks import engine, kinds
from fdd_hooks.facts import Facts
from fdd_hooks.gates.git import message, required_commands
from fdd_hooks.model import Pit, Trigger, Weakening
from fdd_hooks.pits import acks, layout, removed_rules
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import base as bases
from fdd_hooks.repo import diff, git, messages
from fdd_hooks.repo.change import FileContent
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.span import Span, Uncommitted
from fdd_hooks.reports import Report
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.repo.pull_requests import PullRequest


class Scope:
    """What one run is to judge."""

    def __init__(
        self,
        gate: str,
        span: Span,
        names: list[str] | None,
        *,
        is_whole: bool = False,
        commits: bool = False,
    ) -> None:
        self.gate = gate
        self.span = span
        self.names = names  # the files to scan; None for all that the change has
        self.is_whole = is_whole
        self.commits = commits
        self.kinds: Collection[str] = kinds.NAMES
        self.pit_id: str | None = None
        self.runs_commands = True
        self.verifies = False

    def takes(self, trigger: Trigger) -> bool:
        is_of_the_pit = self.pit_id is None or trigger.pit.has_id(self.pit_id)
        return is_of_the_pit and trigger.kind in self.kinds

    def takes_weakening(self, weakening: Weakening) -> bool:
        if weakening.pit is None:
            return self.pit_id is None
        is_of_the_pit = self.pit_id is None or weakening.pit.has_id(self.pit_id)
        return is_of_the_pit and any(kind in self.kinds for kind in weakening.kinds or ())


def review(book: Rulebook, scope: Scope) -> Report:
    report = Report()
    report.problems = book.errors
    try:
        _judge(book, scope, report)
    except FddError as error:
        report.faults.append(str(error))
    return report


def review_message(book: Rulebook, path: str, kind_names: Collection[str]) -> Report:
    """The commit-msg stage."""
    checkout = book.checkout
    report = Report()
    report.problems = book.errors
    branch = bases.branch(checkout)
    scope = Scope('commit', Uncommitted(checkout, diff.INDEX, None), None, commits=True)
    scope.kinds = [name for name in kind_names if kinds.get(name).may_need('messages')]
    if not scope.kinds:
        return report
    report.triggers = _reading_messages(book.triggers(branch, scope.kinds))
    removed = filter(scope.takes, _removed(book, scope).judges(branch))
    judged = [*report.triggers, *_reading_messages(removed)]
    if not judged:
        return report
    facts = _facts(scope, branch, kinds.needs(judged))
    written = message.being_written(checkout.root, path, is_merge=bool(scope.span.merging))
    facts.messages = [('', written)]
    if any(trigger.get('when_changed') for trigger in judged):
        facts.changes = scope.span.changes
    _add_findings(report, judged, facts, scope.span)
    if any(finding.run for finding in report.findings):
        required_commands.run_owed(book, report)
    return report


def _reading_messages(triggers: Iterable[Trigger]) -> list[Trigger]:
    return [trigger for trigger in triggers if 'messages' in kinds.needs([trigger])]


def all_files(checkout: Checkout) -> list[str]:
    return git.fields(git.run(checkout.root, 'ls-files', '-z'))


def _judge(book: Rulebook, scope: Scope, report: Report) -> None:
    branch = bases.branch(book.checkout)
    removed = _removed(book, scope)
    report.weakenings = list(filter(scope.takes_weakening, removed.weakenings))
    report.overridden = _overridden(book, scope, branch)
    triggers = book.triggers(branch, scope.kinds)
    triggers += [old for old in removed.judges(branch) if _can_have_broken(scope.span, old)]
    if scope.verifies:
        triggers = required_commands.with_checks(triggers)
    taken = list(filter(scope.takes, triggers))
    report.triggers = [trigger for trigger in taken if not trigger.pit.is_removed]
    judged = [trigger for trigger in taken if kinds.applies_at(scope.gate, trigger)]
    if not judged:
        return
    facts = _facts(scope, branch, kinds.needs(judged))
    _add_findings(report, judged, facts, scope.span)
    if any(finding.run for finding in report.findings) and scope.runs_commands:
        required_commands.run_owed(book, report)
    if scope.gate == 'ci':
        _say_what_was_judged(scope, report, judged)


def _overridden(book: Rulebook, scope: Scope, branch: str | None) -> list[Pit]:
    """At every commit they would be noise, so a commit names only those that made a difference."""
    pits = [pit for pit in book.overridden_pits() if any(map(scope.takes, pit.triggers))]
    if not scope.commits or not pits:
        return pits
    written = [pit.with_override(None) for pit in pits]
    triggers = [t for pit in written if pit.holds_on(branch) for t in pit.triggers]
    findings = engine.judge(triggers, _facts(scope, branch, kinds.needs(triggers)))
    objecting = {finding.pit.id for finding in findings if not finding.error}
    return [pit for pit in pits if pit.id in objecting]


def _add_findings(report: Report, triggers: list[Trigger], facts: Facts, span: Span) -> None:
    def acks_in_the_change() -> list[acks.Ack]:
        """One that is only on disk would be missing at the next gate."""
        return acks.in_force(span.differ.files_in(layout.ACKS), span.history)

    verdict = engine.verdict(triggers, facts, acks_in_the_change)
    report.findings, report.excused = verdict.findings, verdict.excused


def _has_had_pits(book: Rulebook) -> bool:
    """A repository with no trace of `.fdd` is spared the search for a base."""
    checkout = book.checkout
    return checkout.uses_fdd() or bool(
        git.run(checkout.root, 'rev-list', '-1', '--ignore-missing', 'HEAD', '--', '.fdd')
    )


def _removed(book: Rulebook, scope: Scope) -> removed_rules.Removed:
    if not _has_had_pits(book):
        return removed_rules.Removed()
    return removed_rules.of_span(book, scope.span)


def _can_have_broken(span: Span, removed: Trigger) -> bool:
    """A change that only drops a rule about the set-up did not break that set-up."""
    if kinds.of(removed).needs != ('tree',):
        return True
    return any(not change.path.startswith('.fdd/') for change in span.changes)


def _facts(scope: Scope, branch: str | None, needs: set[str]) -> Facts:
    """Those that cost a call to git are gathered only where a kind needs them."""
    span = scope.span
    facts = Facts(scope.gate, span.history, is_whole=scope.is_whole)
    facts.branch = branch
    facts.commits = scope.commits
    facts.call = None
    facts.tree = span.root
    facts.change_of = span.change_of
    if 'changes' in needs or 'files' in needs:
        facts.changes = span.changes
    if 'files' in needs:
        engine.gather(facts, 'files', lambda: _files(scope))
    if 'messages' in needs:
        engine.gather(facts, 'messages', lambda: messages.of_commits(span.root, span.commits()))
    if 'requests' in needs:
        engine.gather(facts, 'requests', lambda: _requests(span))
    return facts


def _requests(span: Span) -> list[PullRequest]:
    from fdd_hooks.repo import pull_requests

    request = pull_requests.of_ci_run()
    if request is None:
        return []
    request.changed_paths = lambda: [change.path for change in span.changes]
    return [request]


def _files(scope: Scope) -> dict[str, FileContent]:
    span = scope.span
    if scope.is_whole and scope.names is not None:
        return {name: FileContent.on_disk(os.path.join(span.root, name)) for name in scope.names}
    changed = {change.path: change.after for change in span.changes if change.after}
    if scope.names is None:
        return changed
    wanted = set(scope.names)
    return {path: content for path, content in changed.items() if path in wanted}


def _say_what_was_judged(scope: Scope, report: Report, judged: list[Trigger]) -> None:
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
