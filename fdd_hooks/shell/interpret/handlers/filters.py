"""What the usual filters make of a list of file names on its way to `xargs` or a loop."""

from __future__ import annotations

import sys
from itertools import groupby

from fdd_hooks.shell.escapes import unescape
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.interpret.handlers.printers import as_lines
from fdd_hooks.shell.interpret.handlers.readers import SPECS
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs.specs import number
from fdd_hooks.shell.streams import NUL
from fdd_hooks.support.text import lines


def _input(call: ProgramCall, options: Options) -> str:
    return ''.join(map(call.input_text, options.operands or ['-']))


def head_or_tail(call: ProgramCall) -> str:
    args = list(call.args)
    if args and args[0].startswith('-') and args[0][1:].isdecimal():  # as in `head -5`
        args[0] = args[0].replace('-', '-n')
    options = Options(args, SPECS[call.name])
    given = options.value('n') or '10'
    count = number(given.lstrip('+-'), -1)
    text = _input(call, options)
    if options.has('c', 'z') or count < 0 or UNKNOWN in text:
        return UNKNOWN
    records = lines(text)
    all_but_last = max(len(records) - count, 0)
    if call.name == 'head':
        end = all_but_last if given.startswith('-') else count
        return as_lines(records[:end])
    start = max(count - 1, 0) if given.startswith('+') else all_but_last
    return as_lines(records[start:])


def sort(call: ProgramCall) -> str:
    options = Options(call.args, SPECS['sort'])
    if options.has('output', 'c', 'C', 'R', 'k'):
        return UNKNOWN
    end = NUL if options.has('z') else '\n'
    records = list(filter(None, _input(call, options).split(end)))
    if options.has('u'):
        records = list(set(records))
    return as_lines(sorted(records, reverse=options.has('r')), end)


def uniq(call: ProgramCall) -> str:
    options = Options(call.args)
    if options.given or len(options.operands) > 1:
        return UNKNOWN
    return as_lines(line for line, _ in groupby(lines(_input(call, options))))


def tac(call: ProgramCall) -> str:
    options = Options(call.args)
    if options.given:
        return UNKNOWN
    return as_lines(reversed(lines(_input(call, options))))


def cut(call: ProgramCall) -> str:
    options = Options(call.args, SPECS['cut'])
    delimiter = options.value('d') or '\t'
    first, dash, last = (options.value('f', 'c') or '').partition('-')
    if not (first + last).isdecimal() or options.has('complement'):
        return UNKNOWN
    if not dash:
        last = first
    wanted = slice(number(first, 1) - 1, number(last, sys.maxsize))

    def part(line: str) -> str:
        if UNKNOWN in line:
            return UNKNOWN
        if options.has('c'):
            return line[wanted]
        if delimiter not in line:
            return line
        return delimiter.join(line.split(delimiter)[wanted])

    return as_lines(map(part, lines(_input(call, options))))


def tr(call: ProgramCall) -> str:
    options = Options(call.args)
    sets = [unescape(operand) for operand in options.operands]
    has_ranges = any('-' in each[1:-1] or '[' in each for each in sets)
    if not sets or has_ranges or options.has('c', 'C', 's'):
        return UNKNOWN
    text = call.stdin.text()
    if options.has('d'):
        return text.translate(dict.fromkeys(map(ord, sets[0])))
    if len(sets) != 2 or not sets[1]:
        return UNKNOWN
    old, new = sets
    new = new.ljust(len(old), new[-1])  # a shorter set repeats its last character
    return text.translate(str.maketrans(old, new[: len(old)]))
