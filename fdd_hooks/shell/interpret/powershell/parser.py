"""Parse PowerShell's statements, pipelines and commands."""

from __future__ import annotations

from fdd_hooks.shell.interpret.powershell.expression_parser import QUOTES, ExpressionParser
from fdd_hooks.shell.interpret.powershell.scanner import WORD_ENDS, Node
from fdd_hooks.shell.syntax.tree import ParseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_ENDS = '\n;|&)}'  # of a command. The empty string at the end of the text is in it too
_ASSIGNMENTS = ('=', '+=', '-=', '*=', '/=', '%=', '??=')
_JUMPS = ('return', 'exit', 'throw', 'break', 'continue')
_NAMED_BLOCKS = ('begin', 'process', 'end', 'clean', 'dynamicparam')
_TO_NEWLINES = str.maketrans(dict.fromkeys(';|&(){}', '\n'))


class StatementParser(ExpressionParser):
    def statements(self) -> Iterator[Node]:
        """Each in turn. A line where one fails to parse is taken in pieces."""
        while self.pos < len(self.text):
            start = self.pos
            try:
                if not self.skip('\n;'):
                    return
                start = self.pos
                node = self.statement()
            except ParseError:
                self.pos = start
                yield from self._pieces()
                self.take('\n')
            else:
                yield node

    def _pieces(self) -> Iterator[Node]:
        line = self.line()
        for piece in self.rest_of_line().translate(_TO_NEWLINES).split('\n'):
            for text in (piece, piece.replace('"', '').replace("'", '')):
                parser = StatementParser(text, self.budget, line)
                try:
                    node = parser.statement() if parser.skip() else Node('block')
                except ParseError:
                    continue
                yield node
                break

    def block(self, opener: str, closer: str) -> Node:
        self.expect(opener)
        parts = []
        with self.budget:
            while self.skip('\n;') != closer:
                parts.append(self.statement())
        self.pos += 1
        return Node('block', opener, *parts)

    def statement(self) -> Node:
        start = self.pos
        word = self.name(':-').lower()
        if self.peek() in WORD_ENDS and (node := self._after_keyword(word)):
            return node
        self.pos = start
        node = self._pipeline()
        while self.skip() and (operator := self.take('&&', '||')):
            self.skip('\n')
            node = Node('chain', operator, node, self._pipeline())
        return Node('background', '', node) if self.take('&') else node

    def _after_keyword(self, word: str) -> Node | None:
        if word in _JUMPS:
            return Node('jump', word, *([] if self.skip() in _ENDS else [self._pipeline()]))
        following = self.skip('\n')
        if word.startswith(':'):  # a loop's label
            return self.statement()
        if word in _STATEMENTS:
            return _STATEMENTS[word](self)
        if word == 'foreach' and following == '(':
            return self._foreach()
        if word in ('class', 'enum') and following.isalpha():
            return self._type()
        if word == 'param' and following == '(':
            return self._parameters()
        if word in _NAMED_BLOCKS and following == '{':
            return Node('stage', word, self._body())
        return None

    def _do(self) -> Node:
        body = self._body()
        self._take_keyword('while', 'until')
        return Node('loop', '', body, self.block('(', ')'))

    def _type(self) -> Node:
        """Any use of a class runs every method."""
        name = self.name().lower()
        self.until('{')
        self.pos -= 1
        return Node('function', f'[{name}]', self._body())

    def _trap(self) -> Node:
        return Node('try', '', Node('block'), Node('block'), self._handler())

    def _take_keyword(self, *words: str) -> bool:
        start = self.pos
        self.skip('\n')
        if self.name('-').lower() in words:
            return True
        self.pos = start
        return False

    def _body(self) -> Node:
        return self.block('{', '}')

    def _if(self) -> Node:
        """The parts are the condition, the body and what else is run."""
        condition, body = self.block('(', ')'), self._body()
        if self._take_keyword('elseif'):
            return Node('if', '', condition, body, self._if())
        otherwise = self._body() if self._take_keyword('else') else Node('block')
        return Node('if', '', condition, body, otherwise)

    def _foreach(self) -> Node:
        self.expect('(')
        self.skip('\n')
        variable = self.primary()
        self._take_keyword('in')
        self.skip('\n')
        items = self._pipeline()
        self.expect(')')
        return Node('foreach', variable.text, items, self._body())

    def _while(self) -> Node:
        """The parts are the start, the condition, the step and the body."""
        head, body = self.block('(', ')'), self._body()
        match head.parts:
            case [start, condition, step]:
                return Node('while', '', start, condition, Node('block', '(', step), body)
            case [condition] if condition.kind != 'assign':
                return Node('while', '', Node('block'), condition, Node('block'), body)
        return Node('loop', '', head, body)

    def _switch(self) -> Node:
        """The text holds its options. The parts are the subject, then each label and its body."""
        options = ''
        while self.skip('\n') == '-':
            options += self.name('-').lower()
        parts = [self._argument()]
        self.expect('{')
        while self.skip('\n;') != '}':
            parts += [self._argument(), self._body()]
        self.pos += 1
        return Node('switch', options, *parts)

    def _try(self) -> Node:
        """The parts are the body, the `finally` block, and each `catch` block."""
        body, handlers = self._body(), []
        while self._take_keyword('catch'):
            handlers.append(self._handler())
        last = self._body() if self._take_keyword('finally') else Node('block')
        return Node('try', '', body, last, *handlers)

    def _handler(self) -> Node:
        while self.skip('\n,') == '[':
            self.type_name()
        return self._body()

    def _function(self, keyword: str) -> Node:
        name = self.word().text.lower().rpartition(':')[2]
        parameters = [self._parameters()] if self.skip('\n') == '(' else []
        body = self._body()
        parts = [Node('stage', 'process', body)] if keyword == 'filter' else body.parts
        return Node('function', name, Node('block', '{', *parameters, *parts))

    def _parameters(self) -> Node:
        """Each part is a `switch` or a `parameter`, with its name and any default."""
        self.expect('(')
        parts = []
        while self.skip('\n,') != ')':
            types = []
            while self.skip('\n') == '[':
                types.append(self.type_name())
            name = self.primary().text.lower()
            default = [self.expression(commas=False)] if self.skip('\n') and self.take('=') else []
            if not default and set(types) - {'string', 'string[]', 'switch'}:
                default = [Node('type')]  # unknown: its type or the pipeline may fill it
            parts.append(Node('switch' if 'switch' in types else 'parameter', name, *default))
        self.pos += 1
        return Node('param', '', *parts)

    def _pipeline(self) -> Node:
        """Or an `assign`, whose parts are the target and the statement."""
        stages = [self._stage()]
        if stages[0].kind != 'command' and (operator := self.take(*_ASSIGNMENTS)):
            self.skip('\n')
            with self.budget:
                return Node('assign', operator, stages[0].parts[0], self.statement())
        while True:
            end = self.pos
            if self.skip('\n') != '|' or self.at('||'):
                self.pos = end
                return Node('pipeline', '', *stages)
            self.pos += 1
            self.skip('\n')
            stages.append(self._stage())

    def _stage(self) -> Node:
        """A `value` holds an expression. A `command` holds its name and its arguments.

        The text of a command is its call operator, if any.
        """
        first = last = self.line()
        redirects = []
        if self._at_expression():
            kind, operator, parts = 'value', '', [self.expression()]
        else:
            is_dotted = self.at('. ', '.\t', '.{', '.$', '.(', '."', ".'")
            kind, operator = 'command', self.take('.' if is_dotted else '&')
            self.skip()
            parts = [self._argument()]
        while self.skip() not in _ENDS:
            if redirect := self._redirect():
                redirects.append(redirect)
            elif kind == 'value':
                break
            elif self.take('--% '):
                parts += self._verbatim()
            else:
                parts.append(self._parameter() or self._arguments())
            last = self.line()
        node = Node(kind, operator, *parts)
        node.redirects = redirects
        node.lines = first, self.line() if kind == 'value' else last
        return node

    def _at_expression(self) -> bool:
        if not self.peek().isdecimal():
            return self.at('$', '(', '@', '[', '{', '!', ',', '+', '-', *QUOTES)
        start = self.pos
        word = self.name().lower()
        self.pos = start
        return word.startswith('0x') or word.rstrip('kmgtb').isdecimal()  # unlike `7z`

    def _redirect(self) -> Node | None:
        """Its text is the operator with the stream's number. It has no part if it is `2>&1`."""
        start = self.pos
        self.take('*', *'123456')
        if not self.take('>>', '>'):
            self.pos = start
            return None
        operator = self.text[start : self.pos]
        if self.take('&1', '&2'):
            return Node('redirect', operator)
        self.skip()
        return Node('redirect', operator, self._argument())

    def _verbatim(self) -> list[Node]:
        """After `--%`, only double quotes and a pipe mean anything."""
        words, is_quoted = [''], False
        while (char := self.peek()) not in '\n' and (is_quoted or not self.at('|', '&&')):
            self.pos += 1
            if char == '"':
                is_quoted = not is_quoted
            elif char == ' ' and not is_quoted:
                words.append('')
            else:
                words[-1] += char
        return [Node('text', word) for word in words if word]

    def _parameter(self) -> Node | None:
        """`-Name:value` is `named`, and `@name` a `splat`. `-Name` alone is a plain word."""
        start = self.pos
        sign, name = self.take('-', '@'), self.name()
        if sign == '@' and name and self.peek() in WORD_ENDS:
            return Node('splat', '', Node('variable', name))
        if sign == '-' and name and self.take(':') and self.skip() not in _ENDS:
            return Node('named', name, self._arguments())
        self.pos = start
        return None

    def _arguments(self) -> Node:
        """One argument, or an `array` of those that commas join."""
        self.take(',')
        parts = [self._argument()]
        end = self.pos
        while self.skip() == ',':
            self.pos += 1
            self.skip('\n')
            parts.append(self._argument())
            end = self.pos
        self.pos = end
        return Node('array', '', *parts) if len(parts) > 1 else parts[0]

    def _argument(self) -> Node:
        if not self.at('$', '(', '@(', '@{', '{', *QUOTES):
            return self.word()
        is_variable = self.at('$')
        node = self.postfix(self.primary())
        if is_variable and self.peek() not in f'{WORD_ENDS}>`':  # `$folder\name`
            return self.word(node)
        return node


# These words are keywords whatever follows them.
_STATEMENTS: dict[str, Callable[[StatementParser], Node]] = {
    'do': StatementParser._do,
    'filter': lambda parser: parser._function('filter'),
    'for': StatementParser._while,
    'function': lambda parser: parser._function('function'),
    'if': StatementParser._if,
    'switch': StatementParser._switch,
    'trap': StatementParser._trap,
    'try': StatementParser._try,
    'while': StatementParser._while,
}
