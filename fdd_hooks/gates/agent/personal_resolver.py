"""Where personal pits hold: in every checkout, and in a session's folder that is in none."""

from __future__ import annotations

import os

from fdd_hooks import clients
from fdd_hooks.gates.agent.resolver import CheckoutResolver
from fdd_hooks.pits.personal import Folder, PersonalBook
from fdd_hooks.repo.checkout import Checkout, PlainFolder
from fdd_hooks.support import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.pits.rulebook import Rulebook


class PersonalResolver(CheckoutResolver):
    is_personal = True

    def __init__(self, cwd: str, start: str | None = None) -> None:
        self._start = PlainFolder(os.path.realpath(paths.absolute(start or cwd)))
        self._book: PersonalBook | None = None
        self._guarded: list[str] | None = None
        super().__init__(cwd, self._start.root)

    def state_owner(self) -> Checkout:
        return Folder()

    def personal_book(self) -> PersonalBook:
        self._book = self._book or PersonalBook()
        return self._book

    def book(self, checkout: Checkout) -> Rulebook:
        if checkout.root not in self.books:
            self.books[checkout.root] = self.personal_book().in_checkout(checkout)
        return self.books[checkout.root]

    def owner(self, folder: str) -> Checkout | None:
        if checkout := self.nearest(folder):
            return checkout
        return None if self._start.relative(os.path.realpath(folder)) is None else self._start

    def protecting_superproject(self, path: str) -> list[tuple[Checkout, str]]:
        return []  # the same pits hold on both sides

    def guarded_elsewhere(self) -> list[str]:
        """The personal folder, our state and the clients' configs, with where their links lead."""
        if self._guarded is None:
            book = self.personal_book()
            own = [book.folder.root, book.folder.state(''), *map(book.folder.path, book.paths)]
            own += (path for name in clients.NAMES for path in clients.user_files(name))
            self._guarded = [spelling for path in own for spelling in _spellings(path)]
        return self._guarded


def _spellings(path: str) -> set[str]:
    """The file itself, which may be a link, and where it leads."""
    folder, name = os.path.split(os.path.normpath(path))
    return {os.path.join(os.path.realpath(folder), name), os.path.realpath(path)}
