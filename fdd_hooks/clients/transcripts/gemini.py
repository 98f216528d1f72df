"""Gemini CLI's transcripts, in two forms: one document, or lines that repeat a changed record."""

from __future__ import annotations

import hashlib
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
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
    text_of,
    time_of,
)
from fdd_hooks.support import fast_json, files, text
from fdd_hooks.support.errors import FddError
from fdd_hooks.support.fast_json import object_at, text_at

if TYPE_CHECKING:
    from fdd_hooks.support.fast_json import JsonObject

NAME = 'gemini'
_TYPES = ('user', 'gemini', 'info', 'warning', 'error')
_ENDINGS = ('success', 'error', 'cancelled')
_REMEMBERED_CALLS = 200
_PATH_KEYS = ('file_path', 'dir_path', 'absolute_path')
_ABSOLUTE_PATH = re.compile(r'(?<![\w.])(?:/|[A-Za-z]:[/\\])[^\s\'";|&<>]{1,1000}')


def find(roots: list[str]) -> Iterator[str]:
    hashes = list(map(_hash, roots))  # earlier releases name a project's folder so
    for project in Path(clients.user_folder(NAME), '.gemini/tmp').glob('*'):
        is_ours = any(folder.startswith(tuple(roots)) for folder in _folders_of(project))
        if is_ours or project.name in hashes:
            for ending in ('json', 'jsonl'):
                yield from map(str, project.glob(f'chats/**/*.{ending}'))


def recognises(record: JsonObject) -> bool:
    return 'projectHash' in record or record.get('type') == 'gemini'


def header(records: Records) -> Header:
    first = next(records.opening(), {})
    path = Path(records.path).absolute()
    is_sub_agent = first.get('kind') == 'subagent'
    session = path.parent.name if is_sub_agent else text_at(first, 'sessionId')
    folders = (_folders_of(each.parent) for each in path.parents if each.name == 'chats')
    folder = next(chain(*folders), '') or _by_hash(records, text_at(first, 'projectHash'))
    return Header(session, folder, time=time_of(first, 'startTime'), is_sub_agent=is_sub_agent)


def _folders_of(project: Path) -> list[str]:
    if folder := text.decode(files.read(str(project / '.project_root')) or b'').strip():
        return [folder]
    try:
        listing = fast_json.loads(files.read(str(project.parent.parent / 'projects.json')) or b'')
    except FddError:
        return []
    return [path for path, name in object_at(listing, 'projects').items() if name == project.name]


def _by_hash(records: Records, digest: str) -> str:
    """A transcript holds only the hash of its folder, which a path in some call may reveal."""
    for path in _paths_named(records):
        for folder in map(str, (path, *path.parents)):
            if digest in (_hash(folder), _hash(folder.lower())):
                return folder
    return ''


def _paths_named(records: Records) -> Iterator[PurePath]:
    yield Path.cwd()
    for call in calls(records):
        arguments = object_at(call.before, 'tool_input')
        named = [text_at(arguments, key)[:4096] for key in _PATH_KEYS]
        named += _ABSOLUTE_PATH.findall(text_at(arguments, 'command'))
        for name in named:
            yield PureWindowsPath(name) if name[1:2] == ':' else PurePosixPath(name)


def _hash(folder: str) -> str:
    return hashlib.sha256(text.encode(folder)).hexdigest()


def _messages(records: Records) -> Iterator[JsonObject]:
    for record in records:
        yield record
        yield from objects_at(record, 'messages')


def calls(records: Records) -> Iterator[PastCall]:
    waiting = OpenCalls()
    given: deque[str] = deque(maxlen=_REMEMBERED_CALLS)
    is_sub_agent = False
    for record in _messages(records):
        is_sub_agent |= record.get('kind') == 'subagent'
        is_change = any(key.startswith('$') for key in record)
        if not (is_change or recognises(record) or record.get('type') in _TYPES):
            records.skipped['unknown_records'] += 1
        if record.get('type') == 'user' and not is_sub_agent:
            words = text_of(record, 'displayContent') or text_of(record, 'content')  # as typed
            if words and not words.startswith('<session_context>'):
                yield prompt(record, words, is_notice=False, event='BeforeAgent')
        for number, use in enumerate(objects_at(record, 'toolCalls')):
            key = f'{text_at(record, "id")} {text_at(use, "id") or number}'
            if key in given:
                continue
            waiting.pop(key, None)
            before = payload('BeforeTool', '', text_at(use, 'name'), object_at(use, 'args'))
            call = PastCall(time_of(record), before, id=key)
            if use.get('status') in _ENDINGS:
                given.append(key)
                yield _finished(call, use)
            else:
                yield from waiting.add(key, call)
    yield from waiting.abandon()


def _finished(call: PastCall, use: JsonObject) -> PastCall:
    replies = [object_at(part, 'functionResponse') for part in objects_at(use, 'result')]
    output = '\n'.join(text_at(object_at(reply, 'response'), 'output') for reply in replies)
    result = {'llmContent': output, 'error': use['status'] != 'success'}
    call.after = {'hook_event_name': 'AfterTool', 'tool_response': result}
    call.output = output
    shown = object_at(use, 'resultDisplay')
    if (path := text_at(shown, 'filePath')) and 'originalContent' in shown:
        call.before['tool_input']['file_path'] = path  # Gemini CLI may have corrected it
        is_new = shown.get('isNewFile') or shown['originalContent'] is None
        call.originals[path] = None if is_new else text_at(shown, 'originalContent')
    return call
