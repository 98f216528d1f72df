"""Cut shell text into words: quoting, parameters and substitutions."""

from __future__ import annotations

from fdd_hooks.shell.syntax.tree import (
    CASES,
    DEFAULTS,
    EDITS,
    SPECIAL_PARAMETERS,
    Array,
    Computed,
    Parameter,
    ParseError,
    Quoted,
    Substitution,
    is_assignment,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from fdd_hooks.shell.limits import Budget
    from fdd_hooks.shell.syntax.tree import ShellNode, Word

WORD_ENDS = ' \t\n;&|()<>'
_QUOTING = '\\\'"`$'
_KEYWORD_LOOKAHEAD = 10


class Scanner:
    """A position in shell text. A subclass reads the commands that words and keywords enclose."""

    def __init__(self, text: str, budget: Budget, line: int = 1) -> None:
        self.text = text
        self.pos = 0
        self.budget = budget
        self.lenient = False  # an opener that is never closed then counts as plain text
        self.in_substitution = False
        self._never_closed: set[str] = set()
        self._line = line
        self._line_pos = 0

    def nested(self, text: str, line: int) -> Scanner:
        return type(self)(text, self.budget, line)

    def substitution_body(self) -> ShellNode:
        """The commands up to and including the closing parenthesis."""
        raise NotImplementedError

    def whole(self) -> ShellNode:
        """All the commands in the text."""
        raise NotImplementedError

    def block(self) -> ShellNode:
        """Commands up to whatever closes the construct around them."""
        raise NotImplementedError

    def command(self) -> ShellNode:
        raise NotImplementedError

    def skip_newlines(self) -> str:
        """As `skip_blanks`, over line ends and the heredocs that start at them."""
        raise NotImplementedError

    def line(self) -> int:
        if self.pos >= self._line_pos:
            self._line += self.text.count('\n', self._line_pos, self.pos)
        else:
            self._line -= self.text.count('\n', self.pos, self._line_pos)
        self._line_pos = self.pos
        return self._line

    def peek(self) -> str:
        return self.text[self.pos : self.pos + 1]

    def take(self, token: str) -> bool:
        found = self.text.startswith(token, self.pos)
        if found:
            self.pos += len(token)
        return found

    def take_any(self, tokens: Iterable[str]) -> str:
        """Take the first of the tokens that stands here, if any does."""
        for token in tokens:
            if self.take(token):
                return token
        return ''

    def take_until(self, stops: str) -> str:
        text, start = self.text, self.pos
        pos, size = start, len(text)
        while pos < size and text[pos] not in stops:
            pos += 1
        self.pos = pos
        return text[start:pos]

    def take_name(self) -> str:
        text, start = self.text, self.pos
        pos, size = start, len(text)
        while pos < size and (text[pos] == '_' or (text[pos].isalnum() and text[pos].isascii())):
            pos += 1
        self.pos = pos
        return text[start:pos]

    def skip_blanks(self) -> str:
        """Pass blanks, continuations and a comment; return the next character."""
        while True:
            char = self.peek()
            if char in (' ', '\t'):
                self.pos += 1
            elif char == '#':
                self.take_until('\n')
            elif char != '\\' or not self.take('\\\n'):
                return char

    def keyword(self) -> str:
        """The plain word here, if it is short enough to be a keyword."""
        ahead = self.text[self.pos : self.pos + _KEYWORD_LOOKAHEAD]
        for length, char in enumerate(ahead):
            if char in WORD_ENDS or (char == '\\' and ahead.startswith('\n', length + 1)):
                return ahead[:length]
        return ahead

    def take_keyword(self, word: str) -> bool:
        self.skip_blanks()
        return self.keyword() == word and self.take(word)

    def word(self, ends: str = WORD_ENDS) -> Word:
        """The word that starts here; empty at an operator."""
        parts: Word = []
        stops = ends + _QUOTING
        while True:
            self.budget.check_time()
            plain = self.take_until(stops)
            if plain:
                _add_plain(parts, plain)
            char = self.peek()
            if not char:
                return parts
            if char == '\\':
                if (following := self._take_escape()) != '\n':
                    parts.append(Quoted(following or '\\'))
                continue
            opens_part = char not in ends or (char in '(<>' and self._opens_part(parts, char))
            if not opens_part or not self._enclosed(parts, quoted=False):
                return parts

    def quoted_text(self, ends: str) -> Word:
        """Text as between double quotes, up to one of `ends` or the end of the text."""
        parts: Word = []
        run: list[str] = []
        escapable = '\\`$' + ends
        while True:
            self.budget.check_time()
            run.append(self.take_until(escapable))
            char = self.peek()
            if char == '\\':
                if (following := self._take_escape()) != '\n':
                    run.append(following if following in escapable else char + following)
                continue
            text = ''.join(run)
            run.clear()
            finished = not char or char in ends
            if text or (finished and not parts):
                parts.append(Quoted(text))
            if finished:
                return parts
            self._enclosed(parts, quoted=True)

    def arithmetic(self) -> Computed | None:
        """`((…))` from here, unless those are the parentheses of two subshells."""
        start = self.pos
        if not self.take('(('):
            return None
        line = self.line()
        depth = 0
        while self.take_until('()') or self.peek():
            if self.take('('):
                depth += 1
            elif depth and self.take(')'):
                depth -= 1
            elif self.take('))'):
                inner = self.nested(self.text[start + 2 : self.pos - 2], line)
                return Computed(inner.quoted_text(''))
            else:
                break
        self.pos = start
        return None

    def close(self, closer: str) -> None:
        if not self.take(closer):
            raise ParseError

    def _take_escape(self) -> str:
        """Pass a backslash, and take the character after it."""
        following = self.text[self.pos + 1 : self.pos + 2]
        self.pos += 1 + len(following)
        return following

    def _opens_part(self, parts: Word, char: str) -> bool:
        """Whether this operator starts a process substitution, an array or an extended glob."""
        if char != '(':
            return self.text.startswith('(', self.pos + 1)
        last = parts[-1] if parts else None
        if not isinstance(last, str):
            return False
        if last[-1] == '=':
            return is_assignment(parts)
        return last[-1] in '?*+@!' and not self.text.startswith('()', self.pos)

    def _enclosed(self, parts: Word, quoted: bool) -> bool:
        """Add the part that opens here; tell whether the word goes on."""
        if not self.lenient:
            with self.budget:
                self._part(parts, quoted)
            return True
        start, count = self.pos, len(parts)
        char = self.text[start]
        opener = self.text[start : start + 2] if char == '$' else char
        if opener not in self._never_closed:
            self.lenient = char == '"'
            try:
                with self.budget:
                    self._part(parts, quoted)
                return True
            except ParseError:
                if self.pos >= len(self.text):  # trying each later one would be quadratic
                    self._never_closed.add(opener)
            finally:
                self.lenient = True
        del parts[count:]
        if char in WORD_ENDS:
            self.pos = start
            return False
        self.pos = start + 1
        parts.append(Quoted(char))
        return True

    def _part(self, parts: Word, quoted: bool) -> None:
        char = self.text[self.pos]
        self.pos += 1
        if char == "'":
            parts.append(Quoted(self.take_until("'")))
            self.close("'")
        elif char == '"':
            parts += self.quoted_text('"')
            self.close('"')
        elif char == '$':
            self._dollar(parts, quoted)
        elif char == '`':
            parts.append(self._backticks(quoted))
        elif char != '(':  # `<(…)` or `>(…)`
            self.pos += 1
            parts.append(Substitution(char, self.substitution_body(), quoted=True))
        elif self.text.endswith('=(', 0, self.pos):
            parts.append(self._array())
        else:
            self._extended_glob(parts)

    def _dollar(self, parts: Word, quoted: bool) -> None:
        char = self.peek()
        if char == '(':
            computed = self.arithmetic()
            if computed is None:
                self.pos += 1
            parts.append(computed or Substitution('$', self.substitution_body(), quoted))
        elif self.take('{'):
            parts.append(self._braced_parameter(quoted))
        elif not quoted and self.take("'"):
            from fdd_hooks.shell.escapes import unescape

            parts.append(Quoted(unescape(self._escaped_until("'"))))
        elif char and char in SPECIAL_PARAMETERS:
            self.pos += 1
            parts.append(Parameter(char, quoted))
        elif name := self.take_name():
            parts.append(Parameter(name, quoted))
        elif quoted or char != '"':
            parts.append(Quoted('$'))

    def _braced_parameter(self, quoted: bool) -> Parameter:
        """From just after `${` to just after `}`."""
        prefix = ''
        if self.peek() in ('#', '!') and not self.text.startswith('}', self.pos + 1):
            prefix = self.peek()
            self.pos += 1
        name = self.take_name() or self.take_any(SPECIAL_PARAMETERS)
        part = Parameter(name, quoted, prefix)
        if self.take('['):
            part.index = self.word(']}')
            self.close(']')
        if self.peek() != '}':
            part.operator = self.take_any((*DEFAULTS, *EDITS, *CASES, ':')) or '@'
        if part.operator.startswith('/'):
            part.operand = self.word('/}')
            if self.take('/'):
                part.replacement = self.word('}')
        elif quoted and part.operator in DEFAULTS:
            part.operand = self._quoted_operand()
        else:
            part.operand = self.word('}')
        self.close('}')
        return part

    def _quoted_operand(self) -> Word:
        word = self.quoted_text('"}')
        while self.take('"'):
            word += self.quoted_text('"')
            self.close('"')
            word += self.quoted_text('"}')
        return word

    def _escaped_until(self, closer: str) -> str:
        start = self.pos
        while True:
            self.take_until('\\' + closer)
            if self.peek() != '\\':
                self.close(closer)
                return self.text[start : self.pos - 1]
            self._take_escape()

    def _backticks(self, quoted: bool) -> Substitution:
        line = self.line()
        pieces = self._escaped_until('`').split('\\\\')
        escapable = '`$"' if quoted else '`$'
        for char in escapable:
            pieces = [piece.replace('\\' + char, char) for piece in pieces]
        return Substitution('$', self.nested('\\'.join(pieces), line).whole(), quoted)

    def _array(self) -> Array:
        words: list[Word] = []
        while True:
            self.skip_blanks()
            if self.take(')'):
                return Array(words)
            if not self.take('\n'):
                words.append(self.word())
                if not words[-1]:
                    raise ParseError

    def _extended_glob(self, parts: Word) -> None:
        _add_plain(parts, '(')
        for part in self.word('()'):
            if isinstance(part, str):
                _add_plain(parts, part)
            else:
                parts.append(part)
        self.close(')')
        _add_plain(parts, ')')


def _add_plain(parts: Word, text: str) -> None:
    if parts and isinstance(parts[-1], str):
        parts[-1] += text
    else:
        parts.append(text)
