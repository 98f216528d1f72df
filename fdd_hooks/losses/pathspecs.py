"""Which paths of the model a git pathspec names."""

from __future__ import annotations

import os
import posixpath
import sys
from bisect import bisect_left

from fdd_hooks.losses.state import folders_of, is_within
from fdd_hooks.losses.stored import CannotTell
from fdd_hooks.support import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_SHORT_MAGIC = {'/': 'top', '!': 'exclude', '^': 'exclude'}


class Pathspec:
    def __init__(self, word: str, root: str, cwd: str) -> None:
        magic, pattern = _split(word)
        if magic - {'top', 'exclude', 'literal'}:
            raise CannotTell(f'the pathspec {word} is not understood')
        self.excludes = 'exclude' in magic
        self.is_glob = 'literal' not in magic and any(char in pattern for char in '*?[')
        pattern = paths.with_slashes(pattern)
        if '\\' in pattern or '[:' in pattern:
            raise CannotTell(f'the pathspec {word} is not understood')
        place = posixpath.normpath(posixpath.join(root if 'top' in magic else cwd, pattern))
        if paths.is_absolute(pattern):
            place = paths.real_link(pattern).replace(os.sep, '/')
        if not is_within(place, root):
            raise CannotTell(f'{word} is not a plain path in the repository')
        self.path = place.removeprefix(root).lstrip('/')

    def named(self, names: list[str]) -> list[str]:
        """Among sorted paths, since a line may name thousands of files in a large repository."""
        if not self.path:
            return names
        found = _starting(names, f'{self.path}/')
        folders = (f'{folder}/' for folder in folders_of(self.path))  # the model may have only one
        for name in (self.path, *folders):
            if _starting(names, name, most=1) == [name]:
                found.append(name)
        if self.is_glob:
            from fnmatch import fnmatchcase

            pattern = self.path.replace('[^', '[!')
            found += [path for path in names if fnmatchcase(path.rstrip('/'), pattern)]
        return found


def _starting(names: list[str], start: str, most: int | None = None) -> list[str]:
    first = bisect_left(names, start)
    end = first + most if most else bisect_left(names, start + chr(sys.maxunicode))
    return names[first:end]


def _split(word: str) -> tuple[set[str], str]:
    if word.startswith(':('):
        magic, _, pattern = word.removeprefix(':(').partition(')')
        return set(magic.split(',')), pattern
    if not word.startswith(':'):
        return set(), word
    pattern = word[1:].lstrip('/!^')
    signs = word[1:].removesuffix(pattern)
    return {_SHORT_MAGIC[sign] for sign in signs}, pattern.removeprefix(':')


def select(specs: list[Pathspec], among: Iterable[str]) -> set[str]:
    names = sorted(among)
    wanted = [spec for spec in specs if not spec.excludes]
    found = {path for spec in wanted for path in spec.named(names)} if wanted else set(names)
    return found.difference(*(spec.named(names) for spec in specs if spec.excludes))


def all_match(specs: list[Pathspec], among: Iterable[str]) -> bool:
    names = sorted(among)
    return all(spec.excludes or spec.named(names) for spec in specs)
