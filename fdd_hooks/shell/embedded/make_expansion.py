"""Expand make's variables and functions, as far as one file tells."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from fdd_hooks.shell.embedded.snippet import UNKNOWN_WORD, Pieces, joined

_MAX_DEPTH = 40
_BUDGET = 1_000_000  # in characters; variables that double each other would never end
_COST_OF_A_LOOKUP = 40
_BUILT_IN = {'MAKE': 'make', 'RM': 'rm -f', 'CC': 'cc', 'CXX': 'g++', 'AR': 'ar'}
_SILENT = ('info', 'warning', 'error', 'eval', 'file')
_FUNCTION = re.compile(r'([a-z-]+)\s+')
_SHELL_NAME = re.compile(r'[A-Za-z_][A-Za-z0-9_]*')
_PLAIN = re.compile(r'[^$\n]*\n?')
_BRACKETS = {'(': re.compile(r'[()]'), '{': re.compile(r'[{}]')}


class Variable(NamedTuple):
    value: str  # unexpanded
    line: int = 0  # only a `define` has a line of its own


@dataclass
class MakeExpander:
    """The variables of a Makefile, and what expanding them has run."""

    takes_else: bool  # which way every condition is assumed to go
    variables: dict[str, Variable] = field(default_factory=dict)
    shell_calls: list[Pieces] = field(default_factory=list)
    evaluated: list[Pieces] = field(default_factory=list)  # what `$(eval …)` was given
    _active: list[str] = field(default_factory=list)
    _locals: dict[str, Pieces] = field(default_factory=dict)
    _depth: int = 0
    _budget: int = _BUDGET

    def text(self, source: str, line: int) -> str:
        return joined(self.expand(source, line))

    def expand(self, source: str, line: int) -> Pieces:
        """Line 0 stands for no line of its own; the caller replaces it."""
        if self._depth == _MAX_DEPTH:
            return [(UNKNOWN_WORD, line)]
        self._depth += 1
        pieces: Pieces = []
        at = 0
        while at < len(source):
            if source[at] == '$':
                end = reference_end(source, at)
                found = self._reference(source[at:end], line)
                pieces += [(text, own or line) for text, own in found]
            else:
                plain = _PLAIN.match(source, at)
                assert plain
                end = plain.end()
                pieces.append((source[at:end], line))
            if line:
                line += source.count('\n', at, end)
            at = end
        self._depth -= 1
        return pieces

    def _reference(self, written: str, line: int) -> Pieces:
        if written in ('$', '$$'):
            return [('$', 0)]
        inner = written[2:-1] if written[1] in '({' else written[1]
        function = _FUNCTION.match(inner)
        if not function:
            return self._variable(self.text(inner, line))
        if line:
            line += function[0].count('\n')
        return self._function(function[1], inner[function.end() :], line)

    def _variable(self, name: str) -> Pieces:
        if name in self._locals:
            return self._locals[name]
        if name not in self.variables:
            unset = f'${{{name}}}' if _SHELL_NAME.fullmatch(name) else UNKNOWN_WORD
            return [(_BUILT_IN.get(name, unset), 0)]
        value, line = self.variables[name]
        if name in self._active or not self.spend(len(value)):
            return [(UNKNOWN_WORD, 0)]
        self._active.append(name)
        pieces = self.expand(value, line)
        self._active.pop()
        return pieces

    def spend(self, characters: int) -> bool:
        self._budget -= characters + _COST_OF_A_LOOKUP
        return self._budget > 0

    def _function(self, name: str, source: str, line: int) -> Pieces:
        if name in _CONTROL:
            return _CONTROL[name](self, source, line)
        pieces = self.expand(source, line)
        # In a variable's value these have no line; they were noted where it was assigned.
        if line and name == 'shell':
            self.shell_calls.append(pieces)
        elif line and name == 'eval':
            self.evaluated.append(pieces)
        return [] if name in _SILENT else [(UNKNOWN_WORD, 0)]

    def _unknown(self, source: str, line: int) -> Pieces:
        self.expand(source, line)
        return [(UNKNOWN_WORD, 0)]

    def _if(self, source: str, line: int) -> Pieces:
        condition, *branches = _arguments(source, line)
        if not branches:
            return self._unknown(source, line)
        self.expand(*condition)
        then, otherwise, *_ = [*branches, ('', line)]
        return self.expand(*(otherwise if self.takes_else else then))

    def _foreach(self, source: str, line: int) -> Pieces:
        arguments = _arguments(source, line)
        if len(arguments) < 3:
            return self._unknown(source, line)
        (variable, _), words, (_, body_line), *_ = arguments
        self.expand(*words)
        body = ','.join(text for text, _ in arguments[2:])
        with self._binding({variable.strip(): [(UNKNOWN_WORD, 0)]}):
            return self.expand(body, body_line)

    def _call(self, source: str, line: int) -> Pieces:
        values = [self.expand(*argument) for argument in _arguments(source, line)]
        name = joined(values[0]).strip()
        size = sum(len(text) + 1 for value in values for text, _ in value)
        references = self.variables.get(name, Variable('')).value.count('$')
        if not self.spend(size * references):
            return [(UNKNOWN_WORD, 0)]
        padded = values + [[]] * 9  # an argument that is left out is empty, not the caller's
        with self._binding({str(number): value for number, value in enumerate(padded)}):
            return self._variable(name)

    @contextmanager
    def _binding(self, names: dict[str, Pieces]) -> Iterator[None]:
        outer = self._locals
        self._locals = outer | names
        yield
        self._locals = outer


# The functions that choose what is expanded, or whose result is known.
_CONTROL = {
    'call': MakeExpander._call,
    'foreach': MakeExpander._foreach,
    'if': MakeExpander._if,
    'strip': MakeExpander.expand,
}


def reference_end(source: str, start: int) -> int:
    """Where the reference that starts with the `$` at `start` ends."""
    opener = source[start + 1 : start + 2]
    if opener not in _BRACKETS:
        return start + 2
    depth = 0
    for bracket in _BRACKETS[opener].finditer(source, start):
        depth += 1 if bracket[0] == opener else -1
        if not depth:
            return bracket.end()
    return len(source)


def _arguments(source: str, line: int) -> list[tuple[str, int]]:
    arguments = []
    depth = start = 0
    for mark in re.finditer(r'[(){},]|\Z', source):
        if not mark[0] or (mark[0] == ',' and not depth):
            arguments.append((source[start : mark.start()], line))
            if line:
                line += source.count('\n', start, mark.start())
            start = mark.end()
        elif mark[0] != ',':
            depth += 1 if mark[0] in '({' else -1
    return arguments
