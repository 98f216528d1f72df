"""What one pit would have done to the past commits."""

from __future__ import annotations

import copy
from dataclasses import dataclass, field

from fdd_hooks.evidence.backtest.log import LoggedCommit
from fdd_hooks.model import Finding, Pit, Trigger


@dataclass
class CommitHit:
    commit: LoggedCommit
    findings: list[Finding]


@dataclass
class PitBacktest:
    pit: Pit
    commits: int = 0  # that were judged
    triggers: list[Trigger] = field(default_factory=list)  # that history can judge
    limits: list[tuple[Trigger, str]] = field(default_factory=list)
    stopped: list[CommitHit] = field(default_factory=list)
    warned: list[CommitHit] = field(default_factory=list)
    acknowledged: list[CommitHit] = field(default_factory=list)
    settled_later: list[CommitHit] = field(
        default_factory=list
    )  # by a companion or ack on the branch
    would_run: list[CommitHit] = field(default_factory=list)
    unreadable: list[LoggedCommit] = field(default_factory=list)

    def copy(self) -> PitBacktest:
        """With lists of its own."""
        twin = copy.copy(self)
        lists = {name: value for name, value in vars(self).items() if isinstance(value, list)}
        vars(twin).update({name: list(value) for name, value in lists.items()})
        return twin

    def share(self, hits: list[CommitHit]) -> float:
        return len(hits) / self.commits if self.commits else 0.0
