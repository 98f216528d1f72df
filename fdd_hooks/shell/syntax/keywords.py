"""Parse the commands that start with a keyword or a parenthesis."""

from __future__ import annotations

from fdd_hooks.shell.syntax.tree import Compound, Parameter, ParseError, Quoted, Series, ShellNode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from fdd_hooks.shell.syntax.parser import Parser
    from fdd_hooks.shell.syntax.tree import Word


def parse_compound(parser: Parser, opener: str) -> ShellNode:
    if computed := parser.arithmetic():
        return Compound('[[', [], [[computed]])
    parser.pos += len(opener)
    return _PARSERS[opener](parser)


def _expect(parser: Parser, keyword: str) -> None:
    if not parser.take_keyword(keyword):
        raise ParseError


def _block_until(parser: Parser, closer: str) -> ShellNode:
    body = parser.block()
    _expect(parser, closer)
    return body


def _word(parser: Parser) -> Word:
    parser.skip_blanks()
    word = parser.word()
    if not word:
        raise ParseError
    return word


def _subshell(parser: Parser) -> ShellNode:
    body = parser.block()
    parser.close(')')
    return Series('(', [body])


def _if(parser: Parser) -> ShellNode:
    nodes = [_block_until(parser, 'then'), parser.block()]
    while parser.take_keyword('elif'):
        nodes += [_block_until(parser, 'then'), parser.block()]
    if parser.take_keyword('else'):
        nodes.append(parser.block())
    _expect(parser, 'fi')
    return Compound('if', nodes)


def _loop(parser: Parser, kind: str) -> ShellNode:
    return Compound(kind, [_block_until(parser, 'do'), _block_until(parser, 'done')])


def _for(parser: Parser) -> ShellNode:
    parser.skip_blanks()
    kind, name = 'for', parser.take_name()
    words: list[Word] = [[Parameter('@', quoted=True)]]
    if not name:
        computed = parser.arithmetic()
        if computed is None:
            raise ParseError
        kind, words = 'for ((', [computed.word]
        name = _counter(parser, computed.word)
    elif parser.skip_newlines() and parser.take_keyword('in'):
        words = []
        while parser.skip_blanks() not in (';', '\n'):
            words.append(_word(parser))
    parser.skip_blanks()
    parser.take(';')
    parser.skip_newlines()
    for opener, closer in ('do', 'done'), ('{', '}'):
        if parser.take_keyword(opener):
            return Compound(kind, [_block_until(parser, closer)], words, name)
    raise ParseError


def _counter(parser: Parser, header: Word) -> str:
    """The variable that a `for ((…))` names first."""
    if not isinstance(header[0], Quoted):
        return ''
    return parser.nested(header[0].text.lstrip(), 1).take_name()


def _case(parser: Parser) -> ShellNode:
    node = Compound('case', [], [_word(parser)])
    parser.skip_newlines()
    _expect(parser, 'in')
    while parser.skip_newlines() and not parser.take_keyword('esac'):
        parser.take('(')
        patterns = [_word(parser)]
        while parser.skip_blanks() and parser.take('|'):
            patterns.append(_word(parser))
        node.words += patterns
        node.arms.append(patterns)
        parser.close(')')
        node.nodes.append(parser.block())
        if not parser.take_any((';;&', ';;', ';&')):
            _expect(parser, 'esac')
            break
    return node


def _function(parser: Parser) -> ShellNode:
    parser.skip_blanks()
    name = parser.take_until(' \t\n(){;')
    parser.skip_blanks()
    start = parser.pos
    if not (parser.take('(') and parser.skip_blanks() and parser.take(')')):
        parser.pos = start
    parser.skip_newlines()
    return Compound('function', [parser.command()], name=name)


def _coprocess(parser: Parser) -> ShellNode:
    parser.skip_blanks()
    start = parser.pos
    parser.take_name()
    if parser.skip_blanks() not in ('{', '('):
        parser.pos = start
    return Series('&', [parser.command()])


def _test(parser: Parser) -> ShellNode:
    """`[[ … ]]`, where `<`, `>` and `|` are not what they are elsewhere."""
    words = []
    while parser.keyword() != ']]':
        if not parser.peek():
            raise ParseError
        word = parser.word()
        if word:
            words.append(word)
        elif parser.peek():
            parser.pos += 1
    parser.pos += 2
    return Compound('[[', [], words)


_PARSERS: dict[str, Callable[[Parser], ShellNode]] = {
    '(': _subshell,
    '{': lambda parser: _block_until(parser, '}'),
    '[[': _test,
    'case': _case,
    'coproc': _coprocess,
    'for': _for,
    'function': _function,
    'if': _if,
    'select': _for,
    'until': lambda parser: _loop(parser, 'until'),
    'while': lambda parser: _loop(parser, 'while'),
}
