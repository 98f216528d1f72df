"""Warn of a `must_run` that starts a program which is not there, and so can never pass."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator

from fdd_hooks.kinds.shared import Requirements
from fdd_hooks.model import Pit, Problem
from fdd_hooks.shell.model import UNKNOWN, Command
from fdd_hooks.shell.programs import names
from fdd_hooks.shell.reader import read_line

_BUILTINS = names(
    ': [ [[ alias break cd command continue declare echo eval exec exit export false hash let '
    'local popd printf pushd pwd read readonly return set shift shopt test time trap true type '
    'ulimit umask unset wait'
)
_LOCAL_FOLDERS = ('node_modules/.bin', '.venv/bin', 'venv/bin')


def problems(root: str, pits: list[Pit]) -> Iterator[Problem]:
    for pit in pits:
        for trigger in pit.triggers:
            for line in trigger.read(Requirements.must_run):
                if program := _first_missing(root, line):
                    message = (
                        f'there is no program `{program}` here, so this check cannot pass. '
                        '`must_run` takes a shell command: check the name, or install it.'
                    )
                    number = trigger.lines.get('must_run', trigger.line)
                    yield Problem(pit.path, number, message, 'warning')


def _first_missing(root: str, line: str) -> str | None:
    if '()' in line or 'PATH=' in line:  # it has functions, or programs, of its own
        return None
    commands = read_line(re.sub(r'<[\w-]+>', '${FDD_NAME}', line), root).commands
    may_have_built = False
    position = 0
    while position < len(commands):
        command = commands[position]
        position = max(command.end, position + 1)  # past those that it starts itself
        program = _outermost(command)
        if program in ('.', 'source'):
            return None
        if program in _BUILTINS or UNKNOWN in program or command.cwd is None:
            continue
        if '/' in program:
            is_there = may_have_built or os.path.exists(os.path.join(command.cwd, program))
        else:
            is_there = any(_is_installed(program, folder) for folder in (root, command.cwd))
        if not is_there:
            return program
        may_have_built = True
    return None


def _outermost(command: Command) -> str:
    """`uv` for `uv run pytest`, which finds the rest by itself."""
    for words, _ in command.wrappers:
        return words[0]
    return command.words[0]


def _is_installed(program: str, root: str) -> bool:
    folders = [*os.get_exec_path(), *(os.path.join(root, each) for each in _LOCAL_FOLDERS)]
    return shutil.which(program, path=os.pathsep.join(folders)) is not None
