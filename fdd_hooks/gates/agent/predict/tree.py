"""List the files below a folder, without reading again the folders that have not changed.

A glob such as `**/.env` may fit anywhere, and one `stat` of a folder costs far less than its
listing. So the listings of a large tree are kept in the git directory.
"""

from __future__ import annotations

import os
import time

from fdd_hooks.pits.listing import UNSURE, signature
from fdd_hooks.repo import git
from fdd_hooks.support import files, folding
from fdd_hooks.support.shortcuts import judges_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from fdd_hooks.repo.checkout import Checkout

    # A folder's signature; the paths of its folders, its files and the links among those; and
    # whether it has a `.git`.
    Listing = tuple[int, Sequence[str], Sequence[str], Sequence[str], bool]

# Work is counted in files listed. A little costs less than keeping it, or than asking git.
_LITTLE_WORK = 4000
_WORK_OF_FOLDER = 20
_KEPT = 'folders-v2'
_UNREADABLE: Listing = (UNSURE, (), (), (), False)


class Contents:
    """Paths from the checkout's root. Nothing inside a `.git` is among them."""

    def __init__(self) -> None:
        self.files: list[str] = []
        self.links: list[str] = []
        self.has_repository = False  # another checkout lies below, whose pits may differ


class Tree:
    """Each folder has a final slash, except the root, which is ''."""

    def __init__(self, checkout: Checkout, matters_if_ignored: Callable[[str], bool]) -> None:
        self._checkout = checkout
        self._root = os.path.join(checkout.root, '')
        self._matters = matters_if_ignored
        self._now = time.time_ns()
        self._listings: dict[str, Listing] = {}
        self._ignored: set[str] = set()  # at the last look, so git must confirm each
        self._whole: dict[str, Contents] = {}
        self._is_loaded = False
        self._work = 0  # of the listings that are not kept yet

    def below(
        self, start: str, prefixes: tuple[str, ...] = ('',), *, skips_ignored: bool = True
    ) -> Contents:
        """It may leave out what starts with none of the prefixes, and large ignored folders."""
        if start in self._whole:
            return self._whole[start]
        contents = Contents()
        is_whole = goes_everywhere = '' in prefixes
        has_asked = not skips_ignored
        waiting = [start]
        skipped: list[str] = []
        while waiting or (waiting := self._no_longer_ignored(skipped)):
            if self._work > _LITTLE_WORK and not has_asked:
                has_asked = True
                self._learn_ignored(start)
                contents, waiting, skipped = Contents(), [start], []
            folder = waiting.pop()
            _, folders, paths, links, has_git = self._listing(folder)
            contents.files += paths
            if links:
                contents.links += links
            if has_git and folder:
                contents.has_repository = True
            for inner in folders:
                if skips_ignored and inner in self._ignored and not self._matters(inner):
                    skipped.append(inner)
                    is_whole = False
                elif goes_everywhere or folding.leads_to(inner, prefixes):
                    waiting.append(inner)
        if self._work > _LITTLE_WORK:
            self._save()
        if is_whole:
            self._whole[start] = contents
        return contents

    def _listing(self, folder: str) -> Listing:
        if not self._is_loaded and self._work > _LITTLE_WORK // 4:
            self._load()
        try:
            current = signature(os.stat(self._root + folder), self._now)
        except (OSError, ValueError):
            return _UNREADABLE
        known_signature, *_ = self._listings.get(folder, _UNREADABLE)
        if known_signature != current or current == UNSURE:
            self._listings[folder] = self._read(folder, current)
        return self._listings[folder]

    def _read(self, folder: str, current: int) -> Listing:
        folders, paths, links = [], [], []
        has_git = False
        try:
            with os.scandir(self._root + folder) as entries:
                for entry in entries:
                    if entry.name == '.git':
                        has_git = True
                    elif entry.is_file(follow_symlinks=False):
                        paths.append(folder + entry.name)
                    elif entry.is_dir(follow_symlinks=False):
                        folders.append(f'{folder}{entry.name}/')
                    elif entry.is_symlink():
                        links.append(folder + entry.name)
        except OSError:
            return _UNREADABLE
        if not judges_all():  # else no listing is kept, and no ignored folder is skipped
            self._work += _WORK_OF_FOLDER + len(paths)
        # The empty tuple is shared, so most of these cost nothing to load.
        return current, tuple(folders), (*paths, *links), tuple(links), has_git

    def _load(self) -> None:
        self._is_loaded = True
        self._work = 0
        if kept := files.unpack(files.read(self._checkout.state(_KEPT)) or b''):
            listings, self._ignored = kept
            listings.update(self._listings)
            self._listings = listings

    def _save(self) -> None:
        if not self._is_loaded:
            self._load()
        self._work = 0
        for folder in list(self._listings):
            if not os.path.isdir(self._root + folder):
                del self._listings[folder]
        if self._checkout.has_git:
            kept = files.pack((self._listings, self._ignored))
            files.write_state(self._checkout.state(_KEPT), kept)

    def _learn_ignored(self, start: str) -> None:
        """Only those with folders inside, since git is slow to confirm many."""
        if not self._checkout.has_git:
            return
        options = ('-z', '--others', '--ignored', '--exclude-standard', '--directory')
        try:
            names = git.fields(git.run(self._root + start, 'ls-files', *options))
        except git.GitError:  # then nothing is left out
            return
        for name in names:
            if name.endswith('/') and name != './':
                _, inner_folders, *_ = self._listing(start + name)
                if inner_folders:
                    self._ignored.add(start + name)

    def _no_longer_ignored(self, skipped: list[str]) -> list[str]:
        """Empties `skipped`."""
        try:
            ignored = git.ignored(self._checkout.root, [folder[:-1] for folder in skipped])
        except git.GitError:
            ignored = set()
        others = [folder for folder in skipped if folder[:-1] not in ignored]
        self._ignored.difference_update(others)
        skipped.clear()
        return others
