"""Gather the facts of a tool call that has not run yet, and have the engine judge them."""

from __future__ import annotations

import os

from fdd_hooks import engine, kinds
from fdd_hooks.facts import Call, Facts, ToolUse
from fdd_hooks.gates.agent.predict.history import PredictedHistory
from fdd_hooks.pits import layout
from fdd_hooks.repo.history import History

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.facts import Earlier
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects
    from fdd_hooks.model import Finding, Trigger
    from fdd_hooks.pits.acks import Ack


def judge_call(
    triggers: list[Trigger],
    effects: PredictedEffects,
    earlier: Earlier | None = None,
    *,
    asks_git: bool = True,
) -> list[Finding]:
    """Without git, every file is old and no ack counts, since neither can be proved otherwise."""
    checkout = effects.book.checkout
    asks_git = asks_git and checkout.has_git
    history = History()
    if asks_git:
        history = effects.history or PredictedHistory.of_effects(effects)
    facts = Facts('agent', history, is_predicted=True)
    facts.set_changes(effects.changes() if effects.writes else [])
    facts.branch = effects.branch
    facts.commits = effects.commits
    facts.messages = []  # judged by the commit-msg hook, and at the end of the turn
    facts.tree = checkout.root
    line = effects.line if effects.runs_here else None
    facts.call = Call(line, effects.command_texts, reads=effects.reads, searched=effects.searched)
    facts.call.root, facts.call.home = checkout.root, os.environ.get('HOME')
    facts.call.command_texts_elsewhere = effects.command_texts_elsewhere
    if event := effects.event:
        facts.call.tool = ToolUse(event.tool_names(), event.arguments, event.urls)
    if 'requests' in kinds.needs(triggers):
        from fdd_hooks.gates.agent.predict import pull_requests

        engine.gather(
            facts, 'requests', lambda: pull_requests.of_effects(effects, asks_git=asks_git)
        )
    if earlier:
        facts.call.earlier = earlier
    if effects.book.has_errors:
        facts.broken_pits = {problem.path for problem in effects.book.errors}
    return engine.judge(triggers, facts, lambda: acks_on_disk(facts) if asks_git else [])


def acks_on_disk(facts: Facts) -> list[Ack]:
    if not os.path.isdir(os.path.join(facts.tree, layout.ACKS)):
        return []  # spares a denial the import
    from fdd_hooks.pits import acks

    return acks.in_force(acks.on_disk(facts.tree), facts.history)
