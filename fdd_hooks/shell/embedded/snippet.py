"""Shell source cut out of a file, with the way back to the file's lines."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

Pieces = list[tuple[str, int]]  # bits of text, each with the line of the file that holds it

# Stands for what the file's own tool fills in. To a shell it is a variable that nothing sets.
UNKNOWN_WORD = '${UNKNOWN}'


class Snippet(NamedTuple):
    """Source that one shell runs. `lines[i]` is the file's line, from 1, of its line i."""

    text: str
    lines: list[int]
    is_powershell: bool = False
    folder: str = ''  # where the file says that it starts

    def file_line(self, line: int) -> int:
        return self.lines[min(line, len(self.lines)) - 1]


def joined(pieces: Pieces) -> str:
    return ''.join(text for text, _ in pieces)


def after(pieces: Pieces, skipped: int) -> Pieces:
    """The pieces without their first `skipped` characters."""
    for index, (text, line) in enumerate(pieces):
        if skipped < len(text):
            return [(text[skipped:], line), *pieces[index + 1 :]]
        skipped -= len(text)
    return []


def assemble(pieces: Pieces, is_powershell: bool = False) -> Snippet:
    """Join pieces into a snippet that means what their plain concatenation means.

    Where a format folds several lines into one, the escape and a newline go between them.
    The shell drops that pair, and each command keeps the line that it is written on.
    """
    parts: list[str] = []
    lines: list[int] = []
    quoting = _Quoting('`' if is_powershell else '\\')
    at_line_start = True
    for text, line in pieces:
        if not text:
            continue
        if at_line_start:
            lines.append(line)
        elif line != lines[-1] and text[0] != '\n' and (splice := quoting.splice()):
            parts.append(splice)
            lines.append(line)
        parts.append(text)
        quoting.feed(text)
        at_line_start = text.endswith('\n')
        lines += [line] * text.removesuffix('\n').count('\n')
    if at_line_start:
        lines.append(lines[-1] if lines else 1)
    return Snippet(''.join(parts), lines, is_powershell)


@dataclass
class _Quoting:
    """Just enough of the shell's state to tell where a line can be broken unnoticed."""

    escape: str
    inside: str = ''  # a quote, or `#` in a comment
    previous: str = '\n'
    escaped: bool = False
    unsure: bool = False  # a here-document or `$'…'` has its own rules

    def feed(self, text: str) -> None:
        for char in text:
            if self.escaped:
                self.escaped = False
                char = self.previous if char == '\n' else 'x'
            elif self.inside in ("'", '#'):
                if self.inside + char in ("''", '#\n'):
                    self.inside = ''
            elif char == self.escape:
                self.escaped = True
                continue
            elif self.inside:
                self.inside = '' if char == '"' else '"'
            elif self.previous + char in ('<<', "$'"):
                self.unsure = True
            elif char in '\'"' or (char == '#' and self.previous in ' \t\n;&|('):
                self.inside = char
            self.previous = char

    def splice(self) -> str:
        if self.unsure or self.escaped or self.inside == '#':
            return ''
        if self.escape == '`':  # PowerShell drops the pair only between words
            return '`\n' if self.previous == ' ' and not self.inside else ''
        return "'\\\n'" if self.inside == "'" else '\\\n'
