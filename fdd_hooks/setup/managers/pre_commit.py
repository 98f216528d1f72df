"""pre-commit. Our ids go into its config whatever runs the hooks, since CI reads them there."""

from __future__ import annotations

import os
import re
import sys
import tempfile

from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import git_hooks, precommit_config, runner_calls
from fdd_hooks.setup.git_hooks import COMMIT, Hook
from fdd_hooks.setup.managers import scripts
from fdd_hooks.setup.managers.results import Route, Unreached, Wiring
from fdd_hooks.support import files, processes, text
from fdd_hooks.support.errors import FddError

NAME = 'pre-commit'
INSTALL = 'pre-commit install'


def config(checkout: Checkout) -> str | None:
    path = precommit_config.names(checkout)[-1]
    if not precommit_config.is_toml(path) and os.path.exists(checkout.path(path)):
        return path
    return None


def wire(checkout: Checkout, config: str, stage: str, wiring: Wiring) -> None:
    """Our ids carry their own stages."""


def owns(checkout: Checkout, hook: Hook) -> bool:
    return hook.runner() == NAME or scripts.can_step_aside(checkout, hook)


def calls_us(checkout: Checkout, hook: Hook) -> bool:
    return hook.runner() is not None


def connect(checkout: Checkout, hook: Hook, wiring: Wiring) -> None:
    if not hook.runner():
        scripts.put_in_place(hook, _script(checkout, hook.name), scripts.legacy(hook), wiring)
    elif _works(checkout, hook):
        scripts.make_executable(hook, wiring)
    elif git_hooks.is_private(checkout, hook):
        scripts.put_in_place(hook, _script(checkout, hook.name), None, wiring)


def route(checkout: Checkout, hook: Hook) -> Route:
    if not hook.runner():
        return scripts.route(checkout, hook, 'the git hook ')
    _check_reads_our_ids(checkout, hook)
    # Told that it lies in another folder, the script does not find the hook that it replaced.
    argv = ['bash', '-c', hook.text, os.path.join(checkout.common_dir, 'probe')]
    return Route(argv, git_hooks.shown(checkout, hook.script))


def _check_reads_our_ids(checkout: Checkout, hook: Hook) -> None:
    """It may name a config outside the repository, or another than the commit hook's."""
    named = runner_calls.named_config(hook.text)
    if named and not precommit_config.our_ids(checkout, named):
        shown = git_hooks.shown(checkout, hook.script)
        install = f'{hook.runner()} install -t {hook.name}{precommit_config.config_flag(checkout)}'
        raise Unreached(
            f'{shown} reads {named}, which lists none of our hook ids',
            f'List `fdd-all` there, or run `{install}`.',
        )


def _works(checkout: Checkout, hook: Hook) -> bool:
    named = runner_calls.config_of_hook(checkout, hook)
    if named and not os.path.exists(checkout.path(named)):
        return False
    python = re.search(r'^INSTALL_PYTHON=\'?(.*?)\'?$', hook.text, re.MULTILINE)
    return python is None or os.path.exists(python[1])


def _script(checkout: Checkout, stage: str) -> bytes:
    """Written aside by pre-commit, whose own install would cut a hook short on a full disk."""
    first = Hook(git_hooks.private_folder(checkout), COMMIT)
    if first.runner() == NAME and _works(checkout, first) and '--skip-on-missing' in first.text:
        return first.text.replace(f'--hook-type={COMMIT}', f'--hook-type={stage}').encode()
    with tempfile.TemporaryDirectory() as aside:
        options = [f'--config={precommit_config.names(checkout)[-1]}', f'-t{stage}']
        argv = [sys.executable, '-m', 'pre_commit', 'init-templatedir', *options, aside]
        env = {**git.neutral_environment(), 'PRE_COMMIT_HOME': aside}
        done = processes.run(argv, aside, env, one_stream=True)
        if done.code:
            said = text.decode(done.out).strip()
            raise FddError(f'pre-commit could not write its git hooks: {said}')
        return files.read(os.path.join(aside, 'hooks', stage)) or b''
