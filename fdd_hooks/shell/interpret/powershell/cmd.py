"""`cmd /c`: its line is respelled for bash, with a program in place of each built-in."""

from __future__ import annotations

import os

from fdd_hooks.shell.interpret.powershell.programs import plain_name
from fdd_hooks.shell.interpret.powershell.values import path_of
from fdd_hooks.shell.streams import Stream
from fdd_hooks.support.text import shell_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.calls import ProgramCall, RunResult

_SEPARATORS = {'&&': '&&', '||': '||', '&': ';', '|': '|', '(': ';', ')': ';'}
_REDIRECTS = ('2>&1', '2>>', '2>', '>>', '>', '<')
_BUILT_INS = {
    **dict.fromkeys(('del', 'erase'), 'rm'),
    **dict.fromkeys(('rd', 'rmdir'), 'rmdir'),
    **dict.fromkeys(('copy', 'xcopy'), 'cp'),
    **dict.fromkeys(('move', 'ren', 'rename'), 'mv'),
    **dict.fromkeys(('cd', 'chdir'), 'cd'),
    **dict.fromkeys(('md', 'mkdir'), 'mkdir'),
    'type': 'cat',
    'set': 'export',
    'rem': ':',
}


class _Operator(str):
    """As against the same text in quotes."""


def run(call: ProgramCall) -> RunResult | None:
    switches = [arg.lower().replace('//', '/') for arg in call.args]  # doubled in Git Bash
    start = next((at for at, switch in enumerate(switches, 1) if switch in ('/c', '/k')), None)
    if start is None:
        return None
    args = call.args[start:]
    line = ' '.join(f'"{arg}"' if ' ' in arg and len(args) > 1 else arg for arg in args)
    script = ''
    words: list[str] = []
    for word in [*words_of(line, (*_REDIRECTS, *_SEPARATORS)), _Operator('&')]:
        if not isinstance(word, _Operator) or word in _REDIRECTS:
            words.append(word)
        elif words:
            script += f'{_for_bash(words)} {_SEPARATORS[word]} '
            words = []
    return call.run_shell(Stream(script), call.stdin)


def words_of(line: str, operators: tuple[str, ...] = ()) -> list[str]:
    """Split a command line of Windows, where only double quotes group."""
    words: list[str] = []
    word, at, is_quoted = '', 0, False
    while at < len(line):
        char = line[at]
        operator = next((each for each in operators if line.startswith(each, at)), '')
        if char == '"':
            is_quoted = not is_quoted
        elif not is_quoted and char == '^' and operators:
            at += 1
            word += line[at : at + 1]
        elif is_quoted or not (operator or char.isspace()):
            word += char
        else:
            words += filter(None, (word, _Operator(operator)))
            word = ''
            at += len(operator[1:])
        at += 1
    return [*words, word] if word else words


def _for_bash(words: list[str]) -> str:
    name, *args = _without_prefix(words) or [':']
    name = plain_name(name.removeprefix('@').replace('\\', '/'))
    if name in _BUILT_INS:
        switches = {arg.lower() for arg in args if arg.startswith('/') and len(arg) <= len('/-y')}
        args = [arg for arg in args if arg.lower() not in switches]
        if name in ('ren', 'rename') and len(args) == 2:
            args[1] = os.path.join(os.path.dirname(path_of(args[0], '~')), args[1])
        name = _BUILT_INS[name]
        if switches & {'/s', '/e'}:
            name, args = name.removesuffix('dir'), ['-rf', *args]
    return ' '.join([shell_word(name), *(_quoted(arg, is_path=name != 'echo') for arg in args)])


def _without_prefix(words: list[str]) -> list[str]:
    """The command after `call`, `start /wait` or `if exist PATH`."""
    lower = [word.lower() for word in words[:3]]
    if lower[0] == 'if':
        is_negated = 'not' in lower[:2]
        has_operand = not {'exist', 'defined', 'errorlevel'}.isdisjoint(lower)
        return words[2 + is_negated + has_operand :]
    if lower[0] in ('call', 'start', 'else'):
        return words[next((at for at, w in enumerate(words) if at and w[0] != '/'), len(words)) :]
    return words


def _quoted(word: str, is_path: bool) -> str:
    if isinstance(word, _Operator):
        return word
    if word.lower() == 'nul':
        return '/dev/null'
    word = path_of(word, '~') if is_path or ' ' not in word else word
    return '*'.join(part and shell_word(part) for part in word.split('*'))
