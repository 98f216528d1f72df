"""Read the workspaces of package managers: their members, and the name of each package.

A folder is written from the root with a final slash, and is empty for the root.
"""

from __future__ import annotations

import os
import posixpath
from typing import Any

from fdd_hooks.repo import git
from fdd_hooks.support import configs, files, globs, text
from fdd_hooks.support.errors import FileError

# For each manifest, the keys that lead to the package's name.
_NAMES = {'package.json': (), 'Cargo.toml': ('package',), 'pyproject.toml': ('project',)}
# For each manifest, the files that list the members, with the keys that lead to the list.
_MEMBERS = {
    'package.json': (
        ('pnpm-workspace.yaml', ('packages',)),
        ('package.json', ('workspaces',)),
        ('package.json', ('workspaces', 'packages')),
    ),
    'Cargo.toml': (('Cargo.toml', ('workspace', 'members')),),
    'pyproject.toml': (('pyproject.toml', ('tool', 'uv', 'workspace', 'members')),),
}
_MANIFESTS = {
    **dict.fromkeys(('npm', 'pnpm', 'yarn', 'bun', 'turbo'), 'package.json'),
    'cargo': 'Cargo.toml',
    'uv': 'pyproject.toml',
}
_DEPENDENCIES = ('dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies')


class Packages:
    """Those of one package manager in a checkout."""

    def __init__(self, root: str, manager: str) -> None:
        self._root = root
        self._manifest = _MANIFESTS.get(manager, '')
        self._configs: dict[str, Any] = {}

    def below(self, folder: str) -> list[str]:
        pathspec = f'*{self._manifest}'
        listed = git.fields(git.run(os.path.join(self._root, folder), 'ls-files', '-z', pathspec))
        manifests = (path for path in listed if posixpath.basename(path) == self._manifest)
        return [folder + path.removesuffix(self._manifest) for path in manifests]

    def workspace_around(self, folder: str) -> str | None:
        while not any(self._members(folder)):
            if not folder:
                return None
            folder = folder[: folder.rfind('/', 0, -1) + 1]
        return folder

    def has_member(self, workspace: str, folder: str) -> bool:
        members, left_out = self._members(workspace)
        inside = folder.removeprefix(workspace)
        return _names(members, inside) and not _names(left_out, inside)

    def mentions(self, folder: str, words: str) -> bool:
        """Far quicker than to parse the manifest."""
        return words in self._text(folder + self._manifest)

    def name(self, folder: str) -> str:
        config = self._config(folder + self._manifest)
        return str(configs.mapping(config, *_NAMES[self._manifest]).get('name', ''))

    def dependencies(self, folder: str) -> set[str]:
        config = self._config(folder + self._manifest)
        return {name for key in _DEPENDENCIES for name in configs.mapping(config, key)}

    def _members(self, workspace: str) -> tuple[list[str], list[str]]:
        """The globs of the members, and of the folders that are left out."""
        listed, left_out = [], []
        for name, (*table, key) in _MEMBERS.get(self._manifest, ()):
            section = configs.mapping(self._config(workspace + name), *table)
            listed += _texts(section.get(key))
            if name.endswith('.toml'):
                left_out += _texts(section.get('exclude'))
        left_out += [glob[1:] for glob in listed if glob.startswith('!')]
        return [glob for glob in listed if not glob.startswith('!')], left_out

    def _config(self, path: str) -> Any:
        if path not in self._configs:
            source = self._text(path)
            try:
                self._configs[path] = configs.parse(source, path) if source else None
            except FileError:
                self._configs[path] = None
        return self._configs[path]

    def _text(self, path: str) -> str:
        return text.decode(files.read(os.path.join(self._root, path)) or b'')


def _names(patterns: list[str], folder: str) -> bool:
    """Through a file in it, since a glob that names a folder would also match those below."""
    return globs.match([f'{each.rstrip("/")}/manifest' for each in patterns], f'{folder}manifest')


def _texts(value: object) -> list[str]:
    return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []
