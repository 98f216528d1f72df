"""The warnings and questions that came before a call, which the turn's end need not repeat."""

from __future__ import annotations

from fdd_hooks.gates.agent.topics import Marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.session import Session
    from fdd_hooks.model import Finding

_RAISED = Marks('raised', for_one_turn=True)


def note(session: Session, found: list[Finding]) -> None:
    for finding in found:
        if finding.action in ('ask', 'warn') and finding.path:
            _RAISED.mark(session, _key(finding))


def was_raised(session: Session, finding: Finding) -> bool:
    return _RAISED.has(session, _key(finding))


def forget(session: Session, finding: Finding) -> None:
    _RAISED.remove(session, _key(finding))


def _key(finding: Finding) -> str:
    """A yes to an edit covers further edits of the file, but not its removal."""
    is_removal = finding.detail.removeprefix('would be ') == 'deleted'
    return f'{finding.pit.id} {finding.path} {is_removal}'
