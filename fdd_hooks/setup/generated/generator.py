"""The files that connect a team's agents to its pits: which are stale, and which can go."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence

from fdd_hooks import clients
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import plan, precommit_config, sparse
from fdd_hooks.setup.generated import agent_config, launcher, skill


def set_up_agents(checkout: Checkout) -> list[str]:
    return [name for name in clients.NAMES if agent_config.is_set_up(checkout, clients.get(name))]


def may_be_set_up_elsewhere(checkout: Checkout) -> bool:
    """Whether this clone lacks a client's config only because git ignores it or leaves it out."""
    if not os.path.exists(checkout.path(launcher.PATH)):
        return False
    configs = [client.CONFIG for client in clients.get_all()]
    absent = [path for path in configs if not os.path.exists(checkout.path(path))]
    return bool(_ignored(checkout, absent) or sparse.left_out(checkout, absent))


def choose_agents(checkout: Checkout, named: Sequence[str] | None) -> list[str]:
    """Those named, else those already set up, else the default client."""
    return list(dict.fromkeys(named or set_up_agents(checkout) or [clients.DEFAULT]))


def changes(checkout: Checkout, agents: Sequence[str]) -> plan.Plan:
    """The launcher comes first, so that a failed write leaves no hook without it."""
    if not agents:
        return {}
    stale = launcher.changes(checkout)
    if launcher.is_newer(checkout):
        # Undoing a teammate's later release would have the two of them take turns for ever.
        agents = [name for name in agents if name not in set_up_agents(checkout)]
    for client in map(clients.get, agents):
        stale |= agent_config.changes(checkout, client) | skill.changes(checkout, client)
    return stale


def stale_files(checkout: Checkout, agents: Sequence[str]) -> list[str]:
    return broken_files(checkout, agents) + _stale_earlier_configs(checkout, agents)


def broken_files(checkout: Checkout, agents: Sequence[str]) -> list[str]:
    """The stale files that fail a gate. One that git ignores need not be there: no clone has it."""
    broken = _repairs(checkout, agents)
    missing = [path for path in broken if not os.path.exists(checkout.path(path))]
    excused = _ignored(checkout, missing)
    return [path for path in broken if path not in excused]


def upgrade_notes(checkout: Checkout) -> list[str]:
    """A commit leaves these to a person, since a client may stop running a changed command."""
    return [
        f'{path} is stale: its hook command enforces nothing under zsh. Run `fdd generate`.'
        for path in _stale_earlier_configs(checkout, set_up_agents(checkout))
    ]


def refresh(checkout: Checkout) -> list[str]:
    """Rewrite the broken files of the agents that are set up, and name those to stage."""
    repairs = _repairs(checkout, set_up_agents(checkout))
    if any(client.CONFIG in repairs for client in clients.get_all()):
        # The launcher's format is what stops an earlier release from undoing this.
        repairs = launcher.changes(checkout) | repairs
    plan.apply(checkout, repairs)
    ignored = _ignored(checkout, list(repairs))
    return [path for path in repairs if path not in ignored]


def trust_notes(written: Collection[str]) -> list[str]:
    """What the person must do before each client runs a config that has just changed."""
    return [f'{each.TITLE}: {each.TRUST}' for each in clients.get_all() if each.CONFIG in written]


def removal(checkout: Checkout, agents: Sequence[str]) -> plan.Plan:
    gone: plan.Plan = {}
    for client in map(clients.get, agents):
        gone |= agent_config.removal(checkout, client) | skill.removal(checkout, client)
    others = (clients.get(name) for name in clients.NAMES if name not in agents)
    is_shared = any(agent_config.is_set_up(checkout, client) for client in others)
    if not is_shared and not precommit_config.listed_ids(checkout):  # the git hooks use it too
        gone |= launcher.removal(checkout)
    return gone


def _repairs(checkout: Checkout, agents: Sequence[str]) -> plan.Plan:
    """The changes, less the upgrades of what an earlier release wrote."""
    repairs = changes(checkout, agents)
    for path in sparse.left_out(checkout, list(repairs)):
        del repairs[path]
    if launcher.PATH in repairs and launcher.is_earlier_and_works(checkout):
        del repairs[launcher.PATH]
    for client in map(clients.get, agents):
        if client.CONFIG in repairs and agent_config.is_earlier(checkout, client):
            del repairs[client.CONFIG]
        if skill.path(client) in repairs and skill.is_earlier_and_works(checkout, client):
            del repairs[skill.path(client)]
    return repairs


def _stale_earlier_configs(checkout: Checkout, agents: Sequence[str]) -> list[str]:
    return [
        client.CONFIG
        for client in map(clients.get, agents)
        if agent_config.is_earlier(checkout, client) and agent_config.is_stale(checkout, client)
    ]


def _ignored(checkout: Checkout, paths: list[str]) -> set[str]:
    """Git knows a file by the path that has no link in it."""
    if not paths:
        return set()
    real = {path: checkout.resolve(path) or path for path in paths}
    ignored = git.ignored(checkout.root, list(real.values()))
    return {path for path in paths if real[path] in ignored}
