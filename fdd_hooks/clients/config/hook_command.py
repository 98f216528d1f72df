"""The line that a client's config holds: it runs the launcher, or says that it cannot.

It is a git alias, which every shell can start. Git finds the repository's root, and on Windows it
brings the `sh` that PATH lacks. `clients/git_alias.py` undoes what git does to the environment.
"""

from __future__ import annotations

import re
import shlex

from fdd_hooks.clients import USER_LEVEL
from fdd_hooks.clients.config import LAUNCHER

LONGEST = 140

_OFF = 'fdd is off'
# The reply in which a client shows a notice, where that is not a `systemMessage`.
_NOTICES = {
    'copilot': '{"type":"progress","message":"NOTICE"}',
    'cursor': '{"additional_context":"NOTICE"}',
}
# Git fails on a broken config, and these deny a call on such an exit code. Cursor must not get
# the cure, which would swallow the payload that it appends as a here-document.
_NEED_EXIT_0 = ('gemini', 'copilot')
# The local settings hold Claude Code's command too, and stay on a branch that has no rules.
_IF_SET_UP = '[ ! -d .fdd ]||'


def of_project(client: str, event: str) -> str:
    if client == 'claude':
        return _of_claude(event)
    if client == 'cursor':  # it denies a call if Windows PowerShell drops the notice's quotes
        return for_windows(client, event)
    return _line(client, f'{_launch(client, event)} || {echo(client, _OFF)}')


def for_windows(client: str, event: str) -> str:
    """Its quotes come through cmd and Windows PowerShell, and through every other shell too."""
    notice = _notice(client, _OFF).replace('"', r'\42')
    return f"""git -c "alias.fdd=!{_launch(client, event)} || printf '{notice}'" fdd"""


def for_copilot_as_guest(event: str) -> str:
    """What Copilot runs in place of Claude Code's command, whose exit code it may not survive."""
    script = f'{_IF_SET_UP}{_launch("claude", event)}||{echo("copilot", _OFF)}'
    return _line('copilot', script)


def at_user_level(client: str, launcher: str) -> str:
    """`launcher` is absolute, or starts at the home folder. Git is kept out of the repository."""
    path = re.sub(r'([^\w./:-])', r'\\\1', launcher)
    if path.startswith('./'):
        path = f'~{path.removeprefix(".")}'
    launch = f'sh {path} {USER_LEVEL}{client}'
    line = _line(client, f'{launch} || {echo(client, f"{_OFF}: run fdd generate --user")}', '/')
    if len(line) > LONGEST:
        return _line(client, f'{launch} || {echo(client, _OFF)}', '/')
    return line


def is_silent_without_rules(command: str) -> bool:
    return _IF_SET_UP in command


def _of_claude(event: str) -> str:
    """Its hooks start wherever the agent has gone, which may be another repository."""
    start = f'git -C "$CLAUDE_PROJECT_DIR" -c \'alias.fd=!{_IF_SET_UP}{_launch("claude", event)}'
    line = f"{start}||{echo('claude', _OFF)}' fd"
    if len(line) > LONGEST:  # the next tool call gives the notice
        return f"{start}||true' fd"
    return line


def _line(client: str, script: str, folder: str = '') -> str:
    words = ['git', '-c', f'alias.fdd=!{script}', 'fdd']
    if folder:
        words[1:1] = ['-C', folder]
    if client in _NEED_EXIT_0:
        return f'{shlex.join(words)}; exit 0'
    return shlex.join(words)


def _launch(client: str, event: str) -> str:
    return f'sh {LAUNCHER} {client} {event}'


def echo(client: str, message: str) -> str:
    escaped = _notice(client, message).replace('"', r'\"').replace(',', r'\,')
    return f'echo {escaped}'


def _notice(client: str, message: str) -> str:
    return _NOTICES.get(client, '{"systemMessage":"NOTICE"}').replace('NOTICE', message)
