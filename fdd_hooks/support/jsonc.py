"""Read JSON, with or without comments, and keep the position of every value."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any

from fdd_hooks.support.errors import FileError

MAX_DEPTH = 200

_SPACE = re.compile(r'[ \t\r\n]*')
_SPACE_AND_COMMENTS = re.compile(r'(?:[ \t\r\n]+|//[^\r\n]*|/\*.*?\*/)*', re.DOTALL)
_NUMBER = re.compile(r'-?(?:0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?')
_WORD = re.compile(r'[\w$.+-]+')
_CONSTANTS = {'true': ('boolean', True), 'false': ('boolean', False), 'null': ('null', None)}
_STRINGS = json.JSONDecoder()


@dataclass(eq=False, slots=True)
class Element:
    """One value, written as `text[start:end]`."""

    kind: str  # object, array, string, number, boolean or null
    value: Any  # what `json.loads` would give
    start: int
    end: int
    line: int  # of `start`, counted from 1
    items: list[Element] = field(default_factory=list)  # of an array
    members: list[tuple[Element, Element]] = field(default_factory=list)  # with duplicate keys

    def get(self, key: str) -> Element | None:
        """An object's value for a key. Of duplicates the last counts, as in JavaScript."""
        return next((value for name, value in reversed(self.members) if name.value == key), None)


def parse(text: str, path: str, *, comments: bool) -> Element:
    """The document's value. `comments` also allows trailing commas; `path` is for errors."""
    return _JsonParser(text, path, comments).document()


class _JsonParser:
    def __init__(self, text: str, path: str, comments: bool) -> None:
        self.text = text
        self.path = path
        self.comments = comments
        self.blanks = _SPACE_AND_COMMENTS if comments else _SPACE
        self.at = len(text) - len(text.removeprefix('\ufeff'))
        self.line = 1

    def document(self) -> Element:
        if not self.peek():
            raise FileError(self.path, 1, 'the file holds no JSON; write `{}` for an empty one')
        node = self.value(0)
        if self.peek():
            raise self.error('text follows the end of the JSON; remove it, or check the brackets')
        return node

    def peek(self) -> str:
        """Move to the next token and give its first character."""
        blanks = self.blanks.match(self.text, self.at)
        assert blanks
        self.line += self.text.count('\n', self.at, blanks.end())
        self.at = blanks.end()
        if self.text.startswith(('//', '/*'), self.at):
            if self.comments:
                raise self.error('this comment never ends; close it with `*/`')
            raise self.error('this file must be plain JSON, which has no comments; remove it')
        return self.text[self.at : self.at + 1]

    def value(self, depth: int) -> Element:
        char = self.peek()
        if char in ('{', '['):
            return self.container(depth)
        if char == '"':
            return self.string()
        word = _WORD.match(self.text, self.at)
        if word and word[0] in _CONSTANTS:
            return self.take(*_CONSTANTS[word[0]], word.end())
        if word and (number := _NUMBER.fullmatch(word[0])):
            # `int` refuses thousands of digits, where JavaScript rounds.
            whole = not number.lastindex and len(word[0]) < 600
            return self.take('number', int(word[0]) if whole else float(word[0]), word.end())
        raise self.unexpected('a value; text goes in double quotes')

    def take(self, kind: str, value: object, end: int) -> Element:
        node = Element(kind, value, self.at, end, self.line)
        self.at = end
        return node

    def string(self) -> Element:
        try:
            return self.take('string', *_STRINGS.raw_decode(self.text, self.at))
        except json.JSONDecodeError as error:
            if 'escape' in error.msg:
                message = 'a string has a bad escape; write a backslash as `\\\\`'
            elif self.text[error.pos] in '"\r\n':
                message = 'a string does not end on its line; close it with `"`'
            else:
                message = 'a string holds a control character; write it as an escape, like `\\t`'
            raise self.error(message) from None

    def container(self, depth: int) -> Element:
        if depth >= MAX_DEPTH:
            raise self.error(f'values are nested more than {MAX_DEPTH} deep; flatten them')
        if self.text[self.at] == '{':
            node, closer = self.take('object', {}, self.at + 1), '}'
        else:
            node, closer = self.take('array', [], self.at + 1), ']'
        while (char := self.peek()) != closer:
            if not char:
                message = f'this {node.kind} never ends; add `{closer}`'
                raise FileError(self.path, node.line, message)
            if node.kind == 'object':
                key = self.key()
                value = self.value(depth + 1)
                node.members.append((key, value))
                node.value[key.value] = value.value
            else:
                item = self.value(depth + 1)
                node.items.append(item)
                node.value.append(item.value)
            self.separator(closer)
        self.at = node.end = self.at + 1
        return node

    def key(self) -> Element:
        if self.peek() != '"':
            raise self.unexpected('a key in double quotes')
        key = self.string()
        if self.peek() != ':':
            raise self.unexpected('`:` after the key')
        self.at += 1
        return key

    def separator(self, closer: str) -> None:
        char = self.peek()
        if char == ',':
            line = self.line
            self.at += 1
            if self.peek() == closer and not self.comments:
                raise FileError(self.path, line, f'a comma comes before `{closer}`; remove it')
        elif char not in (closer, ''):
            raise self.unexpected(f'`,` or `{closer}`')

    def unexpected(self, wanted: str) -> FileError:
        word = _WORD.match(self.text, self.at)
        found = word[0][:30] if word else self.text[self.at : self.at + 1]
        if not found:
            return self.error(f'found the end of the file; expected {wanted}')
        if not found.isprintable():
            return self.error(f'found {found!a}; expected {wanted}')
        return self.error(f'found `{found}`; expected {wanted}')

    def error(self, message: str) -> FileError:
        return FileError(self.path, self.line, message)
