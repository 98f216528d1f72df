"""A workspace's members share its lock file, so one that lies in a member is a stray."""

from __future__ import annotations

import contextlib

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import configs, files, globs, text
from fdd_hooks.support.errors import FileError

# Each file that lists the members, with the keys that lead to the list.
_MEMBERS = (
    ('pnpm-workspace.yaml', ('packages',)),
    ('package.json', ('workspaces',)),
    ('package.json', ('workspaces', 'packages')),
)
_UV = ('tool', 'uv', 'workspace')


def has_member(checkout: Checkout, manager: str, workspace: str, folder: str) -> bool:
    """Both folders have a final slash, or are empty for the root."""
    if manager == 'uv':
        members = _listed(checkout, f'{workspace}pyproject.toml', (*_UV, 'members'))
        left_out = _listed(checkout, f'{workspace}pyproject.toml', (*_UV, 'exclude'))
    elif manager in ('npm', 'pnpm', 'yarn', 'bun'):
        listed = [
            glob for name, keys in _MEMBERS for glob in _listed(checkout, workspace + name, keys)
        ]
        members = [glob for glob in listed if not glob.startswith('!')]
        left_out = [glob[1:] for glob in listed if glob.startswith('!')]
    else:
        return False
    inside = folder.removeprefix(workspace)
    return _names(members, inside) and not _names(left_out, inside)


def _names(patterns: list[str], folder: str) -> bool:
    """Through a file in it, since a glob that names a folder would also match those below."""
    return globs.match([f'{each.rstrip("/")}/manifest' for each in patterns], f'{folder}manifest')


def _listed(checkout: Checkout, path: str, keys: tuple[str, ...]) -> list[str]:
    with contextlib.suppress(FileError):
        config = configs.parse(text.decode(files.read(checkout.path(path)) or b''), path)
        value = configs.mapping(config, *keys[:-1]).get(keys[-1])
        if isinstance(value, list):
            return [each for each in value if isinstance(each, str)]
    return []
