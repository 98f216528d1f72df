"""Split a block of HTML into its pieces of text. Teams wrap whole Markdown lists in tags."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

_HEADINGS = ('h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'summary', 'caption')
_BLOCKS = (
    *_HEADINGS,
    *('p', 'div', 'center', 'section', 'blockquote', 'details', 'pre'),
    *('ul', 'ol', 'li', 'dl', 'dt', 'table', 'thead', 'tbody', 'tr'),
)
_TAG_ALONE = r'^[ \t]*</?(?!t[dh]\b)[a-z][\w-]*(?:\s[^<>]*)?/?>[ \t]*$'
_BOUNDARY = re.compile(
    r'<!--.*?(?:-->|\Z)'
    r'|<(?P<hidden>style|script)\b.*?(?:</(?P=hidden)>|\Z)'
    rf'|<(?P<name>/?(?:{"|".join(_BLOCKS)}))(?:\s[^<>]*)?/?>'
    rf'|{_TAG_ALONE}',
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_LINE_OF_ONE_TAG = re.compile(_TAG_ALONE, re.MULTILINE | re.IGNORECASE)
_CELL_TAG = re.compile(r'\s*</?t[dh]\b[^<>]*>\s*', re.IGNORECASE)


class Piece(NamedTuple):
    role: str  # `heading`, `code` or `markdown`
    text: str
    offset: int  # in lines, from the start of the block


def pieces(block: str) -> Iterator[Piece]:
    start = offset = 0
    tag = ''
    for boundary in _BOUNDARY.finditer(block):
        yield from _piece(tag, block[start : boundary.start()], offset)
        offset += block.count('\n', start, boundary.end())
        start = boundary.end()
        tag = (boundary['name'] or '').lower()
    yield from _piece(tag, block[start:], offset)


def without_tag_lines(paragraph: str) -> str:
    """Markdown takes a closing tag below a paragraph for its last line."""
    return _LINE_OF_ONE_TAG.sub('', paragraph).strip()


def _piece(tag: str, text: str, offset: int) -> Iterator[Piece]:
    is_header_row = tag == 'tr' and '<th' in text.lower() and '<td' not in text.lower()
    if not text.strip() or is_header_row:
        return
    if tag in _HEADINGS:
        yield Piece('heading', text, offset)
    elif tag == 'pre':
        yield Piece('code', text, offset)
    elif tag == 'tr':
        cells = filter(None, _CELL_TAG.split(text))
        yield Piece('markdown', ' | '.join(cells), offset)
    else:
        yield Piece('markdown', textwrap.dedent(text), offset)
