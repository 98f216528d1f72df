"""What doctor found out about one thing."""

from __future__ import annotations

from typing import Literal, NamedTuple


class Diagnosis(NamedTuple):
    level: Literal['ok', 'hint', 'warn', 'FAIL']
    subject: str
    finding: str
    advice: str = ''  # the fix, after any output that explains the fault
