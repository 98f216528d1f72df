"""Parse PowerShell's expressions."""

from __future__ import annotations

from fdd_hooks.shell.interpret.powershell.scanner import Node, PowerShellScanner
from fdd_hooks.shell.syntax.tree import ParseError

QUOTES = ('"', "'", '@"', "@'")
_SIGNS = ('??', '..', '+', '-', '*', '/', '%')
_COMPARISON = 2  # and every other operator that is a dash and a name
_BINDING = {
    '-and': 1,
    '-or': 1,
    '-xor': 1,
    '+': 3,
    '-': 3,
    '*': 4,
    '/': 4,
    '%': 4,
    '-f': 5,
    '..': 6,
}


class ExpressionParser(PowerShellScanner):
    def statement(self) -> Node:
        raise NotImplementedError

    def expression(self, commas: bool = True) -> Node:
        """`a ? b : c` becomes an `if`."""
        with self.budget:
            node = self._binary(0, commas)
            if self.skip() != '?' or self.at('??'):
                return node
            self.pos += 1
            chosen = self.expression(commas)
            self.expect(':')
            return Node('if', '', node, chosen, self.expression(commas))

    def _binary(self, weakest: int, commas: bool) -> Node:
        """A `binary` has its operator as text."""
        operands = [self._unary()]
        while commas and self.skip() == ',':
            self.pos += 1
            operands.append(self._unary())
        left = Node('array', '', *operands) if len(operands) > 1 else operands[0]
        while True:
            self.skip()
            start = self.pos
            operator = self._dash_operator() or self.take(*_SIGNS)
            binding = _BINDING.get(operator, _COMPARISON)
            if not operator or binding <= weakest or self.at('=', '>'):
                self.pos = start
                return left
            left = Node('binary', operator, left, self._binary(binding, commas))

    def _dash_operator(self) -> str:
        if self.at('-') and self.peek(1).isalpha():
            return self.take('-') + self.name().lower()
        return ''

    def _unary(self) -> Node:
        """A `unary` has its operator as text, and a `cast` its type."""
        self.skip('\n')
        if operator := self._dash_operator() or self.take('++', '--', '!', '-', '+', ','):
            return self._stepped(operator, self._unary())
        if not self.at('['):
            node = self.postfix(self.primary())
            self.skip()
            operator = self.take('++', '--')
            return self._stepped(operator, node) if operator else node
        name = self.type_name()
        if self.at('::', '.'):
            return self.postfix(Node('type', name))
        if self.skip().isdecimal() or self.at('$', '(', '[', '@', '{', *QUOTES):
            return Node('cast', name, self._unary())
        return Node('type', name)

    def _stepped(self, operator: str, operand: Node) -> Node:
        if operator in ('++', '--'):
            return Node('assign', f'{operator[0]}=', operand, Node('number', '1'))
        return Node('unary', operator, operand)

    def primary(self) -> Node:
        if self.at(*QUOTES):
            return self.string()
        if self.at('$'):
            return self.dollar()
        if self.at('(', '@('):
            return self.block('(' if self.at('(') else '@(', ')')
        if self.at('{'):
            return Node('script', '', self.block('{', '}'))
        if self.take('@{'):
            return self._table()
        if not self.peek().isdecimal():
            raise ParseError
        number = self.name()
        if self.at('.') and self.peek(1).isdecimal():
            number += self.take('.') + self.name()
        return Node('number', number)

    def postfix(self, node: Node) -> Node:
        """A `member` or `method` has its name as text, and its object as the first part."""
        while True:
            if self.take('[', '?['):
                node = Node('index', '', node, self.expression())
                self.expect(']')
                continue
            start = self.pos
            if (
                not self.take('.', '::', '?.')
                or self.at('.', '/', '\\', ' ', '*')
                or not self.peek()
            ):
                self.pos = start
                return node
            self.skip('\n')
            name = (self.name() or self.primary().text).lower()
            if self.at('{'):
                node = Node('method', name, node, self.primary())
            elif self.take('('):
                node = Node('method', name, node, *self._method_arguments())
            else:
                node = Node('member', name, node)

    def _method_arguments(self) -> list[Node]:
        arguments = []
        while self.skip('\n,') != ')':
            arguments.append(self.expression(commas=False))
        self.pos += 1
        return arguments

    def _table(self) -> Node:
        """A `table` has each key and its value in turn."""
        parts = []
        while self.skip('\n;') != '}':
            name = self.name('.-')
            parts.append(Node('text', name) if name else self._unary())
            self.expect('=')
            self.skip('\n')
            parts.append(self.statement())
        self.pos += 1
        return Node('table', '', *parts)
