"""The rules at a commit, read as the loader reads those on disk."""

from __future__ import annotations

import hashlib
from collections.abc import Collection

from fdd_hooks.model import Pit
from fdd_hooks.pits import compiler, layout, tracked
from fdd_hooks.pits.records import ParsedFile, Settings
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import tree
from fdd_hooks.repo.objects import Objects

_SHA1_DIGITS = 40


class CommittedRules:
    def __init__(self, root: str, objects: Objects, commit: str) -> None:
        self._root = root
        self._commit = commit
        self._tracked: dict[str, bool] = {}
        folder = tree.Folder(root, objects, commit, '.fdd')
        self.files = {
            path: file for path, file in folder.files.items() if layout.is_rule_file(path)
        }
        self.lost_submodules = list(filter(layout.holds_pits, folder.lost_submodules))
        self.lock = folder.files.get(layout.PACKS_LOCK)

    def differences(self, book: Rulebook) -> set[str]:
        """The rule files that are not the same on disk, or that only one side has."""
        on_disk = set(filter(layout.is_rule_file, book.paths))
        shared = on_disk.intersection(self.files)
        same = {path for path in shared if _has_id(book.read(path), self.files[path].oid)}
        return on_disk.union(self.files) - same | self.moved(book).keys()

    def moved(self, book: Rulebook) -> dict[str, str]:
        """The pits whose `within` has come into force since, or lapsed, each with that folder."""
        if not book.tracked:
            return {}
        then = tracked.in_commit(self._root, self._commit, list(book.tracked))
        now = {path for path, is_tracked in book.tracked.items() if is_tracked}
        folders = then - now
        if new := now - then:  # but not one that an earlier commit of the branch removed
            folders |= tracked.in_index(self._root, list(new))
        pits = [pit.in_its_folder() or pit for pit in book.pits] if folders else []
        return {pit.path: pit.within for pit in pits if f'{pit.within}/' in folders}

    def config(self) -> Settings:
        return self._entry(layout.CONFIG).get('config', Settings())

    def pits_affected_by(self, paths: Collection[str], day: str) -> list[Pit]:
        """Those that a change to these rule files may alter. The config bears on every pit."""
        affected = self.files if layout.CONFIG in paths else paths
        entries = map(self._entry, sorted(affected))
        records = [entry['pit'] for entry in entries if 'pit' in entry]
        config = self.config() if records else Settings()
        packs = sorted({name.casefold() for name in map(layout.pack_of, self.files) if name})
        pits = []
        for record in records:
            pit = compiler.configured(record, config, day, is_removed=True)
            pit.wrappers = tuple(config.get('wrappers', ()))
            pit.packs = packs
            pits.append(pit)
        return pits

    def _entry(self, path: str) -> ParsedFile:
        if path not in self.files:
            return ParsedFile()
        file = self.files[path]
        return compiler.entry(path, file.objects.read(file.oid), self._tracks)

    def _tracks(self, path: str) -> bool:
        if path not in self._tracked:
            self._tracked[path] = bool(tracked.in_commit(self._root, self._commit, [path]))
        return self._tracked[path]


def _has_id(data: bytes | None, oid: str) -> bool:
    """Whether git stores this content under that id, with either kind of line end."""
    if data is None:
        return False
    algorithm = 'sha1' if len(oid) == _SHA1_DIGITS else 'sha256'
    for stored in (data, data.replace(b'\r\n', b'\n')):
        blob = b'blob %d\0%s' % (len(stored), stored)
        if hashlib.new(algorithm, blob, usedforsecurity=False).hexdigest() == oid:
            return True
    return False
