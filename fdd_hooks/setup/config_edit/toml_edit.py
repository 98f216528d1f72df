"""Edit TOML through tomlkit, which keeps comments and layout."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit import items as toml

from fdd_hooks.support import configs
from fdd_hooks.support.errors import FileError


@dataclass
class TomlEditor:
    source: str
    path: str

    def value(self) -> Any:
        return configs.parse(self.source, self.path)

    def put(self, keys: Sequence[str | int], key: str, value: Any) -> None:
        root = self._parse()
        table = _at(root, keys)
        if isinstance(table, toml.InlineTable) or (keys and not self._has_header(str(keys[0]))):
            value = _inline(value)
        table[key] = value
        self._save(root)

    def extend(self, keys: Sequence[str | int], key: str, items: list[Any]) -> None:
        root = self._parse()
        present = _at(root, keys)[key]
        for item in items:
            if isinstance(present, toml.AoT):
                present.append(item)
            else:
                present.append(_inline(item))
        self._save(root)

    def remove(self, keys: Sequence[str | int], key: str) -> None:
        root = self._parse()
        del _at(root, keys)[key]
        self._save(root)

    def _parse(self) -> tomlkit.TOMLDocument:
        source = self.source.removeprefix('\ufeff')
        if self._is_crlf():
            source = source.replace('\r\n', '\n')
        if source and not source.endswith('\n'):
            source += '\n'
        root = tomlkit.parse(source)
        if root.as_string() != source:
            message = 'an edit would reorder its tables. Put the tables of one name together.'
            raise FileError(self.path, 1, message)
        return root

    def _save(self, root: tomlkit.TOMLDocument) -> None:
        source = root.as_string()
        if self._is_crlf():
            source = source.replace('\n', '\r\n')
        if self.source.startswith('\ufeff'):
            source = f'\ufeff{source}'
        self.source = source

    def _has_header(self, name: str) -> bool:
        """Among dotted keys, tomlkit would put a new table's header above keys of another."""
        return bool(re.search(rf'(?m)^\W*\[[\s"\']*{re.escape(name)}\b', self.source))

    def _is_crlf(self) -> bool:
        return 0 < self.source.count('\r\n') == self.source.count('\n')


def _at(node: Any, keys: Sequence[str | int]) -> Any:
    for key in keys:
        node = node[key]
    return node


def _inline(value: Any) -> Any:
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(item) for key, item in value.items()})
        return table
    return value
