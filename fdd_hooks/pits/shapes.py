"""Turn YAML nodes into plain values, noting each fault with its line and its fix."""

from __future__ import annotations

import math
import posixpath
import re
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

from fdd_hooks.fields import Field
from fdd_hooks.model import Problem
from fdd_hooks.pits import syntax_rules
from fdd_hooks.support import amounts, globs, js_regex, text
from fdd_hooks.support.errors import did_you_mean
from fdd_hooks.support.yamldoc import Node

FLAGS = {'true': True, 'yes': True, 'on': True, 'false': False, 'no': False, 'off': False}
_CURLY_QUOTES = '\u2018\u2019\u201c\u201d'
# A path such as /usr/bin/ has slashes too, so a literal must show its flags or some regex syntax.
_JS_LITERALS = (
    re.compile(r'/\^.*/[gimsu]*|/.*\$/[gimsu]*|/.*[\\ ].*/[gims]+'),
    re.compile(r'/(?:[^/\\]|\\.)+/(?=[suy]*[gim])(?!.*(.).*\1)[gimsuy]+'),
    re.compile(r'/(?=.*[\\|(*+])(?:[^/\\]|\\.)+/[su]*'),
)
_UNBRACED_LIST = re.compile(r'[^{}]*,[^{}]*')


class KeyedNodes(dict[str, Node]):
    """A mapping's values by lower-case key."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[str, int] = {}


class NodeReader:
    """Reads the values of one file. A value that is absent or faulty comes back as None."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.problems: list[Problem] = []
        self.errors = 0
        self.unread: list[tuple[int, str]] = []  # the warnings of `leave_out`
        self.guessed_encoding = False
        self.folder = ''  # where the file's globs start, if not at the root

    def fault(self, line: int, message: str, level: str = 'error') -> None:
        self.problems.append(Problem(self.path, line, message, level))
        self.errors += level == 'error'

    def leave_out(self, line: int, message: str) -> None:
        """Warn of a setting that is lost to a mistake, where a stored pit may gain no error."""
        self.fault(line, message, 'warning')
        self.unread.append((line, message))

    def decode(self, data: bytes) -> str:
        if line := text.undecodable_line(data):
            self.guessed_encoding = True
            self.fault(
                line, 'this is not UTF-8, so it may read wrong. Save it as UTF-8.', 'warning'
            )
        return text.decode(data)

    def fields(self, node: Node | None, name: str) -> KeyedNodes:
        found = KeyedNodes()
        if node and node.kind != 'map' and not node.is_blank:
            self.fault(node.line, f'{name} must be `key: value` lines, not {_described(node)}.')
        for key, value in node.pairs if node else ():
            spelling = key.text.strip().lower()
            if spelling in found:
                first = found.lines[spelling]
                self.fault(key.line, f'`{key.text}` is also on line {first}. Keep one of the two.')
            else:
                found[spelling], found.lines[spelling] = value, key.line
        return found

    def reject_unknown(self, fields: KeyedNodes, known: Collection[str], owner: str) -> None:
        for key in fields:
            if key not in known:
                fix = did_you_mean(key, tuple(known))
                self.fault(fields.lines[key], f'{owner} has no key `{key}`; {fix}')

    def value(self, field: Field[Any], node: Node, name: str) -> Any:
        readers: dict[str, Callable[[Node, str], Any]] = {
            'text': self.text,
            'texts': self.texts,
            'commands': self.texts,
            'options': self.texts,
            'flag': self.flag,
            'line count': self.line_count,
            'byte count': self.byte_count,
            'choice': partial(self.choice, choices=field.choices),
            'choices': partial(self.choices, choices=field.choices),
            'globs': self.globs,
            'name globs': self.globs,
            'pattern': self.pattern,
            'line pattern': partial(self.pattern, by_line=True),
            'named patterns': self.named_patterns,
            'region': self.region,
            'syntax rule': partial(syntax_rules.rule, self),
            'syntax rules': partial(syntax_rules.named_rules, self),
            'permissions': partial(self.permissions, operations=field.choices),
        }
        return readers[field.shape](node, name)

    def text(self, node: Node | None, name: str) -> str | None:
        if node is None or node.is_blank:
            return None
        if node.kind != 'text':
            fix = 'If it is meant as text, put it in single quotes'
            self.fault(node.line, f'`{name}` must be text, not {_described(node)}. {fix}.')
            return None
        return node.text.strip() or None

    def items(self, node: Node | None) -> list[Node]:
        """One value stands for a list of one."""
        if node is None or node.is_blank:
            return []
        return node.items if node.kind == 'list' else [node]

    def texts(self, node: Node | None, name: str) -> list[str]:
        return [value for item in self.items(node) if (value := self.text(item, name))]

    def choice(self, node: Node | None, name: str, choices: Sequence[str]) -> str | None:
        word = self.text(node, name)
        if node and word and word.lower() not in choices:
            self.fault(
                node.line, f'`{name}` cannot be `{word}`; {did_you_mean(word, tuple(choices))}'
            )
            return None
        return word.lower() if word else None

    def choices(self, node: Node, name: str, choices: Sequence[str]) -> list[str]:
        if not self.items(node):
            self.fault(node.line, f'`{name}` is empty. Remove it, or list: {", ".join(choices)}')
        return [word for item in self.items(node) if (word := self.choice(item, name, choices))]

    def flag(self, node: Node | None, name: str) -> bool | None:
        word = self.text(node, name)
        if node and word and word.lower() not in FLAGS:
            self.fault(node.line, f'`{name}` cannot be `{word}`; write true or false.')
        return FLAGS.get(word.lower()) if word else None

    def number(self, node: Node | None, name: str, low: float, high: float) -> float | None:
        word = self.text(node, name)
        if node is None or word is None:
            return None
        try:
            number = float(word)
        except ValueError:
            number = math.nan
        if low <= number <= high:
            return number
        self.fault(node.line, f'`{name}` cannot be `{word}`; write a number from {low} to {high}.')
        return None

    def line_count(self, node: Node, name: str) -> int | None:
        return self._amount(node, name, amounts.of_lines, 'a whole number of lines, as in 500')

    def byte_count(self, node: Node, name: str) -> int | None:
        form = 'a number of bytes, or one with KB, MB or GB, as in 500 KB'
        return self._amount(node, name, amounts.of_bytes, form)

    def _amount(
        self, node: Node, name: str, read: Callable[[str], int | None], form: str
    ) -> int | None:
        word = self.text(node, name)
        amount = read(word or '')
        if amount is None and node.kind == 'text':
            shown = text.shorten(word or '', 40)
            self.fault(node.line, f'`{name}` cannot be `{shown}`; write {form}.')
        return amount

    def globs(self, node: Node | None, name: str) -> list[str]:
        found = []
        for item in self.items(node):
            glob = self.text(item, name)
            fault = self._glob_fault(glob) if glob else None
            if fault:
                self.fault(item.line, f'the glob `{glob}` {fault}.')
            elif glob:
                self.doubt_commas(item, name, f'Write a list: [{glob}]')
                found.append(glob)
            elif item.kind == 'text':
                self.fault(item.line, f'`{name}` has an empty item. Fill it in, or remove it.')
        return found

    def doubt_commas(self, node: Node, name: str, fix: str) -> None:
        if _UNBRACED_LIST.fullmatch(node.text):
            message = f'`{name}` takes `{node.text}` as one name, commas and all. {fix}.'
            self.fault(node.line, message, 'warning')

    def _glob_fault(self, glob: str) -> str | None:
        if glob.startswith('!'):
            return 'starts with `!`, which negates nothing here. List it under `exclude`'
        climbs = '..' in globs.normalise(glob).split('/')
        from_root = posixpath.normpath(posixpath.join(self.folder, globs.normalise(glob)))
        if climbs and self.folder and not from_root.startswith('..'):
            return (
                f'has `..`, which no glob may. Write it from the root, as `{from_root}`, and the '
                "trigger's other globs too. They are read so once its `paths`, `scope`, "
                f'`when_changed` or `when_touching` has one that starts with `{self.folder}/`'
            )
        if climbs or re.match(r'~/|[A-Za-z]:[\\/]', glob):
            return "points outside the repository. Write it from the repository's root"
        if re.search(r'[@!+?*]\([^)]*\|[^)]*\)', glob):
            return 'uses `(a|b)`, which globs do not know. Write `{a,b}`'
        if any(char < ' ' for char in glob):
            return 'holds a control character. Write it in single quotes, with `/` between folders'
        try:
            globs.expand_braces(glob)
        except ValueError as error:
            return f'is too wide: {error}. Use `*`'
        return self._mangled(glob)

    def _mangled(self, typed: str) -> str | None:
        if typed[0] in _CURLY_QUOTES and typed[-1] in _CURLY_QUOTES:
            return "is in curly quotes, which YAML takes as part of it. Use plain ones: '...'"
        if self.guessed_encoding and not typed.isascii():
            return 'cannot be read for sure, since the file is not UTF-8. Save it as UTF-8'
        return None

    def pattern(self, node: Node, name: str, *, by_line: bool = False) -> tuple[Any, ...] | None:
        if node.kind != 'text':
            self.text(node, name)
            return None
        typed = node.text.removesuffix('\n') if node.style in ('|', '>') else node.text
        if not typed:
            fix = 'Fill it in; one that starts with `#` needs single quotes'
            self.fault(node.line, f'`{name}` is empty. {fix}.')
            return None
        if fault := self._mangled(typed):
            self.fault(node.line, f'`{name}` {fault}.')
            return None
        if any(literal.fullmatch(typed) for literal in _JS_LITERALS):
            fix = 'If they are delimiters, remove them, and write the flag `i` as a leading `(?i)`'
            fix += '; if not, write the first as `[/]`'
            self.fault(node.line, f'the slashes around `{name}` must match too. {fix}.', 'warning')
        try:
            return js_regex.translate(typed, by_line=by_line)
        except js_regex.PatternError as error:
            self.fault(node.line, f'`{name}` is not a usable regular expression: {error}.')
            return None

    def named_patterns(self, node: Node, name: str) -> dict[str, tuple[Any, ...]]:
        """The names are another program's, so they keep their letter case."""
        self.fields(node, f"`{name}`, as in `{{sql: 'drop'}}`,")
        if node.kind == 'map' and not node.pairs:
            self.fault(node.line, f'`{name}` is empty. Fill it in, or remove it.')
        found = {key.text: self.pattern(value, f'{name}.{key.text}') for key, value in node.pairs}
        return {key: pattern for key, pattern in found.items() if pattern}

    def region(self, node: Node, name: str) -> list[tuple[Any, ...]] | None:
        items = self.items(node)
        if len(items) not in (1, 2):
            fix = 'Write [START, END] or [START], each pattern in single quotes'
            self.fault(node.line, f'`{name}` has {len(items)} patterns. {fix}.')
            return None
        return list(filter(None, (self.pattern(item, name, by_line=True) for item in items)))

    def permissions(self, node: Node, name: str, operations: Sequence[str]) -> dict[str, str]:
        fields = self.fields(node, '`permissions`, as in `{update: deny}`,')
        self.reject_unknown(fields, operations, '`permissions`')
        for key, value in fields.items():
            if value.is_blank and key in operations:
                self.fault(fields.lines[key], f'`{key}` has no value. Write deny or allow.')
        words = {key: self.choice(value, key, ('deny', 'allow')) for key, value in fields.items()}
        if 'deny' not in words.values() and all(words.values()) and node.kind == 'map':
            fix = 'Set create, update, delete or read to deny'
            self.fault(node.line, f'`permissions` denies nothing. {fix}.', 'warning')
        return {key: word for key, word in words.items() if word}


def _described(node: Node) -> str:
    if node.kind == 'text':
        return f'`{text.shorten(node.text, 40)}`'
    return 'a list' if node.kind == 'list' else 'a mapping'
