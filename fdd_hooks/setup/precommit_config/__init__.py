"""Read which of our hook ids the config of pre-commit or prek lists."""

from __future__ import annotations

import os
import shlex
from typing import Any

from fdd_hooks import kinds
from fdd_hooks.model import Trigger
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import git_hooks, hook_ids, runner_calls
from fdd_hooks.setup.generated import launcher
from fdd_hooks.setup.git_hooks import COMMIT, MESSAGE, Hook
from fdd_hooks.support import configs, files, text
from fdd_hooks.support.errors import FileError

YAML_NAMES = ('.pre-commit-config.yaml', '.pre-commit-config.yml')
PREK_TOML = 'prek.toml'
ROOT_NAMES = (*YAML_NAMES, PREK_TOML)


def names(checkout: Checkout) -> list[str]:
    """The configs in use. Where there are two, prek reads the first and pre-commit the second."""
    in_root = _in_root(checkout)
    hook = Hook(git_hooks.folder(checkout), COMMIT)
    named = runner_calls.config_of_hook(checkout, hook)
    if named in in_root or named == YAML_NAMES[0]:
        named = None  # as by default
    if hook.runner() and named:
        return [named]
    if in_root and (hook.runner() or any(our_ids(checkout, path) for path in in_root)):
        return in_root
    if elsewhere := _find_our_ids(checkout) or named:
        return [elsewhere]
    return in_root or [YAML_NAMES[0]]


def nested(checkout: Checkout) -> list[str]:
    """The configs in subfolders, whose hooks prek also runs."""
    query = ('ls-files', '-z', '--cached', '--others', '--exclude-standard', '--')
    return git.fields(git.run(checkout.root, *query, *(f'*/{each}' for each in ROOT_NAMES)))


def config_flag(checkout: Checkout) -> str:
    """What a person adds to a runner's command, for a config that it would not find by itself."""
    path = name(checkout)
    if path in ROOT_NAMES:
        return ''
    return f' -c {shlex.quote(path)}'


def is_toml(path: str) -> bool:
    """Only prek reads such a config."""
    return path.endswith('.toml')


def name(checkout: Checkout) -> str:
    return names(checkout)[0]


def read(checkout: Checkout, path: str) -> dict[str, Any] | None:
    """None when there is none that can be read."""
    data = files.read(checkout.path(path))
    if data is None:
        return None
    try:
        config = configs.parse(text.decode(data), path)
    except FileError:
        return None
    return config if isinstance(config, dict) else None


def all_ids(config: dict[str, Any]) -> list[str]:
    """Every hook's id, ours or not."""
    ids = []
    for repo in configs.mappings(config, 'repos'):
        ids += [hook.get('id') for hook in configs.mappings(repo, 'hooks')]
    return [each for each in ids if isinstance(each, str)]


def listed_ids(checkout: Checkout) -> set[str] | None:
    """Our ids in the config, local or remote; None when there is no config that can be read."""
    return our_ids(checkout, name(checkout))


def pins_us(checkout: Checkout) -> bool:
    """Whether the runner installs a copy for one of our ids, rather than use this machine's."""
    config = read(checkout, name(checkout)) or {}
    for repo in configs.mappings(config, 'repos'):
        for hook in configs.mappings(repo, 'hooks'):
            is_installed = repo.get('repo') != 'local' or hook.get('language') == 'python'
            if is_installed and hook.get('id') in (hook_ids.ALL, *hook_ids.SPLIT):
                return True
    return False


def message_stage_fix(checkout: Checkout, trigger: Trigger) -> str | None:
    """If the trigger reads messages, and the `stages` of its listed hooks leave that stage out."""
    if 'messages' not in kinds.needs([trigger]) or 'commit' not in trigger.gates:
        return None
    repos = configs.mappings(read(checkout, name(checkout)) or {}, 'repos')
    listed = [hook for repo in repos for hook in configs.mappings(repo, 'hooks')]
    ours = [h for h in listed if h.get('id') in (hook_ids.ALL, kinds.hook_id(trigger.kind))]
    if not ours or any(MESSAGE in str(hook.get('stages') or MESSAGE) for hook in ours):
        return None
    return f'Add `{MESSAGE}` to the `stages` of `{ours[0]["id"]}` in {name(checkout)}.'


def _in_root(checkout: Checkout) -> list[str]:
    found = [each for each in YAML_NAMES if os.path.exists(checkout.path(each))][:1]
    if os.path.exists(checkout.path(PREK_TOML)):
        found.insert(0, PREK_TOML)
    return found


def our_ids(checkout: Checkout, path: str) -> set[str] | None:
    config = read(checkout, path)
    if config is None:
        return None
    return {hook_ids.ALL, *hook_ids.SPLIT}.intersection(all_ids(config))


def _find_our_ids(checkout: Checkout) -> str | None:
    """For a clone with no git hook yet. Before the first set-up, any such file is an example."""
    if not os.path.exists(checkout.path(launcher.PATH)):
        return None
    search = ('grep', '-lzE', 'id[^a-z]+fdd-', '--', '*.yaml', '*.yml', '*.toml')
    paths = git.fields(git.ask(checkout.root, *search))
    paths.sort(key=lambda path: path.count('/'))
    return next((path for path in paths if our_ids(checkout, path)), None)
