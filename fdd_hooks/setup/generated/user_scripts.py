"""The user-level launcher and the plugin's. They share some functions, and each is one file."""

from __future__ import annotations

from fdd_hooks.setup import plan

_SHARED = 'user-shared.sh'


def assemble(template: str) -> str:
    _header, _, functions = plan.template(_SHARED).partition('\n\n')
    return plan.template(template).replace(f'# {_SHARED} goes here.\n', functions)
