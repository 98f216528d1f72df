"""Tell whether `git commit` in a checkout runs us. In doubt it does not, which only costs time."""

from __future__ import annotations

import os
import re

from fdd_hooks.gates import switches
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files, shell_code, text

_DIRECT = r'\.fdd/launch\.sh|\bfdd(-hooks)? +hook\b'
_LISTED = rf'\bfdd-[a-z]|{_DIRECT}'  # by a hook id too
# How a hook starts a manager, and the files in which that manager may list us.
_MANAGERS = {
    r'\b(pre[-_]commit|prek)\b.*\b(run|hook-impl)\b|\bhook-impl\b': (
        '.pre-commit-config.yaml',
        '.pre-commit-config.yml',
        'prek.toml',
    ),
    r'\blefthook\b': tuple(
        f'{stem}.{extension}'
        for stem in ('lefthook', '.lefthook', '.config/lefthook')
        for extension in ('yml', 'yaml', 'json', 'jsonc', 'toml')
    ),
}


def calls_us(checkout: Checkout) -> bool:
    if switches.hooks_off(os.environ) or 'fdd' in ' '.join(switches.skipped_ids(os.environ)):
        return False
    code = _hook_code(checkout)
    if re.search(_DIRECT, code):
        return True
    for start, configs in _MANAGERS.items():
        if re.search(start, code):
            return any(re.search(_LISTED, _code_in(checkout.path(config))) for config in configs)
    return False


def _hook_code(checkout: Checkout) -> str:
    path = checkout.path(
        git.line(checkout.root, 'rev-parse', '--git-path', 'hooks/pre-commit') or ''
    )
    if not os.access(path, os.X_OK):
        return ''
    folder = os.path.dirname(path)
    if os.path.basename(folder) == '_':  # husky's stub, which runs the script one folder up
        path = os.path.join(os.path.dirname(folder), 'pre-commit')
    return _code_in(path)


def _code_in(path: str) -> str:
    return shell_code.without_comments(text.decode(files.read(path) or b''))
