"""The commands that a Makefile runs: its recipes, `$(shell …)` and `!=`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fdd_hooks.shell.embedded.detect import is_other_language
from fdd_hooks.shell.embedded.make_expansion import MakeExpander, Variable, reference_end
from fdd_hooks.shell.embedded.snippet import Pieces, Snippet, after, assemble, joined

_MODIFIERS = r'\s*(?:(?:export|override|private)\s+)*'
_DEFINE = re.compile(rf'{_MODIFIERS}define\s+(?P<name>[^\s:+?!=]+)')
_ENDEF = re.compile(r'\s*endef\b')
_NAME = re.compile(rf'{_MODIFIERS}(.*)', re.DOTALL)
_CONDITIONAL = re.compile(r'\s*(ifn?eq|ifn?def|else|endif)(?![^\s(#])')
_CONDITION = re.compile(r'^[ \t]*ifn?(?:eq|def)\b|\$[({]if\s', re.MULTILINE)
_SEPARATOR = re.compile(r'\$|\\#|#|;|:{1,3}=|[+?!]?=|:')
_COMMENT = re.compile(r'\$|\\#|#')
_RECIPE_OR_COMMENT = re.compile(r'\$|\\#|#|;')
_CONTINUATION = re.compile(r'\\\n[ \t]*')
# In `$(Q)npm ci`, the variable is by custom `@` or nothing, and often set in another file.
_PREFIXES = re.compile(r'(?:[ \t@+-]|\$\{\w+\}(?=[a-z]+\s))*')
_MAX_EVALUATIONS = 1000


def snippets(text: str) -> list[Snippet]:
    # What a condition tests is rarely in the file, so it is read once for each outcome.
    found = _Makefile(takes_else=False).snippets(text)
    if _CONDITION.search(text):
        found += _Makefile(takes_else=True).snippets(text)
    return found


class _Makefile:
    def __init__(self, takes_else: bool) -> None:
        self.expander = MakeExpander(takes_else)
        self.recipes: list[list[tuple[str, int]]] = []  # each rule's lines, unexpanded
        self.in_rule = False
        self.in_else: list[bool] = []  # for each open conditional
        self.one_shell = False
        self.prefix = '\t'

    def snippets(self, text: str) -> list[Snippet]:
        self.read(enumerate(text.split('\n'), 1))
        for pieces in self.expander.evaluated[:_MAX_EVALUATIONS]:
            self.in_rule = False
            self.read(map(_numbered, _rows(pieces)))
        if is_other_language(self.expander.text('$(SHELL)', 0)):
            return []
        scripts = []
        for recipe in self.recipes:
            scripts += self.scripts(recipe)
        return [assemble(pieces) for pieces in scripts + self.expander.shell_calls]

    def read(self, physical_lines: Iterator[tuple[int, str]]) -> None:
        lines = _logical_lines(physical_lines)
        for number, line in lines:
            if self.in_rule and line.startswith(self.prefix):
                self.recipes[-1].append((line[1:].replace(f'\n{self.prefix}', '\n'), number))
            elif conditional := _CONDITIONAL.match(line):
                self.branch(conditional[1])
                self.expander.expand(_without_comment(line), number)
            elif define := _DEFINE.match(line):
                self.in_rule = False
                body = _define_body(lines)
                if self.is_taken(define['name']):
                    first_line = number + line.count('\n') + 1
                    self.expander.variables[define['name']] = Variable(body, first_line)
            elif line.lstrip()[:1] not in ('', '#'):
                self.statement(line, number)

    def branch(self, keyword: str) -> None:
        if keyword.startswith('if'):
            self.in_else.append(False)
        elif self.in_else and keyword == 'else':
            self.in_else[-1] = True
        elif self.in_else:
            self.in_else.pop()

    def is_taken(self, name: str) -> bool:
        """Whether an assignment here counts; any value is better than none."""
        taken = not self.in_else or self.in_else[-1] == self.expander.takes_else
        return taken or name not in self.expander.variables

    def statement(self, line: str, number: int) -> None:
        self.in_rule = False
        separator = _find(_SEPARATOR, line, 0)
        if separator and separator[0].endswith('='):
            value = _without_comment(line[separator.end() :])
            self.assign(line[: separator.start()], separator[0], value, number)
        elif separator and separator[0] == ':':
            self.rule(line, separator.start(), number)
        else:
            self.expander.expand(_without_comment(line), number)

    def assign(self, left: str, operator: str, value: str, number: int) -> None:
        variables = self.expander.variables
        name = self.expander.text(_NAME.sub(r'\1', left, count=1), number).strip()
        pieces = self.expander.expand(value, number + left.count('\n'))
        value = _CONTINUATION.sub(' ', value).lstrip()
        if operator == '!=':
            self.expander.shell_calls.append(pieces)
            variables.pop(name, None)
            return
        if not self.is_taken(name) or (operator == '?=' and name in variables):
            return
        if operator.startswith(':'):
            value = _CONTINUATION.sub(' ', joined(pieces)).lstrip().replace('$', '$$')
        elif operator == '+=' and name in variables:
            if not self.expander.spend(len(variables[name].value) // 100):
                return
            value = f'{variables[name].value} {value}'
        variables[name] = Variable(value)
        if name == '.RECIPEPREFIX':
            self.prefix = self.expander.text(value, 0)[:1] or '\t'

    def rule(self, line: str, colon: int, number: int) -> None:
        self.one_shell |= line[:colon].strip() == '.ONESHELL'
        end = _find(_RECIPE_OR_COMMENT, line, colon)
        head = line[: end.start()] if end else line
        self.expander.expand(head, number)
        self.in_rule = True
        self.recipes.append([])
        sets_a_variable = '=' in _SEPARATOR.findall(head[colon:].replace(':=', '='))
        if end and end[0] == ';' and not sets_a_variable:
            self.recipes[-1].append((line[end.end() :], number + head.count('\n')))

    def scripts(self, recipe: list[tuple[str, int]]) -> list[Pieces]:
        """What each shell that the recipe starts is given."""
        commands: list[Pieces] = []
        for source, number in recipe:
            continued = False
            for row in _rows([*self.expander.expand(source, number), ('\n', 0)]):
                if continued:
                    commands[-1] += row
                else:
                    commands.append(_without_prefixes(row))
                continued = _is_continued(joined(row)[:-1])
        if self.one_shell:
            return [[piece for command in commands for piece in command]]
        return commands


def _logical_lines(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for number, line in lines:
        parts = [line]
        while _is_continued(parts[-1]) and (following := next(lines, None)):
            _, continuation = following
            parts.append(continuation)
        yield number, '\n'.join(parts)


def _is_continued(line: str) -> bool:
    return (len(line) - len(line.rstrip('\\'))) % 2 == 1


def _define_body(lines: Iterator[tuple[int, str]]) -> str:
    body = []
    depth = 1
    for _, line in lines:
        if _DEFINE.match(line):
            depth += 1
        elif _ENDEF.match(line):
            depth -= 1
        if not depth:
            break
        body.append(line)
    return '\n'.join(body)


def _find(marks: re.Pattern[str], line: str, at: int) -> re.Match[str] | None:
    """The first mark outside every `$(…)`."""
    while mark := marks.search(line, at):
        if mark[0] not in ('$', '\\#'):
            return mark
        at = reference_end(line, mark.start()) if mark[0] == '$' else mark.end()
    return None


def _without_comment(line: str) -> str:
    comment = _find(_COMMENT, line, 0)
    if comment:
        line = line[: comment.start()]
    return line.replace('\\#', '#')


def _rows(pieces: Pieces) -> list[Pieces]:
    """The pieces, grouped by the lines of their text."""
    rows: list[Pieces] = [[]]
    for text, line in pieces:
        *ended, rest = text.split('\n')
        for part in ended:
            rows[-1].append((f'{part}\n', line))
            rows.append([])
        if rest:
            rows[-1].append((rest, line))
    return [row for row in rows if row]


def _numbered(row: Pieces) -> tuple[int, str]:
    _, number = row[0]
    return number, joined(row).rstrip('\n')


def _without_prefixes(row: Pieces) -> Pieces:
    prefixes = _PREFIXES.match(joined(row))
    assert prefixes
    kept = after(row, prefixes.end())
    return [] if joined(kept) == '\n' else kept
