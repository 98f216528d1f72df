"""Which of an agent's commands stand for those of a `must_run` line."""

from __future__ import annotations

import os

from fdd_hooks.shell.model import Command
from fdd_hooks.shell.options import Options
from fdd_hooks.support import files

_WORD_BREAKS = str.maketrans(dict.fromkeys('/;&|()<>`\'"', ' '))
_COSMETIC_OPTIONS = ('q', 'v', 'x', 's', 'verbose', 'silent', 'color', 'no-color', 'tb')


def possible_programs(required: str) -> list[str]:
    return required.translate(_WORD_BREAKS).split()


def may_be_part_of(required: str, command: Command) -> bool:
    """So that a `must_run` with `git diff` does not have each `git log` recorded."""
    program, *operands = _without_options(command)
    if program == 'cd' or program not in possible_programs(required):
        return False
    is_literal = set(required).isdisjoint('<$`*?[{~\\\'"')
    return not is_literal or all(word in required for word in operands)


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
