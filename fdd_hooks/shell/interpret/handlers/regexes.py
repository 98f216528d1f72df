"""Turn the regular expressions of grep and find into Python's."""

from __future__ import annotations

import re
import warnings

from fdd_hooks.shell.model import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_CLASSES = {
    '[:alnum:]': 'a-zA-Z0-9',
    '[:alpha:]': 'a-zA-Z',
    '[:blank:]': r' \t',
    '[:digit:]': '0-9',
    '[:lower:]': 'a-z',
    '[:space:]': r'\s',
    '[:upper:]': 'A-Z',
    '[:xdigit:]': '0-9a-fA-F',
}
# In these dialects the characters are operators only after a backslash.
_BACKSLASHED = {'basic': '(){}|+?', 'emacs': '(){}|', 'extended': ''}
_TOKEN = re.compile(r'\\.|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|.', re.DOTALL)
_MAX_PATTERN = 1000
_MAX_SUBJECT = 500


def translate(pattern: str, dialect: str) -> str | None:
    """The pattern for `re`, or None if it cannot be had.

    The dialects are `fixed`, `basic`, `extended`, `emacs` and `perl`.
    """
    if UNKNOWN in pattern or len(pattern) > _MAX_PATTERN or pattern.count('[:') > 8:
        return None
    if dialect == 'fixed':
        return re.escape(pattern)
    if dialect != 'perl':
        pattern = ''.join(_token(token, dialect) for token in _TOKEN.findall(pattern))
    for name, members in _CLASSES.items():
        pattern = pattern.replace(name, members)
    return pattern if '[:' not in pattern and _compiled(pattern) else None


def _token(token: str, dialect: str) -> str:
    if token[-1] in _BACKSLASHED[dialect]:
        return token[1:] if len(token) == 2 else '\\' + token
    if token in ('\\<', '\\>'):
        return r'\b'
    if token.startswith('['):
        return token.replace('\\', '\\\\')
    return token


def searcher(source: str | None) -> Callable[[str], bool | None]:
    """A search that answers None, for "may be", where `re` could take too long to tell."""
    if source is None or not is_tame(source) or not (regex := _compiled(source)):
        return lambda _: None
    repeats = any(char in source for char in '*+{')
    return lambda text: None if repeats and len(text) > _MAX_SUBJECT else bool(regex.search(text))


def is_tame(source: str) -> bool:
    """Backtracking grows with the number of choices, and explodes in a repeated group."""
    tokens = ''.join(token if len(token) == 1 else '_' for token in _TOKEN.findall(source))
    tokens = tokens.replace('(?', '(')
    repeats = sum(map(tokens.count, '*+{'))
    choices = tokens.count('?')
    if '|' in tokens:
        choices += tokens.count('(')
    return repeats <= 2 and repeats * 3 + choices <= 8 and not re.search(r'\)[*+{]', tokens)


def _compiled(source: str) -> re.Pattern[str] | None:
    with warnings.catch_warnings():
        warnings.simplefilter('ignore')
        try:
            return re.compile(source)
        except (re.error, OverflowError):
            return None
