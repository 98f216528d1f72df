"""Whether a person has accepted this clone's rules: by `init`, `trust`, or its own agent hook.

The record names the git directory as it is on this disk, so an archive cannot bring its own.
"""

from __future__ import annotations

import os

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files, paths

_RECORD = 'trusted-clone'


def is_trusted(checkout: Checkout) -> bool:
    path, content = _record(checkout)
    return files.read(path) == content


def trust(checkout: Checkout) -> None:
    if not is_trusted(checkout):
        files.write_state(*_record(checkout))


def _record(checkout: Checkout) -> tuple[str, bytes]:
    folder = os.path.realpath(checkout.common_dir)
    inode = os.stat(folder).st_ino if os.path.isdir(folder) else None
    name, content = _RECORD, f'{inode} {folder}\n'
    if not _is_known_to_its_clone(checkout):  # anyone's `.git` can lead to a trusted directory
        root = os.path.realpath(checkout.root)
        name += f'-{files.digest(root)}'
        content += f'{root}\n'
    return checkout.shared_state(name), os.fsencode(content)


def _is_known_to_its_clone(checkout: Checkout) -> bool:
    """Whether it is the main working tree, or one that `git worktree` has registered."""
    dot_git = os.path.join(os.path.realpath(checkout.root), '.git')
    git_dir, common_dir = map(os.path.realpath, (checkout.git_dir, checkout.common_dir))
    if git_dir == common_dir:
        return paths.is_same(git_dir, dot_git)
    registered = os.fsdecode(files.read(f'{git_dir}/gitdir') or b'').rstrip('\r\n')
    folder = os.path.realpath(os.path.dirname(os.path.join(git_dir, registered)))
    is_inside = paths.holds(os.path.join(common_dir, 'worktrees'), git_dir)
    return is_inside and paths.is_same(os.path.join(folder, '.git'), dot_git)
