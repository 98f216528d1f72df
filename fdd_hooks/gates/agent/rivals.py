"""A client may send one step to several hooks of ours. Tell which of them answers."""

from __future__ import annotations

import time

from fdd_hooks.clients.event import TURN_START
from fdd_hooks.gates.agent.topics import Marks
from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.event import Event
    from fdd_hooks.gates.agent.context import HookContext
    from fdd_hooks.gates.agent.session import Session

_STEPS = Marks('steps')
_ROUNDS = Marks('rounds')  # each file lists the hooks that have seen the step, with the time
_KEPT_STEPS = 100
_ROUND_SECONDS = 120  # the longest that a client waits for one of our hooks


def take_step(hook: HookContext, taker: str, rivals: tuple[str, ...]) -> bool:
    """Whether this hook answers a step that is sent to each of two. One of them always does."""
    session, step = hook.session, hook.event.fingerprint()
    _trim(session, hook.event, _STEPS)
    is_repeated = not _STEPS.mark(session, f'{step} {taker}')  # a denial ends the round
    if _STEPS.mark(session, step) or is_repeated:
        return True
    for key in (step, *(f'{step} {rival}' for rival in rivals)):
        _STEPS.remove(session, key)
    return False


def take_shared_step(session: Session, event: Event, step: str, taker: str) -> bool:
    """As `take_step`, for any number of hooks, of which some may never be called.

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
