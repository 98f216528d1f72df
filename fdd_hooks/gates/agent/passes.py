"""Spare the hook after a tool call its Python, when no feature watches for it.

The hook before leaves a pass in one of a few slots in the git directory: a line with the session's
id, the call's id, and a file to touch. The launcher honours it once, for a payload with both ids.
A pass that is missing, lost or overwritten only costs time.
"""

from __future__ import annotations

import os

from fdd_hooks.clients.event import BEFORE_TOOL
from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.context import HookContext
    from fdd_hooks.repo.checkout import Checkout

_SLOTS = '01234567'  # the launcher lists them too
_LONGEST_ID = 200


def update(hooks: list[HookContext]) -> None:
    team, *_ = hooks
    event, home = team.event, team.resolver.home
    if home is None or not _is_plain(event.session) or not _is_plain(event.call_id):
        return
    slot = _SLOTS[int(files.digest(event.session + event.call_id)[:8], 16) % len(_SLOTS)]
    if any(hook.leaves_work for hook in hooks):
        _withdraw(home, _SLOTS)  # the calls that run beside this one have work now
    elif event.name == BEFORE_TOOL and all(map(_earns_pass, hooks)):
        _issue(home, slot, team)
    else:
        _withdraw(home, slot)


def withdraw_all(hook: HookContext) -> None:
    if hook.resolver.home and not hook.resolver.is_personal:
        _withdraw(hook.resolver.home, _SLOTS)


def _is_plain(name: str) -> bool:
    """Whether JSON and the shell both spell it as it is."""
    letters = name.replace('-', '').replace('_', '')
    return len(name) <= _LONGEST_ID and letters.isascii() and letters.isalnum()


def _earns_pass(hook: HookContext) -> bool:
    is_quiet = hook.decision.verdict == 'allow' and not hook.decision.messages
    return is_quiet and not hook.needs_hook_after()


def _issue(home: Checkout, slot: str, hook: HookContext) -> None:
    stamp = hook.end_stamp.removeprefix(home.shared_state(''))
    line = f'{hook.event.session} {hook.event.call_id} {stamp}\n'
    files.overwrite_state(home.shared_state(f'idle/{slot}'), os.fsencode(line))


def _withdraw(home: Checkout, slots: str) -> None:
    for slot in slots:
        files.remove(home.shared_state(f'idle/{slot}'))
