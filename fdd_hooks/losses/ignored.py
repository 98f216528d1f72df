"""Ignored files: which are work, and which of those git would overwrite without a word."""

from __future__ import annotations

import os
import posixpath

from fdd_hooks.losses import copied_hooks
from fdd_hooks.losses.state import Commit, Worktree, World, folders_of, is_within
from fdd_hooks.losses.stored import ON_DISK, CannotTell, Files
from fdd_hooks.shell.programs import names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from fdd_hooks.losses.git_command import GitCommand

# A build or an install makes these again.
_FOLDERS = names(
    'node_modules bower_components vendor .venv venv .tox .nox .eggs __pycache__ .pytest_cache '
    '.mypy_cache .ruff_cache .hypothesis .cache .parcel-cache .turbo .next .nuxt .svelte-kit '
    '.gradle .dart_tool build _build dist target out obj coverage htmlcov .nyc_output '
    '.vite .astro .output .wrangler .vercel .expo .docusaurus playwright-report test-results'
)
_ENDINGS = (
    *('.pyc', '.pyo', '.o', '.obj', '.a', '.so', '.dylib', '.class', '.egg-info/', '.tsbuildinfo'),
    *('.DS_Store', '.coverage', '.eslintcache', 'next-env.d.ts'),
)


def work_among(paths: Iterable[str], files: Files) -> set[str]:
    """Those that are ignored, and no build output. A `build/` with tracked files holds sources."""
    found = {path for path in files.ignored.intersection(paths) if not path.endswith(_ENDINGS)}
    found = {path for path in found if '.husky/_/' not in path}
    if not found:
        return found
    sources = (path for path in files.index if not posixpath.basename(path).startswith('.'))
    tracked = {folder for path in sources for folder in folders_of(path)}
    for path in list(found):
        folders = (folder for folder in folders_of(path) if folder not in tracked)
        if any(posixpath.basename(folder) in _FOLDERS for folder in folders):
            found.remove(path)
    return found


def is_copy(worktree: Worktree, path: str, world: World) -> bool:
    """Of the committed hooks, or of another worktree's file, as a `.env` often is."""
    if worktree.files().work.get(path) != ON_DISK + path:
        return False
    if copied_hooks.are_all_of(worktree.root, path):
        return True
    content = worktree.stored.content(ON_DISK + path)
    for root in worktree.repository.heads().keys() - {worktree.root}:
        other = world.worktree_at(root)
        if content is None or other is None or other.root != root:
            continue
        version = other.files().work.get(path)
        if version and other.stored.content(version) == content:
            return True
    return False


def overwritten_by(git: GitCommand, target: Commit | None) -> set[str]:
    """The work in the way of a commit's files. Most commits are cleared without `git status`."""
    worktree = git.worktree
    try:
        if target in (None, worktree.commit()) or git.is_negated('overwrite-ignore'):
            return set()
        added = git.repository.tree(target).keys() - worktree.committed().keys()
        folders = {folder for path in added for folder in folders_of(path)}
        taken = [path for path in added if os.path.lexists(f'{worktree.root}/{path}')]
        taken += [path for path in folders if os.path.isfile(f'{worktree.root}/{path}')]
        if not taken:
            return set()
        files = worktree.stored.files()
    except CannotTell:
        return set()
    work = work_among(files.ignored, files)
    return {each for each in work for p in taken if is_within(p, each) or is_within(each, p)}
