"""Keep what was read from a file in the git directory. Parsing takes most of a report's time."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable
from typing import TypeVar, cast

from fdd_hooks.pits import cache as pit_cache
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files, shortcuts, text

T = TypeVar('T')


class Cache:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        changed = os.stat(os.path.dirname(__file__)).st_mtime_ns
        self._product = f'{pit_cache.product()} {changed}'

    def get(self, path: str, source: str, read: Callable[[], T]) -> T:
        """`read` gives plain data that follows from the file's path and source."""
        if shortcuts.judges_all():
            return read()
        key = hashlib.sha256(text.encode(f'{self._product}\0{path}\0{source}')).digest()
        place = self._checkout.state(f'coverage/{files.digest(path)}')
        kept_key, value = files.unpack(files.read(place) or b'') or (None, None)
        if kept_key != key:
            value = read()
            files.write_state(place, files.pack((key, value)))
        return cast(T, value)
