"""What is kept of a file's text, so that the lines which a turn adds can be told from the old.

Of a file that may be secret, that is only a short hash of each line.
"""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable
from functools import cached_property

from fdd_hooks import kinds
from fdd_hooks.model import Trigger
from fdd_hooks.pits import personal, rulebook
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo.change import FileContent
from fdd_hooks.support import masking, text

Copy = bytes | list[int]  # the compressed text, or the hashes of its lines
Keep = Callable[[str, FileContent], Copy | None]

LOST_LINE = '(a line of which no copy was kept)'


class Copier:
    def __init__(self, book: Rulebook) -> None:
        self._book = book

    def of_uncommitted(self, path: str, content: FileContent) -> Copy:
        if self._may_be_secret(path, content):
            return line_hashes(content)
        return zlib.compress(content.data or b'', 1)

    def _may_be_secret(self, path: str, content: FileContent) -> bool:
        if self._cannot_tell or masking.is_secret_name(path):
            return True
        if any(kinds.of(trigger).covers(path) for trigger in self._hiding):
            return True
        return masking.holds_key(content.text)

    @cached_property
    def _cannot_tell(self) -> bool:
        """In a home folder any program keeps its tokens, and a broken pit may deny any read."""
        home = os.path.join(os.path.realpath(os.path.expanduser('~')), '')
        holds_home = home.startswith(os.path.join(self._book.checkout.root, ''))
        return holds_home or any(book.has_errors for book in self._books)

    @cached_property
    def _hiding(self) -> list[Trigger]:
        pits = [pit for book in self._books for pit in book.hiding_pits()]
        triggers = [trigger for pit in pits for trigger in pit.triggers]
        return [trigger for trigger in triggers if kinds.of(trigger).denies_reading()]

    @cached_property
    def _books(self) -> list[Rulebook]:
        """The team's and the personal one, since each level has its own state."""
        if self._book.is_personal:
            return [self._book, rulebook.load(self._book.checkout)]
        own = personal.load()
        return [self._book, own.in_checkout(self._book.checkout)] if own else [self._book]


def line_hashes(content: FileContent) -> list[int]:
    return list(map(_hash, content.text.split('\n')))


def size(copy: Copy) -> int:
    """In bytes, as it is stored."""
    return len(copy) if isinstance(copy, bytes) else 5 * len(copy)


def restored(copy: Copy, sources: list[FileContent]) -> bytes:
    """A hash becomes its line again if one of the sources still has that."""
    if isinstance(copy, bytes):
        return zlib.decompress(copy)
    known = {_hash(''): ''}
    for source in sources:
        known.update((_hash(line), line) for line in source.text.split('\n'))
    return text.encode('\n'.join(known.get(each, LOST_LINE) for each in copy))


def _hash(line: str) -> int:
    """31 bits, which are stored in five bytes."""
    return zlib.crc32(text.encode(line)) >> 1
