"""The files that connect a team's agents to its pits: which are stale, and which can go.

A stale file is *outdated* if it is of an earlier format, and otherwise *broken*. A broken one fails
each gate. An outdated one gets a warning, until `generate` or a commit rewrites it.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fdd_hooks import clients
from fdd_hooks.clients import local_files
from fdd_hooks.clients.config import local_settings
from fdd_hooks.model import Problem
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import plan, precommit_config, sparse
from fdd_hooks.setup.generated import agent_config, launcher, skill
from fdd_hooks.support import files

if TYPE_CHECKING:
    from fdd_hooks.clients import Client


@dataclass(frozen=True)
class StaleFiles:
    outdated: list[str]
    broken: list[str]

    def faults(self) -> list[str]:
        return [f'{path} is missing or stale. Run `fdd generate`.' for path in self.broken]

    def warnings(self) -> list[Problem]:
        """One for each config that a person must approve again, and one for all the others."""
        by_hand = _needing_approval()
        messages = {}
        if at_commit := [path for path in self.outdated if path not in by_hand]:
            first, *others = at_commit
            subject = f'this file and {", ".join(others)}' if others else 'this file'
            messages[first] = (
                f'an earlier release wrote {subject}. Run `fdd generate`, or leave that to the '
                'next commit.'
            )
        for path in filter(by_hand.__contains__, self.outdated):
            messages[path] = (
                'an earlier release wrote this file, and no commit rewrites it. Run '
                f'`fdd generate`, then approve the hooks again in {by_hand[path].TITLE}.'
            )
        return [Problem(path, 1, message, 'warning') for path, message in messages.items()]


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
    """All that `generate` would write."""
    if not agents:
        return {}
    return _with_launcher(checkout, _agent_changes(checkout, agents))


def apply(checkout: Checkout, changed: plan.Plan) -> None:
    plan.apply(checkout, changed)
    for client in clients.get_all():
        if client.CONFIG in changed and client.config().needs_approval:
            files.remove(agent_config.last_call_stamp(checkout, client))  # so that `doctor` warns
    local_settings.update(checkout)


def stale_files(checkout: Checkout, agents: Sequence[str]) -> StaleFiles:
    """One that git ignores, or leaves out of a sparse checkout, need not be there."""
    due = list(changes(checkout, agents))
    missing = [path for path in due if not os.path.exists(checkout.path(path))]
    excused = _ignored(checkout, missing).union(sparse.left_out(checkout, due))
    due = [path for path in due if path not in excused]
    if launcher.PATH in due and launcher.is_current(checkout):
        due.remove(launcher.PATH)  # only its list of the others differs, and they speak for it
    outdated = _outdated(checkout)
    return StaleFiles(
        outdated=[path for path in due if path in outdated],
        broken=[path for path in due if path not in outdated],
    )


def refresh(checkout: Checkout, *, upgrades: bool = False) -> list[str]:
    """Rewrite the broken files of the agents that are set up, and name those to stage.

    With `upgrades` the outdated ones are rewritten too, unless they are read-only, as an agent's
    own config is in its sandbox.
    """
    agents = set_up_agents(checkout)
    due = changes(checkout, agents)
    if not due:
        return []
    kept = {*_needing_approval(), *sparse.left_out(checkout, list(due))}
    for path in _outdated(checkout):
        if not upgrades or _is_read_only(checkout.path(path)):
            kept.add(path)
    of_agents = _without(_agent_changes(checkout, agents), kept)
    repairs = _without(_with_launcher(checkout, of_agents), kept)
    plan.apply(checkout, repairs)
    return list(_without(repairs, _ignored(checkout, list(repairs))))


def trust_notes(written: Collection[str]) -> list[str]:
    """What the person must do before each client runs a config that has just changed."""
    return [f'{each.TITLE}: {each.TRUST}' for each in clients.get_all() if each.CONFIG in written]


def remove(checkout: Checkout, agents: Sequence[str]) -> plan.Plan:
    """Take our files and entries out, and give what is left of each file."""
    gone = removal(checkout, agents)
    plan.apply(checkout, gone)
    if clients.DEFAULT in agents and local_settings.remove(checkout):
        path = local_files.holder_of(checkout).path(local_files.PATH)
        gone[checkout.relative(path) or path] = files.read(path)
    return gone


def removal(checkout: Checkout, agents: Sequence[str]) -> plan.Plan:
    gone: plan.Plan = {}
    for client in map(clients.get, agents):
        gone |= agent_config.removal(checkout, client) | skill.removal(checkout, client)
    others = (clients.get(name) for name in clients.NAMES if name not in agents)
    is_shared = any(agent_config.is_set_up(checkout, client) for client in others)
    if not is_shared and not precommit_config.listed_ids(checkout):  # the git hooks use it too
        gone |= launcher.removal(checkout)
    return gone


def _agent_changes(checkout: Checkout, agents: Sequence[str]) -> plan.Plan:
    if launcher.is_newer(checkout):
        # Undoing a teammate's later release would have the two of them take turns for ever.
        agents = [name for name in agents if name not in set_up_agents(checkout)]
    stale: plan.Plan = {}
    for client in map(clients.get, agents):
        stale |= agent_config.changes(checkout, client) | skill.changes(checkout, client)
    return stale


def _with_launcher(checkout: Checkout, planned: plan.Plan) -> plan.Plan:
    """The launcher comes first, so that a failed write leaves no hook without it."""
    behind = [path for path in _outdated_of_agents(checkout) if path not in planned]
    ignored = _ignored(checkout, behind)  # these differ from clone to clone
    return launcher.changes(checkout, [path for path in behind if path not in ignored]) | planned


def _outdated(checkout: Checkout) -> list[str]:
    """The files whose differences come from an earlier format."""
    paths = _outdated_of_agents(checkout)
    if launcher.is_outdated(checkout):
        paths += [launcher.PATH, launcher.ATTRIBUTES, launcher.INSTALLER]
    elif not launcher.is_altered(checkout):
        paths.append(launcher.PATH)  # only its list of the others can differ
    return paths


def _outdated_of_agents(checkout: Checkout) -> list[str]:
    if launcher.is_outdated(checkout):
        paths = [path for each in clients.get_all() for path in (each.CONFIG, skill.path(each))]
    else:
        paths = launcher.left_behind(checkout)
    if not paths:
        return []
    differing = _agent_changes(checkout, set_up_agents(checkout))
    out_of_sight = sparse.left_out(checkout, paths)
    return [path for path in paths if path in differing or path in out_of_sight]


def _needing_approval() -> dict[str, Client]:
    """By path, the configs that no hook may rewrite: that would switch the guard off unseen."""
    return {each.CONFIG: each for each in clients.get_all() if each.config().needs_approval}


def _is_read_only(path: str) -> bool:
    return os.path.exists(path) and not os.access(path, os.W_OK)


def _without(planned: plan.Plan, paths: Collection[str]) -> plan.Plan:
    return {path: data for path, data in planned.items() if path not in paths}


def _ignored(checkout: Checkout, paths: list[str]) -> set[str]:
    """Git knows a file by the path that has no link in it."""
    if not paths:
        return set()
    real = {path: checkout.resolve(path) or path for path in paths}
    ignored = git.ignored(checkout.root, list(real.values()))
    return {path for path in paths if real[path] in ignored}
