"""Find the folders of the packages that a command selects in its workspace."""

from __future__ import annotations

import os
import posixpath

from fdd_hooks.kinds.shared.workspace_options import Selection
from fdd_hooks.repo import git
from fdd_hooks.repo.workspaces import Packages
from fdd_hooks.shell.command_match import names
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.support import globs, paths

_RELATIVES = '...'  # before a selector it adds the dependents, and after one the dependencies


def selected(selection: Selection, cwd: str, root: str) -> list[str]:
    """Absolute, or UNKNOWN. Empty if no package of the checkout fits."""
    by_git_history = any('[' in each for each in selection.wanted)
    if by_git_history or UNKNOWN in ''.join((selection.start, *selection.wanted)):
        return [UNKNOWN]
    start = paths.real(selection.start, cwd)
    if os.path.isfile(start):  # a manifest
        start = os.path.dirname(start)
    inside = paths.below(paths.real(root), start)
    if inside is None or not os.path.isdir(start):
        return []
    try:
        workspace = _Workspace(root, selection.manager, f'{inside}/' if inside else '')
    except git.GitError:
        return [UNKNOWN]
    folders = workspace.fitting(selection.wanted) if selection.wanted else workspace.members()
    return [os.path.join(root, each) for each in folders - workspace.fitting(selection.unwanted)]


class _Workspace:
    def __init__(self, root: str, manager: str, start: str) -> None:
        self._manager = manager
        self._start = start
        self._packages = Packages(root, manager)
        self._top = self._packages.workspace_around(start)
        self._folders = self._packages.below(start if self._top is None else self._top)

    def members(self) -> set[str]:
        """With no list of them, pnpm takes every package below its folder."""
        if self._top is None:
            return set(self._folders)
        return {each for each in self._folders if self._packages.has_member(self._top, each)}

    def fitting(self, selectors: list[str]) -> set[str]:
        return {folder for selector in selectors for folder in self._with_relatives(selector)}

    def _with_relatives(self, selector: str) -> set[str]:
        bare = selector.removeprefix(_RELATIVES).removesuffix(_RELATIVES)
        named = self._by_name(bare.strip('^')) or self._by_path(bare.strip('^{}'))
        found = set(named)
        if selector.startswith(_RELATIVES):
            found |= self._reached(named, by_dependents=True)
        if selector.endswith(_RELATIVES):
            found |= self._reached(named, by_dependents=False)
        return found - named if '^' in bare else found

    def _by_name(self, selector: str) -> set[str]:
        if selector.startswith(('.', '{')):
            return set()
        literal = max(selector.split('*'), key=len)
        likely = [each for each in self._folders if self._packages.mentions(each, literal)]
        named = {each: self._packages.name(each) for each in likely}
        found = {each for each, name in named.items() if names.fits(selector, name)}
        if not found and self._manager == 'pnpm':  # it lets the scope be left out
            found = {each for each, name in named.items() if names.fits(f'@*/{selector}', name)}
        return found & self.members() if '*' in selector else found

    def _by_path(self, selector: str) -> set[str]:
        """To npm, a folder that is no package stands for those in it."""
        glob = posixpath.normpath(self._start + selector.replace('\\', '/'))
        for spelling in (f'{glob}/manifest', f'{glob}/**/manifest'):
            found = {each for each in self._folders if globs.match([spelling], f'{each}manifest')}
            if found:
                return found
        return set()

    def _reached(self, starts: set[str], *, by_dependents: bool) -> set[str]:
        reached = set(starts)
        pending = list(starts)
        while pending:
            known = pending.pop()
            for other in set(self._folders) - reached:
                user, used = (other, known) if by_dependents else (known, other)
                if self._packages.name(used) in self._packages.dependencies(user):
                    reached.add(other)
                    pending.append(other)
        return reached
