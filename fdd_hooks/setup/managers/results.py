"""What a manager hands to `init` and `doctor`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from fdd_hooks.setup import plan


@dataclass
class Wiring:
    renews: bool = False  # whether a call of ours that needs the launcher on disk is rewritten
    changes: plan.Plan = field(default_factory=dict)  # to the team's files, not yet written
    executables: list[str] = field(default_factory=list)  # those among them that git must run
    hooks: list[str] = field(default_factory=list)  # the git hooks written, as absolute paths
    notes: list[str] = field(default_factory=list)
    left_to_do: list[str] = field(default_factory=list)  # what only a person can wire in


class Route(NamedTuple):
    argv: list[str]  # at the message stage, the file's name is added
    shown: str
    doubt: str = ''  # why a commit may get through although the probe is stopped
    runs_listed_ids: bool = True  # False where the call names one id itself


class Unreached(Exception):
    """A git hook that does not check the pits."""

    def __init__(self, finding: str, advice: str) -> None:
        super().__init__(f'{finding}. {advice}')
        self.finding = finding
        self.advice = advice
