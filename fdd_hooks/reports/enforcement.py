"""What a trigger does at each gate, once its overrides and the limits of its kind apply."""

from __future__ import annotations

from fdd_hooks import kinds
from fdd_hooks.model import GATES, Trigger

_WORDS = {
    'block': 'blocks',
    'ask': 'asks you',
    'confirm': 'has it confirm',
    'warn': 'warns',
    'note': 'gives a note',
    'allow': 'allows',
}


def by_gate(trigger: Trigger) -> dict[str, str]:
    """The action at each gate where it holds. Only in an agent is there anyone to ask."""
    if not trigger.pit.is_live():
        return {}
    rule = kinds.of(trigger)
    in_agent = rule.effective_action()
    elsewhere = 'warn' if in_agent in ('ask', 'confirm') else in_agent
    gates = ('agent',) if rule.needs_an_agent() else GATES
    holding = (gate for gate in gates if kinds.applies_at(gate, trigger))
    return {gate: in_agent if gate == 'agent' else elsewhere for gate in holding}


def describe(trigger: Trigger) -> str:
    """As in `agent: asks you; commit, ci: warns`."""
    gates_of: dict[str, list[str]] = {}
    for gate, done in by_gate(trigger).items():
        gates_of.setdefault(done, []).append(gate)
    parts = [f'{", ".join(gates)}: {_WORDS[done]}' for done, gates in gates_of.items()]
    return '; '.join(parts) or 'holds at no gate'
