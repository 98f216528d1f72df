"""Whether a line's commands take everything in the repository's root, as `rm -r *` does there."""

from __future__ import annotations

import os

from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.programs import name_of
from fdd_hooks.support import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from fdd_hooks.shell.model import Command

_PUNCTUATION = str.maketrans(dict.fromkeys('/\\\'";&|(){},=', ' '))


def takers(
    operands: dict[Command, list[str]], others: Iterable[Command], line: str, root: str
) -> list[Command]:
    """The first of these commands that has a part in it, or none.

    Dotfiles may stay, as they do after `*`. Naming each file is no accident, and does not count.
    """
    root = paths.real(root)
    taken = {}
    for command, words in operands.items():
        named = words if command.deleted is None else command.deleted
        taken[command] = _names_in(root, named, command.cwd)
    spelled = set(line.translate(_PUNCTUATION).split()) - {'*'}
    found = [each for each in taken if any(_is_unnamed(name, spelled) for name in taken[each])]
    if not found:
        return []
    gone = {name for names in taken.values() for name in names}
    for other in others:
        if name_of(other.words[0]) in ('rm', 'mv'):
            gone |= _names_in(root, other.words[1:], other.cwd)
    if '*' in gone:  # it matched nothing, as in an example
        return found[:1]
    visible = _visible_names(root)
    return found[:1] if visible and visible <= gone else []


def _is_unnamed(name: str, spelled: set[str]) -> bool:
    is_unmatched_glob = name != '*' and '*' in name
    return not is_unmatched_glob and not spelled.issuperset(name.translate(_PUNCTUATION).split())


def _names_in(root: str, words: list[str], cwd: str | None) -> set[str]:
    """The words that name something directly in the root."""
    names = set()
    real_folders: dict[str, str] = {}
    for word in words:
        if UNKNOWN in word or not (cwd or paths.is_absolute(word)):
            continue
        folder, name = os.path.split((paths.slashed(word or '.', cwd) or '').rstrip('/'))
        if folder not in real_folders:
            real_folders[folder] = paths.real(folder)
        if paths.is_same(real_folders[folder], root):
            names.add(name)
    return names


def _visible_names(root: str) -> set[str]:
    if not os.path.isdir(root):  # that of an example
        return set()
    return {name for name in os.listdir(root) if not name.startswith('.')}
