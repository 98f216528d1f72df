"""Scan PowerShell's blanks, comments, names, strings and bare words."""

from __future__ import annotations

from fdd_hooks.shell.syntax.tree import ParseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.limits import Budget

BLANKS = ' \t\f\v\xa0'
WORD_ENDS = f'{BLANKS}\n;|&,(){{}}'
_ESCAPES = {'n': '\n', 'r': '\r', 't': '\t', 'e': '\x1b', 'a': '\a', 'b': '\b', 'f': '\f'}
# PowerShell takes typographic quotes and dashes for plain ones.
_TO_PLAIN = str.maketrans(
    '\u2018\u2019\u201a\u201b\u201c\u201d\u201e\u2013\u2014\u2015', "'" * 4 + '"' * 3 + '-' * 3
)


class Node:
    """A piece of the tree. The method that parses a kind says what its parts are."""

    def __init__(self, kind: str, text: str = '', *parts: Node) -> None:
        self.kind = kind
        self.text = text
        self.parts = parts
        self.redirects: list[Node] = []  # of a pipeline's stage
        self.lines = (1, 1)  # likewise


class PowerShellScanner:
    def __init__(self, text: str, budget: Budget, line: int = 1) -> None:
        self.text = text.translate(_TO_PLAIN)
        self._typed = text  # what a string or a name holds
        self.budget = budget
        self.pos = 0
        self._line = line
        self._counted = 0

    def block(self, opener: str, closer: str) -> Node:
        raise NotImplementedError

    def line(self) -> int:
        self._line += self.text.count('\n', self._counted, self.pos)
        self._line -= self.text.count('\n', self.pos, self._counted)
        self._counted = self.pos
        return self._line

    def peek(self, ahead: int = 0) -> str:
        return self.text[self.pos + ahead : self.pos + ahead + 1]

    def at(self, *texts: str) -> bool:
        return self.text.startswith(texts, self.pos)

    def take(self, *texts: str) -> str:
        for text in texts:
            if self.text.startswith(text, self.pos):
                self.pos += len(text)
                return text
        return ''

    def expect(self, text: str) -> None:
        self.skip('\n')
        if not self.take(text):
            raise ParseError

    def skip(self, also: str = '') -> str:
        """Pass blanks, comments and continuations, and return the character after them."""
        self.budget.check_time()
        while char := self.peek():
            if char in BLANKS or char in also:
                self.pos += 1
            elif char == '#':
                self.rest_of_line()
            elif self.take('<#'):
                self.until('#>')
            elif not self.take('`\n'):
                break
        return char

    def until(self, closer: str) -> str:
        start, end = self.pos, self.text.find(closer, self.pos)
        if end < 0:
            raise ParseError
        self.pos = end + len(closer)
        return self._typed[start:end]

    def rest_of_line(self) -> str:
        start, end = self.pos, self.text.find('\n', self.pos)
        self.pos = len(self.text) if end < 0 else end
        return self.text[start : self.pos]

    def name(self, also: str = '') -> str:
        start = self.pos
        while (char := self.peek()) and (char.isalnum() or char == '_' or char in also):
            self.pos += 1
        return self.text[start : self.pos]

    def type_name(self) -> str:
        """What stands in the brackets of a type or an attribute."""
        start, depth = self.pos, 0
        while char := self.peek():
            if char in '\'"':
                self.string()
                continue
            self.pos += 1
            depth += {'[': 1, ']': -1}.get(char, 0)
            if not depth:
                return self.text[start + 1 : self.pos - 1].lower().removeprefix('system.')
        raise ParseError

    def dollar(self) -> Node:
        """A `variable`, the `block` of `$(…)`, or else the sign as `text`."""
        if self.at('$('):
            return self.block('$(', ')')
        if self.take('${'):
            return Node('variable', self.until('}'))
        self.pos += 1
        name = self.take('?', '$', '^') or self.name()
        if name and self.at(':') and (self.peek(1).isalnum() or self.peek(1) == '_'):
            name += self.take(':') + self.name()
        return Node('variable', name) if name else Node('text', '$')

    def string(self) -> Node:
        """A quoted string or a here-string: `text`, or a `string` of parts."""
        if self.take("'"):
            pieces = [self.until("'")]
            while self.take("'"):
                pieces.append(self.until("'"))
            return Node('text', "'".join(pieces))
        if self.take('"'):
            return self._expandable('"')
        quote = self.take('@"', "@'")[1]
        if self.rest_of_line().strip():
            raise ParseError
        closer = f'\n{quote}@'
        if self.take(closer):
            return Node('text')
        self.pos += 1
        return Node('text', self.until(closer)) if quote == "'" else self._expandable(closer)

    def word(self, *first: Node) -> Node:
        """An argument that starts unquoted. Its text is as typed, if it is all plain."""
        start = self.pos
        parts = list(first)
        while (char := self.peek()) not in WORD_ENDS and not self.at('`\n'):
            parts.append(self.string() if char in '\'"' else self._piece(f'{WORD_ENDS}\'"'))
        if not parts:
            raise ParseError
        typed = self._typed[start : self.pos]
        is_plain = not first and len(parts) == 1 and parts[0].text == typed
        return Node('word', self.text[start] + typed[1:] if is_plain else '', *parts)

    def _expandable(self, closer: str) -> Node:
        parts = []
        while self.peek():
            if closer == '"' and self.take('""'):
                parts.append(Node('text', '"'))
            elif self.take(closer):
                return Node('string', '', *parts)
            else:
                parts.append(self._piece(closer[0]))
        raise ParseError

    def _piece(self, stops: str) -> Node:
        self.budget.check_time()
        if self.at('$'):
            return self.dollar()
        if self.take('`'):
            char = self._typed[self.pos : self.pos + 1]
            self.pos += len(char)
            return Node('text', _ESCAPES.get(char, char))
        text, start, stops = self.text, self.pos, f'{stops}$`'
        end = start + 1
        while end < len(text) and text[end] not in stops:
            end += 1
        self.pos = end
        return Node('text', self._typed[start:end])
