"""Translate a JavaScript regular expression for Python, and find the text that a match needs."""

from __future__ import annotations

import re
import sys
from typing import NamedTuple

from fdd_hooks.support import patterns

Literals = tuple[tuple[str, ...], ...]

_MAX_DEPTH = 50
_LAST = re.escape(chr(sys.maxunicode))
# Python's own \w, \d and \b know every script; JavaScript's know ASCII.
_SETS = {'d': '0-9', 'w': 'A-Za-z0-9_', 's': r'\s', 'S': r'\S'}
_COMPLEMENTS = {'D': rf'\x00-/:-{_LAST}', 'W': rf'\x00-/:-@\[-\^`{{-{_LAST}'}
_CONTROLS = {'n': '\n', 'r': '\r', 't': '\t', 'f': '\f', 'v': '\v', '0': '\0'}
_FOREIGN = {
    **dict.fromkeys('pP', 'list the characters in `[...]`'),
    **dict.fromkeys('zZ', 'write `$`'),
    **dict.fromkeys('QE', 'put a backslash before each special character'),
    **dict.fromkeys('GHKNRX', 'spell out what it should match'),
    'A': 'write `^`',
    'h': r'write `[ \t]`',
}
_QUANTIFIER = re.compile(r'(?:[*+?]|\{(\d+)(?:,\d*)?\})\??')
_GROUP_START = re.compile(r'\((?:\?(?:P?<(?![=!])([^>]+)>|<?[=!]|[ims]*(?:-[ims]+)?:))?')
_GROUPS = re.compile(
    r'\\.|\[(?:\\.|[^\\\]])*\]|(?P<group>\((?:\?P?<(?![=!])(?P<name>[^>]+)>|(?!\?)))'
)
_LEADING_FLAGS = re.compile(r'\(\?([ims]+)\)')
_CODE = re.compile(r'x([0-9a-f]{2})|u(d[89ab]\w\w)\\u(d[c-f]\w\w)|u([0-9a-f]{4})|c([a-z])', re.I)
_REFERENCE = re.compile(r'\\(?:([1-9]\d*)|k<([^>]+)>)')


class PatternError(ValueError):
    """The pattern cannot be honoured. The text says why, and the fix."""


class _Piece(NamedTuple):
    source: str
    literals: Literals = ()
    char: str | None = None  # where it matches exactly this character


def translate(typed: str, *, by_line: bool = False) -> tuple[str, str, Literals]:
    """The arguments of a `Pattern`. With `by_line`, `^` and `$` also hold at line breaks."""
    control = next((char for char in typed if char < ' ' or '\x7f' <= char <= '\x9f'), None)
    if control:
        spelt = {'\b': r'\b', '\a': r'\a'}.get(control) or ascii(control)[1:-1]
        raise PatternError(
            f'it holds a control character, which is what YAML makes of "{spelt}" in double '
            'quotes. Write the pattern on one line, in single quotes'
        )
    parser = _PatternParser(typed)
    if leading := parser.take_match(_LEADING_FLAGS):
        parser.flags.update(leading[1])
    if by_line:
        parser.flags.add('m')
    branches = parser.branches(0)
    if parser.at < len(typed):
        raise PatternError(r'a `)` closes nothing. Write `\)` for the character itself')
    whole = _either(branches)
    source = whole.source
    if parser.flags:
        source = f'(?{"".join(sorted(parser.flags))}){source}'
    source = _compilable(source)
    return typed, source, tuple(sorted(set(whole.literals), key=_selectivity, reverse=True))


def group_names(typed: str) -> list[str | None]:
    """Of each capturing group of a usable pattern, in order. The translation drops the names."""
    return [found['name'] for found in _GROUPS.finditer(typed) if found['group']]


def _compilable(source: str) -> str:
    """Marked for the `regex` package where `re` cannot do: it wants one length in a look-behind."""
    try:
        re.compile(source)
    except (re.error, OverflowError) as error:
        reason = getattr(error, 'msg', str(error))
        if '(?<=' not in source and '(?<!' not in source:
            raise PatternError(reason) from None
    else:
        return source
    import regex

    try:
        regex.compile(patterns.NEEDS_REGEX + source)
    except regex.error as error:
        raise PatternError(str(error).partition(' at position')[0]) from None
    return patterns.NEEDS_REGEX + source


def _selectivity(group: tuple[str, ...]) -> tuple[int, tuple[str, ...]]:
    return min(map(len, group)), group


def _either(branches: list[_Piece]) -> _Piece:
    source = '|'.join(branch.source for branch in branches)
    if len(branches) == 1:
        return _Piece(source, branches[0].literals)
    if not all(branch.literals for branch in branches):
        return _Piece(source)
    best = (max(branch.literals, key=_selectivity) for branch in branches)
    return _Piece(source, (tuple(sorted({literal for group in best for literal in group})),))


class _PatternParser:
    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.at = 0
        self.flags: set[str] = set()
        self.group_names: list[str | None] = []
        self.is_behind = False  # in a look-behind, which matches from right to left

    def take(self, text: str) -> bool:
        if taken := self.typed.startswith(text, self.at):
            self.at += len(text)
        return taken

    def take_match(self, regex: re.Pattern[str]) -> re.Match[str] | None:
        if match := regex.match(self.typed, self.at):
            self.at = match.end()
        return match

    def take_char(self, missing: str) -> str:
        if self.at == len(self.typed):
            raise PatternError(missing)
        self.at += 1
        return self.typed[self.at - 1]

    def branches(self, depth: int) -> list[_Piece]:
        if depth > _MAX_DEPTH:
            raise PatternError(f'its groups are nested more than {_MAX_DEPTH} deep. Flatten them')
        found = [self.sequence(depth)]
        while self.take('|'):
            found.append(self.sequence(depth))
        return found

    def sequence(self, depth: int) -> _Piece:
        source = run = ''
        literals: list[tuple[str, ...]] = []
        while self.at < len(self.typed) and self.typed[self.at] not in '|)':
            piece = self.atom(depth)
            repeat = self.take_match(_QUANTIFIER)
            source += piece.source + (repeat[0] if repeat else '')
            needed = not repeat or repeat[0][0] == '+' or int(repeat[1] or 0) > 0
            if needed:
                literals += piece.literals
                run += piece.char or ''
            if repeat or piece.char is None:
                literals.append((run.casefold(),))
                run = ''
        literals.append((run.casefold(),))
        return _Piece(source, tuple(group for group in literals if all(group)))

    def atom(self, depth: int) -> _Piece:
        if repeat := self.take_match(_QUANTIFIER):
            raise PatternError(
                f'`{repeat[0]}` has nothing to repeat. This is a regular expression, not a glob: '
                f'write `.*` for any text, or `\\{repeat[0][0]}` for the character itself'
            )
        if opening := self.take_match(_GROUP_START):
            return self.group(opening, depth)
        if reference := self.take_match(_REFERENCE):
            return self.reference(reference)
        char = self.take_char('')
        if char == '[':
            return self.character_class()
        if char == '\\':
            return self.escape()
        if char == '$':
            return _Piece('$' if 'm' in self.flags else r'\Z')
        return _Piece(char) if char in '^.' else self.literal(char)

    def literal(self, char: str) -> _Piece:
        # Ignoring case, Python matches these with characters that fold to something else.
        unsure = 'i' in self.flags and (char in 'iI' or not char.isascii())
        return _Piece(re.escape(char), char=None if unsure else char)

    def group(self, opening: re.Match[str], depth: int) -> _Piece:
        start = '(' if opening[1] else opening[0]
        if start == '(':
            if self.typed.startswith('?', self.at):
                raise PatternError('this kind of `(?` group is not JavaScript. Write `(?:...)`')
            self.group_names.append(opening[1])
        outer = self.flags
        if start.endswith(':'):
            added, _, removed = start[2:-1].partition('-')
            self.flags = (outer | set(added)) - set(removed)
        was_behind = self.is_behind
        self.is_behind = was_behind or start.startswith('(?<')
        branches = self.branches(depth + 1)
        self.flags, self.is_behind = outer, was_behind
        if not self.take(')'):
            raise PatternError(r'a `(` is never closed. Add `)`, or write `\(` for the character')
        if start.startswith('(?<'):  # `re` takes branches of different lengths only one by one
            joint = '|' if start == '(?<=' else ''
            return _Piece(f'(?:{joint.join(f"{start}{branch.source})" for branch in branches)})')
        inner = _either(branches)
        return _Piece(f'{start}{inner.source})', () if start == '(?!' else inner.literals)

    def reference(self, spelling: re.Match[str]) -> _Piece:
        digits, name = spelling.groups()
        number = int(digits or 0)
        names = self.group_names
        if self.is_behind:
            names = group_names(self.typed)
        if name and name in names:
            number = names.index(name) + 1
        if not 0 < number <= len(names):
            raise PatternError(f'`{spelling[0]}` refers to no group before it. Add the group')
        return _Piece(rf'(?({number})\{number})')  # a group that took no part matches nothing

    def escape(self) -> _Piece:
        letter = self.typed[self.at : self.at + 1]
        if letter and letter in 'bBdDwWsS':
            self.at += 1
            if letter in 'bB':
                return _Piece(rf'(?a:\{letter})')
            members = _SETS[letter.lower()]
            return _Piece(f'[^{members}]' if letter.isupper() else f'[{members}]')
        return self.literal(self.escaped_character())

    def escaped_character(self) -> str:
        if self.typed[self.at : self.at + 1] in 'xuc' and (code := self.take_match(_CODE)):
            byte, high, low, unit, control = code.groups()
            if high:  # a surrogate pair
                return bytes.fromhex(high + low).decode('utf-16-be')
            if control:
                return chr(ord(control) % 32)
            return chr(int(byte or unit, 16))
        char = self.take_char(r'it ends in a backslash. Write `\\` for the character itself')
        if char in _FOREIGN:
            raise PatternError(f'`\\{char}` is not supported; {_FOREIGN[char]}')
        if char == 'u' and self.take('{'):
            raise PatternError(r'`\u{...}` is not supported; write the character itself')
        return _CONTROLS.get(char, char)

    def character_class(self) -> _Piece:
        negated = self.take('^')
        members = ''
        while not self.take(']'):
            if posix := re.match(r'\[:\w+:\]', self.typed[self.at :]):
                raise PatternError(rf'`{posix[0]}` is not JavaScript; write `\s`, `\d` or a range')
            low = self.member()
            members += low.source
            if self.typed[self.at + 1 : self.at + 2] != ']' and self.take('-'):
                high = self.member()
                members += ('-' if low.char and high.char else r'\-') + high.source
        if not members:
            return _Piece(r'[\s\S]' if negated else '(?!)')
        return _Piece(f'[^{members}]' if negated else f'[{members}]')

    def member(self) -> _Piece:
        char = self.take_char(r'a `[` is never closed. Add `]`, or write `\[` for the character')
        if char == '\\':
            for letter, members in (_SETS | _COMPLEMENTS).items():
                if self.take(letter):
                    return _Piece(members)
            char = '\b' if self.take('b') else self.escaped_character()
        return _Piece(re.escape(char), char=char)
