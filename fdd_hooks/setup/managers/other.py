"""Managers whose config we do not edit. `init` names the call to add, and `doctor` looks for it."""

from __future__ import annotations

import os
import re

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup.generated import launcher
from fdd_hooks.setup.git_hooks import Hook
from fdd_hooks.setup.managers import calls
from fdd_hooks.setup.managers.results import Route, Unreached, Wiring
from fdd_hooks.support import configs, files, text

NAME = 'other'
INSTALL = ''

_FILES = ('.overcommit.yml', 'hk.pkl', 'captainhook.json', 'grumphp.yml', '.rusty-hook.toml')
_HUSKY_4_FILES = ('.huskyrc', '.huskyrc.json', '.huskyrc.js', '.huskyrc.yml', 'husky.config.js')
_ITS_SCRIPT = re.compile(r'overcommit|\bhk run|captainhook|grumphp|rusty-hook|husky|yorkie', re.I)


def config(checkout: Checkout) -> str | None:
    # Settings of husky 4 and yorkie linger in projects that have moved on to another manager.
    package = calls.package_json(checkout)
    installed = configs.mapping(package, 'devDependencies')
    is_husky_4 = re.match(r'[~^]?[1-4]\b', str(installed.get('husky', '')))
    paths = list(_FILES)
    if is_husky_4:
        paths += _HUSKY_4_FILES
    for path in paths:
        if os.path.isfile(checkout.path(path)):
            return path
    if is_husky_4 and configs.mapping(package, 'husky', 'hooks'):
        return 'package.json'
    has_yorkie = 'yorkie' in installed or '@vue/cli-service' in installed
    return 'package.json' if has_yorkie and 'gitHooks' in package else None


def wire(checkout: Checkout, config: str, stage: str, wiring: Wiring) -> None:
    if not _lists_our_call(checkout, config, stage):
        wiring.left_to_do.append(
            f'{config} belongs to a hook manager that we cannot edit. '
            f'Have its `{stage}` hook run `{calls.command(stage, "MESSAGE-FILE")}`.'
        )


def owns(checkout: Checkout, hook: Hook) -> bool:
    if hook.starts_with_our_line() or not _ITS_SCRIPT.search(hook.text):
        return False
    return config(checkout) is not None


def calls_us(checkout: Checkout, hook: Hook) -> bool:
    return _lists_our_call(checkout, config(checkout) or '', hook.name)


def connect(checkout: Checkout, hook: Hook, wiring: Wiring) -> None:
    """Its scripts read the config at each run, and some check their own text."""


def route(checkout: Checkout, hook: Hook) -> Route:
    path = config(checkout) or ''
    if not calls_us(checkout, hook):
        advice = f'Have it run `{calls.command(hook.name, "MESSAGE-FILE")}`.'
        raise Unreached(f'the `{hook.name}` hook in {path} does not check the pits', advice)
    return calls.route(calls.HookCall('unsure', is_direct=False), hook.name, path)


def _lists_our_call(checkout: Checkout, path: str, stage: str) -> bool:
    """As a line, or as a list of words."""
    source = text.decode(files.read(checkout.path(path)) or b'')
    pattern = rf'^(?!\s*(?:#|//)).*{re.escape(launcher.PATH)}["\', ]+{stage}\b'
    return bool(re.search(pattern, source, re.MULTILINE))
