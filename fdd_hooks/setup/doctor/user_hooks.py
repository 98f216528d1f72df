"""Doctor: the plugin, and the user-level hook that enforces this repository's pits."""

from __future__ import annotations

import os
from collections.abc import Iterator

from fdd_hooks import clients
from fdd_hooks.clients import config as configs
from fdd_hooks.clients import plugin, switches
from fdd_hooks.clients.switches.start import Start
from fdd_hooks.pits import personal
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import trusted_clone
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup.doctor import probe
from fdd_hooks.setup.doctor.verdict import Diagnosis
from fdd_hooks.setup.generated import user_level
from fdd_hooks.support.errors import FddError

_PLUGIN = 'the plugin'
_TEAM_HOOK = 'the user-level hook'
_LEVELS = {_PLUGIN: 'user-plugin', _TEAM_HOOK: 'user-team'}  # as the agent gate stamps their calls


def enforcer(checkout: Checkout, client: str) -> str | None:
    """What enforces the pits for this client where the project's own hook does not answer."""
    start = Start(checkout.root)
    if _has_plugin(client, start) and not plugin.switches_against(client, start):
        return _PLUGIN
    if _has_team_hook(client) and not switches.find(client, checkout.root, is_user_level=True):
        return _TEAM_HOOK
    return None


def has_plugin(here: Checkout) -> bool:
    return any(_has_plugin(client, Start(here.root)) for client in plugin.CLIENTS)


def examine(book: Rulebook) -> Iterator[Diagnosis]:
    """`personal.py` probes the user-level hook."""
    checkout = book.checkout
    is_enforced = False
    for client in clients.NAMES:
        faults = list(_faults_of_plugin(checkout, client))
        yield from faults
        hook = enforcer(checkout, client)
        if hook and not (faults and hook == _PLUGIN):
            is_enforced = True
            yield _last_call(client, hook)
    if is_enforced and not trusted_clone.is_trusted(checkout):
        finding = 'this clone is not trusted, so under a user-level hook its pits only deny'
        yield Diagnosis('warn', 'trust', finding, 'Read .fdd/, then run `fdd trust`.')
    if is_enforced and book.script_hooks:
        yield Diagnosis('hint', 'scripts', "they run only where the project's own hook is loaded")


def _has_plugin(client: str, start: Start) -> bool:
    if client not in plugin.CLIENTS:
        return False
    return plugin.is_enabled(client, start) and plugin.folder(client, start) is not None


def _has_team_hook(client: str) -> bool:
    try:
        if not (user_level.serves_teams(client) and user_level.is_set_up(client)):
            return False
        return not user_level.stale_files(user_level.changes([client])).broken
    except FddError:
        return False


def _faults_of_plugin(checkout: Checkout, client: str) -> Iterator[Diagnosis]:
    start = Start(checkout.root)
    folder = plugin.folder(client, start)
    if client not in plugin.CLIENTS or folder is None:
        return
    if not plugin.is_enabled(client, start):
        yield Diagnosis('warn', client, 'the plugin is installed, but disabled')
        return
    for switch in plugin.switches_against(client, start):
        finding = f'`{switch.setting}` in {switch.path} switches the plugin off'
        yield Diagnosis('FAIL', client, finding, switches.advice(switch))
        return
    config = clients.get(client).config()
    call = config.probe(config.with_our_hooks(''), checkout.root)
    assert isinstance(call, configs.Probe)
    launcher = os.path.join(folder, plugin.LAUNCHER)
    argv = ['git', '-C', os.sep, '-c', 'alias.fdd=!sh', 'fdd', launcher, client]
    answer = probe.send(checkout, argv, call.env, call.payload)
    if answer.mark not in answer.out:
        advice = f'{answer.last_words()}Run `sh {personal.shown(launcher)} install`.'
        yield Diagnosis('FAIL', client, 'the plugin let a probe pass', advice)


def _last_call(client: str, hook: str) -> Diagnosis:
    title = clients.get(client).TITLE
    if os.path.exists(personal.Folder().state(f'seen-{_LEVELS[hook]}-{client}')):
        finding = f"{hook} enforces the pits wherever {title} loads no project's hook"
        return Diagnosis('ok', client, finding)
    advice = 'Start it in this repository.'
    if clients.get(client).config().needs_approval:
        advice = 'Start it in this repository, and approve each hook with /hooks.'
    return Diagnosis('warn', client, f'{hook} is set up, but {title} has not called it yet', advice)
