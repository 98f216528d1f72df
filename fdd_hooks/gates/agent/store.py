"""The files that hold one session's state, which hooks running at once can share."""

from __future__ import annotations

import os
import time

from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KEPT_SESSIONS = 40
_KEPT_SECONDS = 14 * 24 * 3600
_ROUND_SECONDS = 120  # the longest that a client waits for one of our hooks


class Store:
    """A folder for each topic and a file for each key. With no folder, nothing is kept."""

    def __init__(self, folder: str | None) -> None:
        self._folder = folder

    def mark(self, topic: str, key: str) -> bool:
        """Of hooks that race, exactly one is told that it was the first."""
        if not self._prepare(topic):
            return True
        try:
            os.close(os.open(self._path(topic, key), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except OSError as error:
            return not isinstance(error, FileExistsError)
        return True

    def sign(self, topic: str, key: str, name: str) -> list[str]:
        """Add a name to a list, and give those before it, back to the last long pause."""
        if not self._prepare(topic):
            return []
        path = self._path(topic, key)
        try:
            with open(path, 'ab', buffering=0) as file:
                file.write(f'{int(time.time())} {name}\n'.encode())
                end = file.tell()
            names: list[str] = []
            last = 0
            for row in (files.read(path) or b'')[:end].decode().splitlines():
                when, signer = row.split()
                if int(when) - last > _ROUND_SECONDS:
                    names = []
                names.append(signer)
                last = int(when)
        except (OSError, ValueError):
            return []
        return names[:-1]

    def reserve(self, topic: str, key: str) -> str:
        """The path of a mark that another program sets."""
        return self._path(topic, key) if self._prepare(topic) else ''

    def written(self, topic: str, key: str) -> int | None:
        try:
            return os.stat(self._path(topic, key)).st_mtime_ns if self._folder else None
        except OSError:
            return None

    def has(self, topic: str, key: str) -> bool:
        return bool(self._folder) and os.path.exists(self._path(topic, key))

    def write(self, topic: str, key: str, value: object) -> bool:
        if not self._prepare(topic):
            return False
        return files.write_state(self._path(topic, key), files.pack(value), private=True)

    def overwrite(self, topic: str, key: str, value: object) -> None:
        if self._prepare(topic):
            files.overwrite_state(self._path(topic, key), files.pack(value))

    def read(self, topic: str, key: str) -> Any:
        return _load(self._path(topic, key)) if self._folder else None

    def remove(self, topic: str, key: str) -> bool:
        return bool(self._folder) and files.remove(self._path(topic, key))

    def names(self, topic: str) -> list[str]:
        try:
            return os.listdir(f'{self._folder}/{topic}') if self._folder else []
        except OSError:
            return []

    def values(self, topic: str) -> list[Any]:
        if not self._folder:
            return []
        paths = files.oldest_first(f'{self._folder}/{topic}')
        return [value for value in map(_load, paths) if value is not None]

    def clear(self, topic: str) -> None:
        for name in self.names(topic):
            files.remove(f'{self._folder}/{topic}/{name}')

    def clear_starting_with(self, prefix: str) -> None:
        for topic in self.names(''):
            if topic.startswith(prefix):
                self.clear(topic)

    def keep_latest(self, topic: str, count: int) -> None:
        if len(self.names(topic)) > count:
            for path in files.oldest_first(f'{self._folder}/{topic}')[:-count]:
                files.remove(path)

    def siblings(self) -> list[Store]:
        if not self._folder:
            return []
        newest_first = reversed(files.oldest_first(os.path.dirname(self._folder)))
        return [Store(folder) for folder in newest_first if folder != self._folder]

    def prune_siblings(self) -> None:
        if not self._folder:
            return
        newest_first = reversed(files.oldest_first(os.path.dirname(self._folder)))
        for rank, folder in enumerate(newest_first):
            try:
                is_old = time.time() - os.stat(folder).st_mtime > _KEPT_SECONDS
            except OSError:
                continue
            if folder != self._folder and (is_old or rank >= _KEPT_SESSIONS):
                import shutil

                shutil.rmtree(folder, ignore_errors=True)

    def _prepare(self, topic: str) -> bool:
        if not self._folder:
            return False
        if not os.path.isdir(self._folder):
            self.prune_siblings()
        try:
            os.makedirs(f'{self._folder}/{topic}', exist_ok=True)
            os.utime(self._folder)  # a session in use is the last to be pruned
        except OSError:
            return False
        return True

    def _path(self, topic: str, key: str) -> str:
        return f'{self._folder}/{topic}/{files.digest(key)}'


def _load(path: str) -> Any:
    return files.unpack(files.read(path) or b'')
