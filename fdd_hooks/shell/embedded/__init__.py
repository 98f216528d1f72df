"""Where a repository's files hold shell commands."""

from __future__ import annotations

import importlib

from fdd_hooks.shell.embedded.detect import script_kind
from fdd_hooks.shell.embedded.snippet import Snippet

__all__ = ['KINDS', 'Snippet', 'script_kind', 'snippets']

# Each names a module here with `snippets(text)`, imported on demand for the agent hook's sake.
KINDS = (
    'shell',
    'powershell',
    'makefile',
    'justfile',
    'dockerfile',
    'github',
    'gitlab',
    'package_json',
)


def snippets(kind: str, text: str) -> list[Snippet]:
    """The shell source in a file of that kind, in file order. Line ends must be LF."""
    found: list[Snippet] = importlib.import_module(f'{__name__}.{kind}').snippets(text)
    distinct = {
        (tuple(each.lines), each.text, each.is_powershell, each.folder): each
        for each in found
        if each.text.strip()
    }
    return sorted(distinct.values(), key=lambda each: (each.lines[0], each.text))
