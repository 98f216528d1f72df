"""Bash's grammar of lists, pipelines and simple commands, and recovery from syntax errors."""

from __future__ import annotations

from fdd_hooks.shell.syntax.scanner import Scanner
from fdd_hooks.shell.syntax.tree import (
    Compound,
    ParseError,
    Redirect,
    Series,
    ShellNode,
    Simple,
    is_assignment,
    is_name,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.shell.limits import Budget

OPENERS = ('if', 'for', 'select', 'while', 'until', 'case', 'function', 'coproc', '{', '[[')
CLOSERS = ('then', 'elif', 'else', 'fi', 'do', 'done', 'esac', '}')
_REDIRECTS = ('<<<', '<<-', '&>>', '>>&', '<<', '>>', '<&', '>&', '<>', '&>', '<', '>')


class Parser(Scanner):
    def __init__(self, text: str, budget: Budget, line: int = 1) -> None:
        super().__init__(text, budget, line)
        self.heredocs: list[Redirect] = []  # their bodies start after the next newline
        self.may_be_zsh = True  # then `>! file` writes that file, and not one named `!`

    def lines(self) -> Iterator[ShellNode]:
        """Each complete line in turn; after a syntax error, the pieces of the rest."""
        while self.skip_newlines():
            start = self.pos
            try:
                node = self._complete_line()
            except ParseError:
                self.pos = start
                self.heredocs = []
                yield from self._pieces()
                return
            yield node

    def whole(self) -> ShellNode:
        return Series(';', list(self.lines()))

    def substitution_body(self) -> ShellNode:
        heredocs, in_substitution = self.heredocs, self.in_substitution
        self.heredocs, self.in_substitution = [], True
        try:
            body = self.block()
            self.close(')')
            heredocs.extend(self.heredocs)
        finally:
            self.heredocs, self.in_substitution = heredocs, in_substitution
        return body

    def skip_newlines(self) -> str:
        while (char := self.skip_blanks()) == '\n':
            self._newline()
        return char

    def block(self) -> ShellNode:
        nodes = []
        while self.skip_newlines() not in ('', ')', ';') and self.keyword() not in CLOSERS:
            nodes.append(self._statement())
        return Series(';', nodes)

    def command(self) -> ShellNode:
        char = self.skip_blanks()
        keyword = self.keyword()
        if keyword in CLOSERS:
            raise ParseError
        if char != '(' and keyword not in OPENERS:
            return self._simple_or_function()
        from fdd_hooks.shell.syntax.keywords import parse_compound

        with self.budget:
            node = parse_compound(self, keyword or char)
        redirected = Compound('>', [node])
        while self.skip_blanks() and (redirect := self._redirect()):
            redirected.redirects.append(redirect)
        return redirected if redirected.redirects else node

    def _newline(self) -> None:
        self.pos += 1
        if self.heredocs:
            from fdd_hooks.shell.syntax.heredocs import read_body

            waiting, self.heredocs = self.heredocs, []
            for redirect in waiting:
                read_body(self, redirect)

    def _complete_line(self) -> ShellNode:
        nodes = []
        while self.skip_blanks() not in ('', '\n'):
            nodes.append(self._statement())
        if self.peek():
            self._newline()
        return _series(';', nodes)

    def _statement(self) -> ShellNode:
        """An and-or list with the `;` or `&` that ends it."""
        nodes = [self._pipeline()]
        operators = []
        while operator := self.take_any(('&&', '||')):
            operators.append(operator)
            self.skip_newlines()
            nodes.append(self._pipeline())
        node = Series('&&', nodes, tuple(operators)) if operators else nodes[0]
        if self.take('&'):
            return Series('&', [node])
        if self.text.startswith((';;', ';&'), self.pos) or self.take(';'):
            return node
        if self.peek() not in ('', '\n', ')') and self.keyword() not in CLOSERS:
            raise ParseError
        return node

    def _pipeline(self) -> ShellNode:
        negated = False
        while self.skip_blanks() in ('!', 't'):
            if self.take_keyword('!'):
                negated = True
            elif not self._take_time():
                break
        stages = [self.command()]
        while self.skip_blanks() == '|' and not self.text.startswith('||', self.pos):
            self.pos += 1
            self.take('&')
            self.skip_newlines()
            stages.append(self.command())
        node = _series('|', stages)
        return Series('!', [node]) if negated else node

    def _take_time(self) -> bool:
        """Pass `time` before a compound command. Before a simple one it is a wrapper."""
        start = self.pos
        if self.take_keyword('time'):
            self.take_keyword('-p')
            if self.skip_blanks() == '(' or self.keyword() in (*OPENERS, '!'):
                return True
        self.pos = start
        return False

    def _simple_or_function(self) -> ShellNode:
        node = self._simple()
        if self.peek() == '(' and len(node.words) == 1 and isinstance(node.words[0][0], str):
            self.pos += 1
            self.skip_blanks()
            self.close(')')
            self.skip_newlines()
            with self.budget:
                return Compound('function', [self.command()], name=node.words[0][0])
        if not (node.words or node.assignments or node.redirects):
            raise ParseError
        return node

    def _simple(self) -> Simple:
        node = Simple(self.line())
        while char := self.skip_blanks():
            if char in '<>&{0123456789' and (redirect := self._redirect()):
                node.redirects.append(redirect)
            elif not (word := self.word()):
                break
            elif not node.words and is_assignment(word):
                node.assignments.append(word)
            else:
                node.words.append(word)
            node.end_line = self.line()
        return node

    def _redirect(self) -> Redirect | None:
        start = self.pos
        descriptor = self._descriptor()
        operator = self.take_any(_REDIRECTS)
        is_substitution = operator in ('<', '>') and self.peek() == '('
        if not operator or is_substitution or (descriptor and operator.startswith('&')):
            self.pos = start
            return None
        if not operator.startswith('<'):  # a mark that overrides `noclobber`
            self.take_any(('|', '!') if self.may_be_zsh else ('|',))
        self.skip_blanks()
        target_start = self.pos
        redirect = Redirect(descriptor, operator, self.word())
        if not redirect.target:
            if not self.lenient:
                raise ParseError
        elif operator in ('<<', '<<-'):
            redirect.target = [self.text[target_start : self.pos]]
            self.heredocs.append(redirect)
        return redirect

    def _descriptor(self) -> str:
        """The `2` of `2>`, or the name in `{name}>`."""
        start = self.pos
        if self.take('{'):
            name = self.take_name()
            if is_name(name) and self.take('}'):
                return name
        elif (number := self.take_name()).isdigit():
            return number
        self.pos = start
        return ''

    def _pieces(self) -> Iterator[ShellNode]:
        """The simple commands between newlines and operators, whatever their structure."""
        self.lenient = True
        nodes: list[ShellNode] = []
        while char := self.skip_blanks():
            self.budget.check_time()
            start = self.pos
            keyword = self.keyword()
            if char == '\n':
                self._newline()
                yield from nodes
                nodes = []
            elif keyword == '[[':  # its `>` compares
                while self.skip_blanks() not in ('', '\n', ';') and not self.take(']]'):
                    if not self.word():
                        self.pos += 1
            elif keyword in (*CLOSERS, 'if', 'while', 'until', '{', '!'):
                self.pos += len(keyword)
            else:
                nodes.append(self._loose_pipeline())
                if self.pos == start:  # at a stray operator
                    self.pos += 1
        yield from nodes

    def _loose_pipeline(self) -> ShellNode:
        stages: list[ShellNode] = [self._simple()]
        while not self.take('||') and self.take('|'):
            stages.append(self._simple())
        # Bash would not run these at all, so their success must prove nothing.
        return Series('!', [_series('|', stages)])


def _series(kind: str, nodes: list[ShellNode]) -> ShellNode:
    return nodes[0] if len(nodes) == 1 else Series(kind, nodes)
