"""Whose uncommitted work a file holds: the agent may discard its own, but not the person's."""

from __future__ import annotations

from fdd_hooks.gates.agent.topics import Record, Values
from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from fdd_hooks.gates.agent.session import Session


class _Uncommitted(Record):
    paths: set[str]


_AT_TURN_START = Values('uncommitted', _Uncommitted, for_one_turn=True)  # by root
_AGENTS_VERSIONS = Values('blamed', str)  # a digest, by absolute path


def note_turn_start(session: Session, root: str, uncommitted: Iterable[str]) -> None:
    _AT_TURN_START.write(session, root, _Uncommitted(paths=set(uncommitted)))


def note_agents_version(session: Session, path: str) -> None:
    """The file, as it is now, holds no uncommitted work of the person's."""
    _AGENTS_VERSIONS.write(session, path, _digest(path))


def is_agents_version(session: Session, path: str, digest: str | None) -> bool:
    return digest is not None and digest == _AGENTS_VERSIONS.read(session, path)


class Authorship:
    """Answers for many files at once. Where no turn is watched, a file is known to be neither's."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._at_turn_start: dict[str, _Uncommitted | None] = {}

    def is_agents(self, root: str, path: str) -> bool:
        uncommitted = self._uncommitted_in(root)
        if uncommitted and path not in uncommitted.paths:
            return True
        absolute = f'{root}/{path}'
        return is_agents_version(self._session, absolute, _digest(absolute))

    def is_persons(self, root: str, path: str) -> bool:
        return self._uncommitted_in(root) is not None and not self.is_agents(root, path)

    def _uncommitted_in(self, root: str) -> _Uncommitted | None:
        if root not in self._at_turn_start:
            self._at_turn_start[root] = _AT_TURN_START.read(self._session, root)
        return self._at_turn_start[root]


def _digest(path: str) -> str:
    return files.digest(files.read(path) or b'')
