"""The literal paths in the file calls of a Perl or Ruby program."""

from __future__ import annotations

import re

from fdd_hooks.shell.globbing import glob
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.interpret.inline.file_calls import perform
from fdd_hooks.shell.model import HOLDS, OPEN, UNKNOWN

_INTERPOLATION = re.compile(r'\\.|[$#]\{[^}]*\}|\$\w+')
_TOKEN = re.compile(r"""(?<!\S)#.*|"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|[$@]?[\w.]+|[;{})=+]""")
_ACTIONS = {
    **dict.fromkeys(
        ('unlink', 'File.delete', 'File.unlink', 'FileUtils.rm', 'FileUtils.rm_f'), 'remove'
    ),
    **dict.fromkeys(('rmtree', 'remove_tree', 'FileUtils.rm_r', 'FileUtils.rm_rf'), 'remove-tree'),
    **dict.fromkeys(('rename', 'move', 'File.rename', 'FileUtils.mv'), 'move-into'),
    **dict.fromkeys(('copy', 'FileUtils.cp', 'FileUtils.cp_r'), 'copy-into'),
    **dict.fromkeys(('truncate', 'File.write', 'IO.write'), 'write'),
    **dict.fromkeys(('File.read', 'File.readlines', 'IO.read'), 'read'),
    'File.open': 'open',
    'open': 'open',
    'system': 'shell',
}
_PERL_MODES = {'<': 'r', '>': 'w', '>>': 'a', '+<': 'r+', '+>': 'w+'}
_CHOOSING = ('if', 'unless', 'grep')
_GUARDS = frozenset(('die', 'raise', 'abort', 'e', 'f', 'd', 'File.exist'))  # `e` as in `-e FILE`
_JUMPS = frozenset(('next', 'last', 'break', 'return', 'exit', 'grep'))  # `grep` drops items
_JOINERS = frozenset('.+')
_LOOKAHEAD = 20
_MAX_TEXT = 4096


def follow(call: ProgramCall, program: str, arguments: list[str]) -> None:
    # In a line editor the words stand in `s/…/…/`, where they are text.
    if re.match(r'\s*(s|tr|y)\W', program):
        return
    tokens = [token for token in _TOKEN.findall(program) if not token.startswith('#')]
    variables = {'@ARGV': arguments}
    conditional = _conditional_places(tokens)
    for place, token in enumerate(tokens):
        following = tokens[place + 1 : place + _LOOKAHEAD]
        if token[0] == '$' and following[:1] == ['=']:
            is_literal = following[2:3] == [';']
            variables[token] = _strings(call, following, variables) if is_literal else []
        if token not in _ACTIONS or not (strings := _strings(call, following, variables)):
            continue
        with call.walker.certainty.under(OPEN if place in conditional else HOLDS):
            _act(call, _ACTIONS[token], strings)


def _act(call: ProgramCall, action: str, strings: list[str]) -> None:
    if action == 'open':
        perform(call, action, *_opened(strings))
    elif action.startswith('remove'):
        for path in strings:
            perform(call, action, path)
    elif action == 'shell':
        perform(call, action, ' '.join(strings))
    else:
        perform(call, action, *strings[:2])


def _conditional_places(tokens: list[str]) -> set[int]:
    """A condition holds for its statement. After a block or a jump, all the rest depends on it."""
    places: set[int] = set()
    has_ruby_blocks = 'end' in tokens
    start = 0
    for end, token in enumerate([*tokens, ';']):
        if token not in (';', '{', '}'):
            continue
        statement = tokens[start:end]
        if _chooses(statement):
            if token == '{' or has_ruby_blocks or not _JUMPS.isdisjoint(statement):
                return places.union(range(start, len(tokens)))
            places.update(range(start, end))
        start = end + 1
    return places


def _chooses(statement: list[str]) -> bool:
    return any(
        token in _CHOOSING and _GUARDS.isdisjoint(statement[: place + 2])
        for place, token in enumerate(statement)
    )


def _strings(call: ProgramCall, tokens: list[str], variables: dict[str, list[str]]) -> list[str]:
    strings: list[str] = []
    for place, token in enumerate(tokens):
        if token in (';', '{', '}', ')', 'or', 'if', 'unless', 'and'):
            break
        if token in _JOINERS:
            continue
        if place and tokens[place - 1] in _JOINERS and strings:
            strings[-1] += _text(token, variables)
        elif not _JOINERS.isdisjoint(tokens[place + 1 : place + 2]):
            strings.append(_text(token, variables))
        elif token in variables:
            strings += variables[token]
        elif place and tokens[place - 1] in ('glob', 'Dir.glob') and call.walker.sees_disk:
            strings += glob(token[1:-1], call.cwd, call.files.disk, frozenset())
        elif token[0] in '\'"':
            strings.append(_text(token, variables))
    return strings


def _text(token: str, variables: dict[str, list[str]]) -> str:
    """The value of a string or a variable, as far as it is known."""
    if token.startswith('"'):
        return _INTERPOLATION.sub(lambda part: _text(part[0], variables), token[1:-1])
    if token.startswith("'"):
        return token[1:-1]
    if token.startswith('\\'):
        return token
    values = variables.get(token, [])
    return values[0][:_MAX_TEXT] if len(values) == 1 else UNKNOWN


def _opened(strings: list[str]) -> tuple[str, str]:
    """The path and the mode, from `">", PATH`, `">PATH"` or `PATH, "w"`."""
    first, second, *_ = *strings, ''
    rest = first.lstrip('+<> ')
    mode = _PERL_MODES.get(first.removesuffix(rest).strip())
    if mode is None:
        return first, second or 'r'
    if not rest or rest.startswith(':'):  # a layer, as in `>:utf8`
        return second, mode
    return rest, mode
