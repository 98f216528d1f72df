"""Cut a sentence into phrases: the longest that a table has, or else single words."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import cache

from fdd_hooks.prompts import words

Table = tuple[str, ...]

_UNSPACED = '\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff'  # Thai, Japanese and Chinese
_LETTER = rf'[^\W{_UNSPACED}]'
# `auto-commit`, `commit.go` and `src/commit.py` are each one word, and so no request.
# So are a slash command, a flag and `commit()`.
_WORD = rf"{_LETTER}+(?:[-.:']{_LETTER}+)*"
_TOKEN = re.compile(
    rf'(?<![\w/.-])(?:/|--){_WORD}|{_WORD}(?:\(\))?|[{_UNSPACED}]|->|=>|[-,:()/&+?\u2013\u2014\u3001]'
)


def tokens(text: str) -> list[str]:
    """Where a script has no spaces, each character is one."""
    plain = unicodedata.normalize('NFKC', text).casefold().replace('\u2019', "'")
    return _TOKEN.findall(plain)


def phrase(text: str) -> str:
    return ' '.join(tokens(text))


@cache
def of(*tables: Table) -> frozenset[str]:
    return frozenset(phrase(each) for table in tables for row in table for each in row.split(','))


@cache
def known() -> frozenset[str]:
    """The phrases of all the tables."""
    return of(*(table for name, table in vars(words).items() if name.isupper()))


class Cutter:
    def __init__(self, more_phrases: Iterable[str] = ()) -> None:
        self._phrases = known().union(more_phrases)
        self._longest = max(each.count(' ') for each in self._phrases) + 1

    def cut(self, text: str) -> list[str]:
        found = []
        all_tokens = tokens(text)
        start = 0
        while start < len(all_tokens):
            length = self._length_at(all_tokens[start : start + self._longest])
            found.append(' '.join(all_tokens[start : start + length]))
            start += length
        return found

    def _length_at(self, ahead: list[str]) -> int:
        for length in range(len(ahead), 1, -1):
            if ' '.join(ahead[:length]) in self._phrases:
                return length
        return 1


def has_any(some_phrases: Collection[str], *tables: Table) -> bool:
    return not of(*tables).isdisjoint(some_phrases)
