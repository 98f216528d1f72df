"""Read counts and sizes as people type them."""

from __future__ import annotations

import re
from fractions import Fraction

_NUMBER = r'(\d{1,3}(?:[,_ ]\d{3}){1,5}|\d[\d_]{0,17})'
_LINES = re.compile(rf'{_NUMBER}\s*(?:lines?)?', re.ASCII | re.IGNORECASE)
_BYTES = re.compile(
    rf'{_NUMBER}(?:\s*(?:b|bytes?)?|(\.\d{{1,9}})?\s*([kmg])(?:i?b)?)', re.ASCII | re.IGNORECASE
)
# As git and pre-commit's check-added-large-files have them.
_UNITS = {'': 1, 'k': 1 << 10, 'm': 1 << 20, 'g': 1 << 30}


def of_lines(typed: str) -> int | None:
    match = _LINES.fullmatch(typed.strip())
    return _whole(match[1]) if match else None


def of_bytes(typed: str) -> int | None:
    match = _BYTES.fullmatch(typed.strip())
    if match is None:
        return None
    whole, decimals, unit = match.groups('')
    return int((_whole(whole) + Fraction(decimals or 0)) * _UNITS[unit.lower()])


def _whole(digits: str) -> int:
    return int(re.sub(r'\D', '', digits))
