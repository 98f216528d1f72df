"""Which of a file's lines a viewer prints. Where that cannot be worked out, all of them."""

from __future__ import annotations

import os
import re
from itertools import pairwise

from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs.specs import SED

UNKNOWN_FILE = ['text\n'] * 10_000
_ADDRESS = r'\d+|\$|/(?:\\.|[^/])*/'
_SED_COMMAND = re.compile(rf'\s*(?:({_ADDRESS})(?:\s*,\s*(\+?(?:{_ADDRESS})))?)?\s*([pdqQ=])\s*')
_LINE_TEST = re.compile(r'\s*F?NR\s*(<=|>=|==|<|>)\s*(\d+)\s*')
_STRICT_STEPS = {'>': 1, '<': -1}  # `NR > 3` is `NR >= 4`
_WHOLE_LINE = re.compile(r'\bprint\s*($|[;}])|\$0')


def has_text(lines: list[str]) -> bool:
    return any(line.strip() for line in lines)


def printed(words: list[str], lines: list[str]) -> list[str]:
    program, args = os.path.basename(words[0]).lower(), words[1:]
    if '--help' in args or '--version' in args:
        return []
    if program in ('head', 'tail'):
        return _head_or_tail(program, args, lines)
    if program == 'sed':
        return _sed(args, lines)
    if program == 'awk':
        return _awk(args, lines)
    if program in ('get-content', 'select-object'):
        return _cmdlet(args, lines)
    return lines


def _head_or_tail(program: str, args: list[str], lines: list[str]) -> list[str]:
    if args and re.fullmatch(r'-\d+[lc]?', args[0]):  # the old spelling, as in `head -5`
        unit = '-c' if args[0].endswith('c') else '-n'
        args = [unit, args[0].strip('-lc'), *args[1:]]
    options = Options(args, 'n|lines= c|bytes=', abbreviates=True)
    unit = options.last_of('n', 'c') or 'n'
    count = re.fullmatch(r'([-+]?)(\d+)', options.value(unit) or '10')
    if count is None:
        return lines
    sign, digits = count.groups()
    part = _part(program, sign, int(digits))
    return lines[part] if unit == 'n' else ''.join(lines)[part].splitlines(keepends=True)


def _part(program: str, sign: str, count: int) -> slice:
    if program == 'head':
        return slice(-count or None) if sign == '-' else slice(count)
    if sign == '+':
        return slice(max(count - 1, 0), None)
    return slice(-count, None) if count else slice(0)


def _sed(args: list[str], lines: list[str]) -> list[str]:
    options = Options(args, SED, abbreviates=True)
    if options.has('f'):
        return lines
    script = ';'.join(options.values('e') or options.operands[:1])
    shown = set() if options.has('n') else set(range(len(lines)))
    end = len(lines)
    for part in filter(str.strip, re.split('[;\n]', script)):
        command = _SED_COMMAND.fullmatch(part)
        if command is None:
            is_silent = options.has('n') and set(script).isdisjoint('pPl')
            return [] if is_silent else lines
        first, last, verb = command.groups()
        addressed = _addressed(first, last, lines)
        if verb == 'p':
            shown.update(addressed)
        elif verb == 'd':
            shown.difference_update(addressed)
        elif verb == 'q' and addressed:  # it prints the line first
            end = min(end, addressed.start + 1)
        elif verb == 'Q' and addressed:
            end = min(end, addressed.start)
    return [lines[at] for at in sorted(shown) if at < end]


def _addressed(first: str | None, last: str | None, lines: list[str]) -> range:
    if first is None:
        return range(len(lines))
    start = _line_at(first, lines, 0)
    if last is None:
        end = start
    elif last.startswith('+') and last[1:].isdecimal():
        end = start + int(last)
    else:
        end = max(start, _line_at(last, lines, start + 1))
    return range(start, min(end + 1, len(lines)))


def _line_at(address: str, lines: list[str], start: int) -> int:
    """Counted from 0. Past the end, if there is no such line."""
    if address == '$':
        return len(lines) - 1
    if address.isdecimal():
        return max(int(address) - 1, 0)
    words = address.strip('/').removeprefix('^').removesuffix('$')
    if lines is UNKNOWN_FILE or not set(words).isdisjoint('\\.*+?[({|'):
        return start
    return next((at for at in range(start, len(lines)) if words in lines[at]), len(lines))


def _awk(args: list[str], lines: list[str]) -> list[str]:
    options = Options(args, 'F= v= f=')
    if options.has('f'):
        return lines
    script = ''.join(options.operands[:1]).strip()
    condition, brace, action = script.partition('{')
    if script in ('', '0') or (brace and not _WHOLE_LINE.search(action) and action.endswith('}')):
        return []
    first, last = 1, len(lines)
    for part in condition.split('&&'):
        test = _LINE_TEST.fullmatch(part)
        if test is None:
            return lines
        operator, digits = test.groups()
        number = int(digits) + _STRICT_STEPS.get(operator, 0)
        if operator in ('>', '>=', '=='):
            first = max(first, number)
        if operator in ('<', '<=', '=='):
            last = min(last, number)
    return lines[first - 1 : max(last, 0)]


def _cmdlet(args: list[str], lines: list[str]) -> list[str]:
    for name, value in pairwise(args):
        if not value.isdecimal():
            continue
        if name.lower() in ('-totalcount', '-head', '-first'):
            lines = lines[: int(value)]
        elif name.lower() in ('-tail', '-last'):
            lines = lines[_part('tail', '', int(value))]
        elif name.lower() == '-skip':
            lines = lines[int(value) :]
    return lines
