"""What `explain` finds out."""

from __future__ import annotations

from dataclasses import dataclass, field

from fdd_hooks.model import Finding, Trigger

_STRICTEST_FIRST = ('block', 'ask', 'confirm', 'run', 'warn', 'note')


@dataclass
class Verdict:
    findings: list[Finding]
    guard: list[str] = field(default_factory=list)  # what only a person may decide

    @property
    def action(self) -> str:
        """One of ACTIONS; `run` where a command decides; or `allow`."""
        actions = {'run' if finding.run else finding.action for finding in self.findings}
        if self.guard:
            actions.add('ask')
        return min(actions, key=_STRICTEST_FIRST.index, default='allow')


@dataclass
class Explanation:
    # By what is done, then by gate. A gate that never sees it is left out.
    verdicts: dict[str, dict[str, Verdict]] = field(default_factory=dict)
    # The triggers that bear on it, each with why it has no say in the verdicts, if so.
    triggers: dict[Trigger, str | None] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    # Each word of their `unless_asked`, with why a given prompt does not ask for it, if so.
    requests: dict[str, str | None] = field(default_factory=dict)

    def add_verdict(self, what: str, gate: str, verdict: Verdict) -> None:
        own = self.verdicts.setdefault(what, {}).setdefault(gate, Verdict([]))
        own.findings += verdict.findings
        own.guard += verdict.guard
        self.triggers |= dict.fromkeys(finding.trigger for finding in verdict.findings)

    def add(self, other: Explanation) -> None:
        for what, row in other.verdicts.items():
            for gate, verdict in row.items():
                self.add_verdict(what, gate, verdict)
        self.triggers |= other.triggers
        self.remarks += [remark for remark in other.remarks if remark not in self.remarks]

    def silence(self, trigger: Trigger, why: str) -> None:
        self.triggers[trigger] = why
        for verdict in self._all_verdicts():
            verdict.findings = [each for each in verdict.findings if each.trigger is not trigger]

    def findings(self) -> list[Finding]:
        return [finding for verdict in self._all_verdicts() for finding in verdict.findings]

    def guard(self) -> list[str]:
        said = [line for verdict in self._all_verdicts() for line in verdict.guard]
        return list(dict.fromkeys(said))

    def _all_verdicts(self) -> list[Verdict]:
        return [verdict for row in self.verdicts.values() for verdict in row.values()]
