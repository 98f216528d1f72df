"""The uncommitted edits inside submodules, which no diff of the outer repository shows."""

from __future__ import annotations

import os

from fdd_hooks.repo import git
from fdd_hooks.support import files

_STATUS = (
    *('--no-optional-locks', 'status', '--porcelain', '-z'),
    *('--untracked-files=no', '--no-renames', '--ignore-submodules=untracked'),
)


def digests(root: str) -> dict[str, str]:
    """Of each edited file, by its path from the root."""
    if not os.path.exists(os.path.join(root, '.gitmodules')):
        return {}
    found = {}
    waiting = ['']
    while waiting:
        folder = waiting.pop()
        for row in git.fields(git.run(os.path.join(root, folder), *_STATUS)):
            path = folder + row[len('XY ') :]
            if os.path.lexists(os.path.join(root, path, '.git')):
                waiting.append(f'{path}/')
            elif folder:
                found[path] = files.digest(files.read(os.path.join(root, path)) or b'')
    return found
