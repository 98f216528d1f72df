"""A kind that only agents are bound by does nothing unless some agent calls our hook."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import NamedTuple

from fdd_hooks import clients, kinds
from fdd_hooks.clients import switches
from fdd_hooks.model import Finding, Trigger
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup.generated import generator, launcher
from fdd_hooks.support.errors import FddError


class _Lack(NamedTuple):
    cause: str
    fix: str


def is_watched(trigger: Trigger) -> bool:
    """Whether its kind's hook id is there to check that some agent enforces it."""
    return kinds.of(trigger).gates == ('agent',)


def unwatched(trigger: Trigger) -> str:
    hook_id = kinds.hook_id(trigger.kind)
    return f'{hook_id} is not listed, so no commit checks that an agent enforces {trigger.pit.id}'


def findings(checkout: Checkout, triggers: Iterable[Trigger]) -> list[Finding]:
    """One for each such trigger that nothing would enforce."""
    waiting = list(filter(is_watched, triggers))
    lack = _lack(checkout) if waiting else None
    if lack is None:
        return []
    found = []
    for trigger in waiting:
        detail = f'nothing enforces this rule, since {lack.cause}'
        finding = Finding(trigger, trigger.pit.path, detail, line=trigger.line, next_step=lack.fix)
        finding.action = 'warn' if finding.action in ('confirm', 'warn') else 'block'
        finding.error = True
        found.append(finding)
    return found


def _lack(checkout: Checkout) -> _Lack | None:
    try:
        agents = generator.set_up_agents(checkout)
        faults = [_fault(checkout, name) for name in agents]
    except FddError as error:
        return _Lack(str(error).removesuffix('.'), 'Mend that file.')
    if agents:
        return faults[0] if all(faults) else None
    if generator.may_be_set_up_elsewhere(checkout):
        return None
    return _Lack('no agent is set up', 'Run `fdd generate`, and commit what it writes.')


def _fault(checkout: Checkout, name: str) -> _Lack | None:
    client = clients.get(name)
    broken = generator.stale_files(checkout, [name]).broken
    if client.CONFIG in broken:
        return _Lack(f'{client.CONFIG} is stale', 'Run `fdd generate`.')
    if launcher.PATH in broken and not os.path.exists(checkout.path(launcher.PATH)):
        return _Lack(f'{launcher.PATH} is missing', 'Run `fdd generate`.')
    for switch in switches.find(name, checkout.root):
        if switch.path == client.CONFIG:  # any other file is one person's choice
            return _Lack(f'`{switch.setting}` in {switch.path} turns the hooks off', 'Remove it.')
    return None
