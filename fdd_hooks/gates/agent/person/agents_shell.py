"""Whether an agent's command started this hook: by itself, or through a client that it ran.

Such a hook inherits a variable that the client sets only for the agent's commands. A person's
terminal may have one too, if an agent once opened it, so those of the session's start are excused.
"""

from __future__ import annotations

import os

from fdd_hooks.clients import prompts
from fdd_hooks.clients.event import SESSION_END
from fdd_hooks.gates.agent.topics import Marks, Record, Values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.context import HookContext
    from fdd_hooks.gates.agent.session import Session


class _Variables(Record):
    names: set[str]


_EXCUSED = Values('shell-variables', _Variables)
_RUNNING = Marks('running')
_KEY = 'session'


def has_started(hook: HookContext) -> bool:
    if hook.event.is_replayed:
        return False
    present = {name for name in prompts.SHELL_VARIABLES if os.environ.get(name)}
    excused = _EXCUSED.read(hook.session, _KEY)
    if excused is None:
        excused = _Variables(names=_shared_by_all(hook.session, present))
        _EXCUSED.write(hook.session, _KEY, excused)
    return not present <= excused.names


def note_boundary(hook: HookContext) -> None:
    if hook.event.name == SESSION_END:
        _RUNNING.remove(hook.session, _KEY)
    else:
        _RUNNING.mark(hook.session, _KEY)


def _shared_by_all(session: Session, names: set[str]) -> set[str]:
    """A variable that a running session started without may come from that session's agent."""
    if not names:
        return names
    for other in session.others():
        excused = _EXCUSED.read(other, _KEY)
        if excused and _RUNNING.has(other, _KEY):
            names = names & excused.names
    return names
