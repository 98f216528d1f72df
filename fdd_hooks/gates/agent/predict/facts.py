"""Gather the facts of a tool call that has not run yet, and have the engine judge them."""

from __future__ import annotations

import os

from fdd_hooks import engine, kinds
from fdd_hooks.facts import NOT_GATHERED, Call, Facts, ToolUse, files_of, gathered
from fdd_hooks.gates.agent.predict.history import PredictedHistory
from fdd_hooks.pits import layout
from fdd_hooks.repo.history import WithoutGit
from fdd_hooks.support import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from fdd_hooks.facts import Earlier
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects
    from fdd_hooks.model import Finding, Loss, Trigger
    from fdd_hooks.pits.acks import Ack
    from fdd_hooks.repo.history import History
    from fdd_hooks.shell.model import Command


def judge_call(
    triggers: list[Trigger],
    effects: PredictedEffects,
    earlier: Earlier | None = None,
    *,
    asks_git: bool = True,
) -> list[Finding]:
    asks_git = asks_git and effects.book.checkout.has_git
    facts = of_call(effects, kinds.needs(triggers), earlier, asks_git=asks_git)
    return engine.judge(triggers, facts, lambda: acks_on_disk(facts))


def of_call(
    effects: PredictedEffects, needs: set[str], earlier: Earlier | None, *, asks_git: bool
) -> Facts:
    book = effects.book
    history: History = WithoutGit()
    if asks_git:
        history = effects.history or PredictedHistory(effects)
    changes = effects.changes() if effects.writes else []
    requests = NOT_GATHERED
    if 'requests' in needs:
        from fdd_hooks.gates.agent.predict import pull_requests

        requests = gathered(lambda: pull_requests.of_effects(effects, asks_git=asks_git))
    return Facts(
        'agent',
        history,
        is_predicted=True,
        broken_pits={problem.path for problem in book.errors} if book.has_errors else (),
        changes=changes,
        change_of={change.path: change for change in changes}.get,
        files=files_of(changes),
        branch=effects.branch,
        commits=effects.commits,
        messages=[],  # judged by the commit-msg hook, and at the end of the turn
        requests=requests,
        call=_call(effects, earlier, asks_git=asks_git),
        tree=book.checkout.root,
    )


def _call(effects: PredictedEffects, earlier: Earlier | None, *, asks_git: bool) -> Call:
    tool = None
    if event := effects.event:
        tool = ToolUse(event.tool_names(), event.arguments, event.urls)
    return Call(
        effects.line if effects.runs_here else None,
        effects.command_texts,
        command_texts_elsewhere=effects.command_texts_elsewhere,
        reads=effects.reads,
        searched=effects.searched,
        tool=tool,
        earlier=earlier,
        is_own=effects.is_own,
        root=effects.book.checkout.root,
        cwd=effects.prediction.resolver.cwd,
        home=paths.shell_home(),
        losses=lambda commands: _losses(effects, commands, asks_git=asks_git),
    )


def _losses(
    effects: PredictedEffects, commands: Sequence[Command], *, asks_git: bool
) -> dict[Command, Loss]:
    """A replay gives a history of its own, and today's repository is not the one that it met."""
    from fdd_hooks.losses import line
    from fdd_hooks.losses.state import World

    reading = effects.prediction.reading
    assert reading
    sees_repository = asks_git and effects.history is None
    find = line.on_disk() if sees_repository else line.unseen
    return line.losses(reading, World(find), commands)


def acks_on_disk(facts: Facts) -> list[Ack]:
    if not os.path.isdir(os.path.join(facts.tree, layout.ACKS)):
        return []  # spares a denial the import
    from fdd_hooks.pits import acks

    return acks.in_force(acks.on_disk(facts.tree), facts.history)
