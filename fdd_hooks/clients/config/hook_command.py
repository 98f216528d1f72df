"""The line that a client's config holds: it finds the launcher, runs it, and always exits 0.

The work is done by one `sh -c '...'`, which every shell can start, and which comes last so that
it gets a here-document that a client appends. Its script has no bare double quote, since Windows
PowerShell would drop it, and no doubled backslash, since fish would.
"""

from __future__ import annotations

import shlex

from fdd_hooks.clients import USER_LEVEL
from fdd_hooks.clients.config import LAUNCHER

# The launcher's path is `$0`. The search asks no git, which may refuse the repository. It stops
# below a sticky folder such as /tmp, where another user could plant a launcher.
_FIND = 'until [ -f $0 -o -k .. -o . -ef .. ]; do cd -P .. || break; done'
# A whole launcher exits 0. The subshell contains whatever a damaged one does.
_RUN = '(. $0; false) || echo '
# Git for Windows brings an sh, but leaves it off PATH.
_ADD_SH = 'if ($env:OS) {$env:PATH += ";$(git --exec-path)/../../../bin"}'
_PIPE_TO_SH = 'if ($piped) {$sh = gcm sh; function sh {$piped | & $sh @args}}'
# The reply in which a client shows a notice, where that is not a `systemMessage`.
_NOTICES = {
    'copilot': '{"type":"progress","message":"NOTICE","systemMessage":"NOTICE"}',
    'cursor': '{"additional_context":"NOTICE"}',
}


def posix(client: str, event: str, root_variable: str | None = None) -> str:
    """For sh, bash, zsh and fish, and for PowerShell where `sh` is on PATH."""
    arguments = f'{LAUNCHER} {client} {event}'
    notice = _notice(client, 'restore $0').replace('"', r'\"').replace(',', r'\,')
    script = f'{_FIND}; {_RUN}{notice}'
    if root_variable is None:
        return f"sh -c '{script}' {arguments}"
    # `-f` and the empty IFS do the job of quotes. Gemini CLI pastes over a variable without braces.
    return f"sh -fc 'IFS=; cd ${{{root_variable}:-.}}; {script}' {arguments}"


def at_user_level(client: str, launcher: str) -> str:
    """As `posix`. It leaves the repository first, and runs nothing of it."""
    notice = _notice(client, 'personal pits need fdd generate --user')
    script = 'IFS=; cd; ' + _RUN + notice.replace('"', r'\"').replace(',', r'\,')
    return f"sh -fc '{script}' {shlex.quote(launcher)} {USER_LEVEL}{client}"


def windows(client: str, command: str) -> str:
    """For a key that the client gives to PowerShell alone."""
    return f'{_catch(client)}; {_ADD_SH}; {command}'


def portable(client: str, command: str) -> str:
    r"""For a client that has one key for every system.

    Other shells read all from `\''` to `` `' `` as one quoted word, the argument of a harmless
    `set`. PowerShell escapes quotes differently, so it runs what lies between. Cursor on Windows
    pipes the payload into the first command, so there `set` keeps it for `sh`.
    """
    steps = f'{_catch(client)}; {_ADD_SH}; {_PIPE_TO_SH}'
    only_powershell = f"set piped -Description \\''; {steps}; set end `'"
    return f'{only_powershell}; {command}'


def _notice(client: str, cause: str) -> str:
    reply = _NOTICES.get(client, '{"systemMessage":"NOTICE"}')
    return reply.replace('NOTICE', f'fdd is off: {cause}')


def _catch(client: str) -> str:
    return f"trap {{'{_notice(client, 'no sh')}'; exit}}"
