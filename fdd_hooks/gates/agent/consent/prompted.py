"""A yes at the client's own prompt covers further edits of that file under that pit, for a turn."""

from __future__ import annotations

import os
from collections.abc import Iterator

from fdd_hooks.clients.event import Question
from fdd_hooks.gates.agent.consent import acts
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.gates.agent.topics import Marks, Record, Values
from fdd_hooks.model import Finding


class _Asked(Record):
    covers: list[str]


_ASKED = Values('prompted', _Asked, for_one_turn=True)  # by call
_COVERED = Marks('covered', for_one_turn=True)
TOPIC = _ASKED.name


def note_question(hook: HookContext) -> None:
    covers = [key for each in hook.decision.questions for key in _keys(hook.call, each)]
    _ASKED.write(hook.session, acts.key(hook.call), _Asked(covers=list(filter(None, covers))))


def note_yes(hook: HookContext) -> bool:
    """After a call. No event tells of the answer, but only a yes lets the call run."""
    session = hook.session
    if not _ASKED.has_any(session):
        return False
    call = acts.key(hook.call)
    asked = _ASKED.read(session, call)
    if not asked or not _ASKED.remove(session, call) or not hook.event.succeeded:
        return False
    for key in asked.covers:
        _COVERED.mark(session, key)
    return True


def is_covered(hook: HookContext, question: Question) -> bool:
    if not _COVERED.has_any(hook.session):
        return False
    return all(key and _COVERED.has(hook.session, key) for key in _keys(hook.call, question))


def _keys(call: ToolCall, question: Question) -> list[str]:
    """One for each pit and file. It is empty for what is no edit, as a command or a removal."""
    if question.findings:
        return [_key_of_finding(call, finding) for finding in question.findings]
    if not question.reason.startswith('fdd: this '):  # as the self-guard's do, which name the file
        return ['']
    keys = []
    for path, is_removed in _written(call):
        if os.path.basename(path) in question.reason:
            keys.append('' if is_removed else f'self-guard {path}')
    return keys or ['']


def _key_of_finding(call: ToolCall, finding: Finding) -> str:
    if finding.path is None or finding.command:
        return ''
    for effects in call.effects():
        if effects.book.checkout.root == finding.root and finding.path in effects.writes:
            path, content = effects.writes[finding.path]
            return f'pit {finding.pit.id} {path}' if content else ''
    return ''


def _written(call: ToolCall) -> Iterator[tuple[str, bool]]:
    """Each file, in a checkout or not, and whether it is removed."""
    for edit in call.event.edits:
        yield call.resolver.absolute(edit.path), edit.deletes
    for write in call.reading.writes if call.reading else ():
        yield write.path, write.op == 'delete'
