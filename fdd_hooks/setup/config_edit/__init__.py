"""Edit another tool's YAML, TOML or JSON config, and prove that nothing else in it has changed."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any, Protocol

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import plan
from fdd_hooks.setup.config_edit import toml_edit, yaml_edit
from fdd_hooks.support import json_edit, jsonc
from fdd_hooks.support.errors import FddError

Keys = Sequence[str | int]


class _Format(Protocol):
    """One format. `keys` lead to a mapping that exists, and `key` is in that mapping."""

    @property
    def source(self) -> str: ...

    def value(self) -> Any: ...

    def put(self, keys: Keys, key: str, value: Any) -> None: ...

    def extend(self, keys: Keys, key: str, items: list[Any]) -> None: ...

    def remove(self, keys: Keys, key: str) -> None: ...


class ConfigEditor:
    """A file's text, and beside it the value that the edited text must come to."""

    def __init__(self, checkout: Checkout, path: str, planned: plan.Plan | None = None) -> None:
        self.path = path
        self._before = plan.read_text(checkout, path, planned) or ''
        self._document = _open(self._before, path)
        self.value: dict[str, Any] = self._document.value()
        if not isinstance(self.value, dict):
            raise FddError(f'{path}:1: the file must be a mapping of keys to values; make it one')

    @property
    def source(self) -> str:
        return self._document.source

    def put(self, keys: Keys, key: str, value: Any) -> None:
        """Set a key of the mapping that `keys` lead to. Mappings that are missing are added."""
        parent = self._get(keys)
        if parent is None:
            self.put(keys[:-1], str(keys[-1]), {key: value})
            return
        if not isinstance(parent, dict):
            raise FddError(f'{self.path}: `{keys[-1]}` must be a mapping; make it one')
        self._document.put(keys, key, value)
        self._unshared(keys)[key] = copy.deepcopy(value)

    def extend(self, keys: Keys, key: str, items: list[Any]) -> None:
        """Add to the list under a key, which may be missing."""
        present = self._get((*keys, key))
        if present is None:
            self.put(keys, key, items)
            return
        if not isinstance(present, list):
            raise FddError(f'{self.path}: `{key}` must be a list; make it one')
        self._document.extend(keys, key, items)
        self._unshared(keys)[key] = present + copy.deepcopy(items)

    def add_after(self, keys: Keys, earlier: str, key: str, value: str) -> None:
        """As `put`. In YAML a new key would otherwise follow the last one's whole block."""
        if isinstance(self._document, yaml_edit.YamlEditor):
            self._document.add_after(keys, earlier, key, value)
        self.put(keys, key, value)

    def remove(self, keys: Keys, key: str) -> None:
        self._document.remove(keys, key)
        del self._unshared(keys)[key]

    def changes(self) -> plan.Plan:
        if self.source == self._before:
            return {}
        if self._document.value() != self.value:
            raise FddError(
                f'{self.path}: an edit would change what its other lines mean, so it is unchanged. '
                'Write the hooks out in place, with no merge key or alias, and try again.'
            )
        return {self.path: plan.encode(self.source)}

    def _get(self, keys: Keys) -> Any:
        value: Any = self.value
        for key in keys:
            if isinstance(key, int):
                value = value[key]
            elif isinstance(value, dict):
                value = value.get(key)
            else:
                return None
        return value

    def _unshared(self, keys: Keys) -> Any:
        """An alias is the same object as its anchor, and must not change along with it."""
        value: Any = self.value
        for key in keys:
            value[key] = copy.copy(value[key])
            value = value[key]
        return value


def _open(source: str, path: str) -> _Format:
    if path.endswith('.toml'):
        return toml_edit.TomlEditor(source, path)
    if path.endswith(('.json', '.jsonc')):
        return _Json(source, path)
    return yaml_edit.YamlEditor(source, path)


class _Json:
    def __init__(self, source: str, path: str) -> None:
        is_jsonc = path.endswith('.jsonc')
        self._text = json_edit.JsonEditor(source, path, comments=is_jsonc, trailing_commas=is_jsonc)

    @property
    def source(self) -> str:
        return self._text.source

    def value(self) -> Any:
        return copy.deepcopy(self._text.root.value)

    def put(self, keys: Keys, key: str, value: Any) -> None:
        self._text.set(self._at(keys), key, value)

    def extend(self, keys: Keys, key: str, items: list[Any]) -> None:
        for item in items:
            self._text.append(self._at((*keys, key)), item)

    def remove(self, keys: Keys, key: str) -> None:
        self._text.remove(self._at(keys), self._at((*keys, key)))

    def _at(self, keys: Keys) -> jsonc.Element:
        element = self._text.root
        for key in keys:
            child = element.items[key] if isinstance(key, int) else element.get(key)
            assert child
            element = child
        return element
