"""Follow an inline JavaScript program far enough to see which literal paths it touches."""

from __future__ import annotations

import posixpath
import re
from itertools import chain

from fdd_hooks.shell.escapes import unescape
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.interpret.inline.file_calls import perform
from fdd_hooks.shell.interpret.inline.node_conditions import conditional_places
from fdd_hooks.shell.model import HOLDS, OPEN, UNKNOWN
from fdd_hooks.shell.programs.specs import number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_TOKEN = re.compile(
    r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|`(?s:\\.|[^`\\])*`?"""
    r'|[\w$]+|=>|[=!<>+]=+|\S'
)
_REGEX = re.compile(r'/(?:\\.|\[[^\]\n]{0,200}\]|[^/\\\n]){1,500}/\w*')
_BEFORE_REGEX = ('(', ',', '=', ':', '[', '!', '&', '|', '?', '{', ';', 'return', '=>')
# Each also exists with `Sync` at the end.
_ACTIONS = {
    **dict.fromkeys(('writeFile', 'createWriteStream', 'truncate', 'writeTextFile'), 'write'),
    **dict.fromkeys(('outputFile', 'writeJson', 'Bun.write'), 'write'),
    **dict.fromkeys(('readFile', 'createReadStream', 'readTextFile', 'Bun.file'), 'read'),
    **dict.fromkeys(('rm', 'rmdir', 'Deno.remove'), 'remove-tree'),
    **dict.fromkeys(('copyFile', 'cp', 'link'), 'copy'),
    'appendFile': 'append',
    'chdir': 'chdir',
    'exec': 'shell',
    'mkdir': 'mkdir',
    'open': 'open',
    'rename': 'move',
    'symlink': 'symlink',
    'unlink': 'remove',
}
_MAX_VALUES = 200
_MAX_LOOKAHEAD = 2000
_MAX_PARAMETER_TOKENS = 12
_MAX_TEXT = 4096


def follow(call: ProgramCall, program: str, argv: list[str], folder: str) -> None:
    _NodeProgram(call, list(_tokens(call, program)), argv, folder).run()


def _tokens(call: ProgramCall, program: str) -> Iterator[str]:
    pos, previous = 0, ';'
    while match := _TOKEN.search(program, pos):
        call.walker.budget.check_time()
        if match[0] == '/' and previous in _BEFORE_REGEX:
            match = _REGEX.match(program, match.start()) or match
        pos = match.end()
        if not match[0].startswith(('//', '/*')):
            previous = match[0]
            yield previous


class _NodeProgram:
    """A value is the list of texts that it may be, so an array stands for each of its items."""

    def __init__(self, call: ProgramCall, tokens: list[str], argv: list[str], folder: str) -> None:
        self.call = call
        self.tokens = tokens
        self.argv = argv
        self.names: dict[str, list[str]] = {'__dirname': [folder]}
        self.renamed: dict[str, str] = {}  # by `{rm: remove}` or `import {rm as remove}`
        self.pos = 0

    def at(self, place: int) -> str:
        return self.tokens[place] if 0 <= place < len(self.tokens) else ''

    def run(self) -> None:
        latest = [UNKNOWN]  # the list that a `.forEach` would go through
        conditional = conditional_places(self.tokens)
        for place, token in enumerate(self.tokens):
            self.call.walker.budget.check_time()
            following = self.at(place + 1)
            self.pos = place + 2
            if token == 'function' and self.at(place + 2) == '(':
                self._bind_parameters(following, place + 3)
            elif following == '=' and self.at(place + 2) == '(' and self._is_arrow(place + 3):
                self._bind_parameters(token, place + 3)
            elif following in ('=', 'of') and token.isidentifier() and self.at(place - 1) != '.':
                self.names[token] = self._expression()
            elif token in ('forEach', 'map') and following == '(':
                parameter = next(filter(str.isidentifier, self.tokens[place + 2 : place + 4]), '')
                self.names[parameter] = self.names.get(self.at(place - 2), latest)
            elif token == '[' or (token == 'readdirSync' and following == '('):
                self.pos = place
                latest = self._term()
            elif following in (':', 'as') and token.removesuffix('Sync') in _ACTIONS:
                self.renamed[self.at(place + 2)] = token
            elif following == '(':
                token = self.renamed.get(token, token)
                name, owner = token.removesuffix('Sync'), self.at(place - 2)
                with self.call.walker.certainty.under(OPEN if place in conditional else HOLDS):
                    self._call(name, owner, token.endswith('Sync'))

    def _is_arrow(self, start: int) -> bool:
        ahead = self.tokens[start : start + _MAX_PARAMETER_TOKENS]
        return ')' in ahead and self.at(start + ahead.index(')') + 1) == '=>'

    def _bind_parameters(self, function: str, start: int) -> None:
        """Let the first parameter stand for whatever a later call passes in its place."""
        values: list[str] = []
        for place in range(start, min(start + _MAX_LOOKAHEAD, len(self.tokens))):
            if self.tokens[place] == function and self.at(place + 1) == '(':
                self.pos = place + 2
                values += self._expression()
        if self.at(start).isidentifier():
            self.names[self.at(start)] = values[:_MAX_VALUES] or [UNKNOWN]

    def _call(self, name: str, owner: str, is_sync: bool) -> None:
        action = _ACTIONS.get(f'{owner}.{name}') or _ACTIONS.get(name)
        if name in ('spawn', 'execFile'):
            words = list(chain.from_iterable(self._arguments(')')[:2]))
            if words:
                self.call.run_program(words, self.call.cwd)
        # A regular expression has an `exec` too.
        elif action and (name != 'exec' or is_sync or owner in (')', 'cp', 'child_process')):
            firsts, *rest = self._arguments(')') or [[]]
            default = 'r' if action == 'open' else ''
            seconds = rest[0] if rest else [default]
            for first in firsts:
                for second in seconds:
                    perform(self.call, action, first, second)

    def _arguments(self, closer: str) -> list[list[str]]:
        """The values up to the closer, or up to the first that is not understood."""
        values = []
        while self.at(self.pos) not in (closer, ''):
            values.append(self._expression())
            if self.at(self.pos) != ',':
                break
            self.pos += 1
        if self.at(self.pos) == closer:
            self.pos += 1
        return values

    def _expression(self) -> list[str]:
        values = self._term()
        while self.at(self.pos) == '+':
            self.pos += 1
            values = _product(values, self._term(), '')
        if self.at(self.pos) in ('.', '(', '[', '?'):
            return [UNKNOWN]
        return values

    def _term(self) -> list[str]:
        token = self.at(self.pos)
        self.pos += 1
        if token.startswith(('"', "'")):
            return [unescape(token[1:-1])]
        if token.startswith('`'):
            return self._template(token[1:-1])
        if token == '[':
            with self.call.walker.budget:
                items = list(chain.from_iterable(self._arguments(']')))
            return items[:_MAX_VALUES] or [UNKNOWN]
        if token == 'require' and self.at(self.pos + 3) == '.':
            self.pos += 3
        elif token in self.names and self.at(self.pos) != '.':
            return self.names[token]
        while self.at(self.pos) == '.':
            token = self.at(self.pos + 1)
            self.pos += 2
        return self._member(token)

    def _template(self, text: str) -> list[str]:
        values = ['']
        for place, piece in enumerate(re.split(r'\$\{([^{}]*)\}', text)):
            is_name = place % 2 == 1
            parts = self.names.get(piece, [UNKNOWN]) if is_name else [piece]
            values = _product(values, parts, '')
        return values

    def _member(self, name: str) -> list[str]:
        opener = self.at(self.pos)
        if name == 'argv' and opener == '[' and self.at(self.pos + 1).isdecimal():
            index = number(self.at(self.pos + 1), 0)
            self.pos += 3
            return self.argv[index : index + 1] or [UNKNOWN]
        if opener != '(' or name not in ('join', 'resolve', 'cwd', 'readdirSync'):
            return [UNKNOWN]
        self.pos += 1
        with self.call.walker.budget:
            args = self._arguments(')')
        if name == 'readdirSync':
            folder = self.call.files.resolve(args[0][0]) if args else None
            names = list(self.call.files.disk.listing(folder)) if folder else []
            return names[:_MAX_VALUES] or [UNKNOWN]
        values = args[0] if args else ['.']
        for parts in args[1:]:
            if name == 'join':
                values = _product(values, parts, '/')
            else:
                values = [posixpath.join(values[0], part) for part in parts]
        return values


def _product(lefts: list[str], rights: list[str], joint: str) -> list[str]:
    texts = []
    for left in lefts:
        for right in rights[: _MAX_VALUES // len(lefts)]:
            text = left + joint + right
            texts.append(text if len(text) < _MAX_TEXT else UNKNOWN)
    return texts or [UNKNOWN]
