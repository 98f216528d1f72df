"""One person's own pits. Their folder is laid out as a repository's `.fdd`, and loaded as one."""

from __future__ import annotations

import os

from fdd_hooks.pits import layout, rulebook
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.repo.checkout import PlainFolder
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from fdd_hooks.model import Pit, Problem
    from fdd_hooks.repo.checkout import Checkout


class Folder(PlainFolder):
    """The personal folder, in the place of a checkout's `.fdd`."""

    def __init__(self) -> None:
        super().__init__(layout.personal_folder())

    def path(self, relative: str) -> str:
        return self.root + relative.removeprefix('.fdd')

    def path_to_write(self, relative: str) -> str:
        """A link here is the person's own, as to their dotfiles."""
        return self.path(relative)

    def state(self, name: str) -> str:
        """Away from the pits, which people sync and publish."""
        return os.path.join(layout.xdg_folder('XDG_STATE_HOME', '.local/state'), 'fdd', name)

    shared_state = state


class PersonalBook(Rulebook):
    """The personal pits as they hold in one checkout: for agents only, and with no script hooks."""

    is_personal = True

    def __init__(self, tree: Checkout | None = None) -> None:
        self.folder = Folder()
        super().__init__(self.folder, tree)
        self.script_hooks = []
        self.linked = {}

    def in_checkout(self, checkout: Checkout) -> PersonalBook:
        """The copies share their pits, so one that objects in two checkouts is quoted once."""
        if self._summary['has_folders']:  # then each checkout has pits of its own
            book = PersonalBook(checkout)
        else:
            book = object.__new__(PersonalBook)
            vars(book).update(vars(self))
        book.checkout = checkout
        return book

    @property
    def errors(self) -> list[Problem]:
        return respelt(super().errors)

    def _numbered(self, numbers: Iterable[int]) -> list[Pit]:
        return list(map(as_personal, super()._numbered(numbers)))


def load() -> PersonalBook | None:
    return PersonalBook() if os.path.isdir(layout.personal_folder()) else None


def books_here(*, only_personal: bool = False) -> list[Rulebook]:
    """The team's book and the personal one, as far as there are any. With neither, it raises."""
    if only_personal:
        return [PersonalBook()]
    book = load()
    own: list[Rulebook] = [book] if book and book.paths else []
    try:
        return [rulebook.load_existing(checkouts.here()), *own]
    except FddError:
        if not own:
            raise
        return own


def as_personal(pit: Pit) -> Pit:
    if not pit.is_personal:
        pit.is_personal = True
        pit.path = respell(pit.path)
        for trigger in pit.triggers:
            trigger.gates = [gate for gate in trigger.gates if gate == 'agent']
    return pit


def respelt(problems: Iterable[Problem]) -> list[Problem]:
    from fdd_hooks.model import Problem

    return [Problem(respell(p.path), p.line, respell(p.message), p.level) for p in problems]


def respell(words: str) -> str:
    """What the loader says of `.fdd`, as it goes for the personal folder."""
    words = words.replace('`fdd pack ', '`fdd pack --user ')
    return words.replace('.fdd/', f'{shown(layout.personal_folder())}/')


def shown(path: str) -> str:
    home = os.path.join(os.path.expanduser('~'), '')
    return f'~/{path.removeprefix(home)}' if path.startswith(home) else path
