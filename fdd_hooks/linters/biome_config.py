"""Find and read the config files that Biome would use."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, NamedTuple

from fdd_hooks.linters import configs
from fdd_hooks.support import jsonc
from fdd_hooks.support.configs import mapping
from fdd_hooks.support.errors import FddError, FileError

if TYPE_CHECKING:
    from fdd_hooks.support.fast_json import JsonObject

NAMES = ('biome.json', 'biome.jsonc', '.biome.json', '.biome.jsonc')
_DEPENDENCY_KEYS = ('dependencies', 'devDependencies', 'peerDependencies')


class Setting(NamedTuple):
    """A value in a config file, which may be a whole file or one override."""

    path: str
    node: jsonc.Element

    @property
    def value(self) -> Any:
        return self.node.value

    @property
    def where(self) -> str:
        return f'{self.path}:{self.node.line}'

    def get(self, *keys: str) -> Setting | None:
        node = self.node
        for key in keys:
            child = node.get(key)
            if child is None or child.kind == 'null':
                return None
            node = child
        return Setting(self.path, node)

    def members(self, *keys: str) -> dict[str, Setting]:
        if found := self.get(*keys):
            return {key.value: Setting(self.path, node) for key, node in found.node.members}
        return {}

    def items(self, key: str) -> list[Setting]:
        if found := self.get(key):
            return [Setting(self.path, node) for node in found.node.items]
        return []


class BiomeConfig:
    """A config file with all that it extends."""

    def __init__(self, root: str, path: str) -> None:
        self.root = root
        self.path = path
        self.layers: list[Setting] = []  # the base first
        self.is_partial = False  # it extends a package that is not installed
        self._opened = 0
        self._load(path)

    def _load(self, path: str) -> None:
        self._opened += 1
        text = configs.read(self.root, path)
        layer = Setting(path, jsonc.parse(text, path, comments=True))
        entries = layer.items('extends')
        if not entries and (single := layer.get('extends')):
            entries = [single]
        for entry in entries:
            if self._opened >= configs.MAX_EXTENDED:
                raise FddError(f'{entry.where}: `extends` goes round in a circle. Remove one link.')
            if isinstance(entry.value, str) and (base := self._resolve(entry)):
                self._load(base)
        self.layers.append(layer)

    def _resolve(self, entry: Setting) -> str | None:
        name: str = entry.value
        if name == '//':
            _, *above = configs.upwards(entry.path, 'biome.json')
            for place in reversed(above):
                if found := configs.in_force(self.root, place, NAMES):
                    return found
            return None
        path = configs.beside(entry.path, name)
        if configs.exists(self.root, path):
            return path
        is_file = name.startswith(('.', '/')) or ('/' not in name and '.json' in name)
        if is_file and 'node_modules/' not in name:
            raise FddError(f'{entry.where}: `extends` names {path}, which is missing. Correct it.')
        found = None if is_file else self._in_package(entry.path, name)
        self.is_partial |= found is None
        return found

    def _in_package(self, path: str, specifier: str) -> str | None:
        parts = specifier.split('/')
        length = 2 if specifier.startswith('@') else 1
        package = '/'.join(parts[:length])
        inside = '/'.join(['.', *parts[length:]])
        for place in configs.upwards(path, f'node_modules/{package}/package.json'):
            found = configs.beside(place, _exported(self._manifest(place), inside))
            if found.endswith(('.json', '.jsonc')) and configs.exists(self.root, found):
                return found
        return None

    def _manifest(self, path: str) -> JsonObject:
        try:
            value = jsonc.parse(configs.read_if_any(self.root, path), path, comments=True).value
        except FileError:
            return {}
        return mapping(value)

    def dependencies(self) -> JsonObject:
        found: JsonObject = {}
        for place in reversed(configs.upwards(self.path, 'package.json')):
            for listed in map(self._manifest(place).get, _DEPENDENCY_KEYS):
                found.update(mapping(listed))
        return found

    def has_workspaces(self) -> bool:
        listed = 'workspaces' in self._manifest(configs.beside(self.path, 'package.json'))
        return listed or configs.exists(self.root, configs.beside(self.path, 'pnpm-workspace.yaml'))

    def is_version_1(self) -> bool:
        if pinned := configs.version(str(self.dependencies().get('@biomejs/biome'))):
            major, *_ = pinned
            return major == 1
        schema = self.layers[-1].get('$schema')
        if schema and (named := re.search(r'/schemas/([0-9]+)\.', str(schema.value))):
            return named[1] == '1'
        return any(map(_has_keys_of_version_1, self.layers))


def _exported(manifest: JsonObject, subpath: str) -> str:
    """The file that a package offers under `.` or `./NAME`."""
    target = manifest.get('exports')
    if target is None and subpath == '.':
        target = manifest.get('main')
    target = mapping(target).get(subpath, target)
    if isinstance(target, dict):
        target = target.get('biome', target.get('default'))
    return target if isinstance(target, str) else subpath


def _has_keys_of_version_1(layer: Setting) -> bool:
    for scope in [*layer.items('overrides'), layer.get('files'), layer.get('linter')]:
        if scope and (scope.get('include') or scope.get('ignore')):
            return True
    groups = layer.members('linter', 'rules')
    if layer.get('organizeImports') or 'all' in groups:
        return True
    return any(group.get('all') for group in groups.values())
