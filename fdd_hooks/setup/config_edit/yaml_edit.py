"""Edit YAML as text, at the positions that its parser reports, so that the other lines stay."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from fdd_hooks.support import yamldoc
from fdd_hooks.support.errors import FileError
from fdd_hooks.support.text import line_end
from fdd_hooks.support.yamldoc import Node, dump_flow

_REST_OF_LINE = re.compile(r'[^\n]*\n?')
_FLOW_LINE_END = re.compile(r'[ \t]*(?P<comma>,?)[ \t]*(?:#[^\n]*|\r)?\n')
_BEFORE_DASH = re.compile(r'(?:[&!]\S*|#[^\n]*|\s)*')  # an anchor, a tag and comments
_URL = re.compile(r'[a-z]+[:@][\w@:/.~+%-]*[\w/]')
_LONGEST_INLINE_LIST = 5


class YamlEditor:
    """A YAML mapping. Every edit parses it again, so nodes from before an edit are out of date."""

    source: str
    root: Node

    def __init__(self, source: str, path: str) -> None:
        self.path = path
        self.line_end = line_end(source)
        self._read(source)

    def value(self) -> Any:
        # The final line end that an edit may add would lengthen a closing block scalar.
        return yamldoc.load_typed(self.source.removesuffix('\n') + '\n', self.path) or {}

    def put(self, keys: Sequence[str | int], key: str, value: Any) -> None:
        mapping = self._mapping_at(keys)
        present = mapping.members.get(key)
        if mapping.is_blank:
            self._add_lines(len(self.source), self._block({key: value}, 0))
        elif present is None and mapping.is_flow:
            self._add_to_flow(mapping, _without_brackets({key: value}))
        elif present is None:
            self._add_to_block(mapping, {key: value}, _key_column(mapping))
        elif isinstance(value, str) and _is_plain_command(value) and not mapping.is_flow:
            self._splice(present.start, present.end, value)
        elif isinstance(value, str):
            self._splice(present.start, present.end, dump_flow(value))
        else:
            self._fill(mapping, present, value)

    def add_after(self, keys: Sequence[str | int], earlier: str, key: str, value: str) -> None:
        """Only to a block mapping that lacks the key."""
        mapping = self._mapping_at(keys)
        if not mapping.is_flow and key not in mapping.members and earlier in mapping.members:
            lines = self._block({key: value}, _key_column(mapping))
            self._add_lines(self._end_of_lines(mapping.members[earlier]), lines)

    def extend(self, keys: Sequence[str | int], key: str, items: list[Any]) -> None:
        mapping = self._mapping_at(keys)
        present = mapping.members.get(key)
        if present is None:  # it comes from a `<<` key
            self.put(keys, key, items)
        elif present.items and present.is_flow:
            self._add_to_flow(present, _without_brackets(items))
        elif present.items:
            self._add_to_block(present, items, self._dash_column(present))
        elif present.kind == 'list':
            self._fill(mapping, present, items)
        else:
            message = f'`{key}` must be a list, written out in place; make it one'
            raise FileError(self.path, present.line, message)

    def remove(self, keys: Sequence[str | int], key: str) -> None:
        mapping = self._mapping_at(keys)
        names = [name.text for name, _ in mapping.pairs]
        if key not in names:
            raise FileError(self.path, mapping.line, f'`{key}` comes from a `<<` key; write it out')
        index = names.index(key)
        name, value = mapping.pairs[index]
        if not mapping.is_flow:
            self._splice(name.start - name.column, self._end_of_lines(value), '')
        elif index + 1 < len(names):
            following, _ = mapping.pairs[index + 1]
            self._splice(name.start, following.start, '')
        else:
            self._splice(name.start, mapping.end - 1, '')

    def _mapping_at(self, keys: Sequence[str | int]) -> Node:
        node = self.root
        for key in keys:
            child = node.items[key] if isinstance(key, int) else node.members.get(key)
            if child is None or child.kind == 'alias':
                message = 'what we must edit is behind an alias; write it out in place'
                raise FileError(self.path, (child or node).line, message)
            node = child
        return node

    def _fill(self, mapping: Node, empty: Node, items: object) -> None:
        start, end = empty.start, empty.end
        if '#' in self.source[start:end]:
            self._splice(start + 1, start + 1, _without_brackets(items))
        elif mapping.is_flow and start == end:
            self._splice(start, end, f' {dump_flow(items)}')
        elif mapping.is_flow:
            self._splice(start, end, dump_flow(items))
        else:
            indent, _ = self._list_style()
            if isinstance(items, dict):
                indent = self._mapping_indent()
            lines = self._block(items, _key_column(mapping) + indent)
            start = len(self.source[:start].rstrip(' \t'))
            self.source = self.source[:start] + self.source[end:]
            self._add_lines(self._skip(_REST_OF_LINE, start), lines)

    def _add_to_flow(self, collection: Node, added: str) -> None:
        if collection.pairs:
            first, last = collection.pairs[-1]
        elif collection.items:
            first = last = collection.items[-1]
        else:
            self._splice(collection.end - 1, collection.end - 1, added)
            return
        _, _, indent = self.source[: first.start].rpartition('\n')
        rest = _FLOW_LINE_END.match(self.source, last.end)
        if not rest or indent.strip():
            self._splice(last.end, last.end, f', {added}')
        elif rest['comma']:
            self._splice(rest.end(), rest.end(), f'{indent}{added},{self.line_end}')
        else:
            self._splice(last.end, rest.end(), f',{rest[0]}{indent}{added}{self.line_end}')

    def _add_to_block(self, node: Node, value: object, column: int) -> None:
        """Add lines after a block, and after the comments that are indented as part of it."""
        comments = re.compile(rf'(?:(?:[ \t]*\r?\n)* {{{column + 1},}}#[^\n]*\n?)*')
        self._add_lines(self._skip(comments, self._end_of_lines(node)), self._block(value, column))

    def _end_of_lines(self, node: Node) -> int:
        while node.kind in ('list', 'map') and not node.is_flow:
            if node.items:
                node = node.items[-1]
            else:
                _, node = node.pairs[-1]
        if self.source.endswith('\n', 0, node.end):
            return node.end
        return self._skip(_REST_OF_LINE, node.end)

    def _skip(self, pattern: re.Pattern[str], at: int) -> int:
        found = pattern.match(self.source, at)
        assert found
        return found.end()

    def _dash_column(self, sequence: Node) -> int:
        dash = self._skip(_BEFORE_DASH, sequence.start)
        return dash - self.source.rfind('\n', 0, dash) - 1

    def _list_style(self) -> tuple[int, int]:
        """How far the file sets a dash in from its key, and an item in from its dash."""
        for key, value in self.root.pairs:
            if value.items and not value.is_flow:
                dash = self._dash_column(value)
                item = value.items[0]
                if self.source[item.start - item.column : item.start].strip():
                    return dash - key.column, item.column - dash
                return dash - key.column, 2  # the item is on a line below its dash
        return 2, 2

    def _mapping_indent(self) -> int:
        for key, value in self.root.pairs:
            if value.pairs and not value.is_flow:
                return _key_column(value) - key.column
        return 2

    def _block(self, value: Any, column: int) -> list[str]:
        """Mappings and their lists in block style; a few plain words stay on one line."""
        dash_indent, item_indent = self._list_style()
        margin = ' ' * column
        lines = []
        if isinstance(value, list):
            for item in value:
                first, *rest = self._block(item, column + item_indent)
                lines += [margin + '-'.ljust(item_indent) + first.lstrip(), *rest]
        elif isinstance(value, dict):
            for key, item in value.items():
                if isinstance(item, list) and _needs_lines(item):
                    lines += [f'{margin}{key}:', *self._block(item, column + dash_indent)]
                elif isinstance(item, dict):
                    inner = column + self._mapping_indent()
                    lines += [f'{margin}{key}:', *self._block(item, inner)]
                else:
                    lines.append(f'{margin}{key}: {_inline(item)}')
        else:
            lines.append(margin + _inline(value))
        return lines

    def _add_lines(self, at: int, lines: list[str]) -> None:
        added = ''.join(line + self.line_end for line in lines)
        before = self.source[:at].lstrip('\ufeff')
        if before and not before.endswith('\n'):
            added = self.line_end + added
        self._splice(at, at, added)

    def _splice(self, start: int, end: int, new: str) -> None:
        self._read(self.source[:start] + new + self.source[end:])

    def _read(self, source: str) -> None:
        self.source = source
        self.root = yamldoc.parse_foreign(source, self.path, as_written=True)
        if self.root.kind != 'map' and not self.root.is_blank:
            message = 'the file must be a mapping; put its list under a key, such as `repos:`'
            raise FileError(self.path, self.root.line, message)


def _key_column(mapping: Node) -> int:
    key, _ = mapping.pairs[0]
    return key.column


def _without_brackets(collection: object) -> str:
    return dump_flow(collection)[1:-1]


def _inline(value: object) -> str:
    """A URL or a command may need its quotes only in flow style."""
    if isinstance(value, str) and (_URL.fullmatch(value) or _is_plain_command(value)):
        return value
    return dump_flow(value)


def _is_plain_command(value: str) -> bool:
    return value.startswith('sh ') and yamldoc.dump(value).startswith(f'{value}\n')


def _needs_lines(items: list[Any]) -> bool:
    return isinstance(items[0], dict) or len(items) > _LONGEST_INLINE_LIST
