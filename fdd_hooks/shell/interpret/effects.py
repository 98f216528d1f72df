"""Record what a command does to files, and keep the line's view of the disk in step."""

from __future__ import annotations

from fdd_hooks.shell.disk import (
    ABSENT,
    FILE,
    FOLDER,
    LINK,
    SPECIAL,
    DiskEntry,
    child,
    real_kind,
)
from fdd_hooks.shell.model import UNKNOWN, RecursiveSearch, Write
from fdd_hooks.shell.streams import NUL, Stream, joined
from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from fdd_hooks.shell.interpret.walker import Walker


class Files:
    """The files as one command names them, from its working folder."""

    def __init__(self, walker: Walker, cwd: str | None, position: int) -> None:
        self._walker = walker
        self._reading = walker.reading
        self._position = position
        self.disk = walker.disk
        self.cwd = cwd

    def within(self, folder: str) -> Files:
        """The same, after the program has changed folder."""
        return Files(self._walker, self.resolve(folder), self._position)

    def resolve(self, path: str, follow: bool = True) -> str | None:
        return self.disk.resolve(path, self.cwd, follow) if self._walker.sees_disk else None

    def enter(self, folder: str) -> str | None:
        """The working folder after a change to this one."""
        if self._walker.sees_disk:
            return self.resolve(folder)
        from fdd_hooks.shell import script_folders

        return script_folders.after_change(self.cwd, folder)

    def kind(self, path: str, follow: bool = True) -> str:
        return self.disk.kind(self.resolve(path, follow))

    def is_folder(self, path: str) -> bool:
        return self.kind(path) == FOLDER

    def text(self, path: str) -> str:
        """A file's content, for the reader's own use."""
        pipe = self._walker.pipes.get(path)
        text = pipe.text() if pipe else self.disk.text(self.resolve(path))
        self.disk.budget.spend_text(len(text))
        return text

    def read(self, *paths: str) -> None:
        for path in paths:
            target = self.resolve(path)
            if self._is_file(target):
                names = self.resolve(path, follow=False), target, self.disk.original(target)
                self._reading.reads += filter(None, names)

    def _is_file(self, target: str | None) -> bool:
        kind = self.disk.kind(target)
        if target and kind == ABSENT and self.disk.surroundings.is_past:
            return target not in self.disk.entries
        return kind == FILE

    def read_all(self, path: str, exclude: tuple[str, ...] = ()) -> None:
        """Read a file, or every file below a folder."""
        folder = self.resolve(path)
        if folder and self.disk.kind(folder) == FOLDER:
            self.search(RecursiveSearch(folder, exclude=exclude))
        else:
            self.read(path)

    def search(self, search: RecursiveSearch) -> None:
        self._reading.searches.append(search)

    def write(
        self, path: str, *, follow: bool = True, appends: bool = False, restores: bool = False
    ) -> Write | None:
        """Create or change one file. Without `follow`, a link there is replaced."""
        target = self._target(path, follow)
        if target is None or self.disk.kind(target) in (FOLDER, SPECIAL):
            return None
        entry = DiskEntry(FILE)
        if appends:
            entry.content = self.disk.written(target) if self.disk.kind(target) else Stream('')
        write = self._put(target, entry)
        write.appends, write.restores = appends, restores
        return write

    def fill(self, write: Write, output: Stream) -> None:
        """Say what a write puts in its file."""
        if output.spelled and UNKNOWN not in output.text():
            write.text = output.text().replace(NUL, '\0')
        write.load = output.load
        writes = self._reading.writes
        if write.text == '' and write.appends and write.op == 'update' and writes[-1] is write:
            writes.pop()  # `: >> file`
        entry = self.disk.entries.get(write.path)
        if entry and write.appends:
            entry.content = joined([entry.content or Stream(), output], self.disk.budget)
        elif entry:
            entry.content = output

    def edit(self, path: str, follow: bool = True, replaces: list[str] | None = None) -> None:
        """Change a file only if it exists."""
        if self._is_file(self.resolve(path)) and (write := self.write(path, follow=follow)):
            write.replaces = replaces

    def touch(self, path: str) -> None:
        """Create a file only if it is missing."""
        if not self.kind(path) and (write := self.write(path)):
            self.fill(write, Stream('', spelled=True))

    def make_folder(self, path: str) -> None:
        folder = self.resolve(path)
        if folder and not self.disk.kind(folder):
            self.disk.put(folder, DiskEntry(FOLDER))

    def link(self, path: str, target: str) -> None:
        place = self._target(path, follow=False)
        if place and self.disk.kind(place) != FOLDER and self.disk.link_target(place) != target:
            self._put(place, DiskEntry(LINK, source=target))

    def remove(self, path: str, recursive: bool = False, restores: bool = False) -> None:
        target = self.resolve(path, follow=False)
        kind = self.disk.kind(target)
        if target is None or kind in (ABSENT, SPECIAL) or (kind == FOLDER and not recursive):
            return
        removed = self._files_below(target) if kind == FOLDER else [target]
        for each in removed:
            self._record(Write('delete', each, self._position, restores=restores))
        self.disk.put(target, DiskEntry(ABSENT))

    def copy(
        self,
        source: str,
        destination: str,
        *,
        keeps_links: bool = False,
        replaces: bool = False,
        clobbers: bool = True,
        wanted: Callable[[str, str], bool] | None = None,
    ) -> None:
        """Copy a file, or a folder's files, to exactly this destination.

        `replaces` puts the copy in place of a link there, instead of writing through it.
        """
        origin = self.resolve(source, follow=not keeps_links)
        if origin is None or self.disk.kind(origin) != FOLDER:
            self._copy_file(origin, destination, replaces, clobbers)
            return
        folder = self._target(destination, follow=True)
        if folder is None or folder == origin or self.disk.kind(folder) == FILE:
            return
        if wanted is None and (names := self.of_interest(origin, folder)) is not None:
            for name in names:
                self._copy_file(child(origin, name), child(folder, name), replaces, clobbers)
            self.disk.put(folder, DiskEntry(FOLDER, source=origin))
            return
        entries = list(self.disk.walk(origin, wanted, whole=self.disk.matters(folder)))
        self.make_folder(folder)
        for name, kind in entries:
            if kind == FOLDER:
                self.make_folder(child(folder, name))
            else:
                self._copy_file(child(origin, name), child(folder, name), replaces, clobbers)

    def move(self, source: str, destination: str) -> None:
        origin = self.resolve(source, follow=False)
        target = self.resolve(destination, follow=False)
        if origin and target and f'{target}/'.startswith(f'{origin}/'):
            return
        self.copy(source, destination, keeps_links=True, replaces=True)
        self.remove(source, recursive=True)

    def _copy_file(
        self, origin: str | None, destination: str, replaces: bool, clobbers: bool
    ) -> None:
        if not clobbers and self.kind(destination, follow=False):
            return
        if origin and (link := self.disk.link_target(origin)):
            self.link(destination, link)
            return
        target = self._target(destination, follow=not replaces)
        if target is None or target == origin or self.disk.kind(target) in (FOLDER, SPECIAL):
            return
        if self._are_alike(origin, target):
            return
        original = self.disk.original(origin)
        write = self._put(target, DiskEntry(FILE, self.disk.written(origin), original))
        if original:
            write.origin = original
            write.load = lambda: files.read(original)

    def _are_alike(self, origin: str | None, target: str) -> bool:
        if origin in self.disk.entries or target in self.disk.entries:
            return False
        data = self.disk.data(target)
        return data is not None and data == self.disk.data(origin)

    def _target(self, path: str, follow: bool) -> str | None:
        """Where a write lands. `logs/$(date).txt` has no known name, but surely lies in `logs`."""
        if path.startswith(UNKNOWN):
            self._reading.blind_writes.add(self._position)
            return None
        return self.resolve(path.replace(UNKNOWN, '?'), follow)

    def _put(self, target: str, entry: DiskEntry) -> Write:
        # Removing a file and writing it anew comes to an update.
        existed = self.disk.kind(target) or real_kind(target) in (FILE, LINK)
        write = Write('update' if existed else 'create', target, self._position)
        self._record(write)
        self.disk.put(target, entry)
        return write

    def _record(self, write: Write) -> None:
        write.is_sure = self._walker.certainty.is_sure()
        self._reading.writes.append(write)

    def of_interest(self, folder: str, copy: str | None = None) -> list[str] | None:
        """The few files that must be followed as a large folder goes, or is copied to a new one."""
        if self.disk.kind(copy) or not self.disk.is_untouched(folder):
            return None
        if copy and copy.startswith(child(folder, '')):
            return None
        return self.disk.surroundings.changed_below(folder, copy)

    def _files_below(self, folder: str) -> list[str]:
        matters = self.disk.matters
        if not matters(folder):
            return []
        if (names := self.of_interest(folder)) is not None:
            return [child(folder, name) for name in names]
        entries = self.disk.walk(
            folder, lambda name, kind: kind != FOLDER or matters(child(folder, name)), whole=True
        )
        return [child(folder, name) for name, kind in entries if kind in (FILE, LINK)]
