"""Whether git tracks the paths that a pit's `within` depends on.

Every tool call asks, so the answers are kept until the index changes.
"""

from __future__ import annotations

import os
import time

from fdd_hooks.pits import listing
from fdd_hooks.support import files, shortcuts
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from fdd_hooks.repo.checkout import Checkout

_FOLDER_MODES = (b'040000', b'160000')  # a submodule is a folder too


class TrackedPaths:
    """A folder is asked for with a final slash.

    One that a change removes counts until that is merged, so that every gate judges it alike.
    """

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._answers: dict[str, bool] = {}
        self._in_index: dict[str, bool] = {}  # the answers that only the index can change
        self._signature = listing.UNSURE
        if checkout.has_git and not shortcuts.judges_all():
            self._signature = _index_signature(checkout)
            signature, kept = files.unpack(files.read(self._state()) or b'') or (None, {})
            if signature == self._signature:
                self._in_index = kept
                self._answers = dict(kept)

    def has(self, path: str) -> bool:
        return self.answers([path])[path]

    def answers(self, paths: Iterable[str]) -> dict[str, bool]:
        wanted = list(paths)
        if unknown := [path for path in wanted if path not in self._answers]:
            self._answers |= self._look_up(unknown)
        return {path: self._answers[path] for path in wanted}

    def _look_up(self, paths: list[str]) -> dict[str, bool]:
        if not self._checkout.has_git:
            return self._on_disk(paths)
        try:
            staged = in_index(self._checkout.root, paths)
            leaving = self._committed([path for path in paths if path not in staged])
        except FddError:  # the gate meets that failure itself, and reports it
            return self._on_disk(paths)
        self._in_index |= {path: path in staged for path in paths if path not in leaving}
        if self._signature != listing.UNSURE:
            files.write_state(self._state(), files.pack((self._signature, self._in_index)))
        return {path: path in staged or path in leaving for path in paths}

    def _committed(self, paths: list[str]) -> set[str]:
        """At HEAD, or where the branch left its base."""
        if not paths:
            return set()
        from contextlib import suppress

        from fdd_hooks.repo import base, git

        root = self._checkout.root
        commits = {git.commit_id(root, 'HEAD')}
        with suppress(FddError):  # as in a shallow clone; the removed rules then judge the change
            commits.add(base.find(self._checkout).fork)
        return {path for commit in commits if commit for path in in_commit(root, commit, paths)}

    def _on_disk(self, paths: list[str]) -> dict[str, bool]:
        return {path: os.path.exists(self._checkout.path(path)) for path in paths}

    def _state(self) -> str:
        return self._checkout.state('tracked-paths')


def in_index(root: str, paths: list[str]) -> set[str]:
    return _listed(root, paths, 'ls-files', '--stage')


def in_commit(root: str, commit: str, paths: list[str]) -> set[str]:
    return _listed(root, paths, 'ls-tree', '-t', commit)


def _listed(root: str, paths: list[str], verb: str, *options: str) -> set[str]:
    from fdd_hooks.repo import git

    pathspecs = [git.literal(path.removesuffix('/')) for path in paths]
    rows = b'\0' + git.run(root, verb, '-z', *options, '--', *pathspecs)
    return {path for path in paths if _is_in(rows, path)}


def _is_in(rows: bytes, path: str) -> bool:
    """Each row is a mode, more words, a tab and a path."""
    name = b'\t' + os.fsencode(path.removesuffix('/'))
    if name + b'/' in rows:
        return True
    at = rows.find(name + b'\0')
    if at < 0:
        return False
    return not path.endswith('/') or rows.startswith(_FOLDER_MODES, rows.rfind(b'\0', 0, at) + 1)


def _index_signature(checkout: Checkout) -> int:
    """Git gives the hooks of `git commit -a` another index."""
    index = os.environ.get('GIT_INDEX_FILE') or os.path.join(checkout.git_dir, 'index')
    try:
        return listing.signature(os.stat(os.path.join(checkout.root, index)), time.time_ns())
    except OSError:
        return listing.UNSURE
