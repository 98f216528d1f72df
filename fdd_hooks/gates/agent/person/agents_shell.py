"""Whether an agent's command started this hook: by itself, or through a client that it ran.

Such a hook inherits a variable that the client sets only for the agent's commands. A person's
terminal may have one too, so it counts only while a session is at work that could have set it.
"""

from __future__ import annotations

import os
import time

from fdd_hooks.clients import prompts
from fdd_hooks.gates.agent.topics import Marks, Values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.context import HookContext
    from fdd_hooks.gates.agent.session import Session

# Its value is the variable that the session's commands have and its hooks lack, if there is one.
_AT_WORK = Values('at-work', str)
_KEY = 'session'
_FROM_TERMINAL = Marks('terminal-variables')
_LONGEST_TURN = 3600 * 10**9  # in nanoseconds. No event tells that a turn was interrupted


def has_started(hook: HookContext) -> bool:
    if hook.event.is_replayed:
        return False
    session = hook.session
    suspects = {name for name in _present() if not _FROM_TERMINAL.has(session, name)}
    if not suspects:
        return False
    working = filter(is_at_work, (session, *session.others()))
    return any(_AT_WORK.read(each, _KEY) in suspects for each in working)


def is_at_work(session: Session) -> bool:
    since = _AT_WORK.written_at(session, _KEY)
    return since is not None and time.time_ns() - since < _LONGEST_TURN


def note_terminal(session: Session) -> None:
    """What it has now is not held against it when another session starts to work."""
    _FROM_TERMINAL.clear(session)
    for name in _present():
        _FROM_TERMINAL.mark(session, name)


def note_work(hook: HookContext) -> None:
    variable = prompts.SHELL_VARIABLES[hook.client.NAME]
    _AT_WORK.write(hook.session, _KEY, '' if variable in _present() else variable)


def note_rest(session: Session) -> None:
    _AT_WORK.remove(session, _KEY)


def _present() -> list[str]:
    return [name for name in prompts.SHELL_VARIABLES.values() if os.environ.get(name)]
