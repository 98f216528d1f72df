"""Move a call from the folder that it was recorded in to this checkout."""

from __future__ import annotations

import os
import re

from fdd_hooks.clients.event import Event
from fdd_hooks.clients.transcripts.records import Header
from fdd_hooks.evidence.replay import sources
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.support import paths, windows_paths

_SEPARATOR = r'[\\/]+'


class Relocation:
    def __init__(self, header: Header, roots: list[str], root_in_shell: str) -> None:
        """`roots` are the repository's working trees, this one first."""
        self.root = roots[0]
        self.root_in_shell = root_in_shell
        self.recorded_folder = header.folder
        self.is_from_windows = _is_of_windows(header.folder)
        recorded = {*roots, _recorded_root(header, roots).rstrip('/')} - {''}
        choices = '|'.join(map(_spellings, sorted(recorded, key=len, reverse=True)))
        self._at_start = re.compile(rf'^(?:{choices})(?=/|$)')
        typed = choices.replace(re.escape(' '), r'\\? ')  # as in `cd /home/my\ app`
        self._in_line = re.compile(rf'(?<![\w./~-])(?:{typed})(?![\w.-])')
        self.start = self.path(header.folder) or self.root

    def holds(self, folder: str) -> bool:
        return bool(folder) and paths.holds(self.root, self.path(folder))

    def path(self, path: str) -> str:
        if self.is_from_windows and path:
            path = windows_paths.plain(path)
        return self._at_start.sub(lambda _: self.root, path)

    def move(self, event: Event) -> None:
        event.cwd = self.path(event.cwd)
        event.paths = list(map(self.path, event.paths))
        for edit in event.edits:
            edit.path = self.path(edit.path)
            edit.moved_from = edit.moved_from and self.path(edit.moved_from)
        if event.command:
            event.command = self._in_line.sub(self._in_shell, event.command)

    def _in_shell(self, found: re.Match[str]) -> str:
        return found[0] if found[0] == self.root else self.root_in_shell


def _is_of_windows(folder: str) -> bool:
    return folder[1:2] == ':' or folder.startswith('\\\\')


def _spellings(folder: str) -> str:
    """A pattern. A line on Windows may have either slash, any letter case, or Git Bash's `/c`."""
    if not _is_of_windows(folder):
        return re.escape(folder)
    drive, rest = windows_paths.split_drive(windows_paths.plain(folder))
    start = _SEPARATOR.join(map(re.escape, drive.split('/')[1:]))
    if drive.endswith(':'):
        start = f'(?:{drive}|(?:/mnt|/cygdrive)?/{drive[0]})'
    names = map(re.escape, filter(None, rest.split('/')))
    return f'(?i:{_SEPARATOR.join([start, *names])})'


def _recorded_root(header: Header, roots: list[str]) -> str:
    """Where nothing tells, the client is taken to have been started in the root."""
    folder = header.folder
    if header.root or '\0' in folder:
        return header.root
    if not os.path.isabs(folder):
        return folder if _is_of_windows(folder) or folder.startswith('/') else ''
    if own := sources.own_root(folder, roots):
        return own
    other = checkouts.find(folder) if os.path.isdir(folder) else None
    return other.root if other else folder
