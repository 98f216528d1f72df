"""A folder that holds `packs/` and `packs.lock`, such as a repository's `.fdd`."""

from __future__ import annotations

import contextlib
import os
import posixpath
import shutil
from collections.abc import Mapping
from pathlib import Path

from fdd_hooks.packs import conflicts
from fdd_hooks.pits import layout, pack_lock, personal
from fdd_hooks.pits.pack_lock import Pin
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files
from fdd_hooks.support.errors import FddError, FileError

Files = dict[str, bytes]  # a pack's pits, by their paths in it
Edits = dict[str, bytes | None]  # by the path in `packs/`; None deletes the file


def of_checkout(checkout: Checkout) -> Store:
    for path in (layout.PACKS, layout.PACKS_LOCK):
        checkout.path_to_write(path)
    folder = checkout.path('.fdd')
    if checkout.has_git:
        return Store(folder, '.fdd', checkout.root)
    return Store(folder, personal.shown(folder))


class Store:
    """Only the files that the lock pins are ours to replace or delete."""

    def __init__(self, folder: str, shown: str, root: str | None = None) -> None:
        self.shown = shown  # how messages spell the folder
        self.root = root  # of the repository whose git config a fetch obeys
        self._packs = Path(folder, 'packs')
        self._lock = Path(folder, 'packs.lock')
        # A change is prepared here, and moving the new lock out completes it.
        self._draft = Path(folder, '.packs-draft')

    def pins(self) -> dict[str, Pin]:
        """Of a lock that a merge left in conflict, those of both sides."""
        if not os.path.lexists(self._lock):
            return {}
        path = f'{self.shown}/packs.lock'
        data = files.read(str(self._lock))
        if data is None:
            raise FileError(path, 1, 'cannot read it. Check its permissions.')
        if conflicts.first_line(data):
            return conflicts.merged(data, path, self.read)
        return pack_lock.parse(data, path)

    def conflict_line(self) -> int | None:
        return conflicts.first_line(files.read(str(self._lock)) or b'')

    def folders(self) -> list[str]:
        """The names in `packs/`, whether the lock has them or not."""
        return sorted(path.name for path in self._packs.glob('*') if path.is_dir())

    def read(self, name: str) -> Files:
        """Every pit in the pack's folder, pinned or not."""
        pits = [path for path in self.paths(name) if layout.is_pit(f'{layout.PACKS}/{name}/{path}')]
        return {path: (self._packs / name / path).read_bytes() for path in pits}

    def paths(self, name: str) -> list[str]:
        return _files_in(self._packs / name)

    def write(self, pins: dict[str, Pin], packs: Mapping[str, Files]) -> None:
        """Replace the lock and these packs, all or none. A pack without files is removed.

        Each pit is replaced in one step, so a killed process leaves its old or its new rule.
        """
        edits: Edits = {}
        for name, pack in packs.items():
            edits |= self._edits(name, pack)
        try:
            self._prepare(pins, edits)
            for path, data in edits.items():
                self._put(path, data)
            os.replace(self._draft / 'packs.lock', os.path.realpath(self._lock))
            if not pins:
                self._lock.unlink()
        except OSError as error:
            raise FddError(
                f'{self.shown}/packs: cannot write it ({error.strerror}), so it is unchanged. '
                'Check the free space and the permissions, then try again.'
            ) from error
        finally:
            self.recover()

    def recover(self) -> None:
        """Undo a change that was cut short, even by a process that was killed."""
        if self._draft.is_symlink():
            self._draft.unlink()
        # Anyone can commit a folder of this name, whose links must not lead us elsewhere.
        has_links = any(path.is_symlink() for path in self._draft.glob('*'))
        if (self._draft / 'packs.lock').exists() and not has_links:
            self._undo()
        files.remove(str(self._draft / 'packs.lock'))
        shutil.rmtree(self._draft, ignore_errors=True)
        with contextlib.suppress(OSError):
            self._packs.rmdir()

    def _edits(self, name: str, pack: Files) -> Edits:
        """Deletions come first, since a new name may differ from an old one only in case."""
        pin = self.pins().get(name)
        present = self.read(name)
        ours = {path for path in present if pin and path in pin.pits}
        edits: Edits = {f'{name}/{path}': None for path in sorted(ours) if path not in pack}
        freed = [self._packs / path for path in edits]
        for path, data in pack.items():
            target = self._packs / name / path
            if path in ours or not os.path.lexists(target) or _is_among(target, freed):
                edits[f'{name}/{path}'] = data
            elif not pack_lock.is_same_rule(present.get(path, b''), data):
                raise FddError(
                    f'{self.shown}/packs/{name}/{path} is not in the lock, and the pack has '
                    'another file of that name, so nothing was changed. Move it away or delete '
                    'it, then try again.'
                )
        for path in edits:
            if link := self._link_above(path):
                raise FddError(
                    f'{self.shown}/packs/{link} is a link, so nothing was changed. '
                    'Put a copy of the folder in its place, then try again.'
                )
        return edits

    def _link_above(self, path: str) -> str | None:
        while path := posixpath.dirname(path):
            if (self._packs / path).is_symlink():
                return path
        return None

    def _prepare(self, pins: dict[str, Pin], edits: Edits) -> None:
        _write(self._draft / '.gitignore', b'*\n')
        for path, data in edits.items():
            if (old := files.read(str(self._packs / path))) is not None:
                _write(self._draft / 'old' / path, old)
            if data is not None:
                _write(self._draft / 'new' / path, data)
        _write(self._draft / 'old.lock', files.read(str(self._lock)) or b'')
        _write(self._draft / 'packs.lock', pack_lock.render(pins))

    def _put(self, path: str, data: bytes | None) -> None:
        target = self._packs / path
        if data is None:
            target.unlink()
            self._prune(target.parent)
            return
        staged = self._draft / 'staged'
        _write(staged, data)
        target.parent.mkdir(parents=True, exist_ok=True)
        os.replace(staged, target)

    def _prune(self, folder: Path) -> None:
        while folder != self._packs and not any(folder.iterdir()):
            folder.rmdir()
            folder = folder.parent

    def _undo(self) -> None:
        """Since a kill, git or a person may have put other files there. Those stay."""
        if files.read(str(self._draft / 'old.lock')) != (files.read(str(self._lock)) or b''):
            return
        old, new = self._draft / 'old', self._draft / 'new'
        for path in dict.fromkeys(_files_in(new) + _files_in(old)):
            if self._link_above(path) or (old / path).is_symlink():
                continue
            now = files.read(str(self._packs / path))
            before = files.read(str(old / path))
            if now != before and now in (None, files.read(str(new / path))):
                self._put(path, before)


def _files_in(folder: Path) -> list[str]:
    found = [path for path in folder.rglob('*') if path.is_file()]
    return sorted(path.relative_to(folder).as_posix() for path in found)


def _is_among(path: Path, others: list[Path]) -> bool:
    return path.exists() and any(map(path.samefile, others))


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
