"""The forms of `${…}`: defaults, arrays, slices and pattern edits."""

from __future__ import annotations

from fdd_hooks.shell.interpret.expansion import PLAIN, SPLIT, expanded, pattern_of
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.syntax.tree import CASES, DEFAULTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.expansion import Expander, Piece
    from fdd_hooks.shell.syntax.tree import Parameter

_MAX_EDITED = 4096  # matching at every position of a longer value would be slow
_MAX_INTEGER = 18  # digits


def expand(expander: Expander, part: Parameter) -> list[Piece]:
    index = '0' if part.index is None else expander.text(part.index)
    spread = next((each for each in (part.name, index) if each in ('@', '*')), '')
    value = expander.lookup(part.name)
    if value is not None and not spread:
        value = _element(expander, part.name, index, value)
    if part.prefix and value is not None:
        value = _prefixed(expander, part.prefix, value, bool(spread))
    if part.operator in DEFAULTS:
        chosen = _default(expander, part, value)
        if chosen is not None:
            return chosen
    if value is None:
        value = [UNKNOWN]
    if part.operator == ':':
        value = _slice(expander, part, value, bool(spread))
    elif part.operator and part.operator not in DEFAULTS:
        value = _edit(expander, part, value)
    if spread:
        return expander.elements(value, part.quoted, star=spread == '*')
    return [expanded(''.join(value[:1]), part.quoted)]


def _element(expander: Expander, name: str, index: str, array: list[str]) -> list[str]:
    number = _integer(expander, index)
    if not index.isdecimal() and (keyed := expander.scope.get(f'{name}[{index}]')):
        return keyed
    if number is None:
        return [UNKNOWN]
    return array[number:][:1]  # empty past the end


def _prefixed(expander: Expander, prefix: str, value: list[str], spread: bool) -> list[str] | None:
    """A length for `${#…}`; for `${!…}`, an array's indexes or the variable that is named."""
    if prefix == '#':
        text = ''.join(value)
        length = len(value) if spread else len(text)
        return [UNKNOWN if UNKNOWN in text else str(length)]
    if not spread:
        return expander.lookup(value[0]) if value else None
    if UNKNOWN in value:
        return None
    return [str(number) for number in range(len(value))]


def _default(expander: Expander, part: Parameter, value: list[str] | None) -> list[Piece] | None:
    """The operand, where it takes the value's place. Its substitutions count either way."""
    pieces = expander.pieces(part.operand)
    operand = [(text, SPLIT if mode == PLAIN else mode) for text, mode in pieces]
    missing = not value or (part.operator.startswith(':') and value == [''])
    action = part.operator.removeprefix(':')
    if action == '+':
        return [expanded('', part.quoted)] if missing else operand
    if action == '?' or not (missing or value == [UNKNOWN]):
        return None
    if action == '=':
        expander.scope.assign(part.name, [''.join(text for text, _ in operand)])
    return operand


def _integer(expander: Expander, text: str) -> int | None:
    text = text.strip(' ()')
    if text.isidentifier():
        text = expander.scope.text(text)
    try:
        return int(text[:_MAX_INTEGER] or '0')
    except ValueError:
        return None


def _slice(expander: Expander, part: Parameter, value: list[str], spread: bool) -> list[str]:
    offset_text, colon, length_text = expander.text(part.operand).partition(':')
    offset, length = _integer(expander, offset_text), _integer(expander, length_text)
    known = UNKNOWN not in value if spread else UNKNOWN not in ''.join(value)
    if offset is None or length is None or not known:
        return [UNKNOWN]
    end = length if colon else None
    if not spread:
        return [text[offset:][:end] for text in value]
    if part.name in ('@', '*'):
        value = [UNKNOWN, *value]  # the arguments are counted from `$0`
    return value[offset:][:end]


def _edit(expander: Expander, part: Parameter, value: list[str]) -> list[str]:
    pattern = pattern_of(expander.pieces(part.operand))
    replacement = expander.text(part.replacement)
    edited = []
    for text in value:
        expander.walker.budget.spend_text(len(text) * len(replacement))
        if part.operator == '@' or UNKNOWN in text + pattern or len(text) > _MAX_EDITED:
            edited.append(UNKNOWN)
        elif part.operator in CASES:
            head = text if part.operator in ('^^', ',,') else text[:1]
            convert = str.upper if '^' in part.operator else str.lower
            edited.append(convert(head) + text.removeprefix(head))
        else:
            edited.append(_replace(expander, text, part.operator, pattern, replacement))
    return edited


def _replace(expander: Expander, text: str, operator: str, pattern: str, new: str) -> str:
    from fdd_hooks.shell.wildcards import Wildcard

    wildcard = Wildcard(pattern, expander.walker.budget)
    if operator in ('#', '##', '/#'):
        ends = wildcard.ends(text, 0)
        if not ends:
            return text
        end = min(ends) if operator == '#' else max(ends)
        return new + text[end:]
    if operator in ('%', '%%', '/%'):
        starts = range(len(text), -1, -1) if operator == '%' else range(len(text) + 1)
        start = next((each for each in starts if len(text) in wildcard.ends(text, each)), None)
        return text if start is None else text[:start] + new
    kept = []
    pos = 0
    while pos < len(text):
        end = max(wildcard.ends(text, pos), default=pos)
        if end == pos:
            kept.append(text[pos])
            pos += 1
        elif operator == '/':
            return text[:pos] + new + text[end:]
        else:
            kept.append(new)
            pos = end
    return ''.join(kept)
