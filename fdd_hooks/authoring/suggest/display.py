"""A suggestion as its reader sees it: the rules, the evidence and the backtest."""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks import kinds
from fdd_hooks.authoring.suggest import Suggestion
from fdd_hooks.evidence.backtest import report
from fdd_hooks.kinds.protect import Protect
from fdd_hooks.kinds.shared import Forbidding
from fdd_hooks.model import Trigger
from fdd_hooks.reports import wording


def lines(suggestion: Suggestion) -> Iterator[str]:
    proposal, record = suggestion.proposal, suggestion.record
    yield wording.name(record.pit)
    for trigger in record.pit.triggers:
        yield f'  Rule: {_rule(trigger, proposal.fires)}'
    for line in proposal.evidence:
        yield f'  Evidence: {line}'
    yield f'  {suggestion.backtest}'
    for line in report.details(record, 3):
        yield f'    {line}'


def _rule(trigger: Trigger, fires: list[str]) -> str:
    rule = kinds.describe(trigger)
    if pattern := trigger.read(Forbidding.pattern):  # its examples read better
        examples = [f'`{line}`' for line in fires if pattern.is_in(line)]
        rule = f'no {", ".join(examples)} or the like'
    notes = []
    if trigger.gates == ['agent']:
        notes.append('agents only')
    if 'agent' not in trigger.gates:
        notes.append('in commits')
    if trigger.action == 'warn':
        notes.append('warns')
    if 'ci' in trigger.gates and trigger.read(Protect.unless_changed):
        notes.append('by an agent, or with no other file')
    return f'{rule} ({", ".join(notes)})' if notes else rule
