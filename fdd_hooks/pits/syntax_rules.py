"""Read an ast-grep rule strictly, with a line for each fault. ast-grep skips some unknown keys."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from fdd_hooks.ast_grep.rules import RELATIONS
from fdd_hooks.support.errors import did_you_mean
from fdd_hooks.support.yamldoc import Node

if TYPE_CHECKING:
    from fdd_hooks.pits.shapes import NodeReader

ValueReader = Callable[['NodeReader', Node, str], Any]

_STRICTNESS = ('cst', 'smart', 'ast', 'relaxed', 'signature', 'template')
_LAST_LINE = 10**9


def rule(reader: NodeReader, node: Node, name: str) -> dict[str, Any]:
    return _mapping(reader, node, name, _RULE)


def named_rules(reader: NodeReader, node: Node, name: str) -> dict[str, Any]:
    """`constraints` and `utils`, whose keys are the author's."""
    return _mapping(reader, node, name, dict.fromkeys(node.members, rule))


def _mapping(
    reader: NodeReader, node: Node, name: str, keys: dict[str, ValueReader]
) -> dict[str, Any]:
    if not node.pairs:
        reader.fault(node.line, f'`{name}` must be `key: value` lines, as ast-grep spells them.')
    values = {}
    for key, value in node.pairs:
        if key.text in values:
            reader.fault(key.line, f'`{name}` has `{key.text}` twice. List the two under `all`.')
        elif key.text in keys:
            values[key.text] = keys[key.text](reader, value, key.text)
        else:
            fix = did_you_mean(key.text, tuple(keys))
            reader.fault(key.line, f'`{name}` has no key `{key.text}`; {fix}')
    return values


def _text(reader: NodeReader, node: Node, name: str) -> str:
    """As typed: `null` is a kind of node, and spaces count in a `regex`."""
    if node.kind != 'text':
        reader.text(node, name)
    elif not node.text:
        reader.fault(node.line, f'`{name}` has no value. Fill it in, or remove it.')
    return node.text


def _rules(reader: NodeReader, node: Node, name: str) -> list[dict[str, Any]]:
    if not reader.items(node):
        reader.fault(node.line, f'`{name}` is empty. List its rules, or remove it.')
    return [rule(reader, item, name) for item in reader.items(node)]


def _pattern(reader: NodeReader, node: Node, name: str) -> Any:
    if node.kind != 'map':
        return _text(reader, node, name)
    keys = {'context': _text, 'selector': _text, 'strictness': _choice(_STRICTNESS)}
    return _mapping(reader, node, name, keys)


def _relation(reader: NodeReader, node: Node, name: str) -> dict[str, Any]:
    return _mapping(reader, node, name, _RULE | {'stopBy': _stop_by, 'field': _text})


def _stop_by(reader: NodeReader, node: Node, name: str) -> Any:
    if node.kind == 'map':
        return rule(reader, node, name)
    return _choice(('neighbor', 'end'))(reader, node, name)


def _nth_child(reader: NodeReader, node: Node, name: str) -> Any:
    if node.kind != 'map':
        return _text(reader, node, name)
    return _mapping(reader, node, name, {'position': _text, 'ofRule': rule, 'reverse': _flag})


def _range(reader: NodeReader, node: Node, name: str) -> dict[str, Any]:
    return _mapping(reader, node, name, {'start': _position, 'end': _position})


def _position(reader: NodeReader, node: Node, name: str) -> dict[str, Any]:
    return _mapping(reader, node, name, {'line': _count, 'column': _count})


def _count(reader: NodeReader, node: Node, name: str) -> int:
    return int(reader.number(node, name, 0, _LAST_LINE) or 0)


def _flag(reader: NodeReader, node: Node, name: str) -> bool:
    return bool(reader.flag(node, name))


def _choice(choices: tuple[str, ...]) -> ValueReader:
    def read(reader: NodeReader, node: Node, name: str) -> str | None:
        if node.is_blank:
            reader.fault(node.line, f'`{name}` has no value. Write one of: {", ".join(choices)}')
        return reader.choice(node, name, choices)

    return read


_RULE: dict[str, ValueReader] = {
    'pattern': _pattern,
    'kind': _text,
    'regex': _text,
    'nthChild': _nth_child,
    'range': _range,
    **dict.fromkeys(RELATIONS, _relation),
    'all': _rules,
    'any': _rules,
    'not': rule,
    'matches': _text,
}
