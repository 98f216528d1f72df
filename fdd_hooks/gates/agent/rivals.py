"""A client may send one step to several hooks of ours. Tell which of them answers."""

from __future__ import annotations

import time

from fdd_hooks.clients import local_files
from fdd_hooks.clients.event import BEFORE_TOOL, TURN_START
from fdd_hooks.gates.agent.topics import Marks
from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.event import Event
    from fdd_hooks.gates.agent.context import HookContext
    from fdd_hooks.gates.agent.session import Session

_SECOND_FILE = Marks('second-file')
_FIRST_COPIES = Marks('first-copies')
_STOPPED = Marks('stopped-steps')
_ROUNDS = Marks('rounds')  # each file lists the hooks that have seen the step, with the time
_KEPT_STEPS = 100
_ROUND_SECONDS = 120  # the longest that a client waits for one of our hooks


def name_of_copy(hook: HookContext, taker: str) -> str:
    """Two files hold the same command, so nothing but their order tells the two hooks apart."""
    if not _has_second_copy(hook):
        return taker
    step = hook.event.fingerprint()
    _trim(hook.session, hook.event, _FIRST_COPIES)
    _trim(hook.session, hook.event, _STOPPED)
    if _STOPPED.has(hook.session, step):
        return taker
    if _FIRST_COPIES.mark(hook.session, step) or not _FIRST_COPIES.remove(hook.session, step):
        return taker
    return f'{taker}-again'


def _has_second_copy(hook: HookContext) -> bool:
    """A client keeps the hooks that it has loaded, though they leave the local settings."""
    home = hook.resolver.home
    if home and local_files.hold_our_hooks(home):
        _SECOND_FILE.mark(hook.session, local_files.PATH)
        return True
    return _SECOND_FILE.has(hook.session, local_files.PATH)


def end_round(hook: HookContext) -> None:
    """The second copy never gets a call that was stopped, and the call's repeat must be judged.

    It does get the end of a turn that was refused.
    """
    if hook.event.name == BEFORE_TOOL:
        _STOPPED.mark(hook.session, hook.event.fingerprint())


def take_shared_step(session: Session, event: Event, step: str, taker: str) -> bool:
    """Whether this hook answers a step that is sent to several, of which some may never run.

    A step may recur with the same payload, so it is for the hook that has seen it most often.
    """
    _trim(session, event, _ROUNDS)
    try:
        earlier = _sign(_ROUNDS.reserve(session, step), taker)
    except (OSError, ValueError):
        return True
    return all(earlier.count(taker) >= earlier.count(rival) for rival in set(earlier))


def _trim(session: Session, event: Event, topic: Marks) -> None:
    if event.name == TURN_START:
        topic.keep_latest(session, _KEPT_STEPS)


def _sign(path: str, name: str) -> list[str]:
    """Add a name to a list, and give those before it, back to the last long pause."""
    with open(path, 'ab', buffering=0) as file:
        file.write(f'{int(time.time())} {name}\n'.encode())
        end = file.tell()
    names: list[str] = []
    last = 0
    for row in (files.read(path) or b'')[:end].decode().splitlines():
        when, signer = row.split()
        if int(when) - last > _ROUND_SECONDS:
            names = []
        names.append(signer)
        last = int(when)
    return names[:-1]
