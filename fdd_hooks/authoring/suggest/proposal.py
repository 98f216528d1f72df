"""A pit that a source proposes, with the evidence for it."""

from __future__ import annotations

from dataclasses import dataclass

from fdd_hooks.model import Pit
from fdd_hooks.pits import layout, pit_file, writer


@dataclass
class Proposal:
    id: str
    title: str
    triggers: list[dict[str, object]]
    advice: str
    evidence: list[str]
    fires: list[str]
    passes: list[str]
    severity: str | None = None
    within: str | None = None

    def render(self, *remarks: str) -> bytes:
        """The advice is each trigger's message, so that a finding does not recite the evidence."""
        fields = {
            'id': self.id,
            'title': self.title,
            'severity': self.severity,
            'within': self.within,
            'trigger': [{**t, 'message': t.get('message', self.advice)} for t in self.triggers],
            'examples': {'fires': self.fires, 'passes': self.passes},
        }
        reasons = ''.join(f'- {line}\n' for line in (*self.evidence, *remarks))
        return writer.render(fields, f'Proposed by `fdd suggest`, on this evidence:\n\n{reasons}')

    def as_pit(self) -> Pit:
        """As the loader will read it."""
        record, problems = pit_file.parse(self.render(), f'{layout.PITS}/{self.id}.md')
        assert record and not problems, list(map(str, problems))
        return Pit(record)
