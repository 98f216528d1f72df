"""The commands that a Dockerfile runs, at build time or in the container."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator

from fdd_hooks.shell.embedded.detect import interpreter, is_other_language, is_shell
from fdd_hooks.shell.embedded.snippet import Pieces, Snippet, after, assemble, joined

_DIRECTIVE = re.compile(r'\s*#\s*(?P<name>syntax|escape|check)\s*=\s*(?P<value>\S+)', re.IGNORECASE)
_HEAD = re.compile(
    r"""\s*(?:onbuild\s+)?(\w+)\s*(?:--(?:[^\s"']|"[^"]*"|'[^']*')+\s*)*""", re.IGNORECASE
)
_HEALTH_COMMAND = re.compile(r'cmd\b\s*', re.IGNORECASE)
_WORD = re.compile(r"""(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+""")
_HEREDOC = re.compile(r"""\d*<<(?P<strips_tabs>-?)(?P<quote>["']?)(?P<end>[^<"'\s]+)(?P=quote)""")
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def snippets(text: str) -> list[Snippet]:
    found = []
    foreign_shell = False
    lines = enumerate(text.split('\n'), 1)
    for pieces in _instructions(lines, _escape_character(text)):
        head = _HEAD.match(joined(pieces))
        if not head:
            continue
        keyword, pieces = head[1].upper(), after(pieces, head.end())
        if keyword == 'HEALTHCHECK' and (command := _HEALTH_COMMAND.match(joined(pieces))):
            keyword, pieces = 'CMD', after(pieces, command.end())
        words = _exec_form(pieces)
        if words is None and keyword in ('RUN', 'COPY', 'ADD'):
            pieces = _with_heredocs(pieces, lines)
        if keyword == 'FROM':
            foreign_shell = False
        elif keyword == 'SHELL':
            foreign_shell = is_other_language(joined(words or []))
        elif keyword in ('RUN', 'CMD', 'ENTRYPOINT') and (words or not foreign_shell):
            found.append(assemble(pieces if words is None else words))
    return found


def _escape_character(text: str) -> str:
    for line in text.split('\n', 3)[:3]:
        directive = _DIRECTIVE.match(line)
        if not directive:
            break
        if directive['name'].lower() == 'escape' and directive['value'] == '`':
            return '`'
    return '\\'


def _instructions(lines: Iterator[tuple[int, str]], escape: str) -> Iterator[Pieces]:
    pieces: Pieces = []
    for number, line in lines:
        if line.lstrip()[:1] in ('', '#'):
            continue
        trimmed = line.rstrip(' \t')
        if trimmed.endswith(escape) and not trimmed.endswith(escape * 2):
            pieces.append((trimmed[:-1], number))
        else:
            yield [*pieces, (line, number)]
            pieces = []
    yield pieces


def _exec_form(pieces: Pieces) -> Pieces | None:
    """The words of `["npm", "ci"]`, quoted; None if this is not a JSON list of strings."""
    text = joined(pieces)
    if not text.startswith('['):
        return None
    try:
        words = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if not all(isinstance(word, str) for word in words):
        return None
    quoted = []
    separator = ''
    lines = [line for part, line in pieces for _ in part]  # one for each character
    for word, written in zip(words, _JSON_STRING.finditer(text), strict=True):
        quoted.append((separator + shlex.quote(word), lines[written.start()]))
        separator = ' '
    return quoted


def _with_heredocs(pieces: Pieces, lines: Iterator[tuple[int, str]]) -> Pieces:
    """Take an instruction's here-documents off `lines`; give what the shell gets of it all."""
    text = joined(pieces)
    if '<<' not in text:
        return pieces
    words = _WORD.findall(text)
    markers = [marker for word in words if (marker := _HEREDOC.fullmatch(word))]
    if not markers:
        return pieces
    _, last_line = pieces[-1]
    whole = [*pieces, ('\n', last_line)]
    for marker in markers:
        body: Pieces = []
        ending: Pieces = []
        for number, line in lines:
            content = line.lstrip('\t') if marker['strips_tabs'] else line
            if content == marker['end']:
                ending.append((f'{content}\n', number))
                break
            body.append((f'{content}\n', number))
        if len(words) == 1:  # with no command, the document itself is the script
            program = interpreter(joined(body[:1]))
            return body if program is None or is_shell(program) else []
        whole += body + ending
    return whole
