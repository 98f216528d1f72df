"""The sizes that an example gives in place of a file's text, as in `create a.py 501 lines`."""

from __future__ import annotations

import re
from typing import NamedTuple

from fdd_hooks.repo.change import FileContent
from fdd_hooks.repo.extents import Extent
from fdd_hooks.support import amounts

_NUMBER = r'\d[\d_,.]*'
_UNIT = r' ?(?:lines?|bytes?|b|[kmg]i?b?)'
_SIZES = re.compile(
    rf'(?:^|:? )(?:from +(?P<old>{_NUMBER})(?P<old_unit>{_UNIT})? +to +)?'
    rf'(?P<new>{_NUMBER})(?P<unit>{_UNIT})$',
    re.IGNORECASE,
)


class Sizes(NamedTuple):
    old: Extent  # with no `from`, the file was empty
    new: Extent


def split(written: str) -> tuple[str, Sizes | None]:
    """The words before the sizes that end a text, and those sizes."""
    if match := _SIZES.search(written):
        new = _extent(match['new'], match['unit'])
        old = _extent(match['old'] or '0', match['old_unit'] or match['unit'])
        if old and new:
            return written[: match.start()].rstrip(), Sizes(old, new)
    return written, None


def file_of(extent: Extent) -> FileContent:
    return FileContent(lambda: b'', measure=lambda: extent)


def _extent(number: str, unit: str) -> Extent | None:
    """Lines are empty ones, and bytes are all on one line."""
    if (lines := amounts.of_lines(number + unit)) is not None:
        return Extent(lines, lines)
    if (size := amounts.of_bytes(number + unit)) is not None:
        return Extent(size, min(size, 1))
    return None
