"""Tell the person when a sparse checkout leaves out a file that a gate starts from."""

from __future__ import annotations

import os

from fdd_hooks import clients
from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import git_hooks
from fdd_hooks.setup.generated import launcher


def left_out(checkout: Checkout, paths: list[str]) -> list[str]:
    """Those that git tracks, and keeps off the disk."""
    if not paths or not checkout.is_sparse():
        return []
    listed = git.run(checkout.root, 'ls-files', '-z', '-t', '--', *map(git.literal, paths))
    return [path for path in paths if f'S {path}' in git.fields(listed)]


def notice(checkout: Checkout) -> str | None:
    """A client or husky runs nothing without its file, so neither can say this itself."""
    if not checkout.is_sparse():
        return None
    starters = {client.CONFIG: client.TITLE for client in clients.get_all()}
    hook = git_hooks.Hook(git_hooks.folder(checkout), git_hooks.COMMIT)
    if script := checkout.relative(hook.script):
        starters[script] = '`git commit`'
    absent = left_out(checkout, [launcher.PATH, *starters])
    affected = [path for path in starters if launcher.PATH in absent or path in absent]
    broken = [path for path in affected if _starts_us(checkout, path)]
    if script in broken and script not in absent and launcher.READ in hook.text:
        broken.remove(script)  # our line reads the launcher from the index
    if not broken:
        return None
    missing = [path for path in absent if path in (launcher.PATH, *broken)]
    folders = ' '.join(dict.fromkeys(map(os.path.dirname, missing)))
    gates = ' or '.join(starters[path] for path in broken)
    return (
        f'this sparse checkout lacks {", ".join(missing)}, so no pit is checked in {gates}. '
        f'Run `git sparse-checkout add {folders}`.'
    )


def _starts_us(checkout: Checkout, path: str) -> bool:
    if not git.run(checkout.root, 'ls-files', '--', git.literal(path)):
        return False
    return launcher.PATH.encode() in git.run(checkout.root, 'cat-file', 'blob', f':{path}')
