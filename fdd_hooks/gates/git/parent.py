"""The process that started this one: pre-commit or prek, which tell a hook little."""

from __future__ import annotations

import os

from fdd_hooks.support import files, processes

_PARENT = 1  # among the fields of /proc/PID/stat that follow the program's name
_START_TIME = 19
_MOST_ANCESTORS = 12
_MANAGERS = ('pre-commit', 'pre_commit', '-mpre_commit', 'prek')


def identity(pid: int | None = None) -> bytes:
    """Its id and when it started, since every run in a fresh container gets the same id.

    Empty where the system does not say.
    """
    pid = pid or _starter()
    _, fields = _status(pid)
    started = fields[_START_TIME] if fields else _ps('lstart', pid)
    if not started:
        return b''
    return b'%d %s' % (pid, started)


def run_identity() -> bytes:
    """What all the hooks of one `git commit`, or of one run of pre-commit, have in common."""
    if pid := _git_above():
        return identity(pid)
    if any(os.path.basename(word) in _MANAGERS for word in arguments()[:3]):
        return identity()
    return b''


def git_arguments() -> list[str]:
    """The command line of the git that runs this hook. Empty where the system does not say."""
    pid = _git_above()
    return arguments(pid) if pid else []


def _starter() -> int:
    """Past the git that a local hook may start us with, for the sake of its `sh`."""
    if os.name == 'nt':  # it would say nothing of that process
        return 0
    pid = os.getppid()
    if "'alias.sh'" in os.environ.get('GIT_CONFIG_PARAMETERS', ''):
        name, above = _name_and_parent(pid)
        if name == b'git' and above:
            return above
    return pid


def _git_above() -> int | None:
    if not os.environ.get('GIT_INDEX_FILE'):
        return None
    pid = _starter()
    for _ in range(_MOST_ANCESTORS):
        name, above = _name_and_parent(pid)
        if name == b'git':
            return pid
        if not above:
            break
        pid = above
    return None


def _name_and_parent(pid: int) -> tuple[bytes, int]:
    name, fields = _status(pid)
    if fields:
        return name, int(fields[_PARENT])
    return os.path.basename(_ps('comm', pid)), int(_ps('ppid', pid) or 0)


def _status(pid: int) -> tuple[bytes, list[bytes]]:
    """The program's name and the fields after it, where the system has /proc."""
    start, _, rest = (files.read(f'/proc/{pid}/stat') or b'').rpartition(b')')
    return start.partition(b'(')[2], rest.split()


def arguments(pid: int | None = None) -> list[str]:
    pid = pid or _starter()
    listed = files.read(f'/proc/{pid}/cmdline')
    if listed:
        return os.fsdecode(listed).rstrip('\0').split('\0')
    before, dashes, last = os.fsdecode(_ps('args', pid)).partition(' -- ')
    words = before.split()
    if dashes:
        words.append(last)
    return words


def _ps(column: str, pid: int) -> bytes:
    if os.name == 'nt':  # Git Bash's `ps` has no such columns
        return b''
    command = ['ps', '-ww', '-o', f'{column}=', '-p', str(pid)]
    try:
        return processes.run(command).out.strip()
    except OSError:
        return b''
