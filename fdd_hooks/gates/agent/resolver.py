"""Tell which checkout a path belongs to, and so which pits and which branch hold for it."""

from __future__ import annotations

import os

from fdd_hooks.pits import rulebook
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files, folding, paths


class CheckoutResolver:
    is_personal = False
    is_replay = False  # the files on disk are no longer those that the call met

    def __init__(self, cwd: str, start: str | None = None) -> None:
        self.books: dict[str, Rulebook] = {}  # by root
        self._checkouts: dict[str, Checkout | None] = {}  # by folder
        self._owners: dict[str, Checkout | None] = {}
        self._known: list[Checkout] = []
        self._real_paths: dict[str, str] = {}
        self._listings: dict[str, list[str]] = {}
        own = paths.current_folder()
        paths.follow_client(cwd)
        self.cwd = paths.absolute(cwd, own)
        # The checkout whose hook config started us.
        self.home: Checkout | None = None
        folding.follow(False)  # until the checkout is known
        for folder in (start, own, self.cwd):
            if folder and not self.home:
                self.home = self.owner(paths.absolute(folder, own))
        # A subclass may hide a checkout, yet all resolvers of a call must see one disk.
        disk = CheckoutResolver.nearest(self, self.cwd) or self.home
        folding.follow(disk.ignores_case() if disk else paths.IS_WINDOWS)

    def state_owner(self) -> Checkout | None:
        """Whose state folder holds the session."""
        return self.home

    def guarded_elsewhere(self) -> list[str]:
        """The real paths, in no checkout's `.fdd`, that these rules depend on."""
        return []

    def book(self, checkout: Checkout) -> Rulebook:
        if checkout.root not in self.books:
            self.books[checkout.root] = rulebook.load(checkout)
        return self.books[checkout.root]

    def books_in_use(self) -> list[Rulebook]:
        """Of the checkout that the session started in, and the one that the agent is in now."""
        in_use = dict.fromkeys((self.home, self.owner(self.cwd)))
        return [self.book(checkout) for checkout in in_use if checkout]

    def ignored(self, checkout: Checkout, names: list[str]) -> set[str]:
        from fdd_hooks.repo import git

        return git.ignored(checkout.root, names) if checkout.has_git else set()

    def absolute(self, path: str) -> str:
        """As a tool names it, with any link and `..` left in."""
        return paths.on_disk(paths.absolute(path, self.cwd), self._listings)

    def real(self, path: str) -> str:
        """Without links. A call asks for the same few folders again and again."""
        if path not in self._real_paths:
            real = self._real_paths[path] = os.path.realpath(path)
            folder = os.path.dirname(real)
            self._real_paths[folder] = folder
        return self._real_paths[path]

    def nearest(self, folder: str) -> Checkout | None:
        if folder not in self._checkouts:
            found = checkouts.find(self.real(folder))
            self._checkouts[folder] = found and self._only_one(found)
        return self._checkouts[folder]

    def _only_one(self, found: Checkout) -> Checkout:
        """One object for a checkout, however its root is spelled."""
        for known in self._known:
            if paths.is_same(known.root, found.root):
                return known
        self._known.append(found)
        return found

    def owner(self, folder: str) -> Checkout | None:
        """The checkout whose pits hold in a folder. A submodule with none is under its parent's."""
        if folder not in self._owners:
            self._owners[folder] = self._find_owner(folder)
        return self._owners[folder]

    def _find_owner(self, folder: str) -> Checkout | None:
        checkout = self.nearest(folder)
        while checkout and not checkout.uses_fdd() and not checkout.is_sparse():
            parent = os.path.dirname(checkout.root)
            is_linked = checkout.git_dir != checkout.common_dir
            if is_linked or parent == checkout.root:
                return None
            checkout = self.nearest(parent)
        return checkout

    def submodules_with_pits(self, checkout: Checkout) -> list[Checkout]:
        found = []
        for line in os.fsdecode(files.read(checkout.path('.gitmodules')) or b'').splitlines():
            key, _, path = line.partition('=')
            if key.strip() == 'path':
                owner = self.owner(checkout.path(path.strip(' \t"')))
                if owner and owner is not checkout:
                    found.append(owner)
        return found

    def locate(self, path: str) -> tuple[Checkout, str] | None:
        """The owner of a real, absolute path, and the path as git would spell it there."""
        return _place(self.owner(os.path.dirname(path)), path)

    def protecting_superproject(self, path: str) -> list[tuple[Checkout, str]]:
        """A submodule with pits of its own is still bound by a rule around it that protects it."""
        inner = self.owner(os.path.dirname(path))
        if inner is None or not inner.is_submodule():
            return []
        place = _place(self.owner(os.path.dirname(inner.root)), path)
        if place is None:
            return []
        from fdd_hooks import kinds

        outer, relative = place
        triggers = self.book(outer).triggers(outer.branch())
        return [place] if any(kinds.protects(trigger, relative) for trigger in triggers) else []

    def spellings(self, path: str) -> list[tuple[Checkout, str]]:
        """Where a path that a tool names leads, and the link that it may go through."""
        absolute = self.absolute(path)
        real = self.real(absolute)
        found = [self.locate(real), *self.protecting_superproject(real)]
        if real != absolute and '..' not in absolute.split(os.sep):
            written = os.path.normpath(absolute)
            if outer := checkouts.find(written):
                link = os.path.join(os.path.realpath(outer.root), outer.relative(written) or '')
                found.append(_place(self.owner(outer.root), link))
        return [place for place in dict.fromkeys(found) if place]


def _place(checkout: Checkout | None, path: str) -> tuple[Checkout, str] | None:
    if checkout and (relative := checkout.relative(path)):
        return checkout, relative
    return None
