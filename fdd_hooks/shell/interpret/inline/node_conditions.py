"""Which tokens of a JavaScript program are reached only on some condition."""

from __future__ import annotations

_CHOOSING = ('if', 'else', 'switch', 'catch', 'filter', '?', '&', '|')
_JUMPS = ('continue', 'break', 'return')
_HEADS = ('if', 'for', 'while')  # a statement follows their brackets
_JOINING = ('else', 'do', 'await', 'return', 'new', 'typeof', 'void', 'in', 'instanceof', 'async')
# These ask whether a file is there, or whether the program is run. They choose no files.
_GUARDS = (
    ['(', 'fs', '.', 'existsSync'],
    ['(', 'existsSync', '('],
    ['(', 'require', '.', 'main'],
)


class _Bracket:
    def __init__(self, is_inside_condition: bool, *, is_head: bool = False) -> None:
        self.is_head = is_head
        self.rest_depends = is_inside_condition
        self.statement_depends = False

    def depends(self) -> bool:
        return self.rest_depends or self.statement_depends


def conditional_places(tokens: list[str]) -> set[int]:
    places = set()
    brackets = [_Bracket(False)]
    previous = ''
    for place, token in enumerate(tokens):
        bracket = brackets[-1]
        if _lacks_semicolon(previous, token):
            bracket.statement_depends = False
        is_head = previous in _HEADS
        previous = token
        if token in ('(', '[', '{'):
            brackets.append(_Bracket(bracket.depends(), is_head=is_head))
        elif token in (')', ']', '}') and len(brackets) > 1:
            if brackets.pop().is_head:
                previous = ''
            if token == '}':
                brackets[-1].statement_depends = False
        elif token in (';', ',', 'const', 'let'):
            bracket.statement_depends = False
        elif token in _CHOOSING and not _is_guard(tokens, place + 1):
            bracket.statement_depends = True
        elif token in _JUMPS:
            _skip_rest(brackets)
        if bracket.depends():
            places.add(place)
    return places


def _lacks_semicolon(previous: str, token: str) -> bool:
    """A name straight after a value starts the next statement."""
    if not previous or not token.isidentifier() or previous in _JOINING:
        return False
    ends_value = previous[-1].isalnum() or previous[-1] in ')]\'"`'
    return ends_value and token not in ('else', 'in', 'instanceof')


def _is_guard(tokens: list[str], start: int) -> bool:
    return any(tokens[start : start + len(guard)] == guard for guard in _GUARDS)


def _skip_rest(brackets: list[_Bracket]) -> None:
    """What follows the condition that a jump stands under may never be reached."""
    for bracket in reversed(brackets):
        if bracket.statement_depends:
            bracket.rest_depends = True
            return
