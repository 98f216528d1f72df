"""The calls that Codex's model asked for, plainly or in JavaScript, as the hook would get them."""

from __future__ import annotations

import contextlib
import json
import re
import shlex
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fdd_hooks.support.fast_json import list_at, text_at

if TYPE_CHECKING:
    from fdd_hooks.support.fast_json import JsonObject

_SHELLS = ('exec_command', 'shell', 'shell_command')
_UNHOOKED = ('write_stdin', 'wait')
_STRING = r'"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)*\'|`(?:[^`\\$]|\\.|\$(?!\{))*`'
_CALL = re.compile(rf'{_STRING}|\btools\.(\w+)\(\s*', re.S)
_TEXT = re.compile(rf'({_STRING})\s*[,)]', re.S)
_MEMBER = re.compile(rf'[{{,]\s*["\']?(\w+)["\']?\s*:\s*(?:({_STRING})|[\w.]+)\s*(?=[,}}])', re.S)
_ESCAPE = re.compile(r'\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)', re.S)
_CONTROLS = {'n': '\n', 't': '\t', 'r': '\r', '\n': ''}


@dataclass
class Wanted:
    tool: str
    arguments: JsonObject | None  # None where the script works them out
    folder: str = ''

    def leaves_item(self) -> bool:
        return self.tool in ('Bash', 'apply_patch') or self.tool.startswith('mcp__')

    def is_like(self, done: Wanted) -> bool:
        if self.tool == done.tool == 'Bash':
            return self.arguments in (None, done.arguments)
        return self.tool == done.tool


def read(request: JsonObject) -> list[Wanted]:
    name, source = text_at(request, 'name'), text_at(request, 'input')
    if name == 'exec':
        uses = (use for use in _CALL.finditer(source) if use[1])
        found = [_wanted(use[1], _literal(source, use.end())) for use in uses]
    else:
        group = text_at(request, 'namespace')
        joint = '__' if group.startswith('mcp__') and not group.endswith('__') else ''
        given = source or _literal(text_at(request, 'arguments'), 0)
        found = [_wanted(group + joint + name, given)]
    return [wanted for wanted in found if wanted.tool not in _UNHOOKED]


def line_of(argv: list[object]) -> str:
    words = list(map(str, argv))
    if len(words) >= 3 and words[-2] in ('-c', '-lc', '-Command'):
        return words[-1]
    return shlex.join(words)


def _wanted(name: str, given: object) -> Wanted:
    arguments = given if isinstance(given, dict) else {}
    if name in _SHELLS:
        line = text_at(arguments, 'cmd') or text_at(arguments, 'command')
        line = line or line_of(list_at(arguments, 'command'))
        return Wanted('Bash', {'command': line} if line else None, text_at(arguments, 'workdir'))
    if name == 'apply_patch':
        patch = given if isinstance(given, str) else text_at(arguments, 'input')
        return Wanted(name, {'command': patch} if patch else None)
    return Wanted(name, arguments)


def _literal(source: str, start: int) -> object:
    """A string, or an object as far as its members are plain. Nothing is evaluated."""
    if found := _TEXT.match(source, start):
        return _unquoted(found[1])
    if not source.startswith('{', start):
        return None
    with contextlib.suppress(ValueError, RecursionError):
        value, _ = json.JSONDecoder().raw_decode(source, start)
        return value
    members = {}
    while found := _MEMBER.match(source, start):
        if found[2]:
            members[found[1]] = _unquoted(found[2])
        start = found.end()
    return members


def _unquoted(literal: str) -> str:
    def meaning(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else _CONTROLS.get(code, code)

    return _ESCAPE.sub(meaning, literal[1:-1])
