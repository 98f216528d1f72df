"""Keep lines in numbered files in the git directory, for any number of writers at once.

A writer appends to the file with the highest number, and starts the next when that is full. No file
is ever renamed or rewritten, so writers need no lock, and a race loses no line.
"""

from __future__ import annotations

import os
import stat

from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.repo.checkout import Checkout

FILE_BYTES = 512 * 1024
KEPT_FILES = 4
_PREFIX = 'log-'
_SUFFIX = '.jsonl'


def append(checkout: Checkout, lines: bytes) -> None:
    """Raises OSError if the lines could not be written."""
    numbers = _numbers(checkout)
    if not numbers:
        os.makedirs(checkout.shared_state(''), exist_ok=True)
    number = max(numbers, default=1)
    if not _has_room(_path(checkout, number)):
        number += 1
    for old in numbers:
        if old <= number - KEPT_FILES:
            files.remove(_path(checkout, old))
    flags = os.O_RDWR | os.O_APPEND | os.O_CREAT | getattr(os, 'O_BINARY', 0)
    descriptor = os.open(_path(checkout, number), flags, 0o600)
    try:
        if _ends_in_mid_line(descriptor):  # as after a full disk
            lines = b'\n' + lines
        os.write(descriptor, lines)
    finally:
        os.close(descriptor)


def paths(checkout: Checkout) -> list[str]:
    """The oldest first."""
    return [_path(checkout, number) for number in sorted(_numbers(checkout))]


def has_dropped_lines(checkout: Checkout) -> bool:
    return min(_numbers(checkout), default=1) > 1


def _numbers(checkout: Checkout) -> list[int]:
    try:
        names = os.listdir(checkout.shared_state(''))
    except OSError:
        return []
    ours = (name for name in names if name.startswith(_PREFIX) and name.endswith(_SUFFIX))
    middles = (name.removeprefix(_PREFIX).removesuffix(_SUFFIX) for name in ours)
    return [int(middle) for middle in middles if middle.isdecimal()]


def _path(checkout: Checkout, number: int) -> str:
    return checkout.shared_state(f'{_PREFIX}{number}{_SUFFIX}')


def _has_room(path: str) -> bool:
    """A folder, a pipe or a link in the file's place has none, and so is passed over."""
    try:
        info = os.lstat(path)
    except FileNotFoundError:
        return True
    return stat.S_ISREG(info.st_mode) and info.st_size < FILE_BYTES


def _ends_in_mid_line(descriptor: int) -> bool:
    size = os.fstat(descriptor).st_size
    if not size:
        return False
    os.lseek(descriptor, size - 1, os.SEEK_SET)
    return os.read(descriptor, 1) != b'\n'
