"""What a replay found: counts, and only the latest examples."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from fdd_hooks.model import Finding, Pit, Trigger

MOST_EXAMPLES = 20


@dataclass
class Example:
    time: float
    client: str
    transcript: str
    call: str  # in a few words
    findings: list[Finding] = field(default_factory=list)  # the strictest first

    @property
    def is_stop(self) -> bool:
        return self.findings[0].action != 'warn'


@dataclass
class PitReplay:
    pit: Pit
    limits: list[tuple[Trigger, str]]  # the triggers that no tool call fires, and why
    stopped: int = 0  # calls
    warned: int = 0
    unjudged: int = 0
    findings: Counter[str] = field(default_factory=Counter)  # by action
    examples: list[Example] = field(default_factory=list)  # stops first, then the newest

    @property
    def is_judged(self) -> bool:
        return len(self.limits) < len(self.pit.triggers)

    def add(self, example: Example) -> None:
        if all(finding.error for finding in example.findings):
            self.unjudged += 1
            return
        self.stopped += example.is_stop
        self.warned += not example.is_stop
        self.findings.update(finding.action for finding in example.findings)
        self.examples.append(example)
        self.examples.sort(key=lambda each: (each.is_stop, each.time), reverse=True)
        del self.examples[MOST_EXAMPLES:]


@dataclass
class Outcome:
    records: list[PitReplay]
    sessions: Counter[str] = field(default_factory=Counter)  # by client
    calls: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    foreign_files: int = 0  # among the skipped transcripts
    warnings: list[str] = field(default_factory=list)

    def skip(self, path: str, reason: str) -> None:
        self.skipped['transcripts'] += 1
        self.warnings.append(f'skipped {path}: {reason}')
