"""Which script hooks may run here. Checking out someone's branch must not run its scripts.

The record of trust is one empty file in the git directory for each part, named by its hash.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from fdd_hooks.gates.agent.trust import parts
from fdd_hooks.gates.agent.trust.parts import Part
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files

if TYPE_CHECKING:
    from fdd_hooks.pits.records import ScriptHook


def untrusted(checkout: Checkout, script: ScriptHook) -> list[Part]:
    """What keeps the hook from running. A part that proves sound is recorded on the way."""
    unknown = [p for p in parts.of(checkout, script) if not os.path.exists(_path(checkout, p))]
    if not unknown:
        return []
    from fdd_hooks.gates.agent.trust.origins import Origins

    origins = Origins(checkout)
    remaining = []
    for part in unknown:
        if origins.vouch_for(part):
            files.write_state(_path(checkout, part), b'')
        else:
            remaining.append(part)
    return remaining


def grant(checkout: Checkout, some_parts: list[Part]) -> None:
    for part in some_parts:
        files.write(_path(checkout, part), b'')


def describe(some_parts: list[Part]) -> str:
    names = (f'its entry in {p.path}' if p.form == 'entry' else p.path for p in some_parts)
    return ' and '.join(names)


def _path(checkout: Checkout, part: Part) -> str:
    return checkout.shared_state(f'trusted/{part.digest()}')
