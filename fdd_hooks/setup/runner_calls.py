"""Tell which config a call of pre-commit or prek reads, in a git hook or a team's own script."""

from __future__ import annotations

import os
import re
import shlex

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup.git_hooks import Hook

RUN = r'\b(?:pre[-_]commit|prek)"? +(?:run(?! +(?!fdd-)[a-z])|hook-impl)\b'

_DEFAULT = '.pre-commit-config.yaml'
_WORD = r"""(?:'[^']*'|"[^"]*"|[^\s;&|()'"\\])+"""
# pre-commit quotes the flag along with its value.
_CONFIG = re.compile(rf"""(?<!\S)(?:(?:-c|--config)[= ] *({_WORD})|(?='--config=)({_WORD}))""")
_CD = re.compile(rf'(?:^|[\s;&(])cd +({_WORD})')


def config_of_hook(checkout: Checkout, hook: Hook) -> str | None:
    """None where it names none in the repository."""
    if hook.runner():
        path = named_config(hook.text)
    elif found := re.search(rf'(?m)^[^#\n]*?{RUN}', hook.text):
        path = config_of_call(checkout, hook.text[: found.end()], hook.text[found.end() :])
    else:
        path = None
    return in_checkout(checkout, path)


def config_of_call(checkout: Checkout, before: str, after: str) -> str | None:
    """From the code up to `run`, and the rest. None for the default, and where it cannot tell."""
    path = named_config(re.split(r'[\n;&|]', after)[0])
    if path and '$' in path:
        return None
    if folders := _CD.findall(before):
        moved = os.path.join(_unquoted(folders[-1]), path or _DEFAULT)
        # prek, started in a folder, shows its hooks only the files there.
        if os.path.isfile(checkout.path(moved)) and (path or 'prek' not in before):
            return moved
    return path


def in_checkout(checkout: Checkout, path: str | None) -> str | None:
    if path is None:
        return None
    return checkout.relative(os.path.normpath(checkout.path(path)))


def named_config(arguments: str) -> str | None:
    """The value of `-c`, as it is written."""
    found = _CONFIG.search(arguments)
    if found is None:
        return None
    return _unquoted(found[1] or found[2]).removeprefix('--config=')


def _unquoted(word: str) -> str:
    return ''.join(shlex.split(word))
