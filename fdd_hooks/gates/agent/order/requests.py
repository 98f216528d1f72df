"""Which of the pits' words the person has asked for. No prompt is kept."""

from __future__ import annotations

from fdd_hooks.gates.agent.topics import Marks
from fdd_hooks.kinds.shared import order
from fdd_hooks.kinds.shared.order import Precondition

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.session import Session
    from fdd_hooks.model import Trigger
    from fdd_hooks.pits.rulebook import Rulebook

# Not for one turn, since a prompt that is not the person's starts a turn too.
_IN_LATEST_PROMPT = Marks('asked-last')
_IN_ANY_PROMPT = Marks('asked-ever')

LATEST_TOPIC = _IN_LATEST_PROMPT.name


def listed_words(book: Rulebook) -> list[str]:
    """On any branch, since the turn may switch."""

    def look() -> list[str]:
        triggers = [trigger for _, trigger in book.numbered_triggers()]
        return sorted({word for each in triggers for word in each.read(Precondition.unless_asked)})

    return book.derived('words to ask for', look)


def end_latest(session: Session) -> None:
    _IN_LATEST_PROMPT.clear(session)


def take_back(session: Session, word: str) -> None:
    _IN_LATEST_PROMPT.remove(session, word.casefold())


def record(session: Session, words: list[str]) -> None:
    for word in words:
        _IN_LATEST_PROMPT.mark(session, word.casefold())
        _IN_ANY_PROMPT.mark(session, word.casefold())


def was_asked(session: Session, trigger: Trigger) -> bool:
    marks = _IN_ANY_PROMPT if order.holds_for_session(trigger) else _IN_LATEST_PROMPT
    words = trigger.read(Precondition.unless_asked)
    return any(marks.has(session, word.casefold()) for word in words)
