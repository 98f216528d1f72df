"""Replay past commits through the engine, to see a noisy pit before it is adopted."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from tqdm import tqdm

from fdd_hooks import engine, kinds
from fdd_hooks.evidence import limits
from fdd_hooks.evidence.backtest.log import LoggedCommit
from fdd_hooks.evidence.backtest.outcome import CommitHit, PitBacktest
from fdd_hooks.evidence.backtest.past import CommitHistory, PastCommit
from fdd_hooks.evidence.backtest.window import Window
from fdd_hooks.gates.git.facts import of_span
from fdd_hooks.kinds.protect import Protect
from fdd_hooks.kinds.shared import Requirements
from fdd_hooks.model import Finding, Pit, Trigger
from fdd_hooks.pits.acks import Ack
from fdd_hooks.repo import git
from fdd_hooks.repo.change import Change
from fdd_hooks.repo.objects import Objects

DEFAULT_COMMITS = 500
PROGRESS_DELAY = 0.3  # seconds


def run(window: Window, pits: Iterable[Pit]) -> list[PitBacktest]:
    outcomes = [prepared(pit) for pit in pits]
    if not any(outcome.triggers for outcome in outcomes):
        return outcomes
    objects = Objects(window.root)
    # `disable=None` shows the bar only on a terminal.
    bar = tqdm(total=window.size, unit='commit', delay=PROGRESS_DELAY, leave=False, disable=None)
    with bar:
        for commit in window.commits():
            replay(window, objects, commit, outcomes)
            bar.update()
    return outcomes


def replay(
    window: Window, objects: Objects, commit: LoggedCommit, outcomes: list[PitBacktest]
) -> None:
    """Add one commit to each outcome."""
    _Replay(window, objects, commit).record([outcome for outcome in outcomes if outcome.triggers])


def prepared(pit: Pit) -> PitBacktest:
    outcome = PitBacktest(pit)
    for trigger in pit.triggers:
        unjudged = limits.why_no_backtest(trigger)
        if not unjudged:
            outcome.triggers.append(trigger)
        if reason := unjudged or limits.backtest_gap(trigger):
            outcome.limits.append((trigger, reason))
    return outcome


def _takes_a_companion(trigger: Trigger) -> bool:
    return bool(trigger.read(Requirements.must_change) or trigger.read(Protect.unless_changed))


class _Replay:
    """One commit before the gates."""

    def __init__(self, window: Window, objects: Objects, commit: LoggedCommit) -> None:
        place = (window.root, objects, commit, window.branch_of(commit))
        self.commit = commit
        self.past = CommitHistory(*place, as_in_ci=False)
        self.hindsight = CommitHistory(*place, as_in_ci=True)
        self._root = window.root
        self._objects = objects

    @cached_property
    def changes(self) -> list[Change]:
        """Read while it is judged, where a file that the clone lacks is counted apart."""
        return self.commit.changes(self._root, self._objects)

    def record(self, outcomes: list[PitBacktest]) -> None:
        """All pits at once, so that each file is read once."""
        try:
            found = self._judge([t for outcome in outcomes for t in outcome.triggers], self.past)
        except git.GitError:
            if len(outcomes) == 1:
                outcomes[0].unreadable.append(self.commit)
            else:  # the pits that do not need the missing file can still be judged
                for outcome in outcomes:
                    self.record([outcome])
            return
        for outcome in outcomes:
            outcome.commits += 1
            if own := [finding for finding in found if finding.pit is outcome.pit]:
                self._sort(outcome, own)

    def _sort(self, outcome: PitBacktest, found: list[Finding]) -> None:
        for stuck in (finding for finding in found if finding.error):
            outcome.triggers.remove(stuck.trigger)
            reason = f'given up at {self.commit.id[:10]}, where {stuck.detail}. {stuck.next_step}'
            outcome.limits.append((stuck.trigger, reason.removesuffix('.')))
        if not outcome.triggers:  # a count of 0 stops would pass for a clean record
            outcome.commits = 0
        if owed := [finding for finding in found if finding.run]:
            outcome.would_run.append(CommitHit(self.commit, owed))
        found = [finding for finding in found if not finding.run and not finding.error]
        for past, excused in (
            (self.past, outcome.acknowledged),
            (self.hindsight, outcome.settled_later),
        ):
            if not found:
                return
            standing = self._standing(found, past)
            if not standing:
                excused.append(CommitHit(self.commit, found))
            found = standing
        if blocks := [finding for finding in found if finding.action == 'block']:
            outcome.stopped.append(CommitHit(self.commit, blocks))
        elif found:
            outcome.warned.append(CommitHit(self.commit, found))

    def _standing(self, found: list[Finding], past: CommitHistory) -> list[Finding]:
        """The findings that are left once this much of the branch is known, acks included."""
        triggers = {finding.trigger for finding in found}
        if past.as_in_ci:
            triggers = {trigger for trigger in triggers if past.branch and 'ci' in trigger.gates}
        if not past.acks:
            triggers = set(filter(_takes_a_companion, triggers))
        again = self._judge(list(triggers), past, past.acks)
        left = {(finding.trigger, finding.path) for finding in again if not finding.run}
        return [f for f in found if f.trigger not in triggers or (f.trigger, f.path) in left]

    def _judge(
        self, triggers: list[Trigger], past: CommitHistory, acks: Iterable[Ack] = ()
    ) -> list[Finding]:
        at_commit = [trigger for trigger in triggers if 'commit' in trigger.gates]
        found = self._at_gate('commit', at_commit, past, acks)
        only_in_ci = [trigger for trigger in triggers if trigger not in at_commit]
        return found + [
            finding
            for finding in self._at_gate('ci', only_in_ci, self.hindsight, acks)
            # CI never sees a file that the branch went on to restore.
            if finding.error or not finding.path or finding.path in self.hindsight.changed_paths()
        ]

    def _at_gate(
        self, gate: str, triggers: list[Trigger], past: CommitHistory, acks: Iterable[Ack]
    ) -> list[Finding]:
        if not triggers:
            return []
        facts = of_span(gate, PastCommit(past, self.changes), kinds.needs(triggers))
        return engine.judge(triggers, facts, lambda: list(acks))
