"""Split a Markdown text into statements: its list items, table rows and paragraphs."""

from __future__ import annotations

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from fdd_hooks.authoring.coverage import html_blocks, words
from fdd_hooks.authoring.coverage.statements import Import, Parsed, Statement
from fdd_hooks.support import markdown, masking

_FRONT_MATTER = re.compile(
    r'\s*(?:---[ \t]*\n(?=(?:#.*\n|\s)*(?:[\w-]+:|---))(?s:.*?)^(?:---|\.\.\.)'
    r'|\+\+\+[ \t]*\n(?s:.*?)^\+\+\+)[ \t]*$',
    re.MULTILINE,
)
_CODE_SPAN = re.compile(r'(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)', re.DOTALL)
_IMPORT = re.compile(r'(?<!\S)[*_]*@((?:\\ |[^\s*])+)')
_IMAGE_OR_TAG = re.compile(r'\[?!\[[^\]]*\]\([^()]*\)(?:\]\([^()]*\))?|</?[a-z][^<>@:]*>')
_LETTER = re.compile(r'[^\W_]')


def parse(source: str, path: str) -> Parsed:
    """Credentials are masked here, so that no report, mark or cache holds one."""
    start = front_matter.end() if (front_matter := _FRONT_MATTER.match(source)) else 0
    reader = _Reader(path)
    reader.read(source[start:], source.count('\n', 0, start), with_html=True)
    for statement in reader.parsed.statements:
        statement.parts = list(map(masking.mask, statement.parts))
        statement.words = words.of(statement.text)
    return reader.parsed


@cache
def _parser(*, with_html: bool) -> MarkdownIt:
    """Only the blocks: reading the text inside them would take most of the time."""
    parser = MarkdownIt('commonmark', {'html': with_html, 'maxNesting': 100})
    return parser.enable('table').disable(['inline', 'text_join'])


class _Reader:
    def __init__(self, path: str) -> None:
        self.path = path
        self.parsed = Parsed()
        self._heading = ''
        self._latest: Statement | None = None  # in this section; a code block belongs to it
        self._items: list[Statement | None] = []  # the open list items; None until one has text

    def read(self, source: str, offset: int, *, with_html: bool) -> None:
        """`offset` is the number of lines above the source."""
        tokens = _parser(with_html=with_html).parse(source)
        for index, token in enumerate(tokens):
            if token.type == 'list_item_open':
                self._items.append(None)
            elif token.type == 'list_item_close':
                self._items.pop()
            elif token.map:
                self._read_block(tokens, index, offset + token.map[0] + 1, offset + token.map[1])

    def _read_block(self, tokens: list[Token], index: int, line: int, end_line: int) -> None:
        token = tokens[index]
        if token.type == 'paragraph_open':
            self._add_text(tokens[index + 1].content, line, end_line)
        elif token.type == 'heading_open':
            self._start_section(tokens[index + 1].content, line)
        elif token.type in ('fence', 'code_block'):
            self._add_code(token.content, line, end_line)
        elif token.type == 'tr_open' and tokens[index + 1].type == 'td_open':
            self._add_row(_cells(tokens, index), line)
        elif token.type == 'html_block':
            self._read_html(token.content, line)

    def _read_html(self, block: str, first_line: int) -> None:
        for piece in html_blocks.pieces(block):
            line = first_line + piece.offset
            if piece.role == 'heading':
                self._start_section(piece.text, line)
            elif piece.role == 'code':
                self._add_code(piece.text, line, line + piece.text.count('\n'))
            else:
                self.read(piece.text, line - 1, with_html=False)

    def _start_section(self, heading: str, line: int) -> None:
        self._heading = masking.mask(' '.join(heading.split()))
        self._latest = None
        self._take_imports(heading, line)
        self.parsed.headings.append(self._heading)

    def _add_text(self, paragraph: str, line: int, end_line: int) -> None:
        if '<' in paragraph:
            paragraph = html_blocks.without_tag_lines(markdown.without_comments(paragraph))
        if not _says_something(self._take_imports(paragraph, line)):
            return
        statement = self._items[-1] if self._items else None
        self._extend(statement or self._start(line), paragraph, end_line)

    def _add_code(self, code: str, line: int, end_line: int) -> None:
        if not _LETTER.search(code):
            return
        statement = self._items[-1] if self._items else self._latest
        self._extend(statement or self._start(line), code.strip('\n'), end_line)

    def _add_row(self, cells: list[str], line: int) -> None:
        row = markdown.without_comments(' | '.join(filter(None, cells)))
        if _says_something(self._take_imports(row, line)):
            self._latest = Statement(self.path, self._heading, line, line, [row])
            self.parsed.statements.append(self._latest)

    def _start(self, line: int) -> Statement:
        statement = Statement(self.path, self._heading, line, line)
        self.parsed.statements.append(statement)
        if self._items:
            self._items[-1] = statement
        return statement

    def _extend(self, statement: Statement, part: str, end_line: int) -> None:
        statement.parts.append(part)
        statement.end_line = end_line
        self._latest = statement

    def _take_imports(self, paragraph: str, line: int) -> str:
        """Note the paragraph's imports, and give the rest of its text."""
        if '@' not in paragraph:
            return paragraph
        rest = _IMPORT.sub('', paragraph)
        stands_alone = not _LETTER.search(rest)
        outside_code = _CODE_SPAN.sub(lambda span: '\n' * span[0].count('\n') + '`', paragraph)
        for number, text in enumerate(outside_code.split('\n'), line):
            for target in _IMPORT.findall(text):
                self.parsed.imports.append(Import(target, number, stands_alone))
        return rest


def _cells(tokens: list[Token], row: int) -> list[str]:
    cells = []
    index = row + 1
    while tokens[index].type == 'td_open':
        cells.append(tokens[index + 1].content)
        index += 3  # the cell's opening, text and closing
    return cells


def _says_something(paragraph: str) -> bool:
    """A row of badges, or an anchor, does not."""
    if paragraph[:1].isalnum():
        return True
    return _LETTER.search(_IMAGE_OR_TAG.sub('', paragraph)) is not None
