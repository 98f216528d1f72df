"""Claude Code's transcripts: one for each session, and one for each of its sub-agents."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from fdd_hooks import clients
from fdd_hooks.clients.transcripts.records import (
    Header,
    OpenCalls,
    PastCall,
    Records,
    objects_at,
    payload,
    time_of,
)
from fdd_hooks.support.fast_json import object_at, text_at

if TYPE_CHECKING:
    from fdd_hooks.support.fast_json import JsonObject

NAME = 'claude'
_LONGEST_SLUG = 200  # a hash stands for the rest
_OWN_WORKTREE = re.compile(r'.*/\.claude/worktrees/[^/]+')  # it may have been removed since
_BOOKKEEPING = (
    *('api-request', 'atis-latch', 'attachment', 'call-started', 'cost-state', 'file-history'),
    *('last-prompt', 'progress', 'queue-operation', 'summary', 'system', 'tools-used'),
)


def find(roots: list[str]) -> Iterator[str]:
    slugs = tuple(_slug(root)[:_LONGEST_SLUG] for root in roots)
    for folder in Path(clients.user_folder(NAME), 'projects').glob('*'):
        if _slug(folder.name).startswith(slugs):
            yield from map(str, folder.rglob('*.jsonl'))


def _slug(path: str) -> str:
    """A run of dashes counts as one, since a character outside ASCII may give several."""
    return re.sub('[^A-Za-z0-9]+', '-', path)


def recognises(record: JsonObject) -> bool:
    return record.get('type') in ('user', 'assistant') and bool(object_at(record, 'message'))


def header(records: Records) -> Header:
    for record in records.opening():
        if folder := text_at(record, 'cwd'):
            worktree = _OWN_WORKTREE.match(folder)
            root = worktree[0] if worktree else ''
            return Header(text_at(record, 'sessionId'), folder, root, time_of(record))
    return Header()


def calls(records: Records) -> Iterator[PastCall]:
    waiting = OpenCalls()
    for record in records:
        if not recognises(record):
            if not text_at(record, 'type').startswith(_BOOKKEEPING):
                records.skipped['unknown_records'] += 1
            continue
        message = object_at(record, 'message')
        if record['type'] == 'user' and text_at(message, 'content'):  # a prompt
            yield from waiting.abandon()
        for block in objects_at(message, 'content'):
            if block.get('type') == 'tool_use':
                yield from waiting.add(text_at(block, 'id'), _started(record, block))
            elif call := waiting.pop(text_at(block, 'tool_use_id'), None):
                _finish(call, record, block)
                yield call
    yield from waiting.abandon()


def _started(record: JsonObject, use: JsonObject) -> PastCall:
    before = payload('PreToolUse', text_at(record, 'cwd'), text_at(use, 'name'), use.get('input'))
    return PastCall(time_of(record), before, text_at(record, 'gitBranch'))


def _finish(call: PastCall, record: JsonObject, block: JsonObject) -> None:
    result = object_at(record, 'toolUseResult')
    event = 'PostToolUseFailure' if block.get('is_error') else 'PostToolUse'
    call.after = {'hook_event_name': event, 'tool_response': result}
    path = text_at(object_at(call.before, 'tool_input'), 'file_path')
    if result.get('type') == 'create':
        call.originals[path] = None
    elif isinstance(result.get('originalFile'), str):
        call.originals[path] = result['originalFile']
