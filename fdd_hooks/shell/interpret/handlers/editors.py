"""Editors that a line can drive: `ed`, `ex` and `vim`, and converters that work in place."""

from __future__ import annotations

import re

from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_ADDRESS = re.compile(r"(?:[\s:0-9,;.$%+-]|'[a-z]|/(?:\\.|[^/\\])*/)*")
_SAVE = re.compile(r'(wq?a?|W|write|wall|xa?|xit|up|update|sav|saveas)!?(\s+(>>\s*)?(?P<to>.*))?$')
_OPEN = re.compile(r'(?P<verb>e|E|edit|f|r|read)!?\s+(?P<path>.+)')
_MAX_ADDRESS = 1000
_VIM = 'c|cmd= S= u= U= i= T= t= w= W= R M'


def ed(call: ProgramCall) -> None:
    options = Options(call.args, 'p|prompt=')
    _follow(call, options.operands[:1], _commands(call.stdin.text()))


def vim(call: ProgramCall) -> None:
    options = Options(call.args, _VIM)
    commands, paths = options.values('c'), []
    for word in options.operands:
        if word.startswith('+'):
            commands.append(word.removeprefix('+'))
        else:
            paths.append(word)
    for script in options.values('S'):
        commands += _commands(call.files.text(script))
    if (call.name == 'ex' or options.has('e', 'E')) and (call.stdin.is_piped or not commands):
        commands += _commands(call.stdin.text())
    _follow(call, paths, '|'.join(commands).split('|'))


def _commands(script: str) -> Iterator[str]:
    """The lines of a script, less the text that it inserts."""
    inserting = False
    for line in script.split('\n'):
        if inserting:
            inserting = line != '.'
        else:
            inserting = _without_address(line) in ('a', 'i', 'c')
            yield line


def _without_address(command: str) -> str:
    if address := _ADDRESS.match(command, endpos=_MAX_ADDRESS):
        command = command[address.end() :]
    return command.strip()


def _follow(call: ProgramCall, paths: list[str], commands: Iterable[str]) -> None:
    """A script that cannot be seen is taken to save the file."""
    files = call.files
    files.read(*paths)
    for command in map(_without_address, commands):
        if opened := _OPEN.match(command):
            if opened['verb'] != 'f':
                files.read(opened['path'])
            if opened['verb'] not in ('r', 'read'):
                paths = [opened['path']]
        elif (saved := _SAVE.match(command)) or command == UNKNOWN:
            targets = [saved['to']] if saved and saved['to'] else paths
            for path in targets:
                if not path.startswith('!'):
                    files.write(path)


def convert_line_ends(call: ProgramCall) -> None:
    options = Options(call.args, 'n|newfile i|info? c|convmode= O|to-stdout')
    files = call.files
    if options.has('n'):
        for path in options.operands[1::2]:
            files.write(path)
    elif not options.has('i', 'O'):
        for path in options.operands:
            files.edit(path, follow=False)


def replace_text(call: ProgramCall) -> None:
    """`sd FIND REPLACEMENT FILE…`"""
    options = Options(call.args, 'p|preview f|flags= n|max-replacements=')
    if not options.has('p'):
        for path in options.operands[2:]:
            call.files.edit(path)
