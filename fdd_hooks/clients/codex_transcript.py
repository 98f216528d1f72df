"""How a shell command ended, which Codex writes to its transcript and leaves out of the payload."""

from __future__ import annotations

import os
import time

from fdd_hooks.support import json_lines
from fdd_hooks.support.fast_json import object_at

_PAUSES = (0, 0.02, 0.1, 0.4)  # Codex does not wait for the record before it starts the hook


def exit_code(transcript: str, call_id: str) -> int | None:
    """None where it is not on record, as with `codex exec --ephemeral`."""
    if not call_id or not os.path.isfile(transcript):
        return None
    for pause in _PAUSES:
        time.sleep(pause)
        code = _recorded(transcript, call_id)
        if code is not None:
            return code
    return None


def end_time(transcript: str, call_id: str) -> int | None:
    for record in json_lines.holding(transcript, call_id):
        payload = object_at(record, 'payload')
        is_end = payload.get('type') == 'item_completed'
        if is_end and object_at(payload, 'item').get('id') == call_id:
            return json_lines.time_of(record)
    return None


def _recorded(transcript: str, call_id: str) -> int | None:
    for record in json_lines.holding(transcript, call_id):
        item = object_at(object_at(record, 'payload'), 'item')
        code = item.get('exit_code')
        if item.get('id') == call_id and isinstance(code, int):
            return code
    return None
