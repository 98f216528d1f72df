"""Work out what the files and the base were when a call was made."""

from __future__ import annotations

import bisect
import os
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

from fdd_hooks.clients.event import Edit
from fdd_hooks.evidence.replay.setting import PastCheckout
from fdd_hooks.gates.agent.predict.effects import PredictedEffects
from fdd_hooks.pits import layout
from fdd_hooks.repo import base as bases
from fdd_hooks.repo import git
from fdd_hooks.repo.change import Change, FileContent, link_renames
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.history import GitHistory, first_names
from fdd_hooks.repo.objects import Objects
from fdd_hooks.support import files, text

_MOST_FILES = 1000
_MOST_TEXTS = 100


class _Landing(NamedTuple):
    """A commit of the base branch itself."""

    time: int
    commit: str


class _Texts(NamedTuple):
    """None where the file was absent, or the transcript lacks its text."""

    first: bytes | None  # as the session met it
    latest: bytes | None


class Timeline:
    """What git knows, for all sessions."""

    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.root = checkout.root
        self.objects = Objects(self.root)
        self.entries = lru_cache(maxsize=256)(git.folder_entries)

    def holds(self, commit: str | None, path: str) -> bool:
        folder = path.rpartition('/')[0]
        return commit is not None and path in self.entries(self.root, commit, folder)

    def base_at(self, time: float) -> str | None:
        """None where the history does not reach back that far."""
        count = bisect.bisect(self._landings, time, key=lambda landing: landing.time)
        return self._landings[count - 1].commit if count else None

    @cached_property
    def todays_base(self) -> bases.Base:
        return bases.find(self.checkout)

    @cached_property
    def _landings(self) -> list[_Landing]:
        if not (tip := self.todays_base.tip):
            return []
        options = ('--first-parent', '--timestamp', '--reverse')
        listing = git.run(self.root, 'rev-list', *options, tip).decode()
        rows = map(str.split, listing.splitlines())
        landings = [_Landing(int(time), commit) for time, commit in rows]
        return sorted(landings, key=lambda landing: landing.time)


class SessionHistory(GitHistory):
    """The history as one session met it. `time` and `effects` are those of its current call."""

    time: float
    effects: PredictedEffects

    def __init__(self, checkout: PastCheckout, timeline: Timeline) -> None:
        super().__init__(checkout.root, lambda: timeline.todays_base)
        self.checkout = checkout
        self.timeline = timeline
        self._done: dict[str, str] = {}  # what the session has done to each file, as an operation
        self._texts: dict[str, _Texts] = {}  # of the files that it has changed last
        self._moves: list[tuple[str, str]] = []  # each old and new name

    def remember(self, effects: PredictedEffects) -> None:
        """Of a call that succeeded."""
        self._moves = (self._moves + _moves_of(effects))[-_MOST_FILES:]
        for change in effects.changes():
            was_created = self._done.pop(change.path, None) == 'create' and change.after
            self._done[change.path] = 'create' if was_created else change.op
            earlier = self._texts.pop(change.path, None)
            first = earlier.first if earlier else effects.originals.get(change.path)
            self._texts[change.path] = _Texts(first, self._whole_text(change, effects))
        for known, most in ((self._done, _MOST_FILES), (self._texts, _MOST_TEXTS)):
            while len(known) > most:
                del known[next(iter(known))]

    def _whole_text(self, change: Change, effects: PredictedEffects) -> bytes | None:
        return effects.whole_contents[change.path]() if change.after else None

    def before_edit(self, path: str, edit: Edit, *, has_run: bool) -> bytes:
        """The text that the session left, or else today's with the edit taken back.

        It gains any old text of the edit that it lacks.
        """
        latest = self.latest(path)
        content = text.decode_as_git(latest or files.read(self.checkout.path(path)) or b'')
        for old, new in edit.hunks:
            if latest and old in content:
                continue
            if has_run and new and new in content:
                content = content.replace(new, old, -1 if edit.replaces_all else 1)
            elif old not in content:
                content += f'\n{old}\n'
        return text.encode(content)

    def latest(self, path: str) -> bytes | None:
        return self._texts[path].latest if path in self._texts else None

    def original(self, path: str, new_content: Callable[[], bytes | None] | None) -> bytes | None:
        """A guess, for a file whose text the transcript lacks. None if there was no such file."""
        if not self._existed(path):
            return None
        if latest := self.latest(path):
            return latest
        today = files.read(self.checkout.path(path))
        if today is not None and not (new_content and new_content() == today):
            return today
        base = self.timeline.base_at(self.time)  # the file is gone, or is as the call left it
        return (base and self.timeline.objects.find(base, path)) or b''

    def files_at(self, path: str) -> list[str]:
        """Those that a path stood for. If none is known, it may have been an ignored file."""
        known = list(self._done)
        if base := self.timeline.base_at(self.time):
            listing = ('ls-tree', '-r', '-z', '--name-only', base, '--', git.literal(path))
            known += git.fields(git.run(self.root, *listing))
        inside = [each for each in dict.fromkeys(known) if f'{each}/'.startswith(f'{path}/')]
        return list(filter(self._existed, inside)) if inside else [path]

    def knows_nothing_of(self, path: str) -> bool:
        return path not in self._done and bool(self.ignored([path]))

    def lacks_text_of(self, path: str) -> bool:
        """An ignored file that the session has not removed, nor given a text that is known."""
        is_known = self._done.get(path) == 'delete' or self.latest(path) is not None
        return not is_known and bool(self.ignored([path]))

    def _existed(self, path: str) -> bool:
        if path in self._done:
            return self._done[path] != 'delete'
        if self._is_older_than_call(path):
            return True
        base = self.timeline.base_at(self.time)
        if self.timeline.holds(base, path):
            return True
        exists = os.path.lexists(self.checkout.path(path))
        return exists and (base is None or bool(self.ignored([path])))

    def _is_older_than_call(self, path: str) -> bool:
        try:
            return os.lstat(self.checkout.path(path)).st_mtime < self.time
        except OSError:
            return False

    def ignored(self, paths: list[str]) -> set[str]:
        return self.checkout.ignored(paths)

    def base_contains(self, path: str) -> bool:
        if path.startswith(f'{layout.ACKS}/') and not self._is_older_than_call(path):
            return True  # so it is spent: an ack does not excuse what came before it
        if base := self.timeline.base_at(self.time):
            return self.timeline.holds(base, path)
        return self._done.get(path) != 'create' and super().base_contains(path)

    def files_at_fork(self, folder: str) -> dict[str, FileContent]:
        return {}  # an ack that is merged today may have been in force then

    def is_as_in_base(self, path: str) -> bool:
        _, content = self.effects.writes[path]
        if content is None:
            return not self.base_contains(path) and git.is_committed(self.root, path)
        whole_content = self.effects.whole_contents.get(path)
        data = whole_content() if whole_content else None
        base = self.timeline.base_at(self.time)
        if data is None or base is None or data == self.effects.originals.get(path):
            return False
        return data == self.timeline.objects.find(base, path)

    def committed(self, path: str) -> FileContent | None:
        """A file that git had is taken to have had no uncommitted lines."""
        base = self.timeline.base_at(self.time)
        was_there = self.timeline.holds(base, path) if base else git.is_committed(self.root, path)
        return _content(self.effects.originals.get(path)) if was_there else None

    def changes_since_base(self) -> list[Change]:
        """Those of the session, with its current call."""
        afters: dict[str, FileContent | None] = {}
        for path, op in self._done.items():
            afters[path] = None if op == 'delete' else _content(self.latest(path))
        afters |= {change.path: change.after for change in self.effects.changes()}
        changes = []
        for path, after in afters.items():
            before = self._at_fork(path)
            if before or after:
                changes.append(Change.between(path, before, after))
        return link_renames(changes)

    def old_names(self) -> dict[str, str]:
        """The session's own moves. Those of today's branch may have come later."""
        return first_names(self._moves + _moves_of(self.effects))

    def _at_fork(self, path: str) -> list[FileContent]:
        """Where the branch began is not recorded. The lines count that the base had at the time."""
        if path in self._texts:
            met = self._texts[path].first
        elif self._done.get(path) == 'create':
            met = None
        else:
            met = self.effects.originals.get(path, b'')
        base = self.timeline.base_at(self.time)
        if met is None or (base and not self.timeline.holds(base, path)):
            return []
        if base is None:
            return [_content(met)]
        return [FileContent(lambda: _shared_lines(met, self.timeline.objects.find(base, path)))]


def _content(data: bytes | None) -> FileContent:
    return FileContent(lambda: data)


def _shared_lines(data: bytes, other: bytes | None) -> bytes:
    known = set(map(bytes.strip, (other or b'').splitlines()))
    return b''.join(line for line in data.splitlines(keepends=True) if line.strip() in known)


def _moves_of(effects: PredictedEffects) -> list[tuple[str, str]]:
    deleted = (change for change in effects.changes() if change.op == 'delete')
    return [(change.path, moved.path) for change in deleted if (moved := change.other_end())]
