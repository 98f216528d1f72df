"""What a person says yes to: one call, and the questions that it raised."""

from __future__ import annotations

import hashlib
import json
import os

from fdd_hooks.clients.event import Edit, Question
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.model import Finding
from fdd_hooks.support import masking, text

_LONGEST_SHOWN = 2000
_MOST_PATHS = 8


def key(call: ToolCall) -> str:
    """The same when the call is repeated, whatever the model calls it or how long it waits."""
    event = call.event
    if event.command is not None:
        return _digest([call.resolver.real(call.resolver.cwd), event.command.strip()])
    if event.edits and all(edit.content or edit.hunks or edit.deletes for edit in event.edits):
        return _digest([_parts(call, edit) for edit in event.edits])
    if event.tool == 'read':
        return _digest([_real(call, path) for path in event.paths])
    return _digest([event.client_tool.removeprefix('MCP:'), event.arguments])


def question_keys(questions: list[Question]) -> set[str]:
    keys: set[str] = set()
    for question in questions:
        keys.update(map(finding_key, question.findings))
        if not question.findings:
            keys.add(_digest(question.script or question.reason))
    return keys


def finding_key(finding: Finding) -> str:
    # A client may name one MCP call in two ways.
    detail = '' if finding.tool else finding.detail
    return _digest([finding.root, finding.pit.id, finding.trigger.index, finding.path, detail])


def described(call: ToolCall) -> str:
    event = call.event
    if event.command is not None:
        words = event.command.strip()
    elif event.edits:
        words = f'an edit of {_listed(call, [edit.path for edit in event.edits])}'
    elif event.paths:
        words = f'a {event.tool} of {_listed(call, event.paths)}'
    else:
        words = f'a call of {event.client_tool}'
    return text.printable(masking.quote(words, _LONGEST_SHOWN))


def _parts(call: ToolCall, edit: Edit) -> list[object]:
    path = _real(call, edit.path)
    return [path, edit.moved_from, edit.deletes, edit.content, edit.hunks, edit.replaces_all]


def _listed(call: ToolCall, paths: list[str]) -> str:
    start = os.path.join(call.resolver.real(call.resolver.cwd), '')
    names = [_real(call, path).removeprefix(start) for path in paths]
    if len(names) > _MOST_PATHS:
        names[_MOST_PATHS:] = [f'and {len(names) - _MOST_PATHS} more']
    return ', '.join(names)


def _real(call: ToolCall, path: str) -> str:
    return call.resolver.real(call.resolver.absolute(path))


def _digest(value: object) -> str:
    """One that an agent cannot make another call share."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
