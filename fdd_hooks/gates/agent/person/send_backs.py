"""Tell a hook's send-back from the person's prompt, in a client that delivers both alike."""

from __future__ import annotations

from fdd_hooks.clients import event as events
from fdd_hooks.clients import prompts
from fdd_hooks.gates.agent.topics import Values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.context import HookContext

_STATE = Values('send-back', str)
_STARTED, _TURN_ENDED, _OURS = 'started', 'turn ended', 'ours'


def note_boundary(hook: HookContext) -> None:
    if not hook.client.PROMPTS_AFTER_SEND_BACK:
        return
    session = hook.session
    if hook.event.name == events.SESSION_START:
        _STATE.clear(session)
        _STATE.write(session, _STARTED, '')
    # In an editor the client neither starts a session nor logs what is typed.
    elif hook.event.name == events.TURN_END and _STATE.has(session, _STARTED):
        _STATE.write(session, _TURN_ENDED, '')


def note_ours(hook: HookContext) -> None:
    if not hook.client.PROMPTS_AFTER_SEND_BACK:
        return
    _STATE.remove(hook.session, _OURS)
    if hook.decision.reasons:
        _STATE.write(hook.session, _OURS, prompts.fingerprint(hook.decision.reasons[0]))


def is_one(hook: HookContext) -> bool:
    if not hook.client.PROMPTS_AFTER_SEND_BACK or hook.event.is_replayed:
        return False
    if _STATE.read(hook.session, _OURS) == prompts.fingerprint(hook.event.prompt):
        return True
    from fdd_hooks.clients import prompt_sources

    turn_ended = _STATE.written_at(hook.session, _TURN_ENDED)
    return prompt_sources.is_send_back(hook.client.NAME, hook.event, turn_ended)
