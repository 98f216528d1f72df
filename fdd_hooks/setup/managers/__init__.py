"""All that is particular to a hook manager: its config, its git hooks and the way through them."""

from __future__ import annotations

import importlib
import os
from typing import Protocol

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import git_hooks, hook_ids, precommit_config
from fdd_hooks.setup.generated import launcher
from fdd_hooks.setup.git_hooks import Hook
from fdd_hooks.setup.managers.results import Route, Wiring


class HookManager(Protocol):
    NAME: str
    INSTALL: str  # the command by which a teammate gets its git hooks, if it has one

    def config(self, checkout: Checkout) -> str | None:
        """The committed file or folder that lists its hooks; None if the team does not use it."""

    def wire(self, checkout: Checkout, config: str, stage: str, wiring: Wiring) -> None:
        """Plan our call into that config, unless it is there. Writes nothing."""

    def owns(self, checkout: Checkout, hook: Hook) -> bool:
        """Whether this clone's hook is the manager's, or is the manager's to fill."""

    def calls_us(self, checkout: Checkout, hook: Hook) -> bool:
        """From the files alone: each commit may ask."""

    def connect(self, checkout: Checkout, hook: Hook, wiring: Wiring) -> None:
        """Make a hook that it owns reach us now, before the manager's next install."""

    def route(self, checkout: Checkout, hook: Hook) -> Route:
        """How to probe a live hook without the team's other commands. Raises Unreached."""


# The first that owns a hook has it. `plain` owns any.
NAMES = ('husky', 'lefthook', 'simple_git_hooks', 'other', 'prek', 'pre_commit', 'plain')


def get(name: str) -> HookManager:
    return importlib.import_module(f'{__name__}.{name}')


def in_use(checkout: Checkout) -> list[tuple[HookManager, str]]:
    """Each with its config."""
    found = [(manager, manager.config(checkout)) for manager in map(get, NAMES)]
    return [(manager, config) for manager, config in found if config]


def owner(checkout: Checkout, hook: Hook) -> HookManager:
    return next(manager for manager in map(get, NAMES) if manager.owns(checkout, hook))


def checks_messages(checkout: Checkout) -> bool:
    """Whether some commit-msg hook will reach us."""
    hook = Hook(git_hooks.folder(checkout), git_hooks.MESSAGE)
    if not hook.is_live():
        return False
    if hook.runner():
        listed = precommit_config.listed_ids(checkout) or set()
        return any(hook_ids.reads('messages', hook_id) for hook_id in listed)
    if not os.path.isfile(checkout.path(launcher.PATH)):
        return checkout.is_sparse() and owner(checkout, hook).calls_us(checkout, hook)
    # Our own line spares a commit the loading of every manager.
    return hook.starts_with_our_line() or owner(checkout, hook).calls_us(checkout, hook)
