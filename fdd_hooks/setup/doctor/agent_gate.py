"""Doctor: each agent's config, its hook command, and whether the client has really called it."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from fdd_hooks import clients
from fdd_hooks.clients import start_folders, switches
from fdd_hooks.clients.config import Defect
from fdd_hooks.clients.switches.start import Start
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import init
from fdd_hooks.setup.doctor import probe, start_folder, user_hooks
from fdd_hooks.setup.doctor.verdict import Diagnosis, Level
from fdd_hooks.setup.generated import agent_config, generator
from fdd_hooks.support import text
from fdd_hooks.support.errors import FddError

if TYPE_CHECKING:
    from fdd_hooks.clients import Client, Guest

_UNITS = (('day', 86400), ('hour', 3600), ('minute', 60))


def examine(checkout: Checkout) -> Iterator[Diagnosis]:
    found = []
    for client in clients.get_all():
        try:
            if agent_config.is_set_up(checkout, client):
                found.append(client.NAME)
                yield from _examine_client(checkout, client)
        except FddError as error:
            found.append(client.NAME)
            yield Diagnosis(
                'FAIL', client.NAME, f'{client.TITLE} cannot load its hooks', str(error)
            )
    for guest in clients.get_guests():
        if clients.DEFAULT in found and guest.NAME not in found:
            yield from _examine_guest(checkout, guest)
    if not found and not any(user_hooks.enforcer(checkout, name) for name in clients.NAMES):
        advice = f'Run `fdd generate --agent {"|".join(clients.NAMES)}`.'
        yield Diagnosis('warn', 'agents', 'none is set up', advice)
    for note in init.fdd_cli_leftovers(checkout) + init.ignored_files(checkout, found):
        finding, _, advice = note.partition('. ')
        yield Diagnosis('warn', 'files', finding, advice)


def _examine_client(checkout: Checkout, client: Client) -> Iterator[Diagnosis]:
    faults = []
    stale = generator.stale_files(checkout, [client.NAME])
    if stale.outdated:
        finding = f'of an earlier format: {", ".join(stale.outdated)}'
        yield Diagnosis('warn', client.NAME, finding, 'Run `fdd generate`.')
    if stale.broken:
        finding = f'missing or stale: {", ".join(stale.broken)}'
        faults.append(Diagnosis('FAIL', client.NAME, finding, 'Run `fdd generate`.'))
    for switch in switches.find(client.NAME, checkout.root):
        finding = f'`{switch.setting}` in {switch.path} switches our hooks off'
        faults.append(_unless_enforced(checkout, client, finding, switches.advice(switch)))
    holder = start_folders.config_holder(client.NAME, checkout)
    if not agent_config.is_set_up(holder, client):
        finding = f'{client.TITLE} loads only {holder.path(client.CONFIG)}, which lacks our hooks'
        advice = (
            'Put the main checkout on a branch that has them, or run '
            f'`fdd generate --user --team --agent {client.NAME}`.'
        )
        faults.append(_unless_enforced(checkout, client, finding, advice))
    if faults:
        yield from faults
        return
    verdict = _send_probe(checkout, client)
    yield verdict
    if verdict.level == 'ok':
        yield from start_folder.examine(checkout, client)
        yield _last_call(checkout, client)


def _unless_enforced(checkout: Checkout, client: Client, finding: str, advice: str) -> Diagnosis:
    """For a reason why the client does not run the project's hook."""
    if enforcer := user_hooks.enforcer(checkout, client.NAME):
        return Diagnosis('hint', client.NAME, f'{finding}; {enforcer} stands in')
    return Diagnosis('FAIL', client.NAME, finding, advice)


def _examine_guest(checkout: Checkout, guest: Guest) -> Iterator[Diagnosis]:
    """It has no config of its own, but runs the default client's. The team may not use it."""
    host = clients.get(clients.DEFAULT)
    call = _last_call(checkout, guest)
    if call.level == 'ok':
        yield Diagnosis('ok', guest.NAME, f'{call.finding}, through {host.CONFIG}')
    is_used = call.level == 'ok' or init.telltale(checkout, guest.NAME)
    try:
        defects = guest.defects_as_guest(agent_config.read(checkout, host))
    except FddError:
        return  # the default client's own verdict has the cause
    for defect in defects[:1]:
        own = f'Or, if anyone uses it here, run `fdd generate --agent {guest.NAME}`.'
        yield Diagnosis(
            'warn' if is_used else 'hint', guest.NAME, defect.finding, f'{defect.advice} {own}'
        )
    if not is_used:
        return
    for switch in switches.find(guest.NAME, checkout.root):
        finding = f'`{switch.setting}` in {switch.path} switches our hooks off in {guest.TITLE}'
        yield Diagnosis('warn', guest.NAME, finding, switches.advice(switch))


def _send_probe(checkout: Checkout, client: Client) -> Diagnosis:
    holder = start_folders.config_holder(client.NAME, checkout)
    call = client.config().probe(agent_config.read(holder, client), checkout.root)
    if isinstance(call, Defect):
        level: Level = 'warn' if call.is_warning else 'FAIL'
        return Diagnosis(level, client.NAME, call.finding, call.advice)
    answer = probe.send(checkout, call.argv, call.env, call.payload)
    hook = f'run by {os.path.basename(call.argv[0])}, the hook in {client.CONFIG}'
    if answer.code == 0 and answer.mark in answer.out:
        return Diagnosis('ok', client.NAME, f'{hook} denied a probe')
    if 'no copy of fdd-hooks' in answer.out:
        folder = os.path.dirname(checkout.shared_state('product'))
        advice = f'Make {folder} writable and run `fdd doctor` again, or put `fdd-hooks` on PATH.'
        return Diagnosis('FAIL', client.NAME, 'the launcher finds no copy of fdd-hooks', advice)
    if 'launch.sh install' in answer.out:
        advice = 'Run `sh .fdd/launch.sh install`, which says why.'
        return Diagnosis('FAIL', client.NAME, 'the launcher finds no copy of fdd-hooks', advice)
    advice = f'{answer.last_words()}Install fdd-hooks again, then run `fdd init`.'
    return Diagnosis('FAIL', client.NAME, f'{hook} let a probe pass', advice)


def _last_call(checkout: Checkout, client: Client) -> Diagnosis:
    try:
        called = os.path.getmtime(agent_config.last_call_stamp(checkout, client))
    except OSError:
        advice = f'If you have used it here since the set-up, it loaded no hook.\n{client.TRUST}'
        return Diagnosis('warn', client.NAME, f'no real call from {client.TITLE} seen yet', advice)
    if client.config().needs_approval and called < _last_change(checkout, client):
        finding = f'no real call from {client.TITLE} since {client.CONFIG} changed'
        return Diagnosis('warn', client.NAME, finding, client.TRUST)
    age = time.time() - called
    spans = (text.counted(int(age // size), unit) for unit, size in _UNITS if age >= size)
    return Diagnosis('ok', client.NAME, f'{client.TITLE} last called {next(spans, "a moment")} ago')


def _last_change(checkout: Checkout, client: Client) -> float:
    """As by a pull. A linked worktree's file is always new, so the main checkout's counts."""
    paths = [os.path.join(root, client.CONFIG) for root in Start(checkout.root).roots()]
    return min(os.path.getmtime(path) for path in paths if os.path.exists(path))
