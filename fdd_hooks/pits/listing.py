"""List the rule files, each with a signature that changes whenever the file does."""

from __future__ import annotations

import os
import stat
import time

from fdd_hooks.pits import layout
from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.repo.checkout import Checkout

UNSURE = 0  # the signature of a file that could change again without its times changing

_SECOND = 1_000_000_000
_CLOCK_TICK = _SECOND // 20
_COARSE_CLOCK_TICK = 2 * _SECOND  # of file systems that keep whole seconds
_STATS_BY_FOLDER = os.stat in os.supports_dir_fd


def signature(info: os.stat_result, now: int) -> int:
    """It differs after any change to the file, or to a folder's names."""
    changed = info.st_ctime_ns if _STATS_BY_FOLDER else info.st_mtime_ns
    if changed < now - _COARSE_CLOCK_TICK or (changed % _SECOND and changed < now - _CLOCK_TICK):
        return hash((changed, info.st_mtime_ns, info.st_size, info.st_ino))
    return UNSURE


class Listing:
    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.paths: list[str] = []
        self.signatures: list[int] = []
        self._in_git_only: dict[str, str] = {}
        self._now = time.time_ns()
        self._seen_folders: set[tuple[int, int]] = set()
        for path in (layout.CONFIG, layout.MISNAMED_CONFIG, layout.PACKS_LOCK, *layout.PIT_FOLDERS):
            if os.path.lexists(checkout.path(path)):
                self._add('', [path], None)
        self._add_sparse()

    def read(self, path: str) -> bytes | None:
        if path in self._in_git_only:
            from fdd_hooks.repo import git

            return git.run(self.checkout.root, 'cat-file', 'blob', self._in_git_only[path])
        return files.read(self.checkout.path(path))

    def linked(self) -> dict[str, str]:
        """The listed files that a link leads to, by where in the checkout they really are."""
        found = {}
        for path in self.paths:
            real = self.checkout.relative(os.path.realpath(self.checkout.path(path)))
            if real and real != path:
                found[real] = path
        return found

    def _add(self, prefix: str, names: list[str], folder: int | None) -> None:
        for name in names:
            current = UNSURE
            try:
                place = name if folder is not None else self.checkout.path(prefix + name)
                info = os.stat(place, dir_fd=folder)
            except OSError:
                pass
            else:
                if stat.S_ISDIR(info.st_mode) and self._add_folder(prefix + name, info):
                    continue
                current = signature(info, self._now)
            self.paths.append(prefix + name)
            self.signatures.append(current)

    def _add_folder(self, path: str, info: os.stat_result) -> bool:
        """False for a folder that cannot be listed, which the loader then reports."""
        # Links may form a loop. Some drives of Windows give every folder the number 0.
        if info.st_ino and (info.st_dev, info.st_ino) in self._seen_folders:
            return True
        self._seen_folders.add((info.st_dev, info.st_ino))
        try:
            names = os.listdir(self.checkout.path(path))
            folder = os.open(self.checkout.path(path), os.O_RDONLY) if _STATS_BY_FOLDER else None
        except OSError:
            return False
        try:
            self._add(f'{path}/', [name for name in names if not layout.is_skipped(name)], folder)
        finally:
            if folder is not None:
                os.close(folder)
        return True

    def _add_sparse(self) -> None:
        """A sparse checkout may leave the rules off the disk. They hold all the same."""
        patterns = files.read(f'{self.checkout.git_dir}/info/sparse-checkout')
        if patterns is None or (b'/.fdd/\n' in patterns and b'!/.fdd' not in patterns):
            return
        from fdd_hooks.repo import git

        entries = git.fields(git.run(self.checkout.root, 'ls-files', '-z', '-t', '-s', '.fdd'))
        on_disk = set(self.paths)
        for entry in entries:
            header, _, path = entry.partition('\t')
            status, _mode, blob, _stage = header.split(' ')
            if status == 'S' and layout.is_rule_file(path) and path not in on_disk:
                self._in_git_only[path] = blob
                self.paths.append(path)
                self.signatures.append(int(blob[:15], 16))
