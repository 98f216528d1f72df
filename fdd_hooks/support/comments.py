"""Find a text's comments, and those that belong to a line of its code."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache

from fdd_hooks.support.comment_syntax import Syntax

_NOT_A_LINE_BREAK = re.compile(r'.')
_INNERMOST_BRACKETS = re.compile(r'\([^()\[\]]*\)|\[[^()\[\]]*\]')
_LONGEST_ATTRIBUTE = 60  # lines
_WRAPPED_ENDS = ('=', '(')  # a formatter has put the rest of the statement on the next line


class Comments:
    """Lines are numbered from 1."""

    def __init__(self, source: str, syntax: Syntax) -> None:
        self._attribute = syntax.attribute
        self._texts: list[str] = []
        self._on_line: dict[int, list[int]] = defaultdict(list)  # indexes of `_texts`
        pieces = []
        at = counted = 0
        line = 1
        for start, end, is_comment in _tokens(source, syntax):
            token = source[start:end]
            pieces += [source[at:start], _NOT_A_LINE_BREAK.sub(' ' if is_comment else '"', token)]
            at = end
            if is_comment:
                line += source.count('\n', counted, start)
                counted = start
                self._add(token, line)
        # With no comments, and nothing but quotes for each string.
        self._code = ['', *''.join([*pieces, source[at:]]).split('\n')]

    def _add(self, comment: str, first_line: int) -> None:
        for line in range(first_line, first_line + comment.count('\n') + 1):
            self._on_line[line].append(len(self._texts))
        self._texts.append(comment)

    def about(self, first: int, last: int, taken: Collection[int] = ()) -> list[str]:
        """Those just above some lines of code, on the first of them, and on the last.

        A comment on one of the `taken` lines, or above it, is about that line.
        """
        lines = [*self._lead_in(first, taken), first, last]
        indexes = {index for line in lines for index in self._on_line.get(line, ())}
        return [self._texts[index] for index in sorted(indexes)]

    def _lead_in(self, line: int, taken: Collection[int]) -> Iterator[int]:
        """The lines of comments and attributes above this one, up to a blank line or other code."""
        line -= 1
        while line > 0 and line not in taken:
            code = self._code[line].strip()
            if not code and line not in self._on_line:
                return
            is_own_line = not code or _is_braced_comment(code)
            start = line
            if not is_own_line and not code.endswith(_WRAPPED_ENDS):
                start = self._start_of_attribute(line)
            if not start:
                return
            yield from range(start, line + 1)
            line = start - 1

    def _start_of_attribute(self, last: int) -> int:
        """0 if this line ends none."""
        if not self._attribute:
            return 0
        depth = 0
        for first in range(last, max(last - _LONGEST_ATTRIBUTE, 0), -1):
            line = self._code[first]
            depth += sum(map(line.count, ')]')) - sum(map(line.count, '(['))
            if depth <= 0:
                outline = _without_bracketed(' '.join(self._code[first : last + 1]))
                is_one = re.fullmatch(rf'\s*(?:(?:{self._attribute})\s*)+', outline)
                return first if is_one else 0
        return 0


def _is_braced_comment(code: str) -> bool:
    """As JSX has them."""
    return code.startswith('{ ') and code.replace(' ', '') == '{}'


def _without_bracketed(code: str) -> str:
    """`@a(b[0], c())` becomes `@a()`."""
    count = 1
    while count:
        code, count = _INNERMOST_BRACKETS.subn(lambda m: '\1' if m[0][0] == '(' else '\2', code)
    return code.replace('\1', '()').replace('\2', '[]')


def _tokens(source: str, syntax: Syntax) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each comment and string, and whether it is a comment."""
    search = _scanner(syntax).search
    at = 0
    heredocs: list[str] = []  # the last word of each that starts below the current line
    while True:
        match = search(source, at)
        line_end = source.find('\n', at) if heredocs else -1
        if line_end >= 0 and (match is None or match.start() > line_end):
            at = _end_of_heredoc(source, line_end, heredocs.pop(0))
            yield line_end, at, False
            continue
        if match is None:
            return
        groups = match.groupdict()
        at = match.end()
        if groups.get('heredoc'):
            heredocs.append(groups['heredoc'])
        if syntax.nested and match.lastgroup == 'nested':
            at = _end_of_nested(source, match.start(), *syntax.nested)
        yield match.start(), at, match.lastgroup != 'string'


@cache
def _scanner(syntax: Syntax) -> re.Pattern[str]:
    parts = [f'(?P<string>{"|".join(syntax.strings)})'] if syntax.strings else []
    if syntax.nested:
        parts.append(f'(?P<nested>{re.escape(syntax.nested[0])})')
    parts.append(f'(?P<comment>{"|".join(syntax.comments)})')
    return re.compile('|'.join(parts))


def _end_of_heredoc(source: str, start: int, word: str) -> int:
    """With no such line it was something else, such as a shift."""
    last_line = re.compile(rf'\n[ \t]*{word}(?=[;,)]|[ \t]*$)', re.MULTILINE).search(source, start)
    return last_line.end() if last_line else start


def _end_of_nested(source: str, start: int, opener: str, closer: str) -> int:
    depth = 0
    for match in re.compile(f'{re.escape(opener)}|{re.escape(closer)}').finditer(source, start):
        depth += 1 if match[0] == opener else -1
        if depth == 0:
            return match.end()
    return len(source)
