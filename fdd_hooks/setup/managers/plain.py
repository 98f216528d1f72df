"""A hook that no manager owns, in the git directory or in the folder that core.hooksPath names."""

from __future__ import annotations

import contextlib
import os
import re
import shlex

from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import git_hooks, plan
from fdd_hooks.setup.git_hooks import Hook
from fdd_hooks.setup.managers import calls, scripts
from fdd_hooks.setup.managers.results import Route, Unreached, Wiring
from fdd_hooks.support.errors import FddError

NAME = 'plain'
INSTALL = ''

_USUAL_FOLDERS = ('.githooks', '.git-hooks')
_SETS_FOLDER = 'core[.]hooksPath[ "\']+[A-Za-z0-9_./-]+'
_KEPT = 'hooks.before-fdd'

calls_us = scripts.calls_us


def config(checkout: Checkout) -> str | None:
    """The folder in use, or else one that the team's set-up step will switch to."""
    configured = git_hooks.configured_folder(checkout)
    if configured in (None, git_hooks.private_folder(checkout)):
        folders = [checkout.path(each) for each in (*_named_folders(checkout), *_USUAL_FOLDERS)]
        configured = next(filter(_holds_hooks, folders), None)
    if configured is None or Hook(configured, git_hooks.COMMIT).is_husky:
        return None
    path = checkout.relative(os.path.realpath(configured))
    if not path or path.startswith(('.git/', '.husky')) or _is_generated(configured):
        return None
    return path


def wire(checkout: Checkout, config: str, stage: str, wiring: Wiring) -> None:
    hook = Hook(checkout.path(config), stage)
    if calls_us(checkout, hook):
        scripts.renew_line(checkout, hook, wiring)
        return
    shown = f'{config}/{stage}'
    is_inside = checkout.relative(os.path.realpath(hook.script)) is not None
    if not scripts.is_shell(hook) or not is_inside:
        wiring.left_to_do.append(
            f'{shown} is not a shell script of this repository. '
            f'Have it run `{calls.command(stage)}`.'
        )
    elif hook.text and not hook.is_live():
        wiring.left_to_do.append(
            f'{shown} is switched off. Make it executable or delete it, then run `fdd init`.'
        )
    else:
        scripts.plan_line(checkout, hook, wiring)


def owns(checkout: Checkout, hook: Hook) -> bool:
    return True


def connect(checkout: Checkout, hook: Hook, wiring: Wiring) -> None:
    if not git_hooks.is_private(checkout, hook):
        # `wire` has seen to a folder in the repository. In any other, our line would run the
        # launcher of every repository that the person clones.
        return
    if calls_us(checkout, hook):
        scripts.make_executable(hook, wiring)
    elif not os.path.lexists(hook.script) or _takes_a_line(hook):
        data = plan.read(checkout, hook.script) or scripts.SHEBANG.encode()
        line = scripts.line(hook, is_committed=False)
        edited = scripts.with_line(data.decode('utf-8', 'surrogateescape'), line)
        scripts.put_in_place(hook, edited, None, wiring)
    elif not os.path.islink(hook.script) and scripts.is_shared(hook):
        wiring.left_to_do.append(
            f'{git_hooks.shown(checkout, hook.script)} is not a shell script, and other hooks '
            f'link to it. Have it run `{calls.command(hook.name)}`.'
        )
    else:
        _chain(checkout, hook, wiring)


def route(checkout: Checkout, hook: Hook) -> Route:
    if git_hooks.is_private(checkout, hook):
        return scripts.route(checkout, hook, 'the git hook ')
    if checkout.relative(hook.script) is None and not calls_us(checkout, hook):
        private = shlex.quote(git_hooks.private_folder(checkout))
        raise Unreached(
            f'core.hooksPath points outside this repository, and {hook.script} '
            'does not check the pits',
            f'Have it run `{calls.command(hook.name)}`, '
            f'or run `git config core.hooksPath {private}` and `fdd init`.',
        )
    return scripts.route(checkout, hook, 'core.hooksPath is set, and ')


def _named_folders(checkout: Checkout) -> list[str]:
    places = (':(glob)*', ':(glob)scripts/*', ':(glob)script/*', ':(glob)bin/*')
    found = git.ask(checkout.root, 'grep', '-IhoiE', _SETS_FOLDER, '--', *places) or b''
    return [re.split('[ "\']', line)[-1] for line in os.fsdecode(found).splitlines()]


def _holds_hooks(folder: str) -> bool:
    names = (*git_hooks.NAMES, 'pre-push')
    return any(os.path.isfile(os.path.join(folder, name)) for name in names)


def _is_generated(folder: str) -> bool:
    """Another manager installs its hooks there, and would write over our line."""
    hooks = [Hook(folder, name) for name in git_hooks.NAMES]
    return any(hook.runner() or re.search('LEFTHOOK|SIMPLE_GIT_HOOKS', hook.text) for hook in hooks)


def _takes_a_line(hook: Hook) -> bool:
    is_script = hook.text.startswith('#!') and scripts.is_shell(hook)
    return is_script and hook.is_live() and not os.path.islink(hook.script)


def _chain(checkout: Checkout, hook: Hook, wiring: Wiring) -> None:
    """Move the hook to a folder beside its own, and call it from a new one.

    There it keeps its name, its depth and, through links, its neighbours, as it may use all three.
    """
    folder = os.path.dirname(hook.script)
    aside = os.path.join(os.path.dirname(os.path.realpath(folder)), _KEPT)
    kept = os.path.join(aside, hook.name)
    if os.path.lexists(kept):
        raise FddError(f'{kept} is in the way of keeping {hook.script}. Move it, then try again.')
    os.makedirs(aside, exist_ok=True)
    neighbours = [name for name in os.listdir(folder) if name not in git_hooks.NAMES]
    if os.path.islink(hook.script) and os.readlink(hook.script) in git_hooks.NAMES:
        neighbours.append(os.readlink(hook.script))
    for name in neighbours:
        target = os.path.join(os.path.realpath(folder), name)
        with contextlib.suppress(OSError):  # it is there already, or Windows allows no links
            os.symlink(os.path.relpath(target, aside), os.path.join(aside, name))
    script = (
        f'{scripts.SHEBANG}{scripts.line(hook, is_committed=False)}'
        f'kept=$(dirname -- "$0")/../{_KEPT}/{hook.name}\n'
        '[ ! -x "$kept" ] || exec "$kept" "$@"\n'
    )
    scripts.put_in_place(hook, script.encode(), kept, wiring)
    wiring.notes.append(
        f'Your {hook.name} hook is now {git_hooks.shown(checkout, kept)}, and still runs first.'
    )
