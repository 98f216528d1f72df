"""Edit JSON as text, so that every byte outside the edit stays. `remove` undoes `append`."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

from fdd_hooks.support import jsonc, text
from fdd_hooks.support.errors import FileError
from fdd_hooks.support.jsonc import Element

_BLANKS = ' \t\r\n'
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_UP_TO_COMMA = re.compile(r'(?:\s|//[^\r\n]*\r?\n|/\*(?:[^*]|\*(?!/))*\*/)*,')
_END_OF_LINE = re.compile(r'[ \t]*,?[ \t]*\r?\n')


class _Child(NamedTuple):
    """Where an item, or a member with its key, is written."""

    start: int
    end: int


class JsonEditor:
    """A JSON text. Every edit parses it again, so nodes from before an edit are out of date."""

    def __init__(
        self, source: str, path: str, *, comments: bool, trailing_commas: bool = False
    ) -> None:
        self.path = path
        self.comments = comments
        self.source = source
        self.root = jsonc.parse(source, path, comments=comments)
        if comments and not trailing_commas:
            self._refuse_trailing_commas(self.root)

    def append(self, container: Element, value: object, key: str | None = None) -> None:
        """Add a last item to an array or, with a key, a last member to an object."""
        source, children = self.source, _children(container)
        end = text.line_end(source)
        at = len(source[: container.end - 1].rstrip(_BLANKS))  # after any closing comments
        closes_on_new_line = '\n' in source[at : container.end]
        label = '' if key is None else f'{json.dumps(key)}: '
        inline = label + json.dumps(value)
        spread = f'\n{label}{json.dumps(value, indent=self._step())}'
        outer = self._indent_at(container.start)
        indented = spread.replace('\n', end + outer + self._step())
        if children:
            last = children[-1]
            if self._starts_line(last.start):
                added = spread.replace('\n', end + self._indent_at(last.start))
            elif closes_on_new_line:
                added = indented
            else:
                added = f' {inline}'
            if _UP_TO_COMMA.match(source, last.end):
                self._splice(at, at, f'{added},')
            else:
                self._splice(last.end, at, f',{source[last.end : at]}{added}')
            return
        is_one_line = container is not self.root and '\n' not in source.strip()
        if closes_on_new_line:
            self._splice(at, at, indented)
        elif is_one_line or self.holds_comment(container):
            self._splice(at, at, inline)
        else:
            self._splice(at, at, indented + end + outer)

    def remove(self, container: Element, value: Element) -> None:
        """Take an item or a member out with its comma; the comments round it stay."""
        source, children = self.source, _children(container)
        index = [child.end for child in children].index(value.end)
        start, end = children[index]
        blank = len(source[:start].rstrip(_BLANKS))
        follows_comment = '//' in _STRING.sub('', source[:blank].rpartition('\n')[2])
        if follows_comment and not _END_OF_LINE.match(source, end):
            blank = start  # the line break ends a comment, which would swallow what follows
        if index > 0:
            comma = self._comma_after(children[index - 1].end)
            self._splice(comma, end, source[comma + 1 : blank])
        elif len(children) > 1:
            comma = self._comma_after(end)
            self._splice(blank, comma + 1, source[end:comma])
        elif (source[container.start + 1 : start] + source[end : container.end - 1]).strip():
            self._splice(blank, end, '')
        else:
            self._splice(container.start + 1, container.end - 1, '')

    def set(self, container: Element, key: str, value: str | int) -> None:
        present = container.get(key)
        if present is None:
            self.append(container, value, key)
        else:
            is_ascii = self.source[present.start : present.end].isascii()
            self._splice(present.start, present.end, json.dumps(value, ensure_ascii=is_ascii))

    def holds_comment(self, node: Element) -> bool:
        return '/' in _STRING.sub('', self.source[node.start : node.end])

    def _splice(self, start: int, end: int, new: str) -> None:
        self.source = self.source[:start] + new + self.source[end:]
        self.root = jsonc.parse(self.source, self.path, comments=self.comments)

    def _comma_after(self, at: int) -> int:
        found = _UP_TO_COMMA.match(self.source, at)
        assert found
        return found.end() - 1

    def _indent_at(self, at: int) -> str:
        line = self.source[:at].rpartition('\n')[2]
        return line.removesuffix(line.lstrip(' \t'))

    def _starts_line(self, at: int) -> bool:
        return self.source[:at].rstrip(' \t').endswith('\n')

    def _step(self) -> str:
        """One level of the file's own indentation."""
        for child in _children(self.root):
            if self._starts_line(child.start):
                return self._indent_at(child.start) or '  '
        return '  '

    def _refuse_trailing_commas(self, node: Element) -> None:
        """A client that allows comments strips them and reads what is left as plain JSON."""
        children = node.items or [value for _, value in node.members]
        for child in children:
            self._refuse_trailing_commas(child)
        if children and (comma := _UP_TO_COMMA.match(self.source, children[-1].end)):
            line = self.source.count('\n', 0, comma.end()) + 1
            closer = self.source[node.end - 1]
            raise FileError(self.path, line, f'a comma comes before `{closer}`; remove it')


def _children(container: Element) -> list[_Child]:
    members = [_Child(key.start, value.end) for key, value in container.members]
    return members or [_Child(item.start, item.end) for item in container.items]
