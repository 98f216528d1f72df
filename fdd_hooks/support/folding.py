"""Compare names as the disk does: Windows and macOS ignore letter case, and macOS Unicode's form.

A process judges one disk, which whoever finds the checkout names with `follow`.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar('T')

is_on = False


def follow(disk_folds: bool) -> None:
    global is_on
    is_on = disk_folds


def without(work: Callable[[], T]) -> T:
    """For what must come out the same on every machine."""
    return assuming(False, work)


def assuming(disk_folds: bool, work: Callable[[], T]) -> T:
    earlier = is_on
    follow(disk_folds)
    try:
        return work()
    finally:
        follow(earlier)


def composed(text: str) -> str:
    """In NFC, where an accented letter is one character."""
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize('NFC', text)


def folded(text: str) -> str:
    """As long as `composed(text)`. Unlike `casefold`, it keeps `ß` from `ss`, as NTFS does."""
    if text.isascii():
        return text.lower()
    # Left to itself, `lower` makes two letters of the first, and ends a word with the second.
    return composed(text).replace('İ', 'i').lower().replace('ς', 'σ')


def key(text: str) -> str:
    """Equal for two names of one file."""
    return folded(text) if is_on else text


def starts_with(path: str, prefixes: tuple[str, ...]) -> bool:
    if is_on:
        return folded(path).startswith(tuple(map(folded, prefixes)))
    return path.startswith(prefixes)


def leads_to(folder: str, prefixes: tuple[str, ...]) -> bool:
    """Whether a path below the folder may start with one of the prefixes."""
    if is_on:
        folder, prefixes = folded(folder), tuple(map(folded, prefixes))
    return folder.startswith(prefixes) or any(prefix.startswith(folder) for prefix in prefixes)
