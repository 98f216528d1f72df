"""Keep the parsed rule files in the git directory: a summary, then one entry for each file.

Every part carries a checksum, so a damaged cache reads as no cache.
"""

from __future__ import annotations

import io
import os
import sys

from fdd_hooks import __version__
from fdd_hooks.support import files
from fdd_hooks.support.shortcuts import judges_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.pits.records import ParsedFile, Summary
    from fdd_hooks.repo.checkout import Checkout

_KEPT_COPIES = 4  # one each for the copies of the product that take turns in a repository
_LENGTH = 4  # the bytes at the start of the file, which give the summary's length


class Cache:
    def __init__(self, checkout: Checkout, variant: str = '') -> None:
        self._file: io.FileIO | io.BytesIO = io.BytesIO()
        # Release 0.2 takes a cache without this prefix for a sign of trust.
        self.path = checkout.state(f'cache/v2-{files.digest(product() + variant)}')
        self.summary: Summary | None = None
        if judges_all():
            return
        try:
            self._file = _unchanging(self.path)
            size = self._file.seek(0, os.SEEK_END)
        except OSError:
            return
        length = int.from_bytes(self._read(0, _LENGTH), 'big')
        self._entries_start = _LENGTH + length
        if length <= size:
            self.summary = files.unpack(self._read(_LENGTH, length))

    def __del__(self) -> None:
        self._file.close()

    def entry(self, number: int) -> ParsedFile | None:
        assert self.summary
        start, end = self.summary['offsets'][number : number + 2]
        packed = self._read(self._entries_start + start, end - start)
        entry: ParsedFile | None = files.unpack(packed)
        return entry

    def save(self, summary: Summary, entries: list[ParsedFile]) -> None:
        if judges_all():
            return
        packed = [files.pack(entry) for entry in entries]
        offsets = [0]
        for entry in packed:
            offsets.append(offsets[-1] + len(entry))
        head = files.pack({**summary, 'offsets': offsets})
        files.write_state(self.path, b''.join([len(head).to_bytes(_LENGTH, 'big'), head, *packed]))
        for old in files.oldest_first(os.path.dirname(self.path))[:-_KEPT_COPIES]:
            files.remove(old)

    def _read(self, offset: int, size: int) -> bytes:
        try:
            self._file.seek(offset)
            return self._file.read(size)
        except OSError:
            return b''


def _unchanging(path: str) -> io.FileIO | io.BytesIO:
    """The entries must match the summary, even if another hook replaces the file."""
    if os.name == 'nt':  # where nobody could replace a file that is held open
        return io.BytesIO(files.read(path) or b'')
    return io.FileIO(path)


def product() -> str:
    """Tells this copy from any other, even an upgrade in place that kept the version."""
    package = os.path.dirname(os.path.dirname(__file__))
    programs = os.path.dirname(sys.executable)  # changes when an extra comes or goes
    kinds = f'{package}/kinds'
    parts = (__file__, package, f'{package}/pits', kinds, f'{kinds}/shared', programs)
    # Windows gives the time of creation as `ctime`.
    times = [(info.st_ctime_ns, info.st_mtime_ns) for info in map(os.stat, parts)]
    return f'{__version__} {sys.version} {package} {times}'
