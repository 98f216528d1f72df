"""Tell whether a command starts fdd or a hook manager, and with which words."""

from __future__ import annotations

import os

from fdd_hooks.shell.model import Command

OUR_NAMES = ('fdd', 'fdd-hooks', 'fdd_hooks')
MANAGERS = ('pre-commit', 'pre_commit', 'prek', 'lefthook', 'husky')
# These start a program that a later word names.
_STARTERS = ('python', 'py', 'uv', 'uvx', 'pipx', 'npx', 'sh', 'bash', 'launch.sh')


def verb(command: Command) -> str | None:
    """The verb, if the command starts fdd."""
    program, words = program_and_words(command)
    return words[0] if words and program in OUR_NAMES else None


def program_and_words(command: Command) -> tuple[str, list[str]]:
    """A call for help does nothing, so it has no words."""
    program, *words = _without_starter([program_name(word) for word in command.words])
    if '--help' in words or '-h' in words:
        return program, []
    return program, [word for word in words if word not in OUR_NAMES]


def program_name(word: str) -> str:
    return os.path.basename(word).partition('@')[0].removesuffix('.exe')


def _without_starter(names: list[str]) -> list[str]:
    if names[0].rstrip('0123456789.') in _STARTERS:
        for position, name in enumerate(names):
            if name in OUR_NAMES or name in MANAGERS:
                return names[position:]
    return names
