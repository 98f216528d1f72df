"""Codex's transcripts: one for each session, and one for each of its sub-agents.

A command, a patch or an MCP call that ran leaves an item. Any other call, as one that a hook
denied, is there only as the model asked for it.
"""

from __future__ import annotations

import ntpath
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from fdd_hooks import clients
from fdd_hooks.clients.transcripts import codex_requests
from fdd_hooks.clients.transcripts.records import (
    Header,
    PastCall,
    Records,
    payload,
    prompt,
    text_of,
    time_of,
)
from fdd_hooks.support import text
from fdd_hooks.support.fast_json import list_at, object_at, text_at

if TYPE_CHECKING:
    from fdd_hooks.support.fast_json import JsonObject

NAME = 'codex'
_TYPES = (
    *('session_meta', 'turn_context', 'event_msg', 'response_item', 'compacted', 'world_state'),
    *('token_usage_record', 'inter_agent_communication_metadata'),
)
_DENIED = 'blocked by PreToolUse hook'
_EXIT_CODE = re.compile(
    r'(?:^Exit code: |^Process exited with code |"exit_code": ?)(-?\d{1,9})', re.M
)
_FILE_URL = re.compile(r'^file://(/(?=[A-Za-z]:))?')
_MOST_OPEN_REQUESTS = 100


def find(roots: list[str]) -> Iterator[str]:
    for name in ('sessions', 'archived_sessions'):
        yield from map(str, Path(clients.user_folder(NAME), name).rglob('*.jsonl'))


def recognises(record: JsonObject) -> bool:
    return record.get('type') in _TYPES and 'payload' in record


def header(records: Records) -> Header:
    for record in records.opening():
        about = object_at(record, 'payload')
        if folder := text_at(about, 'cwd'):
            session = text_at(about, 'session_id') or text_at(about, 'id')
            return Header(session, folder, time=time_of(record), is_sub_agent=_is_sub_agent(about))
    return Header()


def _is_sub_agent(about: JsonObject) -> bool:
    return 'subagent' in object_at(about, 'source')


def calls(records: Records) -> Iterator[PastCall]:
    thread = _Thread(records)
    for record in records:
        if recognises(record):
            yield from thread.read(record)
        else:
            records.skipped['unknown_records'] += 1
    for request in thread.requests.values():
        yield from thread.without_item(request, None)


@dataclass
class _Request:
    """One tool call of the model, which may be a script that makes several."""

    id: str
    time: float
    left: list[codex_requests.Wanted]  # those that have no item yet


@dataclass
class _Thread:
    records: Records
    cwd: str = ''
    branch: str = ''
    own_start: int = 0  # a sub-agent's transcript opens with a copy of its parent's
    is_sub_agent: bool = False
    has_items: bool = False  # older releases write none
    requests: dict[str, _Request] = field(default_factory=dict)

    def read(self, record: JsonObject) -> Iterator[PastCall]:
        body, ordinal = object_at(record, 'payload'), record.get('ordinal')
        name = text_at(body, 'type')
        if isinstance(ordinal, int) and ordinal < self.own_start:
            return
        if record['type'] in ('session_meta', 'turn_context'):
            self._settle_in(body)
        elif (words := _prompt_in(body)) is not None:
            self.has_items |= name == 'item_completed'
            if not self.is_sub_agent:
                yield prompt(record, words, is_notice=False)
        elif name == 'item_completed':
            self.has_items = True
            yield from self._of_item(object_at(body, 'item'), time_of(record))
        elif name in ('function_call', 'custom_tool_call'):
            if len(self.requests) >= _MOST_OPEN_REQUESTS:
                yield from self.without_item(self.requests.pop(next(iter(self.requests))), None)
            wanted = codex_requests.read(body)
            call_id = text_at(body, 'call_id')
            self.requests[call_id] = _Request(call_id, time_of(record), wanted)
        elif name.endswith('_call_output') and text_at(body, 'call_id') in self.requests:
            output = text_of(body, 'output')
            yield from self.without_item(self.requests.pop(text_at(body, 'call_id')), output)

    def without_item(self, request: _Request, output: str | None) -> Iterator[PastCall]:
        """An item may yet come for a command that is still running."""
        failures = 1 if output is None else _failures(output)
        for wanted in request.left:
            if self.has_items and wanted.leaves_item():
                if not failures:
                    continue
                failures -= 1
            if wanted.arguments is None:
                self.records.skipped['unjudged_calls'] += 1
                continue
            call = self._call(request.time, wanted)
            call.id, call.output = request.id, output or ''
            if output is not None and not _failures(output):
                code = _EXIT_CODE.search(output)
                if code or wanted.tool != 'Bash':
                    call.after = _after(int(code[1]) if code else 0)
            yield call

    def _settle_in(self, body: JsonObject) -> None:
        self.cwd = text_at(body, 'cwd') or self.cwd
        self.is_sub_agent |= _is_sub_agent(body)
        self.branch = text_at(object_at(body, 'git'), 'branch') or self.branch
        if isinstance(body.get('subagent_history_start_ordinal'), int):
            self.own_start = body['subagent_history_start_ordinal']

    def _of_item(self, item: JsonObject, time: float) -> Iterator[PastCall]:
        wanted = _as_wanted(item)
        if wanted is None:
            return
        self._tick_off(wanted)
        call = self._call(time, wanted)
        call.id, call.output = text_at(item, 'id'), text_at(item, 'aggregated_output')
        call.after = _after(item.get('exit_code') or int(item.get('status') != 'completed'))
        for path, change in _changes(item):
            if change.get('type') in ('add', 'delete'):
                is_new = change['type'] == 'add'
                call.originals[path] = None if is_new else text_at(change, 'content')
        yield call

    def _tick_off(self, done: codex_requests.Wanted) -> None:
        for request in self.requests.values():
            alike = [each for each in request.left if each.is_like(done)]
            if alike:
                request.left.remove(min(alike, key=lambda each: each.arguments is None))
                return

    def _call(self, time: float, wanted: codex_requests.Wanted) -> PastCall:
        join = ntpath.join if self.cwd[1:2] == ':' else posixpath.join
        cwd = join(self.cwd, wanted.folder) if wanted.folder else self.cwd
        return PastCall(
            time, payload('PreToolUse', cwd, wanted.tool, wanted.arguments), self.branch
        )


def _prompt_in(body: JsonObject) -> str | None:
    if body.get('type') == 'user_message':
        return text_at(body, 'message')
    item = object_at(body, 'item')
    return text_of(item, 'content') if item.get('type') == 'UserMessage' else None


def _failures(output: str) -> int:
    """How many calls of a request did not get as far as an item."""
    has_failed = output.startswith(('Script failed', 'apply_patch verification failed'))
    return output.count(_DENIED) or int(has_failed)


def _after(code: object) -> JsonObject:
    return {'hook_event_name': 'PostToolUse', 'tool_response': f'Exit code: {code}'}


def _as_wanted(item: JsonObject) -> codex_requests.Wanted | None:
    name = item.get('type')
    if name == 'CommandExecution' and item.get('source') != 'user_shell':
        line = codex_requests.line_of(list_at(item, 'command')) or text_at(item, 'command')
        folder = unquote(_FILE_URL.sub('', text_at(item, 'cwd')))
        return codex_requests.Wanted('Bash', {'command': line}, folder)
    if name == 'FileChange':
        lines = [line for path, change in _changes(item) for line in _as_patch(path, change)]
        return codex_requests.Wanted('apply_patch', {'command': '\n'.join(lines)})
    if name == 'McpToolCall':
        tool = re.sub(r'\W', '_', f'mcp__{text_at(item, "server")}__{text_at(item, "tool")}')
        return codex_requests.Wanted(tool, object_at(item, 'arguments'))
    return None


def _changes(item: JsonObject) -> list[tuple[str, JsonObject]]:
    changes = object_at(item, 'changes')
    return [(path, object_at(changes, path)) for path in changes]


def _as_patch(path: str, change: JsonObject) -> Iterator[str]:
    if change.get('type') == 'add':
        yield f'*** Add File: {path}'
        yield from (f'+{line}' for line in text.lines(text_at(change, 'content')))
    elif change.get('type') == 'delete':
        yield f'*** Delete File: {path}'
    else:
        yield f'*** Update File: {path}'
        if target := text_at(change, 'move_path'):
            yield f'*** Move to: {target}'
        for line in text.lines(text_at(change, 'unified_diff')):
            if not line.startswith('\\'):
                yield '@@' if line.startswith('@@') else line
