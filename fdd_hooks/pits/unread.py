"""The settings that a pit loses to a misspelt key or a malformed value.

They only warn where the pit is used, since it loaded before. A pack's author must fix them.
"""

from __future__ import annotations

import difflib

from fdd_hooks.model import Pit, Problem
from fdd_hooks.pits import attribution, within
from fdd_hooks.support.yamldoc import Node

_KEYS = ('exceptions', 'source', within.KEY)
_ONE_SLIP = 0.82  # two swapped letters in six are just over it


def meant_key(key: str, value: Node) -> str | None:
    """A longer word, as `resource` or `exceptions_log` is, is a key of the team's own."""
    if 'except' in key and value.text.strip().lower() in attribution.EXCEPTIONS:
        return 'exceptions'
    candidates = [known for known in _KEYS if len(key) <= len(known) + 1]
    near = difflib.get_close_matches(key, candidates, n=1, cutoff=_ONE_SLIP)
    return near[0] if near else None


def problems(pit: Pit, level: str = 'warning') -> list[Problem]:
    return [Problem(pit.path, line, said, level) for line, said in pit.record.get('unread', ())]
