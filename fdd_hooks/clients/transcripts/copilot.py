"""Copilot CLI's transcripts: one for each session, with its sub-agents inside."""

from __future__ import annotations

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
    prompt,
    time_of,
)
from fdd_hooks.support.fast_json import object_at, text_at

if TYPE_CHECKING:
    from fdd_hooks.support.fast_json import JsonObject

NAME = 'copilot'
_TYPES = ('session.', 'user.', 'assistant.', 'tool.', 'hook.', 'system.', 'subagent.', 'abort')
# The transcript has its own names for the tools, and the hooks get Claude Code's.
_HOOK_NAMES = {
    **dict.fromkeys(('bash', 'powershell'), 'Bash'),
    **dict.fromkeys(('edit', 'str_replace_editor', 'apply_patch'), 'Edit'),
    **dict.fromkeys(('grep', 'rg'), 'Grep'),
    'view': 'Read',
    'create': 'Write',
    'glob': 'Glob',
    'web_fetch': 'WebFetch',
    'web_search': 'WebSearch',
    'task': 'Agent',
}


def find(roots: list[str]) -> Iterator[str]:
    return map(str, Path(clients.user_folder(NAME)).glob('session-state/*/events.jsonl'))


def recognises(record: JsonObject) -> bool:
    return text_at(record, 'type').startswith(_TYPES) and 'data' in record


def header(records: Records) -> Header:
    for record in records.opening():
        if context := _context(record):
            session = text_at(object_at(record, 'data'), 'sessionId')
            folder, root = text_at(context, 'cwd'), text_at(context, 'gitRoot')
            return Header(session, folder or root, root, time_of(record))
    return Header()


def calls(records: Records) -> Iterator[PastCall]:
    waiting = OpenCalls()
    context: JsonObject = {}
    for record in records:
        name, data = text_at(record, 'type'), object_at(record, 'data')
        context = _context(record) or context
        if name == 'tool.execution_start':
            tool = text_at(data, 'toolName')
            cwd, arguments = text_at(context, 'cwd'), data.get('arguments')
            before = payload('PreToolUse', cwd, _HOOK_NAMES.get(tool, tool), arguments)
            call = PastCall(time_of(record), before, text_at(context, 'branch'))
            call.id = text_at(data, 'toolCallId')
            yield from waiting.add(call.id, call)
        elif name == 'user.message' and not record.get('agentId'):  # else it is to a sub-agent
            is_notice = data.get('source', 'user') != 'user'
            yield prompt(record, text_at(data, 'content'), is_notice=is_notice)
        elif name == 'tool.execution_complete' and text_at(data, 'toolCallId') in waiting:
            yield _finished(waiting.pop(text_at(data, 'toolCallId')), data)
        elif name == 'abort':
            yield from waiting.abandon()
        elif not recognises(record):
            records.skipped['unknown_records'] += 1
    yield from waiting.abandon()


def _context(record: JsonObject) -> JsonObject:
    name, data = text_at(record, 'type'), object_at(record, 'data')
    if name == 'session.context_changed':
        return data
    return object_at(data, 'context') if name in ('session.start', 'session.resume') else {}


def _finished(call: PastCall, data: JsonObject) -> PastCall:
    output = text_at(object_at(data, 'result'), 'content')
    code = object_at(data, 'shellExecution').get('exitCode')
    if code is not None:  # as the hook is told it, even where the output was cut
        output += f'\n<completed with exit code {code}>'
    outcome = 'success' if data.get('success') else 'failure'
    result = {'result_type': outcome, 'text_result_for_llm': output}
    call.after = {'hook_event_name': 'PostToolUse', 'tool_result': result}
    call.output = output
    for edit in objects_at(data, 'fileEdits'):
        if edit.get('kind') == 'create':
            call.originals[text_at(edit, 'path')] = None
    return call
