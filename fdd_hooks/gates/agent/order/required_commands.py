"""Which of an agent's commands stand for those of a `must_run` line."""

from __future__ import annotations

import os
from functools import cache

from fdd_hooks.shell.model import Command
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.reader import read_line
from fdd_hooks.support import files

_WORD_BREAKS = str.maketrans(dict.fromkeys('/;&|()<>`\'"', ' '))
_EXPANDING = set('<$`*?[{~\\\'"')
_COSMETIC_OPTIONS = ('q', 'v', 'x', 's', 'verbose', 'silent', 'color', 'no-color', 'tb')


def of_line(required: str, root: str) -> list[Command]:
    return [command for command in read_line(required, root).commands if command.words[0] != 'cd']


@cache
def fixed_words(required: str, root: str) -> list[list[str]]:
    """For each of its commands: the program, and the operands that the shell leaves as they are."""
    spelled_out = required.translate(_WORD_BREAKS).split()
    plain = {word for word in spelled_out if _EXPANDING.isdisjoint(word)}
    found = []
    for command in of_line(required, root):
        program, *operands = _without_options(command)
        found.append([program, *(word for word in operands if word in plain)])
    return found


def may_be_part_of(required: str, root: str, command: Command) -> bool:
    """So that a `must_run` with `git diff` does not have each `git log` recorded."""
    program, *operands = _without_options(command)
    if _EXPANDING.isdisjoint(required) and not all(word in required for word in operands):
        return False
    return any(
        program == wanted and set(operands).issuperset(fixed)
        for wanted, *fixed in fixed_words(required, root)
    )


def key(command: Command) -> str:
    folder = os.path.realpath(command.cwd or os.sep)
    return files.digest(f'required {folder} {_without_options(command)}')


def option_digests(command: Command) -> list[str]:
    """A run may add options to the required ones, but `git diff` is no `git diff --exit-code`."""
    names = [name for name, _, _ in Options(command.words[1:]).given]
    return [files.digest(name) for name in names if name not in _COSMETIC_OPTIONS]


def _without_options(command: Command) -> list[str]:
    """`python -m pytest -q` is as good as `pytest`."""
    program, *rest = command.words
    if os.path.basename(program).startswith('python') and rest[:1] == ['-m'] and rest[1:]:
        _, program, *rest = rest
    return [os.path.basename(program), *(word for word in rest if not word.startswith('-'))]
