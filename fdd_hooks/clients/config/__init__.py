"""What `generate` and `doctor` need of a client's config."""

from __future__ import annotations

import os
import re
from typing import NamedTuple, Protocol

LAUNCHER = '.fdd/launch.sh'
USER_LAUNCHER = 'user-hook.sh'  # in the personal folder
TIMEOUT_SECONDS = 120

_OUR_COMMAND = re.compile(r'\.fdd/launch\.sh(?!\S* +fdd\b)|\bfdd(?:[-_]hooks)? intercept\b')
_USER_SHELLS = ('bash', 'zsh', 'fish', 'pwsh')


class Switch(NamedTuple):
    path: str
    setting: str


class Probe(NamedTuple):
    """How to send a tool call through the hook, as the client would."""

    argv: list[str]
    env: dict[str, str]
    payload: bytes


class Defect(NamedTuple):
    """Why the hook could not deny a tool call."""

    finding: str
    advice: str
    is_warning: bool = False  # it holds for only some versions of the client


class ClientConfig(Protocol):
    """Each method takes the file's text, empty if there is none. A broken one raises FileError."""

    @property
    def needs_approval(self) -> bool:
        """Whether the client skips a hook that has changed, until a person approves it again."""

    def has_our_hooks(self, source: str) -> bool: ...

    def with_our_hooks(self, source: str) -> str:
        """The same text if it is up to date."""

    def without_our_hooks(self, source: str) -> str: ...

    def is_empty(self, source: str) -> bool:
        """Whether the file may as well be deleted."""

    def probe(self, source: str, root: str) -> Probe | Defect: ...

    def at_user_level(self, path: str, launcher: str) -> ClientConfig:
        """For the user's own file. `launcher` is its path from the home folder."""


def shell_argv(shell: str | None, command: str) -> list[str]:
    """How a client starts a hook command: in that shell, or with None in the user's own."""
    if os.name == 'nt' and shell != 'sh':  # Claude Code uses Git Bash there
        return ['powershell', '-NoProfile', '-Command', command]
    if shell is None:
        shell = os.environ.get('SHELL', '')
        if os.path.basename(shell) not in _USER_SHELLS:
            shell = 'sh'
    return [shell, '-c', command]


def is_hook_command(command: str) -> bool:
    """Whether a command is ours: of any format, or written by hand."""
    return _OUR_COMMAND.search(command) is not None


def is_user_hook_command(command: str) -> bool:
    return f'fdd/{USER_LAUNCHER}' in command
