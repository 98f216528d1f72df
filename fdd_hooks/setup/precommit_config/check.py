"""Ask pre-commit whether it can load a config and, if it cannot, ask prek."""

from __future__ import annotations

import logging
import os
import re
import shlex
import shutil
import tempfile
from typing import Any

from pre_commit import clientlib  # type: ignore[import-untyped]

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import git_hooks, plan, precommit_config
from fdd_hooks.setup.config_edit import ConfigEditor
from fdd_hooks.support import configs, processes, text, yamldoc
from fdd_hooks.support.errors import FddError


def runner(checkout: Checkout, config: ConfigEditor) -> str:
    """`pre-commit`, or `prek` for a config that only prek accepts. Raises if neither does."""
    is_toml = precommit_config.is_toml(config.path)
    fault = None
    if not is_toml:
        fault = _pre_commit_fault(config)
        if fault is None:
            return 'pre-commit'
    is_for_prek = is_toml or _has_prek_syntax(config.value)
    prek = find_prek(checkout)
    prek_fault = prek and _prek_fault(prek, config)
    if is_for_prek and prek_fault:
        raise FddError(
            f'{config.path}: prek cannot load it: {prek_fault}\nFix that, then try again.'
        )
    if not is_for_prek and (prek_fault or not prek):
        raise FddError(
            f'{config.path}: pre-commit cannot load it: {fault}. Fix that, then try again.'
        )
    return 'prek'


def find_prek(checkout: Checkout) -> str | None:
    """On PATH, or else where its git hook says."""
    hook = git_hooks.Hook(git_hooks.folder(checkout), git_hooks.COMMIT)
    named = re.search(r'^PREK=(.+)', hook.text, re.MULTILINE)
    if named and not shutil.which('prek'):
        return shutil.which(shlex.split(named[1])[0])
    return shutil.which('prek')


def _pre_commit_fault(config: ConfigEditor) -> str | None:
    logging.disable(logging.WARNING)  # its advice on other hooks is not ours to repeat
    try:
        with tempfile.TemporaryDirectory() as folder:
            draft = os.path.join(folder, os.path.basename(config.path))
            with open(draft, 'w', encoding='utf-8') as file:
                file.write(yamldoc.dump_flow(config.value))
            clientlib.load_config(draft)
    except clientlib.InvalidConfigError as error:
        steps = [line.lstrip('=> ') for line in str(error).splitlines() if line]
        return '; '.join(steps[2:] or steps)
    finally:
        logging.disable(logging.NOTSET)
    return None


def _prek_fault(prek: str, config: ConfigEditor) -> str | None:
    name = os.path.basename(config.path)
    with tempfile.TemporaryDirectory() as folder:
        with open(os.path.join(folder, name), 'wb') as file:
            file.write(plan.encode(config.source))
        env = {**os.environ, 'PREK_HOME': folder}
        done = processes.run([prek, 'validate-config', name], folder, env, one_stream=True)
    if done.code:
        return text.decode(done.out).strip()
    return None


def _has_prek_syntax(config: dict[str, Any]) -> bool:
    """Its built-in hooks, or a glob where pre-commit wants a regular expression."""
    repos = configs.mappings(config, 'repos')
    if any(repo.get('repo') == 'builtin' for repo in repos):
        return True
    hooks = [hook for repo in repos for hook in configs.mappings(repo, 'hooks')]
    return any(
        'glob' in configs.mapping(each, key)
        for each in (config, *hooks)
        for key in ('files', 'exclude')
    )
