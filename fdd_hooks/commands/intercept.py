"""The agent hook, for a launcher that found us on PATH: `fdd intercept [CLIENT]`."""

from __future__ import annotations

from fdd_hooks.clients import git_alias
from fdd_hooks.gates.agent import interceptor
from fdd_hooks.setup import pointer


def main(argv: list[str]) -> int:
    """Always 0: clients take some other exit codes for a denial."""
    git_alias.restore_environment()
    interceptor.serve(argv[0] if argv else None)
    pointer.refresh_here()
    return 0
