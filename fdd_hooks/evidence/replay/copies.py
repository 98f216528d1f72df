"""Know a call that several transcripts hold.

A session may be saved more than once, a fork starts with a copy of its parent, and a sub-agent's
calls may be both in its own file and in its parent's.
"""

from __future__ import annotations

from collections import Counter

from fdd_hooks.clients.transcripts import identity
from fdd_hooks.clients.transcripts.records import PastCall


class Copies:
    def __init__(self) -> None:
        self._in_any_session: set[int] = set()
        self._in_session: set[int] = set()
        self._occurrences: Counter[int] = Counter()

    def start_session(self) -> None:
        self._in_session.clear()
        self._occurrences.clear()

    def is_repeated(self, call: PastCall, path: str, folder: str) -> bool:
        """Another transcript of this session had it. `folder` is where the session started."""
        key = self._numbered(hash((folder, identity(call))), path)
        is_known = key in self._in_session
        self._in_session.add(key)
        return is_known

    def is_inherited(self, call: PastCall, folder: str) -> bool:
        """Another session had it. A plain word is no id: only a made-up transcript has one."""
        if not call.id or not call.time or call.id.isalpha():
            return False
        key = self._numbered(hash((folder, call.time, identity(call))), '')
        is_known = key in self._in_any_session
        self._in_any_session.add(key)
        return is_known

    def _numbered(self, key: int, path: str) -> int:
        """What one transcript has twice did happen twice."""
        self._occurrences[hash((key, path))] += 1
        return hash((key, self._occurrences[hash((key, path))]))
