"""prek, which reads prek.toml, or else pre-commit's config with additions of its own."""

from __future__ import annotations

import shlex

from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import git_hooks, precommit_config
from fdd_hooks.setup.git_hooks import COMMIT, Hook
from fdd_hooks.setup.managers import pre_commit, scripts
from fdd_hooks.setup.managers.results import Route, Wiring
from fdd_hooks.setup.precommit_config import check as precommit_check
from fdd_hooks.setup.precommit_config import edit as precommit_edit
from fdd_hooks.support import processes, text
from fdd_hooks.support.errors import FddError

NAME = 'prek'
INSTALL = 'prek install'

calls_us = pre_commit.calls_us
wire = pre_commit.wire


def config(checkout: Checkout) -> str | None:
    found = precommit_edit.RunnerConfig(checkout)
    return found.path if found.runner == NAME else None


def owns(checkout: Checkout, hook: Hook) -> bool:
    if hook.runner() == NAME:
        return True
    if hook.runner():  # pre-commit's script would find no config, and pass
        return all(map(precommit_config.is_toml, precommit_config.names(checkout)))
    if not scripts.can_step_aside(checkout, hook):
        return False
    return _commit_hook(checkout).runner() == NAME or config(checkout) is not None


def connect(checkout: Checkout, hook: Hook, wiring: Wiring) -> None:
    first = _commit_hook(checkout)
    if hook.runner() == NAME:
        scripts.make_executable(hook, wiring)
    elif first.runner() == NAME:
        script = first.text.replace(f'--hook-type={COMMIT}', f'--hook-type={hook.name}')
        keep_as = None if hook.runner() else scripts.legacy(hook)
        scripts.put_in_place(hook, script.encode(), keep_as, wiring)
    elif program := precommit_check.find_prek(checkout):
        _install(checkout, program, hook.name)
        wiring.hooks.append(hook.script)
    else:
        wiring.left_to_do.append(
            f'Only prek can read {precommit_config.name(checkout)}, and it is not on PATH. '
            'Install it, then run `fdd init`.'
        )


def route(checkout: Checkout, hook: Hook) -> Route:
    return pre_commit.route(checkout, hook)


def _commit_hook(checkout: Checkout) -> Hook:
    return Hook(git_hooks.private_folder(checkout), COMMIT)


def _install(checkout: Checkout, program: str, stage: str) -> None:
    flag = shlex.split(precommit_config.config_flag(checkout))
    argv = [program, 'install', '--allow-missing-config', f'--hook-type={stage}', *flag]
    done = processes.run(argv, checkout.root, git.neutral_environment(), one_stream=True)
    if done.code:
        said = text.decode(done.out).strip()
        raise FddError(f'prek could not write its git hooks: {said}')
