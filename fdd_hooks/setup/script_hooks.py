"""Grant trust to a clone and its script hooks, for `fdd trust` and `fdd init`."""

from __future__ import annotations

import shlex

from fdd_hooks.gates.agent.trust import parts, record
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import trusted_clone


def trust_all(book: Rulebook) -> list[str]:
    """A line for each hook that could not run before."""
    checkout = book.checkout
    trusted_clone.trust(checkout)
    waiting = [script for script in book.script_hooks if record.untrusted(checkout, script)]
    lines = []
    for script in waiting:
        record.grant(checkout, parts.of(checkout, script))
        command = ' '.join([script['command'], *map(shlex.quote, script['args'])])
        lines.append(f'trusted the script hook `{script["name"]}`, which runs: {command}')
    return lines
