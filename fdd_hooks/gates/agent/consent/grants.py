"""A yes that has not been used yet. It is good for one call, until its turn ends."""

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
_IN_MID_TURN = Marks('grant-in-mid-turn')  # until the next call starts
_KEY = 'last'


def give(session: Session, grant: Grant, *, is_in_mid_turn: bool) -> bool:
    if is_in_mid_turn:
        _IN_MID_TURN.mark(session, _KEY)
    return _GRANTS.write(session, _KEY, grant)


def exists(session: Session) -> bool:
    return _GRANTS.has(session, _KEY)


def clear(session: Session) -> None:
    _GRANTS.clear(session)
    _IN_MID_TURN.clear(session)


def drop_doubt(session: Session) -> None:
    """No command that was running can have sent the reply."""
    _IN_MID_TURN.clear(session)


def came_during_call(session: Session) -> bool:
    """After a call. If none has started since the reply, this one ran all the while."""
    return exists(session) and _IN_MID_TURN.has(session, _KEY)


def take(hook: HookContext) -> Grant | None:
    """If it answers all that this call asks. Of two calls at once, only one gets it."""
    session = hook.session
    topics = [_GRANTS, _USED] if hook.event.repeats_call else [_GRANTS]
    for topic in topics:
        grant = topic.read(session, _KEY)
        if grant and _answers(grant, hook) and topic.remove(session, _KEY):
            if not hook.event.repeats_call:  # a client may send one call twice
                _USED.write(session, _KEY, grant)
            return grant
    return None


def _answers(grant: Grant, hook: HookContext) -> bool:
    questions = acts.question_keys(hook.decision.questions)
    return grant.call == acts.key(hook.call) and questions <= grant.questions
