"""What operators, properties and string methods give for known values."""

from __future__ import annotations

import os

from fdd_hooks.shell.interpret.powershell.values import (
    File,
    either,
    entries,
    is_known,
    negated,
    text_of,
    texts,
    truth,
)
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.wildcards import Wildcard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Pattern

    from fdd_hooks.shell.interpret.powershell.values import Value
    from fdd_hooks.shell.limits import Budget

_ORDERS = {'gt': int.__gt__, 'ge': int.__ge__, 'lt': int.__lt__, 'le': int.__le__}
# A `c` before one of these makes it mind the case of letters, and an `i` changes nothing.
_ON_TEXT = ('eq', 'ne', 'in', 'contains', 'like', 'match', 'replace', 'split')
_CASES = {
    **dict.fromkeys(('tolower', 'tolowerinvariant'), str.lower),
    **dict.fromkeys(('toupper', 'toupperinvariant'), str.upper),
}
_TRIMS = {'trim': str.strip, 'trimstart': str.lstrip, 'trimend': str.rstrip}
_MAX_RANGE = 100
_MAX_BACKTRACKING = 10**8


def binary(operator: str, left: Value, right: Value, budget: Budget) -> Value:
    name, minds_case = operator.removeprefix('-'), False
    if name.startswith(('c', 'i')) and name[1:].removeprefix('not') in _ON_TEXT:
        name, minds_case = name[1:], name[0] == 'c'
    if name in ('and', 'or'):
        truths, deciding = (truth(left), truth(right)), name == 'or'
        if deciding in truths:
            return [deciding]
        return [UNKNOWN] if None in truths else [not deciding]
    if name == '+' and len(left) == len(right) == 1 and isinstance(left[0], int):
        return [left[0] + right[0]] if isinstance(right[0], int) else [UNKNOWN]
    if name == '+':
        return [text_of(left) + text_of(right)] if len(left) == 1 else left + right
    if name == '??':
        return either([left, right]) if left and not is_known(left) else left or right
    if name == 'join':
        budget.spend_text(len(left) * len(text_of(right)))
        return [text_of(right).join(texts(left))]
    if name == 'f':
        return [_formatted(text_of(left), texts(right), budget)]
    if name in ('eq', 'ne') and right == [0] and left == [UNKNOWN]:  # keeps what a status proves
        return negated(left if name == 'eq' else negated(left))
    if not (is_known(left) and is_known(right)):
        return [UNKNOWN]
    match name, left, right:
        case '..', [int(first)], [int(last)] if 0 <= last - first < _MAX_RANGE:
            return [*range(first, last + 1)]
        case '', [int(first)], [int(last)]:  # a minus
            return [first - last]
        case _, [int(first)], [int(last)] if name in _ORDERS:
            return [_ORDERS[name](first, last)]
    if name in ('replace', 'split'):
        parts = (_rewritten(name, text, texts(right), minds_case, budget) for text in texts(left))
        return [new for part in parts for new in part]
    return _compared(name, left, right, minds_case, budget)


def _formatted(template: str, arguments: list[str], budget: Budget) -> str:
    by_place = {str(place): argument for place, argument in enumerate(arguments)}
    first, *fields = template.split('{')
    pieces = [first]
    for field in fields:
        place, _, rest = field.partition('}')
        pieces += [by_place.get(place, UNKNOWN), rest]
    budget.spend_text(sum(map(len, pieces)))
    return ''.join(pieces)


def _rewritten(
    name: str, text: str, operands: list[str], minds_case: bool, budget: Budget
) -> list[str]:
    budget.check_time()
    pattern, new, *_ = *operands, '', ''
    regex = _regex(pattern, text, minds_case)
    if regex is None or '$' in new:
        return [UNKNOWN]
    if name == 'split':
        return [part or '' for part in regex.split(text)]
    budget.spend_text(len(regex.findall(text)) * len(new))
    return [regex.sub(lambda _: new, text)]


def _compared(name: str, left: Value, right: Value, minds_case: bool, budget: Budget) -> Value:
    wanted = name != 'ne' and not name.startswith('not')
    name = name.removeprefix('not')
    fold = str if minds_case else str.lower
    subjects, others = ([*map(fold, texts(side))] for side in (left, right))
    other = ' '.join(others)
    if name == 'in':
        return [(' '.join(subjects) in others) == wanted]
    if name == 'contains':
        return [(other in subjects) == wanted]
    fits = []
    for subject in subjects or ['']:
        if name in ('eq', 'ne') and not any(isinstance(item, bool) for item in left):
            fits.append(subject == other)
        elif name in ('eq', 'ne'):
            fits.append(truth(left) == truth(right))
        elif name == 'like':
            fits.append(_fits(subject, other, budget))
        elif name == 'match' and (regex := _regex(text_of(right), subject, minds_case)):
            fits.append(any(regex.search(each) for each in (subject, subject.replace('/', '\\'))))
        else:
            return [UNKNOWN]
    if len(left) > 1:
        return [item for item, fit in zip(left, fits, strict=True) if fit == wanted]
    return [fits[0] == wanted]


def is_like(text: str, pattern: str, budget: Budget) -> bool:
    return _fits(text.lower(), pattern.lower(), budget)


def _fits(text: str, pattern: str, budget: Budget) -> bool:
    return Wildcard(pattern.replace('\\', '/'), budget).matches(text.replace('\\', '/'))


def _regex(pattern: str, subject: str, minds_case: bool) -> Pattern[str] | None:
    """None if it is not Python's too, or may take long on that subject."""
    import re

    repeats = min(sum(map(pattern.count, '*+{?|')), 30)
    repeats_group = any(f'){sign}' in pattern for sign in '*+{')
    unbounded = sum(map(pattern.count, '*+{'))
    steps = (len(subject) + 1) ** (min(unbounded, 30) + 1) * 2**repeats
    if repeats_group or '[[' in pattern or steps > _MAX_BACKTRACKING:
        return None
    try:
        return re.compile(pattern, 0 if minds_case else re.IGNORECASE)
    except (re.error, OverflowError):
        return None


def member(value: Value, name: str) -> Value:
    if (name == 'count' or (name == 'length' and len(value) > 1)) and is_known(value):
        return [len(value)]
    found: Value = []
    for item in value:
        if isinstance(item, dict) and name in ('keys', 'values'):
            found += member(entries(item), name.removesuffix('s'))
        elif isinstance(item, dict):
            found += item.get(name, [UNKNOWN])
        elif name == 'length' and type(item) is str and is_known(value):
            found.append(len(item))
        elif isinstance(item, File):
            found += _of_file(item, name)
        else:
            found.append(UNKNOWN)
    return found


def _of_file(file: File, name: str) -> Value:
    folder, leaf = os.path.split(file)
    stem, dot, extension = leaf.rpartition('.') if '.' in leaf else (leaf, '', '')
    if name in ('directory', 'parent'):
        parent = File(folder)
        parent.is_folder = True
        return [parent]
    if name == 'length' and os.path.isfile(file):
        return [os.path.getsize(file)]
    if name == 'psiscontainer':
        return [file.is_folder]
    known = dict.fromkeys(('fullname', 'path', 'pspath', 'providerpath', 'source'), str(file))
    known |= {'name': leaf, 'basename': stem, 'extension': dot + extension, 'directoryname': folder}
    return [known.get(name, UNKNOWN)]


def string_method(text: str, name: str, arguments: list[str], budget: Budget) -> Value:
    if any(UNKNOWN in each for each in (text, *arguments)):
        return [UNKNOWN]
    match name, arguments:
        case 'replace', [old, new] if old:
            budget.spend_text(text.count(old) * len(new))
            return [text.replace(old, new)]
        case 'split', [separator] if separator:
            return [*text.split(separator)]
        case 'substring', [start, *size] if all(n.isdecimal() and len(n) < 9 for n in arguments):
            return [text[int(start) :][: int(size[0]) if size else None]]
        case 'startswith', [part]:
            return [text.startswith(part)]
        case 'endswith', [part]:
            return [text.endswith(part)]
        case 'contains', [part]:
            return [part in text]
        case _, _ if name in _TRIMS:
            return [_TRIMS[name](text, ''.join(arguments) or None)]
        case _, [] if name in _CASES:
            return [_CASES[name](text)]
        case 'tostring', []:
            return [text]
    return [UNKNOWN]
