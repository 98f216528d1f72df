"""Put our call in each hook manager's config, and make this clone's git hooks reach us."""

from __future__ import annotations

import os

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import git_hooks, managers, precommit_config
from fdd_hooks.setup.git_hooks import Hook
from fdd_hooks.setup.managers import pre_commit, prek
from fdd_hooks.setup.managers.results import Route, Unreached, Wiring
from fdd_hooks.support import files


def prepare(checkout: Checkout, stages: tuple[str, ...] = git_hooks.NAMES) -> Wiring:
    """Work out the edits to the team's files. A broken one raises before anything is written."""
    wiring = Wiring(renews=True)
    for manager, config in managers.in_use(checkout):
        for stage in stages:
            manager.wire(checkout, config, stage, wiring)
    return wiring


def connect(checkout: Checkout, wiring: Wiring, stages: tuple[str, ...] = git_hooks.NAMES) -> None:
    """Once the wiring's changes are written. What still does not reach us is left to do."""
    for path in wiring.executables:
        files.write(checkout.path(path), wiring.changes[path] or b'', executable=True)
    folder = git_hooks.folder(checkout)
    for stage in stages:
        hook = Hook(folder, stage)
        managers.owner(checkout, hook).connect(checkout, hook, wiring)
    if wiring.left_to_do:
        return
    for stage in stages:
        try:
            wiring.notes.append(route(checkout, Hook(folder, stage)).doubt)
        except Unreached as fault:
            wiring.left_to_do.append(str(fault))


def route(checkout: Checkout, hook: Hook) -> Route:
    """How git gets from this hook to us. Raises Unreached if it does not."""
    started = git_hooks.shown(checkout, hook.started)
    if not os.path.lexists(hook.started) and git_hooks.is_private(checkout, hook):
        installs = [manager.INSTALL for manager, _ in managers.in_use(checkout) if manager.INSTALL]
        advice = 'Run `fdd init`.'
        if installs and hook.name == git_hooks.COMMIT:
            install = installs[0]
            if install in (pre_commit.INSTALL, prek.INSTALL):
                install += precommit_config.config_flag(checkout)
            advice = f'Run `{install}`, or `fdd init`.'
        raise Unreached(f'the git hook {started} is missing', advice)
    if os.path.isfile(hook.started) and not hook.is_live():
        finding = f'{started} is not executable, so git skips it'
        raise Unreached(finding, f'Run `chmod +x {started}`.')
    found = managers.owner(checkout, hook).route(checkout, hook)
    if not hook.is_live():
        raise Unreached(f'the git hook {started} is missing', 'Run `fdd init`.')
    return found
