"""The warnings and questions that came before a call, which the turn's end need not repeat."""

from __future__ import annotations

from fdd_hooks.gates.agent.topics import Marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from fdd_hooks.gates.agent.session import Session
    from fdd_hooks.model import Finding

_RAISED = Marks('raised', for_one_turn=True)
_ALLOWED = Marks('allowed', for_one_turn=True)


def note(session: Session, found: list[Finding]) -> None:
    for finding in found:
        if finding.action in ('ask', 'warn') and finding.path:
            _RAISED.mark(session, _key(finding))


def was_raised(session: Session, finding: Finding) -> bool:
    return _RAISED.has(session, _key(finding))


def note_allowed(session: Session, found: Iterable[Finding]) -> None:
    for finding in found:
        _ALLOWED.mark(session, _key(finding))


def was_allowed(session: Session, finding: Finding) -> bool:
    return finding.action == 'ask' and _ALLOWED.has(session, _key(finding))


def _key(finding: Finding) -> str:
    return f'{finding.pit.id} {finding.path}'
