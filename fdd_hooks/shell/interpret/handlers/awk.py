"""`awk`: edits in place, and the files and commands that its program names."""

from __future__ import annotations

import re

from fdd_hooks.shell.escapes import unescape
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.interpret.handlers.sed import edit_in_place
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs.specs import AWK
from fdd_hooks.shell.streams import Stream

_TOKEN = re.compile(
    r'"(?:\\.|[^"\\\n])*"?|#.*|(?:^|(?<=[(,~!{};&|\n]))[ \t]{0,9}/(?:\\.|[^/\\\n])*/?'
    r'|\w+|>>|[<>=!]=|\|\||\S|\n'
)
_SETTING = re.compile(r'(?P<name>(?:\w+::)?\w+)=(?P<value>.*)', re.DOTALL)
_ENDS = (';', '}', '\n', ')')
_LOOKAHEAD = 20
_MAX_TEXT = 4096


def awk(call: ProgramCall) -> None:
    options = Options(call.args, AWK, stop=True)
    files, operands = call.files, options.operands
    programs = options.values('e') + [files.text(path) for path in options.values('f', 'E')]
    if not options.has('e', 'f', 'E'):
        programs, operands = operands[:1], operands[1:]
    settings = map(_SETTING.match, options.values('v') + operands)
    variables = {setting['name']: setting['value'] for setting in settings if setting}
    paths = [word for word in operands if not _SETTING.match(word)]
    files.read(*paths)
    _follow(call, _TOKEN.findall('\n'.join(programs)), variables)
    if {'inplace', 'inplace.awk'} & set(options.values('i')):
        suffix = variables.get('inplace::suffix') or variables.get('INPLACE_SUFFIX', '')
        edit_in_place(files, paths, suffix)


def _follow(call: ProgramCall, tokens: list[str], variables: dict[str, str]) -> None:
    """`>` redirects only in a `print` statement, outside parentheses; elsewhere it compares."""
    statement, depth = '', 0
    for place, token in enumerate(tokens):
        call.walker.budget.check_time()
        following = tokens[place + 1 : place + _LOOKAHEAD]
        if token == '(':
            depth += 1
        elif token == ')':
            depth -= 1
        elif token in ('print', 'printf', 'getline'):
            statement, depth = token, 0
        elif token in (';', '}', '\n'):
            statement = ''
        elif token == '=' and place:
            variables[tokens[place - 1]] = _value(following, variables)
        elif token == 'system' or (token == '|' and statement.startswith('print')):
            call.run_shell(Stream(_value(following, variables)))
        elif token in ('>', '>>') and statement.startswith('print') and not depth:
            call.files.write(_value(following, variables), appends=token == '>>')
        elif token == '<' and statement == 'getline':
            call.files.read(_value(following, variables))


def _value(tokens: list[str], variables: dict[str, str]) -> str:
    """The text of a run of strings and variables, which awk joins."""
    if tokens[:1] == ['(']:
        tokens = tokens[1:]
    text = ''
    for token in tokens:
        if token in _ENDS:
            break
        if token.startswith('"'):
            text += unescape(token[1:-1])
        else:
            text += variables.get(token, UNKNOWN)
    if len(text) >= _MAX_TEXT:
        return UNKNOWN
    return re.sub(f'{UNKNOWN}+', UNKNOWN, text)
