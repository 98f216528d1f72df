"""What doctor found out about one thing."""

from __future__ import annotations

from typing import Literal, NamedTuple

Level = Literal['ok', 'hint', 'warn', 'FAIL']


class Diagnosis(NamedTuple):
    level: Level
    subject: str
    finding: str
    advice: str = ''  # the fix, after any output that explains the fault
