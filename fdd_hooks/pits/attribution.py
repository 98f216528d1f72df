"""Read where a pit's rule is written, whom to ask about it, and what may excuse from it.

Earlier releases ignored these keys, so one that is malformed is left out with a warning.
"""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from fdd_hooks.pits.shapes import FLAGS, KeyedNodes, NodeReader
from fdd_hooks.support import globs
from fdd_hooks.support.yamldoc import Node

if TYPE_CHECKING:
    from fdd_hooks.model import Source

KEYS = ('source', 'owner', 'exceptions')
EXCEPTIONS = ('ack', 'none')

_SOURCE_KEYS = ('file', 'quote', 'partly')
_SOURCE_EXAMPLE = '`{file: AGENTS.md, quote: never edit a merged migration}`'

T = TypeVar('T')


def read(reader: NodeReader, top: KeyedNodes) -> dict[str, Any]:
    entries = reader.items(top.get('source'))
    sources = [leniently(reader, entry, _source) for entry in entries]
    return {
        'sources': [source for source in sources if source],
        'owner': leniently(reader, top.get('owner'), _owner) or '',
        'exceptions': _exceptions(reader, top),
    }


def leniently(
    reader: NodeReader, node: Node | None, read_value: Callable[[NodeReader, Node], T]
) -> T | None:
    """A value with a fault comes back as None, and its first fault as a warning."""
    if node is None or node.is_blank:
        return None
    trial = NodeReader(reader.path)
    trial.guessed_encoding = reader.guessed_encoding
    value = read_value(trial, node)
    if not trial.problems:
        return value
    fault = trial.problems[0]
    sentence = fault.message if fault.message.endswith(('.', '?')) else f'{fault.message}.'
    reader.leave_out(fault.line, f'{sentence} It is ignored.')
    return None


def _source(reader: NodeReader, node: Node) -> Source:
    if node.kind == 'text':
        return {'file': '', 'quote': _one_line(node.text), 'partly': '', 'line': node.line}
    fields = reader.fields(node, f'a `source`, as in {_SOURCE_EXAMPLE},')
    for key, value in fields.items():
        if key not in _SOURCE_KEYS and node.is_flow and value.is_blank:
            fix = 'If it is part of a text, put that text in quotes: a comma ends it'
            reader.fault(fields.lines[key], f'a `source` has no key `{key}`. {fix}.')
    reader.reject_unknown(fields, _SOURCE_KEYS, 'a `source`')
    file = reader.text(fields.get('file'), 'file') or ''
    quote = reader.text(fields.get('quote'), 'quote') or ''
    partly = reader.text(fields.get('partly'), 'partly') or ''
    if partly.lower() in FLAGS:
        partly = 'part of it' if FLAGS[partly.lower()] else ''
    if not file or not quote:
        reader.fault(node.line, f'a `source` needs `file` and `quote`, as in {_SOURCE_EXAMPLE}.')
    return {
        'file': posixpath.normpath(globs.normalise(file)),
        'quote': _one_line(quote),
        'partly': _one_line(partly),
        'line': node.line,
    }


def _owner(reader: NodeReader, node: Node) -> str:
    return _one_line(', '.join(reader.texts(node, 'owner')))


def _exceptions(reader: NodeReader, top: KeyedNodes) -> str | None:
    node = top.get('exceptions')
    if node and (node.is_blank or (node.kind == 'text' and not node.text.strip())):
        message = '`exceptions` has no value. Write `ack` or `none`. It is ignored.'
        reader.leave_out(top.lines['exceptions'], message)
    return leniently(reader, node, _ack_or_none)


def _ack_or_none(reader: NodeReader, node: Node) -> str | None:
    if node.kind != 'text':
        reader.fault(node.line, '`exceptions` takes one word. Write `ack` or `none`.')
        return None
    return reader.choice(node, 'exceptions', EXCEPTIONS)


def _one_line(words: str) -> str:
    return ' '.join(words.split())
