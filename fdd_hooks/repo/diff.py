"""Ask git which files differ, in a way that no setting of the user's can alter."""

from __future__ import annotations

import os
from functools import cached_property

from fdd_hooks.repo import git
from fdd_hooks.repo.change import Change, FileContent, link_renames
from fdd_hooks.repo.objects import SUBMODULE, Objects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.repo.extents import Extent

# What a diff may end at, besides a commit.
INDEX = ':index'
TRACKED = ':tracked'
EVERYTHING = ':everything'  # the working tree, with its untracked files

ABSENT = '000000'  # the mode of a file that is not there
_OPTIONS = (
    *('-c', 'diff.autoRefreshIndex=true', 'diff', '--raw', '-z', '--no-abbrev', '--no-renames'),
    *('--no-ext-diff', '--no-textconv', '--no-color', '--no-relative'),
    *('--ignore-submodules=dirty', f'-O{os.devnull}'),
)


class DiffEntry:
    """No NamedTuple: a test run's hook loads this module, and `typing` is slow to import."""

    def __init__(self, old_mode: str, new_mode: str, old_oid: str, new_oid: str) -> None:
        self.old_mode = old_mode
        self.new_mode = new_mode
        self.old_oid = old_oid
        self.new_oid = new_oid


class _Filters:
    """Gives a stored file as a checkout would, so that it compares with the one on disk."""

    def __init__(self, objects: Objects, root: str, paths: list[str]) -> None:
        self._objects = objects
        self._root = root
        self._paths = paths

    def version(self, path: str, mode: str, oid: str) -> FileContent:
        stored = self._objects.version(mode, oid)

        def checked_out() -> bytes | None:
            # Smudging an LFS pointer could start a download.
            if path in self._filtered and not stored.is_lfs_pointer():
                return git.run(self._root, 'cat-file', '--filters', f'--path={path}', oid)
            data = stored.data
            stored.release()
            return data

        def measure() -> Extent | None:
            if path in self._filtered:
                return FileContent(checked_out).extent()
            return stored.extent()

        return FileContent(checked_out, measure=measure) if mode.startswith('100') else stored

    @cached_property
    def _filtered(self) -> set[str]:
        return set(git.filters(self._root, self._paths))


class Differ:
    """Compares any commit with one end."""

    def __init__(self, root: str, end: str, objects: Objects | None = None) -> None:
        self.root = root
        self.end = end
        self.objects = objects or Objects(root)
        self._known: dict[str | None, dict[str, DiffEntry]] = {}

    def since(self, start: str | None) -> dict[str, DiffEntry]:
        """What differs from a commit; None stands for the time before the first one."""
        if start not in self._known:
            self._known[start] = self._compare(start or self._empty_tree())
        return self._known[start]

    def changes(self, *starts: str | None) -> list[Change]:
        """What differs from every one of these commits. The first decides the operation."""
        diffs = [self.since(start) for start in dict.fromkeys(starts)]
        paths = sorted(set(diffs[0]).intersection(*diffs))
        changes = self.changes_of({path: [diff[path] for diff in diffs] for path in paths})
        if len(diffs) > 1:
            for diff in diffs:
                self._add_versions_under_old_names(changes, diff)
        return changes

    def _add_versions_under_old_names(
        self, changes: list[Change], diff: dict[str, DiffEntry]
    ) -> None:
        """One side of a merge may have renamed a file that the other side edited."""
        updates = (change for change in changes if change.op == 'update')
        arrived = {each.path: each for each in updates if diff[each.path].old_mode == ABSENT}
        gone = [path for path, entry in diff.items() if entry.new_mode == ABSENT]
        if not (arrived and gone):
            return
        for one_side in self.changes_of({path: [diff[path]] for path in (*arrived, *gone)}):
            if change := arrived.get(one_side.path):
                change.before = [*change.before, *one_side.earlier_versions()]

    def changes_of(self, entries: dict[str, list[DiffEntry]]) -> list[Change]:
        filters = _Filters(self.objects, self.root, list(entries))
        return link_renames([self._change(path, entries[path], filters) for path in entries])

    def files_in(self, folder: str) -> dict[str, FileContent]:
        """What one folder holds at the end."""
        found = self._compare(self._empty_tree(), git.literal(folder))
        changes = self.changes_of(
            {path: [found[path]] for path in found if path.startswith(folder)}
        )
        return {change.path: change.after for change in changes if change.after}

    def _change(self, path: str, entries: list[DiffEntry], filters: _Filters) -> Change:
        existed = [entry for entry in entries if entry.old_mode != ABSENT]
        before = [filters.version(path, entry.old_mode, entry.old_oid) for entry in existed]
        entry = entries[0]
        if entry.new_mode == ABSENT:
            return Change.between(path, before, None)
        is_on_disk = self.end in (TRACKED, EVERYTHING) and entry.new_mode != SUBMODULE
        if is_on_disk and os.path.lexists(f'{self.root}/{path}'):
            after = FileContent.on_disk(f'{self.root}/{path}')
        else:
            after = filters.version(path, entry.new_mode, entry.new_oid)
        return Change.between(path, before, after)

    def _compare(self, start: str, *pathspecs: str) -> dict[str, DiffEntry]:
        ends = {INDEX: ['--cached', start], TRACKED: [start], EVERYTHING: [start]}
        commits = ends.get(self.end, [start, self.end])
        fields = git.fields(git.run(self.root, *_OPTIONS, *commits, '--', *pathspecs))
        entries = {}
        for header, path in zip(fields[::2], fields[1::2], strict=True):
            *modes_and_ids, _status = header.removeprefix(':').split(' ')
            entries[path] = DiffEntry(*modes_and_ids)
        if self.end == EVERYTHING:
            for path in self._untracked_files:
                old = entries.get(path) or DiffEntry(ABSENT, ABSENT, '', '')
                entries[path] = DiffEntry(old.old_mode, '100644', old.old_oid, old.new_oid)
        return entries

    @cached_property
    def _untracked_files(self) -> list[str]:
        names = git.fields(git.run(self.root, 'ls-files', '-z', '-o', '--exclude-standard'))
        return [name for name in names if not name.endswith('/')]

    def _empty_tree(self) -> str:
        return git.run(self.root, 'hash-object', '-t', 'tree', '--stdin').decode().strip()


class BeingStaged(Differ):
    """Ends at the index, as it will be once these files are added to it."""

    def __init__(self, root: str, from_disk: set[str]) -> None:
        super().__init__(root, INDEX)
        self._from_disk = from_disk
        self._disk = Differ(root, EVERYTHING, self.objects)

    def _change(self, path: str, entries: list[DiffEntry], filters: _Filters) -> Change:
        if path in self._from_disk:
            return self._disk._change(path, entries, filters)
        return super()._change(path, entries, filters)

    def _compare(self, start: str, *pathspecs: str) -> dict[str, DiffEntry]:
        staged = super()._compare(start, *pathspecs)
        on_disk = self._disk._compare(start, *pathspecs)
        entries = {path: entry for path, entry in staged.items() if path not in self._from_disk}
        return entries | {path: on_disk[path] for path in self._from_disk if path in on_disk}
