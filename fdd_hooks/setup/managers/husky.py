"""husky 5 to 9, whose hooks are committed shell scripts that core.hooksPath leads to."""

from __future__ import annotations

import glob
import os
import re

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import git_hooks
from fdd_hooks.setup.git_hooks import COMMIT, Hook
from fdd_hooks.setup.managers import calls, scripts
from fdd_hooks.setup.managers.results import Route, Unreached, Wiring
from fdd_hooks.support import configs

NAME = 'husky'
INSTALL = 'npx husky'

_FOLDER = '.husky'
_INSTALL_STEP = re.compile(
    r'(?<![\w./-])husky(?: +(?:install|init))?(?: +([\w.][\w./-]*))?(?![\w/-])'
)
_BEFORE_9 = '. "$(dirname -- "$0")/_/husky.sh"\n'

calls_us = scripts.calls_us


def config(checkout: Checkout) -> str | None:
    """Where its scripts are, or will be after `npm install`."""
    hook = Hook(git_hooks.folder(checkout), COMMIT)
    if hook.is_husky:
        return checkout.relative(os.path.dirname(hook.script))
    if folder := _from_install_step(checkout):
        return folder
    return _FOLDER if os.path.isdir(checkout.path(_FOLDER)) else None


def wire(checkout: Checkout, config: str, stage: str, wiring: Wiring) -> None:
    hook = Hook(checkout.path(f'{config}/_'), stage)
    if calls_us(checkout, hook):
        scripts.renew_line(checkout, hook, wiring)
        return
    is_before_9 = _is_before_9(checkout, config)
    is_inside = checkout.relative(os.path.realpath(hook.script)) is not None
    # husky 9 hands every script to sh. Before that, git went by the script's first line.
    if not is_inside or (is_before_9 and not scripts.is_shell(hook)):
        wiring.left_to_do.append(
            f'{config}/{stage} is not a shell script of this repository. '
            f'Have it run `{calls.command(stage)}`.'
        )
    elif is_before_9:
        scripts.plan_line(checkout, hook, wiring, scripts.SHEBANG + _BEFORE_9)
    else:
        scripts.plan_line(checkout, hook, wiring)


def owns(checkout: Checkout, hook: Hook) -> bool:
    return hook.is_husky


def connect(checkout: Checkout, hook: Hook, wiring: Wiring) -> None:
    """It runs the committed scripts as they are."""


def route(checkout: Checkout, hook: Hook) -> Route:
    if hook.started != hook.script and not os.path.exists(hook.started):
        started = git_hooks.shown(checkout, hook.started)
        advice = f'Run `{INSTALL}`.'
        if not calls_us(checkout, hook):
            advice = f'Run `{INSTALL}` and `fdd init`.'
        raise Unreached(f'core.hooksPath belongs to husky, whose {started} is missing', advice)
    return scripts.route(checkout, hook, 'core.hooksPath belongs to husky, and ')


def _from_install_step(checkout: Checkout) -> str | None:
    """From a package's scripts, as in `"prepare": "cd .. && husky web/.husky"`."""
    for path in ('package.json', *sorted(glob.glob('*/package.json', root_dir=checkout.root))):
        listed = configs.mapping(calls.package_json(checkout, path), 'scripts')
        for name in ('prepare', 'postinstall'):
            script = str(listed.get(name, ''))
            found = _INSTALL_STEP.search(script)
            if found and (path == 'package.json' or 'cd ..' in script):
                return checkout.relative(os.path.normpath(checkout.path(found[1] or _FOLDER)))
    return None


def _is_before_9(checkout: Checkout, folder: str) -> bool:
    hook = Hook(git_hooks.folder(checkout), COMMIT)
    if hook.is_husky:
        return hook.started == hook.script
    package = calls.package_json(checkout, os.path.join(os.path.dirname(folder), 'package.json'))
    version = configs.mapping(package, 'devDependencies').get('husky', '')
    return bool(re.match(r'[~^]?[5-8]\b', str(version)))
