"""What one pit would have done to the past commits."""

from __future__ import annotations

from dataclasses import dataclass, field

from fdd_hooks.evidence.backtest.log import Commit
from fdd_hooks.model import Finding, Pit, Trigger


@dataclass
class Hit:
    commit: Commit
    findings: list[Finding]


@dataclass
class PitBacktest:
    pit: Pit
    commits: int = 0  # that were judged
    triggers: list[Trigger] = field(default_factory=list)  # that history can judge
    limits: list[tuple[Trigger, str]] = field(default_factory=list)
    stopped: list[Hit] = field(default_factory=list)
    warned: list[Hit] = field(default_factory=list)
    acknowledged: list[Hit] = field(default_factory=list)
    settled_later: list[Hit] = field(default_factory=list)  # by a companion or ack on the branch
    would_run: list[Hit] = field(default_factory=list)
    unreadable: list[Commit] = field(default_factory=list)

    def share(self, hits: list[Hit]) -> float:
        return len(hits) / self.commits if self.commits else 0.0
