"""Find the body of a heredoc in one pass."""

from __future__ import annotations

from fdd_hooks.shell.streams import Origin
from fdd_hooks.shell.syntax.tree import Quoted, Redirect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.syntax.scanner import Scanner


def read_body(scanner: Scanner, redirect: Redirect) -> None:
    """Put the body that starts at the scanner's position in place of the delimiter."""
    spelling = str(redirect.target[0])
    delimiter = _unquoted(spelling)
    expands = delimiter == spelling
    strips_tabs = redirect.operator == '<<-'
    start, first = scanner.pos, scanner.line()
    end, scanner.pos = _end(scanner, delimiter, strips_tabs, expands)
    body = scanner.text[start:end]
    if strips_tabs:
        body = '\n'.join(line.lstrip('\t') for line in body.split('\n'))
    folds = _folds(body) if expands else ()
    redirect.origin = Origin(first, first + body.count('\n'), folds)
    if expands and ('$' in body or '`' in body or '\\' in body):
        inner = scanner.nested(body, first)
        inner.lenient = True
        redirect.target = inner.quoted_text('')
    else:
        redirect.target = [Quoted(body)]


def _unquoted(spelling: str) -> str:
    kept = []
    quote = ''
    chars = iter(spelling)
    for char in chars:
        if char == quote:
            quote = ''
        elif not quote and char in '\'"':
            quote = char
        elif not quote and char == '\\':
            kept.append(next(chars, ''))
        else:
            kept.append(char)
    return ''.join(kept)


def _end(scanner: Scanner, delimiter: str, strips_tabs: bool, expands: bool) -> tuple[int, int]:
    """Where the body ends, and where the text after the delimiter starts."""
    text, start = scanner.text, scanner.pos
    size = len(text)
    line_start = start
    while line_start < size and (found := text.find(delimiter, line_start)) >= 0:
        line_start = max(text.rfind('\n', line_start, found) + 1, line_start)
        after = found + len(delimiter)
        indent = text[line_start:found]
        if strips_tabs:
            indent = indent.strip('\t')
        continued = expands and line_start > start and _is_continued(text, line_start - 1)
        if not indent and not continued:
            if after == size or text[after] == '\n':
                return line_start, min(after + 1, size)
            if scanner.in_substitution and text[after] == ')':
                return line_start, after
        line_start = text.find('\n', found) + 1 or size
    return size, size


def _is_continued(text: str, newline: int) -> bool:
    pos = newline
    while pos and text[pos - 1] == '\\':
        pos -= 1
    return (newline - pos) % 2 == 1


def _folds(body: str) -> tuple[int, ...]:
    folds: list[int] = []
    if '\\\n' in body:
        for number, line in enumerate(body.split('\n'), 1):
            if _is_continued(line, len(line)):
                folds.append(number - len(folds))
    return tuple(folds)
