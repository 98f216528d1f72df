"""Spare the hook after a tool call its Python, when the hook before knows that it has no work.

That hook leaves a pass in one of a few slots in the git directory: a line with the session's id,
the call's id, and a file to touch. The launcher honours it once, for a payload with both ids.
A pass that is missing, lost or overwritten only costs time.
"""

from __future__ import annotations

import os

from fdd_hooks.clients import event as events
from fdd_hooks.pits.cache import judges_all
from fdd_hooks.support import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.context import HookContext
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects
    from fdd_hooks.repo.checkout import Checkout

_SLOTS = '01234567'  # the launcher lists them too
_LONGEST_ID = 200


def update_passes(hooks: list[HookContext]) -> None:
    """The first hook is the team's."""
    event, home = hooks[0].event, hooks[0].resolver.home
    if home is None or not _is_plain(event.session) or not _is_plain(event.call_id):
        return
    slot = _SLOTS[int(files.digest(event.session + event.call_id)[:8], 16) % len(_SLOTS)]
    if any(hook.leaves_work or hook.session.has_held_notes() for hook in hooks):
        _withdraw(home, _SLOTS)  # the calls that run beside this one have work now
    elif event.name == events.BEFORE_TOOL and all(map(_is_idle_afterwards, hooks)):
        _issue(home, slot, hooks[0])
    else:
        _withdraw(home, slot)


def _is_plain(name: str) -> bool:
    """Whether JSON and the shell both spell it as it is."""
    letters = name.replace('-', '').replace('_', '')
    return len(name) <= _LONGEST_ID and letters.isascii() and letters.isalnum()


def _is_idle_afterwards(hook: HookContext) -> bool:
    """Each step of `lifecycle` that acts after a call has its line here."""
    decision, event, call = hook.decision, hook.event, hook.call
    if judges_all():
        return False
    if decision.verdict != 'allow' or decision.messages or event.starts_sub_agent:
        return False
    if call.gave_up or call.needs_recording():
        return False
    for book in hook.resolver.books.values():
        if event.may_find_files() and book.watches('touched'):
            return False
        if any(events.AFTER_TOOL in script['events'] for script in book.script_hooks):
            return False
    return not any(_has_work_in(hook, effects) for effects in call.effects())


def _has_work_in(hook: HookContext, effects: PredictedEffects) -> bool:
    if effects.may_change_rules():  # a pit that it breaks is reported at once
        return True
    if hook.resolver.is_personal:  # a pass can stamp the end of only the team's claims
        return bool(effects.writes and effects.book.kinds)
    # A file that is gone has no time to compare with that stamp.
    return any(content is None for _, content in effects.writes.values())


def _issue(home: Checkout, slot: str, hook: HookContext) -> None:
    stamp = hook.end_stamp.removeprefix(home.shared_state(''))
    line = f'{hook.event.session} {hook.event.call_id} {stamp}\n'
    files.overwrite_state(home.shared_state(f'idle/{slot}'), os.fsencode(line))


def _withdraw(home: Checkout, slots: str) -> None:
    for slot in slots:
        files.remove(home.shared_state(f'idle/{slot}'))
