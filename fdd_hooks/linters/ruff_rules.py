"""ruff's rules, and which of them a selector names."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from fdd_hooks.linters import configs

_TABLE = configs.rule_table('ruff')
VERSION = configs.version(_TABLE['version'])
EXACT = 100  # the specificity of a rule's own code or name

# ruff has no command that lists its redirects.
RENAMED_LINTERS = {
    'IC': 'ICN', 'PDV': 'PD', 'R': 'RET', 'TCH': 'TC', 'TRIO': 'ASYNC', 'TYP': 'TC', 'U': 'UP',
}  # fmt: skip
REDIRECTS = {
    'C9': 'C90', 'T1': 'T10', 'T2': 'T20', 'TRIO': 'ASYNC1', 'TCH006': 'TC010',
    'I2': 'TID2', 'I25': 'TID25', 'I252': 'TID252', 'M': 'RUF100', 'M001': 'RUF100',
    'PGH001': 'S307', 'PGH002': 'G010', 'PIE802': 'C419', 'PLR1701': 'SIM101',
    'PLW0117': 'PLW0177', 'PLW0130': 'B033', 'RUF004': 'B026', 'RUF011': 'B035',
    'RUF025': 'C420', 'RUF035': 'S704', 'SIM111': 'SIM110', 'TRY200': 'B904', 'TRY302': 'TRY203',
    'T001': 'FIX001', 'T002': 'FIX002', 'T003': 'FIX003', 'T004': 'FIX004',
}  # fmt: skip
# With both on, ruff drops the first.
YIELDS_TO = {'D203': 'D211', 'D213': 'D212'}


class RuffRule(NamedTuple):
    code: str  # `-` for a rule that has only a name
    name: str
    category: str = ''
    flags: Sequence[str] = ()  # preview, default, preview-default and not-CONVENTION
    removed_in: str = ''

    @property
    def label(self) -> str:
        return self.name if self.code == '-' else self.code

    def specificity(self, selector: str) -> int | None:
        """How narrowly a selector names this rule; None if it does not."""
        selector = redirected(selector)
        if selector in (self.code, self.name):
            return EXACT
        if selector == 'ALL':
            return 0
        if selector == self.category:
            return 1
        # `T` takes in T201 but not TD001; only Pylint's prefix stops among the letters.
        same_linter = _letters(selector) == _letters(self.code) or selector == 'PL'
        if same_linter and self.code.startswith(selector):
            return 1 + len(selector)
        return None


ALL = [RuffRule(**row) for row in _TABLE['rules']]


def named_by(selector: str) -> list[RuffRule]:
    return [rule for rule in ALL if rule.specificity(selector) is not None]


@cache
def redirected(selector: str) -> str:
    letters = _letters(selector)
    renamed = RENAMED_LINTERS.get(letters, letters) + selector[len(letters) :]
    return REDIRECTS.get(selector, renamed)


def _letters(code: str) -> str:
    return code.rstrip('0123456789')
