"""What a client's own records say of who wrote a prompt, where its payload does not."""

from __future__ import annotations

import os
import time

from fdd_hooks import clients
from fdd_hooks.support import json_lines
from fdd_hooks.support.fast_json import object_at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.event import Event

_CLAUDE_SOURCES = ('', 'user', 'sdk')  # the person's. Most releases send none
_CODEX_TRIGGERS = ('queue', 'goal', 'automation')  # not the person's
_LOG_SECONDS = 5  # how long Copilot's log may lag


def is_automatic(client: str, event: Event) -> bool:
    """It was scheduled or queued. False where nothing tells."""
    if client == 'claude':
        return text_at(event.payload, 'source') not in _CLAUDE_SOURCES or _was_fired(event)
    if client == 'codex':
        return _turn_trigger(event).startswith(_CODEX_TRIGGERS)
    return False


def is_send_back(client: str, event: Event, turn_ended: int | None) -> bool:
    """Some hook refused the end of a turn. `turn_ended` is in nanoseconds."""
    if client == 'copilot':
        return _was_stop_blocked(event, turn_ended)
    if client == 'gemini' and turn_ended:
        return _has_no_typing_since(event, turn_ended)
    return False


def typed_in_mid_turn(client: str, event: Event) -> str:
    """What the person has typed while a call ran, if the model has yet to get it."""
    if client != 'claude':
        return ''
    transcript = text_at(event.payload, 'transcript_path')
    for record in json_lines.holding(transcript, 'queue-operation'):
        return text_at(record, 'content') if record.get('operation') == 'enqueue' else ''
    return ''


def _was_fired(event: Event) -> bool:
    """Claude Code notes a scheduled task just before its prompt."""
    transcript = text_at(event.payload, 'transcript_path')
    for record in json_lines.holding(transcript, 'parentUuid'):  # those of the conversation
        return record.get('subtype') == 'scheduled_task_fire'
    return False


def _turn_trigger(event: Event) -> str:
    transcript = text_at(event.payload, 'transcript_path')
    for record in json_lines.holding(transcript, 'turn_attribution'):
        turn = object_at(object_at(record, 'payload'), 'turn_attribution')
        if turn.get('turn_id') == event.payload.get('turn_id'):
            return text_at(turn, 'turn_trigger')
        break
    return ''


def _was_stop_blocked(event: Event, turn_ended: int | None) -> bool:
    """Copilot records what each hook answered. While that is unknown, the person is not heard."""
    folder = os.path.join(clients.user_folder('copilot'), 'session-state', event.session)
    log = os.path.join(folder, 'events.jsonl')
    deadline = time.monotonic() + _LOG_SECONDS
    while turn_ended and _lags(log, event):
        if time.monotonic() > deadline:
            return True
        time.sleep(0.05)
    for record in json_lines.holding(log, 'hook.end'):
        hook = object_at(record, 'data')
        if hook.get('hookType') == 'agentStop':
            reason = text_at(object_at(hook, 'output'), 'reason').strip()
            return bool(reason) and reason in event.prompt
    return False


def _lags(log: str, event: Event) -> bool:
    """Copilot writes it in the background, so on a busy disk it may lack this hook's own start."""
    newest = next(json_lines.holding(log, 'hook.start'), {})
    written, sent = json_lines.time_of(newest), json_lines.time_of(event.payload)
    return written is not None and sent is not None and written < sent


def _has_no_typing_since(event: Event, moment: int) -> bool:
    """Gemini CLI's terminal logs each prompt that is typed. A headless run takes only one."""
    transcript = text_at(event.payload, 'transcript_path')
    chats = os.path.dirname(transcript)
    if os.path.basename(chats) != 'chats' or not _has_content(transcript):
        return False
    try:
        return os.stat(os.path.join(os.path.dirname(chats), 'logs.json')).st_mtime_ns < moment
    except OSError:
        return True


def _has_content(path: str) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0
