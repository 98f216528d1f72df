"""The files as the line sees them: the real disk, under the changes that it has made so far."""

from __future__ import annotations

import os
import stat

from fdd_hooks.shell.model import UNKNOWN, Surroundings
from fdd_hooks.shell.streams import NUL, Stream
from fdd_hooks.support import files, folding, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from fdd_hooks.shell.limits import Budget

# The kinds of entry, by the letters of `find -type`. An absent one has no letter.
FILE, FOLDER, LINK, SPECIAL, ABSENT = 'f', 'd', 'l', 'c', ''
_MAX_LINKS = 40
_MAX_PATH = 4096
_MAX_CONTENT = 4_000_000
# A folder of no interest is still listed while that is cheap, since its names may be used to
# write elsewhere.
_CHEAP_ENTRIES = 2000


class DiskEntry:
    """What the line has put at a path."""

    def __init__(self, kind: str, content: Stream | None = None, source: str | None = None) -> None:
        self.kind = kind
        self.content = content
        self.source = source  # a link's target, or the real file or folder that this copies


class Disk:
    """Paths given to its methods are resolved ones, except in `resolve`. It writes nothing."""

    def __init__(self, budget: Budget, surroundings: Surroundings) -> None:
        self.budget = budget
        self.matters = surroundings.matters
        self.surroundings = surroundings
        self._listings: dict[str, list[str]] = {}
        self.entries: dict[str, DiskEntry] = {}
        self._names: dict[str, set[str]] = {}  # of the entries, by folder
        self._touched: set[str] = set()  # the folders above any entry
        self._real_kinds: dict[str, str] = {}
        self._walked = 0

    def resolve(self, path: str, cwd: str | None, follow: bool = True) -> str | None:
        """The absolute path without links or `..`; None if it is unknown or cannot exist."""
        self.budget.check_time()
        path = paths.slashed(path, cwd) or UNKNOWN
        if UNKNOWN in path or len(path) > _MAX_PATH or _is_device(path):
            return None
        done, rest = os.path.splitdrive(path)
        waiting = rest.split('/')[::-1]
        links = 0
        while waiting:
            name = waiting.pop()
            if name == '..':
                done = done.rsplit('/', 1)[0]
            elif name and name != '.':
                if folding.is_on:
                    name = self._known_name(done, name)
                step = f'{done}/{name}'
                target = self.link_target(step) if follow or waiting else None
                if target is None:
                    done = step
                    continue
                links += 1
                if links > _MAX_LINKS or UNKNOWN in target:
                    return None
                done, rest = os.path.splitdrive(paths.slashed(target, done + '/') or '')
                waiting += rest.split('/')[::-1]
        if rest.endswith('/') and self.kind(done) == FILE:
            return None
        return done if '/' in done else done + '/'

    def _known_name(self, folder: str, name: str) -> str:
        """As the line spelled it when it made the file, or else as the disk has it."""
        for made in self._names.get(folder, ()):
            if folding.folded(made) == folding.folded(name):
                return made
        return paths.name_on_disk(f'{folder}/', name, self._listings)

    def kind(self, path: str | None) -> str:
        if path is None:
            return ABSENT
        if path in self.entries:
            return self.entries[path].kind
        real = self._real(path)
        if real is None:
            return ABSENT
        if real not in self._real_kinds:
            self._real_kinds[real] = real_kind(real)
        return self._real_kinds[real]

    def link_target(self, path: str) -> str | None:
        if self.kind(path) != LINK:
            return None
        if path in self.entries:
            return self.entries[path].source
        try:
            return os.readlink(self._real(path) or path)
        except OSError:
            return None

    def listing(self, folder: str) -> dict[str, str]:
        """The kind of each name in a folder, in order of name."""
        self.budget.check_time()
        kinds = {}
        if real := self._real(folder):
            try:
                with os.scandir(real) as entries:
                    kinds = {entry.name: _entry_kind(entry) for entry in entries}
            except (OSError, ValueError):
                pass
        for name in self._names.get(folder.rstrip('/'), ()):
            kinds[name] = self.entries[child(folder, name)].kind
        return {name: kinds[name] for name in sorted(kinds) if kinds[name]}

    def walk(
        self, folder: str, wanted: Callable[[str, str], bool] | None = None, whole: bool = False
    ) -> Iterator[tuple[str, str]]:
        """The relative name and kind of each entry below a folder, parents first.

        What `wanted(name, kind)` refuses is left out, with all below it. Unless `whole`, so is
        the inside of a folder that does not matter, once the line has listed many entries.
        """
        waiting = ['']
        while waiting:
            prefix = waiting.pop()
            path = child(folder, prefix.removesuffix('/')) if prefix else folder
            if not whole and self.is_skimmed(path):
                continue
            below = []
            for name, kind in self.listing(path).items():
                self._walked += 1
                if wanted is None or wanted(prefix + name, kind):
                    yield prefix + name, kind
                    if kind == FOLDER:
                        below.append(f'{prefix}{name}/')
            waiting += reversed(below)

    def walk_to(self, folder: str, names: list[str], wanted: Callable[[str, str], bool]) -> None:
        """Put to `wanted` what `walk` would on its way to these files alone."""
        is_entered = {'': True}
        for name in names:
            self.budget.check_time()
            above = ''
            for part in name.split('/')[:-1]:
                outer, above = above, child(above, part) if above else part
                if above not in is_entered:
                    is_entered[above] = is_entered[outer] and wanted(above, FOLDER)
            if is_entered[above]:
                wanted(name, self.kind(child(folder, name)))

    def is_skimmed(self, folder: str) -> bool:
        """Whether the line has listed so much that a folder of no interest is no longer listed."""
        return self._walked > _CHEAP_ENTRIES and not self.matters(folder)

    def original(self, path: str | None) -> str | None:
        """The real file whose content is at this path, if there is one."""
        if path is None or self.kind(path) != FILE:
            return None
        return self.entries[path].source if path in self.entries else self._real(path)

    def data(self, path: str | None) -> bytes | None:
        """The content of a real file of moderate size."""
        original = self.original(path)
        try:
            if not original or os.path.getsize(original) > _MAX_CONTENT:
                return None
        except OSError:
            return None
        return files.read(original)

    def written(self, path: str | None) -> Stream | None:
        """The content that the line itself has given a file."""
        entry = self.entries.get(path or '')
        return entry.content if entry else None

    def text(self, path: str | None) -> str:
        if content := self.written(path):
            return content.text()
        data = self.data(path)
        return UNKNOWN if data is None else decoded(data)

    def put(self, path: str, entry: DiskEntry) -> None:
        """Note a change. Missing parents are taken to exist: any program may have made them."""
        above = path
        while above and (above := above.rpartition('/')[0]) not in self._touched:
            self._touched.add(above)
        below = [path]
        while below:
            folder = below.pop()
            for name in self._names.pop(folder, ()):
                del self.entries[child(folder, name)]
                below.append(child(folder, name))
        while True:
            folder, _, name = path.rpartition('/')
            if not name:
                return
            has_parent = not entry.kind or '/' not in folder or self.kind(folder)
            self.entries[path] = entry
            self._names.setdefault(folder, set()).add(name)
            if has_parent:
                return
            path, entry = folder, DiskEntry(FOLDER)

    def is_untouched(self, folder: str) -> bool:
        """Whether all below a folder is still as on the real disk."""
        return folder.rstrip('/') not in self._touched and self._real(folder) == folder

    def _real(self, path: str) -> str | None:
        """Where the real disk has it. None if the line has replaced it, or a folder above it."""
        above = path
        while self.entries and above:
            if entry := self.entries.get(above):
                is_copy = entry.kind == FOLDER and entry.source
                return f'{entry.source}{path[len(above) :]}' if is_copy else None
            above = above.rpartition('/')[0]
        return path


def child(folder: str, name: str) -> str:
    return folder + name if folder.endswith('/') else f'{folder}/{name}'


def decoded(data: bytes) -> str:
    return data.decode('utf-8', 'surrogateescape').replace('\0', NUL)


def real_kind(path: str) -> str:
    try:
        mode = os.lstat(path).st_mode
    except (OSError, ValueError):
        return ABSENT
    kinds = {stat.S_IFREG: FILE, stat.S_IFDIR: FOLDER, stat.S_IFLNK: LINK}
    return kinds.get(stat.S_IFMT(mode), SPECIAL)


def _entry_kind(entry: os.DirEntry[str]) -> str:
    if entry.is_symlink():
        return LINK
    if entry.is_dir():
        return FOLDER
    return FILE if entry.is_file() else SPECIAL


def _is_device(path: str) -> bool:
    return path.startswith('/dev/') and not path.startswith('/dev/shm/') and '..' not in path
