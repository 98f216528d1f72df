"""What a generated file says, without the layout and comments that a team's hooks may change."""

from __future__ import annotations

import re

_SHELL_TOKEN = re.compile(
    r"""
    (?P<ignored> \\\n | [ \t]+ | \#[^\n]* )
    | ;; | && | \|\| | [;\n|&()<>]
    | (?: '[^']*' | "(?:\\.|[^"\\])*" | \\[^\n] | [^ \t\n;|&()<>\\] )+
    """,
    re.VERBOSE,
)
# Next to these, a line break ends no command.
_OPENERS = frozenset({';', ';;', '{', '(', ')', '&&', '||', '|', 'then', 'else', 'do', 'in'})
_CLOSERS = frozenset({';;', 'esac'})
# What hooks add to a page: comments, and a table of contents.
_MARKDOWN_EXTRAS = re.compile(r'(?s:<!--.*?-->)|^.*(?:\]\(#|table of contents).*', re.MULTILINE)


def of_shell(script: str) -> list[str]:
    """The words and operators. A carriage return counts, as it does to a shell."""
    tokens = [';']
    for found in _SHELL_TOKEN.finditer(script):
        if found['ignored']:
            continue
        token = found[0]
        if token == '\n':
            token = ';'
        if token == ';' and tokens[-1] in _OPENERS:
            continue
        while token in _CLOSERS and tokens[-1] in (';', ';;'):
            tokens.pop()
        tokens.append(token)
    if tokens[-1] == ';':
        tokens.pop()
    return tokens


def of_markdown(page: str) -> list[str]:
    """The letters alone: formatters change marks, quotes, list numbers and case."""
    return re.findall(r'[^\W\d_]+', _MARKDOWN_EXTRAS.sub('', page.lower()))
