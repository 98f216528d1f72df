"""An example that gives a file's size in place of its text, as in `create a.py 501 lines`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from fdd_hooks.kinds.shared import example_case
from fdd_hooks.kinds.shared.example_case import Edit, ExampleCase
from fdd_hooks.repo.change import Change, FileContent
from fdd_hooks.repo.extents import Extent
from fdd_hooks.support import amounts

_NUMBER = r'\d[\d_,.]*'
_UNIT = r' ?(?:lines?|bytes?|b|[kmg]i?b?)'
_EXAMPLE = re.compile(
    r'(?:(?P<step>(?:create|update) +\S.*?):? +)??'
    rf'(?:from +(?P<old>{_NUMBER})(?P<old_unit>{_UNIT})? +to +)?'
    rf'(?P<new>{_NUMBER})(?P<unit>{_UNIT})',
    re.IGNORECASE,
)


@dataclass
class _SizedEdit(Edit):
    old: Extent | None = None
    new: Extent | None = None

    def change(self) -> Change:
        before = [_file_of(self.old)] if self.old else []
        return Change.between(self.path, before, _file_of(self.new))


def case_of(example: str, sample_path: str | None) -> ExampleCase | None:
    """With no step, it is about the sample path. With no `from`, the file had nothing."""
    match = _EXAMPLE.fullmatch(example.strip())
    if match is None:
        return None
    path = sample_path
    if match['step']:
        steps = example_case.of_steps(match['step'])
        path = steps.edits[0].path if steps else None
    new = _extent(match['new'], match['unit'])
    old = _extent(match['old'] or '0', match['old_unit'] or match['unit'])
    if not (path and old and new):
        return None
    return ExampleCase([_SizedEdit('update', path, old=old, new=new)])


def _extent(number: str, unit: str) -> Extent | None:
    """Lines are empty ones, and bytes are all on one line."""
    if (lines := amounts.of_lines(number + unit)) is not None:
        return Extent(lines, lines)
    if (size := amounts.of_bytes(number + unit)) is not None:
        return Extent(size, min(size, 1))
    return None


def _file_of(extent: Extent | None) -> FileContent:
    return FileContent(lambda: b'', measure=lambda: extent)
