"""Parse the commands that start with a keyword or a parenthesis."""

from __future__ import annotations

from fdd_hooks.shell.syntax.tree import Compound, Parameter, ParseError, Quoted, Series, ShellNode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from fdd_hooks.shell.syntax.scanner import Scanner
    from fdd_hooks.shell.syntax.tree import Word


def parse_compound(scanner: Scanner, opener: str) -> ShellNode:
    if computed := scanner.arithmetic():
        return Compound('[[', [], [[computed]])
    scanner.pos += len(opener)
    return _PARSERS[opener](scanner)


def _expect(scanner: Scanner, keyword: str) -> None:
    if not scanner.take_keyword(keyword):
        raise ParseError


def _block_until(scanner: Scanner, closer: str) -> ShellNode:
    body = scanner.block()
    _expect(scanner, closer)
    return body


def _word(scanner: Scanner) -> Word:
    scanner.skip_blanks()
    word = scanner.word()
    if not word:
        raise ParseError
    return word


def _subshell(scanner: Scanner) -> ShellNode:
    body = scanner.block()
    scanner.close(')')
    return Series('(', [body])


def _if(scanner: Scanner) -> ShellNode:
    nodes = [_block_until(scanner, 'then'), scanner.block()]
    while scanner.take_keyword('elif'):
        nodes += [_block_until(scanner, 'then'), scanner.block()]
    if scanner.take_keyword('else'):
        nodes.append(scanner.block())
    _expect(scanner, 'fi')
    return Compound('if', nodes)


def _loop(scanner: Scanner, kind: str) -> ShellNode:
    return Compound(kind, [_block_until(scanner, 'do'), _block_until(scanner, 'done')])


def _for(scanner: Scanner) -> ShellNode:
    scanner.skip_blanks()
    kind, name = 'for', scanner.take_name()
    words: list[Word] = [[Parameter('@', quoted=True)]]
    if not name:
        computed = scanner.arithmetic()
        if computed is None:
            raise ParseError
        kind, words = 'for ((', [computed.word]
        name = _counter(scanner, computed.word)
    elif scanner.skip_newlines() and scanner.take_keyword('in'):
        words = []
        while scanner.skip_blanks() not in (';', '\n'):
            words.append(_word(scanner))
    scanner.skip_blanks()
    scanner.take(';')
    scanner.skip_newlines()
    for opener, closer in ('do', 'done'), ('{', '}'):
        if scanner.take_keyword(opener):
            return Compound(kind, [_block_until(scanner, closer)], words, name)
    raise ParseError


def _counter(scanner: Scanner, header: Word) -> str:
    """The variable that a `for ((…))` names first."""
    if not isinstance(header[0], Quoted):
        return ''
    return scanner.nested(header[0].text.lstrip(), 1).take_name()


def _case(scanner: Scanner) -> ShellNode:
    node = Compound('case', [], [_word(scanner)])
    scanner.skip_newlines()
    _expect(scanner, 'in')
    while scanner.skip_newlines() and not scanner.take_keyword('esac'):
        scanner.take('(')
        patterns = [_word(scanner)]
        while scanner.skip_blanks() and scanner.take('|'):
            patterns.append(_word(scanner))
        node.words += patterns
        node.arms.append(patterns)
        scanner.close(')')
        node.nodes.append(scanner.block())
        if not scanner.take_any((';;&', ';;', ';&')):
            _expect(scanner, 'esac')
            break
    return node


def _function(scanner: Scanner) -> ShellNode:
    scanner.skip_blanks()
    name = scanner.take_until(' \t\n(){;')
    scanner.skip_blanks()
    start = scanner.pos
    if not (scanner.take('(') and scanner.skip_blanks() and scanner.take(')')):
        scanner.pos = start
    scanner.skip_newlines()
    return Compound('function', [scanner.command()], name=name)


def _coprocess(scanner: Scanner) -> ShellNode:
    scanner.skip_blanks()
    start = scanner.pos
    scanner.take_name()
    if scanner.skip_blanks() not in ('{', '('):
        scanner.pos = start
    return Series('&', [scanner.command()])


def _test(scanner: Scanner) -> ShellNode:
    """`[[ … ]]`, where `<`, `>` and `|` are not what they are elsewhere."""
    words = []
    while scanner.keyword() != ']]':
        if not scanner.peek():
            raise ParseError
        word = scanner.word()
        if word:
            words.append(word)
        elif scanner.peek():
            scanner.pos += 1
    scanner.pos += 2
    return Compound('[[', [], words)


_PARSERS: dict[str, Callable[[Scanner], ShellNode]] = {
    '(': _subshell,
    '{': lambda scanner: _block_until(scanner, '}'),
    '[[': _test,
    'case': _case,
    'coproc': _coprocess,
    'for': _for,
    'function': _function,
    'if': _if,
    'select': _for,
    'until': lambda scanner: _loop(scanner, 'until'),
    'while': lambda scanner: _loop(scanner, 'while'),
}
