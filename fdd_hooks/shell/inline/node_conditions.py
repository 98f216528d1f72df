"""Which tokens of a JavaScript program are reached only on some condition."""

from __future__ import annotations

_CHOOSING = ('if', 'else', 'switch', 'catch', 'filter', '?', '&', '|')
_JUMPS = ('continue', 'break', 'return')
# These ask whether a file is there, or whether the program is run. They choose no files.
_GUARDS = (
    ['(', 'fs', '.', 'existsSync'],
    ['(', 'existsSync', '('],
    ['(', 'require', '.', 'main'],
)


class _Bracket:
    def __init__(self, is_inside_condition: bool) -> None:
        self.rest_depends = is_inside_condition
        self.statement_depends = False

    def depends(self) -> bool:
        return self.rest_depends or self.statement_depends


def conditional_places(tokens: list[str]) -> set[int]:
    places = set()
    brackets = [_Bracket(False)]
    for place, token in enumerate(tokens):
        bracket = brackets[-1]
        if token in ('(', '[', '{'):
            brackets.append(_Bracket(bracket.depends()))
        elif token in (')', ']', '}') and len(brackets) > 1:
            brackets.pop()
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


def _is_guard(tokens: list[str], start: int) -> bool:
    return any(tokens[start : start + len(guard)] == guard for guard in _GUARDS)


def _skip_rest(brackets: list[_Bracket]) -> None:
    """What follows the condition that a jump stands under may never be reached."""
    for bracket in reversed(brackets):
        if bracket.statement_depends:
            bracket.rest_depends = True
            return
