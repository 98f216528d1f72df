"""Gemini CLI's file tools correct a path that does not exist, after the hook has seen it."""

from __future__ import annotations

import os
from urllib.parse import unquote

from fdd_hooks.repo import git

# Gemini CLI looks in 50 folders. It does not count those that its own ignore file names, so this
# search goes further while it has found nothing.
_USUAL_FOLDERS = 50
_MAX_FOLDERS = 200


def resolve(path: str, folder: str, *, searches: bool) -> str:
    """With `searches`, as for `replace`, a missing file is looked for in the folders below."""
    named = _without_mention(path, folder)
    direct = os.path.normpath(os.path.join(folder, unquote(named)))
    if searches and not os.path.isabs(named) and not os.path.exists(direct):
        return _only_match(named, folder) or direct
    return direct


def _without_mention(path: str, folder: str) -> str:
    """`@src/a.py` is how a prompt names a file. A real `@types/` keeps its name."""
    if not path.startswith('@') or os.path.exists(os.path.join(folder, path)):
        return path
    first, _, _ = path.partition('/')
    if first != '@' and os.path.exists(os.path.join(folder, first)):
        return path
    return path[1:].lstrip('/\\') or path


def _only_match(path: str, folder: str) -> str | None:
    """The one file below the folder whose path ends like this, as `replace` looks for it."""
    name = os.path.basename(path)
    waiting = ['']
    matches: list[str] = []
    visited = 0
    while waiting and visited < _MAX_FOLDERS and not (visited >= _USUAL_FOLDERS and matches):
        batch = waiting[: _USUAL_FOLDERS - visited % _USUAL_FOLDERS]
        visited += len(batch)
        entries = [entry for prefix in batch for entry in _entries(folder, prefix, name)]
        ignored = _ignored(folder, entries)
        entries = [entry for entry in entries if entry not in ignored]
        waiting = waiting[len(batch) :] + [entry for entry in entries if entry.endswith('/')]
        matches += [entry for entry in entries if f'{folder}/{entry}'.endswith(path)]
    return matches[0] if len(matches) == 1 else None


def _ignored(folder: str, paths: list[str]) -> set[str]:
    try:
        return git.ignored(folder, paths)
    except git.GitError:  # the call must be judged all the same
        return set()


def _entries(folder: str, prefix: str, name: str) -> list[str]:
    """The files of that name, and the folders, each with a final slash."""
    found = []
    try:
        with os.scandir(os.path.join(folder, prefix)) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False) and entry.name != '.git':
                    found.append(f'{prefix}{entry.name}/')
                elif entry.name == name and entry.is_file(follow_symlinks=False):
                    found.append(prefix + name)
    except OSError:
        pass
    return sorted(found)
