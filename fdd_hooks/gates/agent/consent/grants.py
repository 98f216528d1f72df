"""A yes that has not been used yet. It is good for one call, until the next turn starts."""

from __future__ import annotations

from fdd_hooks.gates.agent.consent import acts
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.gates.agent.session import Session
from fdd_hooks.gates.agent.topics import Marks, Record, Values


class Grant(Record):
    stopped: int  # when
    call: str
    questions: set[str]


TOPIC = 'grant'
_GRANTS = Values(TOPIC, Grant)
_USED = Values('used-grant', Grant, for_one_turn=True)
_FLAGS = Marks('grant-flags')
_KEY, _AWAITS_CALL, _TURN_ENDED = 'last', 'awaits a call', 'turn ended'


def give(session: Session, grant: Grant) -> bool:
    _FLAGS.mark(session, _AWAITS_CALL)
    return _GRANTS.write(session, _KEY, grant)


def exists(session: Session) -> bool:
    return _GRANTS.has(session, _KEY)


def clear(session: Session) -> None:
    _GRANTS.clear(session)
    _FLAGS.clear(session)


def note_call(session: Session) -> None:
    _FLAGS.remove(session, _AWAITS_CALL)


def awaits_first_call(session: Session) -> bool:
    return exists(session) and _FLAGS.has(session, _AWAITS_CALL)


def note_turn_end(session: Session) -> None:
    if exists(session):
        _FLAGS.mark(session, _TURN_ENDED)


def has_turn_ended(session: Session) -> bool:
    return _FLAGS.has(session, _TURN_ENDED)


def take(hook: HookContext) -> Grant | None:
    """If it answers all that this call asks. Of two calls at once, only one gets it."""
    session = hook.session
    topics = [_GRANTS, _USED] if hook.event.repeats_call else [_GRANTS]
    for topic in topics:
        grant = topic.read(session, _KEY)
        if grant and _answers(grant, hook) and topic.remove(session, _KEY):
            if not hook.event.repeats_call:  # Cursor sends an MCP call twice
                _USED.write(session, _KEY, grant)
            return grant
    return None


def _answers(grant: Grant, hook: HookContext) -> bool:
    questions = acts.question_keys(hook.decision.questions)
    return grant.call == acts.key(hook.call) and questions <= grant.questions
