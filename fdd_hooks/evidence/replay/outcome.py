"""What a replay found: counts, and only the latest examples."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace

from fdd_hooks.model import Finding, Pit, Trigger

MOST_EXAMPLES = 20
# What becomes of a call, the strongest first. An uncertain one is stopped in some states of the
# repository, and a questioned one is put to the model alone.
RESULTS = STOPPED, UNCERTAIN, QUESTIONED, WARNED = 'stopped', 'uncertain', 'questioned', 'warned'


@dataclass
class Example:
    time: float
    client: str
    transcript: str
    call: str  # in a few words
    findings: list[Finding] = field(default_factory=list)  # the strictest first
    reasons: list[str] = field(default_factory=list)  # the self-guard's
    is_repeat: bool = False  # of a denial in the same turn

    @property
    def result(self) -> str:
        if self.reasons:
            return STOPPED
        return min(map(_result, self.findings), key=RESULTS.index)


def _result(finding: Finding) -> str:
    if finding.action == 'warn':
        return WARNED
    if finding.action == 'confirm':
        return QUESTIONED
    return UNCERTAIN if finding.is_uncertain else STOPPED


@dataclass(kw_only=True)
class Tally:
    calls: Counter[str] = field(default_factory=Counter)  # by result
    examples: list[Example] = field(default_factory=list)  # stops first, then the newest

    def add(self, example: Example) -> None:
        self.calls[example.result] += 1
        self.examples.append(example)
        self.examples.sort(key=lambda each: (RESULTS.index(each.result), -each.time))
        del self.examples[MOST_EXAMPLES:]


@dataclass
class PitReplay(Tally):
    pit: Pit
    limits: list[tuple[Trigger, str]]  # the triggers that no tool call fires, and why
    unjudged: int = 0
    findings: Counter[str] = field(default_factory=Counter)  # by action

    @property
    def is_judged(self) -> bool:
        return len(self.limits) < len(self.pit.triggers)

    def add(self, example: Example) -> None:
        if all(finding.error for finding in example.findings):
            self.unjudged += 1
            return
        self.findings.update(finding.action for finding in example.findings)
        super().add(example)


@dataclass
class Outcome:
    records: list[PitReplay]
    self_guard: Tally | None  # None where only some pits were asked for
    sessions: Counter[str] = field(default_factory=Counter)  # by client
    calls: int = 0
    results: Counter[str] = field(default_factory=Counter)  # of calls, each counted once
    repeats: int = 0  # among the stopped calls
    stopped_sessions: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    foreign_files: int = 0  # among the skipped transcripts
    warnings: list[str] = field(default_factory=list)

    def skip(self, path: str, reason: str) -> None:
        self.skipped['transcripts'] += 1
        self.warnings.append(f'skipped {path}: {reason}')

    def add(self, example: Example) -> None:
        """A call, with all that the hook would have said of it."""
        self.calls += 1
        results = []
        for record in self.records:
            if found := [each for each in example.findings if each.pit.id == record.pit.id]:
                own = replace(example, findings=found, reasons=[])
                record.add(own)
                results.append(own.result)
        if self.self_guard and example.reasons:
            self.self_guard.add(replace(example, findings=[]))
            results.append(STOPPED)
        if results:
            self.results[min(results, key=RESULTS.index)] += 1
        self.repeats += example.is_repeat and STOPPED in results
