"""Line up rows of text for a terminal."""

from __future__ import annotations

from collections.abc import Container

from fdd_hooks.support import text

_WIDEST_PADDING = 44  # one very long cell must not push every row out


def render(
    rows: list[list[str]], right_aligned: Container[int] = (), widest: int = _WIDEST_PADDING
) -> str:
    shown = [[text.printable(cell) for cell in row] for row in rows]
    columns = zip(*shown, strict=True)
    widths = [min(max(map(len, column)), widest) for column in columns]
    lines = []
    for row in shown:
        cells = []
        for index, (cell, width) in enumerate(zip(row, widths, strict=True)):
            cells.append(cell.rjust(width) if index in right_aligned else cell.ljust(width))
        lines.append(text.inert('  '.join(cells).rstrip()))
    return '\n'.join(lines)
