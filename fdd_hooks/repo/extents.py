"""Measure a file a piece at a time, so that a huge one is never in memory."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

PIECE = 1 << 20  # bytes
_HEAD = 1024  # enough to tell text from binary


class Extent:
    """What one pass over a file's bytes shows."""

    def __init__(self, size: int, lines: int, crlfs: int = 0, head: bytes = b'') -> None:
        self.size = size
        self.lines = lines  # the last counts even if nothing ends it
        self.crlfs = crlfs
        self.head = head

    @classmethod
    def of(cls, pieces: Iterable[bytes]) -> Extent:
        size = lines = crlfs = 0
        head = last = b''
        for piece in filter(None, pieces):
            head += piece[: _HEAD - len(head)]
            size += len(piece)
            lines += piece.count(b'\n')
            crlfs += piece.count(b'\r\n')
            if last + piece[:1] == b'\r\n':
                crlfs += 1
            last = piece[-1:]
        if last not in (b'', b'\n'):
            lines += 1
        return cls(size, lines, crlfs, head)


def on_disk(path: str) -> Extent | None:
    """None for all but a regular file that can be read."""
    if os.path.islink(path) or not os.path.isfile(path):
        return None
    try:
        with open(path, 'rb') as file:
            return Extent.of(iter(lambda: file.read(PIECE), b''))
    except OSError:
        return None
