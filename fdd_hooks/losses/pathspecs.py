"""Which paths of the model a git pathspec names."""

from __future__ import annotations

import posixpath

from fdd_hooks.losses.state import is_within
from fdd_hooks.losses.stored import CannotTell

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
        if self.is_glob and ('\\' in pattern or '[:' in pattern):
            raise CannotTell(f'the pathspec {word} is not understood')
        place = posixpath.normpath(posixpath.join(root if 'top' in magic else cwd, pattern))
        if not is_within(place, root) or '\\' in place:
            raise CannotTell(f'{word} is not a plain path in the repository')
        self.path = place.removeprefix(root).lstrip('/')

    def fits(self, path: str) -> bool:
        if not self.path or is_within(path, self.path):
            return True
        if path.endswith('/') and self.path.startswith(path):  # the model has only the folder
            return True
        if not self.is_glob:
            return False
        from fnmatch import fnmatchcase

        return fnmatchcase(path.rstrip('/'), self.path.replace('[^', '[!'))


def _split(word: str) -> tuple[set[str], str]:
    if word.startswith(':('):
        magic, _, pattern = word.removeprefix(':(').partition(')')
        return set(magic.split(',')), pattern
    if not word.startswith(':'):
        return set(), word
    pattern = word[1:].lstrip('/!^')
    signs = word[1:].removesuffix(pattern)
    return {_SHORT_MAGIC[sign] for sign in signs}, pattern.removeprefix(':')


def select(specs: list[Pathspec], paths: Iterable[str]) -> set[str]:
    wanted = [spec for spec in specs if not spec.excludes]
    unwanted = [spec for spec in specs if spec.excludes]
    found = {path for path in paths if not wanted or any(spec.fits(path) for spec in wanted)}
    return {path for path in found if not any(spec.fits(path) for spec in unwanted)}
