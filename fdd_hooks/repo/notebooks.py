"""Show a Jupyter notebook's cells as they were typed, since its JSON escapes their quotes."""

from __future__ import annotations

import json
import re

from fdd_hooks.support import text

_STRING = re.compile(r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"')
_SOURCE = re.compile(rf'"source"\s*:\s*(\[(?:\s*{_STRING.pattern}\s*,?)*\s*\]|{_STRING.pattern})')
_LINE_OF_A_CELL = re.compile(rf'\s*{_STRING.pattern},?')
_LANGUAGE = re.compile(
    r'"kernelspec"\s*:\s*\{[^{}]*?"language"\s*:\s*"([^"]+)"'
    r'|"language_info"\s*:\s*\{(?:[^{}]|\{[^{}]*\})*?"name"\s*:\s*"([^"]+)"'
)
# IPython's own syntax. What follows one of these magics is still code.
_TIMING = r'(?:time|timeit|prun|capture|debug)\b'
_FOREIGN_CELL = re.compile(rf'\s*%%(?!{_TIMING})')
_TIMED_LINE = re.compile(rf'^(\s*)%{_TIMING}\s*')
_ESCAPE = re.compile(r'^(\s*)(?:\w+\s*=\s*)?(?:!(?!=)|%%?(?=\w)).*')


class NotebookLine:
    def __init__(self, number: int, typed: str, code: str = '') -> None:
        self.number = number  # in the file
        self.text = typed
        self.code = code  # empty outside a code cell


def language(notebook: str) -> str:
    found = _LANGUAGE.search(notebook)
    if found is None:
        return 'python'
    return found[1] or found[2]


def lines(notebook: str) -> list[NotebookLine]:
    """The cells' lines and then the file's own.

    The JSON need not be valid: a predicted edit or a merge conflict may have broken it.
    """
    own_lines = text.lines(notebook)
    if '"source"' not in notebook and not notebook.lstrip().startswith('{'):
        return [
            NotebookLine(number, line, line) for number, line in enumerate(own_lines, 1)
        ]  # an example
    prose = _prose(notebook)
    is_python = language(notebook).lower() == 'python'
    cell_lines = []
    number, position = 1, 0
    for source in _SOURCE.finditer(notebook):
        strings = list(_STRING.finditer(notebook, *source.span(1)))
        parts = [_decoded(string[0]) for string in strings]
        cell = ''.join(parts)
        is_code = cell not in prose and not _FOREIGN_CELL.match(cell)
        for string, part in zip(strings, parts, strict=True):
            number += notebook.count('\n', position, string.start())
            position = string.start()
            for line in text.lines(part):
                code = _without_magic(line) if is_python else line
                cell_lines.append(NotebookLine(number, line, code if is_code else ''))
            if _LINE_OF_A_CELL.fullmatch(own_lines[number - 1]):
                own_lines[number - 1] = _as_last_line(own_lines[number - 1])
    return [*cell_lines, *(NotebookLine(number, line) for number, line in enumerate(own_lines, 1))]


def _prose(notebook: str) -> set[str]:
    """The texts of the cells that are known not to be code."""
    try:
        cells = json.loads(notebook)['cells']
        code = {''.join(cell['source']) for cell in cells if cell['cell_type'] == 'code'}
        return {''.join(cell['source']) for cell in cells} - code
    except (ValueError, LookupError, TypeError, RecursionError):
        return set()


def _without_magic(line: str) -> str:
    return _ESCAPE.sub(r'\1pass', _TIMED_LINE.sub(r'\1', line))


def _decoded(string: str) -> str:
    try:
        return str(json.loads(string, strict=False))
    except ValueError:
        return string


def _as_last_line(line: str) -> str:
    """So that a line stays the same when another is added below it."""
    return line.removesuffix(',').removesuffix('"').removesuffix('\\n') + '"'
