"""One adapter per client: where its config lives, and how its payloads and replies are spelt."""

from __future__ import annotations

import sys

from fdd_hooks.gates.agent import event as events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from fdd_hooks.gates.agent.event import Decision, Event, Payload

    class Client(Protocol):
        NAME: str
        TITLE: str
        CONFIG: str  # the file that `fdd generate` merges our entries into
        SWITCHES: tuple[str, ...]  # other files that can turn the hooks off
        ALLOWS_COMMENTS: bool
        SKILLS: str  # the folder of the project's skills
        ROOT_VARIABLE: str | None
        TIMEOUT_UNIT: int  # how many of the config's units make a second
        HOOKS: dict[str, str | None]  # the events to register, each with its matcher
        TRUST: str  # what a person must do before the client runs the hooks
        PROMPTS_AFTER_SEND_BACK: bool  # it fires the prompt event after a blocked stop
        CONTEXT_LIMIT: int  # bytes of UTF-8 that reach the model whole

        def recognises(self, payload: Payload) -> bool: ...

        def translate(self, payload: Payload) -> Event | None:
            """None for an event that is not ours to judge."""

        def reply(self, event: Event, decision: Decision) -> Payload: ...


NAMES = ('claude', 'gemini', 'codex')

# Claude Code's names for the events, which Codex shares.
COMMON_EVENTS = {
    'SessionStart': events.SESSION_START,
    'UserPromptSubmit': events.TURN_START,
    'PreToolUse': events.BEFORE_TOOL,
    'PostToolUse': events.AFTER_TOOL,
    'Stop': events.TURN_END,
    'SessionEnd': events.SESSION_END,
}


def get(name: str) -> Client:
    module = f'{__name__}.{name}'
    __import__(module)
    return sys.modules[module]


def detect(payload: Payload) -> Client:
    """For a hook command that names no client. The first in NAMES has the plainest payloads."""
    return next((get(name) for name in NAMES[1:] if get(name).recognises(payload)), get(NAMES[0]))


def common_reply(event: Event, decision: Decision) -> Payload:
    """The reply that Claude Code and Codex both take. Codex runs the tool on any other key."""
    reply: Payload = {}
    specific = {}
    reason = '\n\n'.join(decision.reasons)
    if decision.verdict != 'allow' and event.name == events.BEFORE_TOOL:
        specific = {'permissionDecision': decision.verdict, 'permissionDecisionReason': reason}
    elif decision.verdict != 'allow':
        reply = {'decision': 'block', 'reason': reason}
    if decision.context:
        specific['additionalContext'] = '\n\n'.join(decision.context)
    if specific:
        reply['hookSpecificOutput'] = {
            'hookEventName': event.payload['hook_event_name'],
            **specific,
        }
    if decision.messages:
        reply['systemMessage'] = '\n'.join(decision.messages)
    return reply
