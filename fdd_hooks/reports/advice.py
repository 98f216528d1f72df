"""Spell the `fdd` commands in our advice so that they work on this machine, as printed."""

from __future__ import annotations

import os
import sys

from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.support import installs, text

# Advice puts a command in backticks, or after a colon if it is to be copied whole.
_STARTS = ('`fdd ', ': fdd ack ', ': fdd archive ', ': fdd trust')
_REPLY = '`fdd allow`'  # typed in the chat, so it is the same everywhere


def runnable(message: str, folder: str | None = None, may_name_launcher: bool = True) -> str:
    """`folder` is where the reader will type it; by default, where the person started us."""
    parts = message.split(_REPLY)
    if not any(start in part for part in parts for start in _STARTS):
        return message
    spelling = command(folder) if may_name_launcher else _command_among_strangers()
    for start in _STARTS:
        parts = [part.replace(start, start.replace('fdd', spelling)) for part in parts]
    return _REPLY.join(parts)


def show(message: str) -> None:
    print(runnable(message))


def command(folder: str | None = None) -> str:
    """What stands for `fdd`."""
    folder = folder or _persons_folder()
    # A pinned copy is on PATH only while its runner runs it.
    if not installs.is_pinned(sys.executable) and (name := installs.name_on_path()):
        return name
    checkout = checkouts.find(folder)
    if checkout and os.path.isfile(launcher := checkout.path('.fdd/launch.sh')):
        path = os.path.relpath(launcher, folder).replace(os.sep, '/')
        return f'sh {path} fdd'
    return f'{text.shell_word(sys.executable)} -m fdd_hooks'


def _command_among_strangers() -> str:
    """Without `-I`, Python would prefer an `fdd_hooks` in the folder."""
    return installs.name_on_path() or f'{text.shell_word(sys.executable)} -I -m fdd_hooks'


def _persons_folder() -> str:
    """Git and pre-commit move to the root before they start us, but each leaves a trace."""
    try:
        here = os.getcwd()
    except OSError:
        return os.sep
    if 'GIT_PREFIX' in os.environ:
        return os.path.join(here, os.environ['GIT_PREFIX'])
    shell_folder = os.path.realpath(os.environ.get('PWD', here))
    if shell_folder.startswith(os.path.join(here, '')):
        return shell_folder
    return here
