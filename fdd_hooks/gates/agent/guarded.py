"""Which folders hold files that a rule minds.

A glob that starts wild, such as `**/*.lock`, is not about what lies in an ignored folder that it
does not name: `rm -rf node_modules` must pass, and quickly.
"""

from __future__ import annotations

import os

from fdd_hooks.facts import git
from fdd_hooks.gates.agent.acts import GUARD_PREFIXES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from fdd_hooks.pits.rulebook import Rulebook

MAX_IGNORED_FILES = 20_000


class Guarded:
    def __init__(self, book: Rulebook) -> None:
        self.root = book.checkout.root
        self.prefixes = (*book.guarded_prefixes(), *GUARD_PREFIXES)
        self.wild = book.guarded_anywhere()
        self._ignored: set[str] | None = None

    def matters(self, folder: str) -> bool:
        start = f'{folder}/' if folder else ''
        if start.startswith(self.prefixes) or any(p.startswith(start) for p in self.prefixes):
            return True
        return bool(self.wild) and not self._is_in_unnamed_junk(start)

    def is_unminded_junk(self, path: str) -> bool:
        return (
            bool(self.wild)
            and not path.startswith(self.prefixes)
            and self._is_in_unnamed_junk(path)
        )

    def ignored_files(self, wanted: Callable[[str], bool]) -> Iterator[str]:
        """The files that git ignores and that a rule may mind, such as `.env`."""
        budget = MAX_IGNORED_FILES
        pending = sorted(self._ignored_entries(), reverse=True)
        while pending and budget > 0:
            path = pending.pop()
            if not path.endswith('/'):
                budget -= 1
                if wanted(path):
                    yield path
            elif self.matters(path[:-1]):
                try:
                    with os.scandir(os.path.join(self.root, path)) as entries:
                        pending += [
                            path + e.name + '/' * e.is_dir(follow_symlinks=False) for e in entries
                        ]
                except OSError:
                    pass

    def _is_in_unnamed_junk(self, path: str) -> bool:
        folder = ''
        for name in path.split('/')[:-1]:
            folder += f'{name}/'
            if folder in self._ignored_entries():
                return not any(name in glob for glob in self.wild)
        return False

    def _ignored_entries(self) -> set[str]:
        if self._ignored is None:
            options = ('--others', '--ignored', '--exclude-standard', '--directory')
            listed = git.fields(git.ask(self.root, 'ls-files', '-z', *options))
            # Git also lists a folder that is not ignored itself, just above all that it holds.
            self._ignored = {
                entry
                for entry, following in zip(listed, [*listed[1:], ''], strict=False)
                if not (entry.endswith('/') and following.startswith(entry))
            }
        return self._ignored
