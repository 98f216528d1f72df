"""The files that hold one session's state, which hooks running at once can share.

All of it may be deleted or unwritable: no verdict on a tool call rests on it, except that an order
rule then asks for another run or read. It holds copies of uncommitted files, so only its owner can
read it. Features use it through `topics.py`.
"""

from __future__ import annotations

import os
import time

from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.repo.checkout import Checkout

FOR_ONE_TURN = 'turn-'  # starts the name of a topic that the next turn clears
_KEPT_SESSIONS = 40
_KEPT_SECONDS = 14 * 24 * 3600


class Session:
    """A folder for each topic and a file for each key. With no folder, nothing is kept."""

    def __init__(self, home: Checkout | None, session_id: str) -> None:
        self._folder = home.shared_state(f'sessions/{files.digest(session_id)}') if home else None
        self._others: list[Session] | None = None

    def start_turn(self) -> None:
        self.write('session', 'turn', time.time_ns())
        for topic in self.names(''):
            if topic.startswith(FOR_ONE_TURN):
                self.clear(topic)

    def turn_id(self) -> str:
        return str(self.read('session', 'turn'))

    def is_writable(self) -> bool:
        return self.write('session', 'writable', True)

    def mark(self, topic: str, key: str) -> bool:
        """Of hooks that race, exactly one is told that it was the first."""
        if not self._prepare(topic):
            return True
        try:
            os.close(os.open(self._path(topic, key), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except OSError as error:
            return not isinstance(error, FileExistsError)
        return True

    def reserve(self, topic: str, key: str) -> str:
        """The path of a mark that another program sets."""
        return self._path(topic, key) if self._prepare(topic) else ''

    def read_bytes(self, topic: str, key: str) -> bytes | None:
        return files.read(self._path(topic, key)) if self._folder else None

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

    def read(self, topic: str, key: str) -> object:
        return _load(self._path(topic, key)) if self._folder else None

    def remove(self, topic: str, key: str) -> bool:
        return bool(self._folder) and files.remove(self._path(topic, key))

    def names(self, topic: str) -> list[str]:
        try:
            return os.listdir(f'{self._folder}/{topic}') if self._folder else []
        except OSError:
            return []

    def values(self, topic: str) -> list[object]:
        if not self._folder:
            return []
        paths = files.oldest_first(f'{self._folder}/{topic}')
        return [value for value in map(_load, paths) if value is not None]

    def clear(self, topic: str) -> None:
        for name in self.names(topic):
            files.remove(f'{self._folder}/{topic}/{name}')

    def keep_latest(self, topic: str, count: int) -> None:
        if len(self.names(topic)) > count:
            for path in files.oldest_first(f'{self._folder}/{topic}')[:-count]:
                files.remove(path)

    def others(self) -> list[Session]:
        """The repository's other sessions, the latest first."""
        if self._others is None:
            folders = [each for each in self._all_folders() if each != self._folder]
            self._others = list(map(Session._in_folder, folders))
        return self._others

    def prune_others(self) -> None:
        for rank, folder in enumerate(self._all_folders()):
            try:
                is_old = time.time() - os.stat(folder).st_mtime > _KEPT_SECONDS
            except OSError:
                continue
            if folder != self._folder and (is_old or rank >= _KEPT_SESSIONS):
                import shutil

                shutil.rmtree(folder, ignore_errors=True)

    @staticmethod
    def _in_folder(folder: str) -> Session:
        session = Session(None, '')
        session._folder = folder
        return session

    def _all_folders(self) -> list[str]:
        """Those of the repository's sessions, the latest first."""
        if not self._folder:
            return []
        return list(reversed(files.oldest_first(os.path.dirname(self._folder))))

    def _prepare(self, topic: str) -> bool:
        if not self._folder:
            return False
        folder = f'{self._folder}/{topic}'
        try:
            if not os.path.isdir(folder):
                if not os.path.isdir(self._folder):
                    self.prune_others()
                os.makedirs(folder, exist_ok=True)
            os.utime(self._folder)  # a session in use is the last to be pruned
        except OSError:
            return False
        return True

    def _path(self, topic: str, key: str) -> str:
        return f'{self._folder}/{topic}/{files.digest(key)}'


def _load(path: str) -> object:
    return files.unpack(files.read(path) or b'')
