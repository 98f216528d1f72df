"""Pick, from a large folder, the few files that a rule may cover."""

from __future__ import annotations

from itertools import chain

from fdd_hooks.gates.agent.predict.guarded import Guarded
from fdd_hooks.gates.agent.predict.tree import Contents, Tree
from fdd_hooks.gates.agent.screen import Screen
from fdd_hooks.support import folding, globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from fdd_hooks.pits.rulebook import Rulebook

FEW_FILES = 200  # up to this many are all followed


class Covered:
    """A folder has a final slash. A None means that every file must be followed."""

    def __init__(self, book: Rulebook, guarded: Guarded) -> None:
        self._book = book
        self._screen = Screen(book)
        self._tree = Tree(book.checkout, guarded.matters_if_ignored)
        self._changed: dict[Contents, list[str]] = {}  # a move is a copy, then a removal

    def searched(self, folder: str) -> list[str]:
        """Those that a rule on reading may cover."""
        literals = self._screen.path_literals(('touched',))
        prefixes = tuple(literal[1:] if literal.startswith('\n') else '' for literal in literals)
        return _holding(literals, self._tree.below(folder, prefixes).files, folder)

    def shown(self, folder: str, program: str) -> list[str] | None:
        """For a program that only prints something of the files that it is given."""
        literals = self._screen.path_literals(('touched', 'read'))
        in_command = self._sought_in_command(program)
        if in_command is None or any(literal.startswith('\n.git/') for literal in literals):
            return None
        contents = self._large_contents(folder, skips_ignored=True)
        if contents is None:
            return None
        found = _holding(literals, contents.files, folder) + contents.links  # one may lead there
        folded = '\0'.join(contents.files).casefold() if in_command else ''
        for literal in filter(folded.__contains__, in_command):
            found += [path for path in contents.files if literal in path.casefold()]
        return found

    def changed(self, folder: str, copy: str | None, line: str) -> list[str] | None:
        """For the folder's removal, or for its copy to another folder of this checkout."""
        if not folder:  # the root holds `.git`
            return None
        contents = self._large_contents(folder, skips_ignored=copy is None)
        if contents is None:
            return None
        literals = self._screen.path_literals(('touched', 'written', 'deleted'), line)
        if contents not in self._changed:
            # With any one file, so that the line is known to write.
            watched = _holding(literals, contents.files, folder)
            self._changed[contents] = contents.files[:1] + watched
        found = self._changed[contents]
        if copy is not None and (new := [each for each in literals if _starts_in(each, copy)]):
            copies = [copy + path[len(folder) :] for path in contents.files]
            return found + [folder + path[len(copy) :] for path in _holding(new, copies, copy)]
        return found

    def _large_contents(self, folder: str, *, skips_ignored: bool) -> Contents | None:
        if self._screen.is_off or self._book.script_hooks:  # a script is told of every path
            return None
        contents = self._tree.below(folder, skips_ignored=skips_ignored)
        if len(contents.files) <= FEW_FILES or contents.has_repository:
            return None
        return contents

    def _sought_in_command(self, program: str) -> set[str] | None:
        """What rules on commands may look for in the files' names. None if it may be anything."""
        sought: set[str] = set()
        for groups in self._screen.command_literals():
            others = [group for group in groups if not _names(group, program)]
            if not others:
                return None
            if len(others) < len(groups):
                sought.update(max(others, key=lambda group: min(map(len, group))))
            else:
                sought.update(each for each in chain(*groups) if '.' in each or '/' in each)
        return sought


def _names(literals: tuple[str, ...], program: str) -> bool:
    return any(literal != ' ' and literal in f'\n{program} ' for literal in literals)


def _starts_in(literal: str, folder: str) -> bool:
    """Whether a path may hold the literal because it lies in this folder."""
    literal, head = folding.key(literal), folding.key(f'\n{folder}')
    ends = (at + 1 for at, char in enumerate(literal) if char == '/')
    return literal in head or any(head.endswith(literal[:end]) for end in ends)


def _holding(literals: Iterable[str], paths: list[str], folder: str) -> list[str]:
    """Each literal costs a pass through the paths, which all lie in the folder."""
    needed: list[str] = []
    for literal in sorted(literals, key=len):
        can_fit = not folder or not literal.startswith('\n') or _starts_in(literal, folder)
        if can_fit and not any(shorter in literal for shorter in needed):
            needed.append(literal)
    return globs.Paths(paths).holding(needed)
