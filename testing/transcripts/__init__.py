"""A real transcript of each client, recorded in `/repo`, and a writer of Claude Code's."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

CLIENTS = ('claude', 'codex', 'copilot', 'gemini')


def sample(client: str) -> Path:
    """Two commands, a read, an edit, a denied command, an MCP call and an interrupted command."""
    return Path(__file__).with_name(f'{client}.jsonl')


def say(words: str, **marks: object) -> list[Any]:
    return [{'type': 'user', 'message': {'content': words}, **marks}]


def call(
    tool: str, *, id: str = 'call', fails: bool = False, result: object = None, **given: object
) -> list[Any]:
    """A call's two records. They get their folder and time from `write`."""
    use = {'type': 'tool_use', 'id': id, 'name': tool, 'input': given}
    reply = {'type': 'tool_result', 'tool_use_id': id, 'is_error': fails}
    return [
        {'type': 'assistant', 'message': {'content': [use]}},
        {'type': 'user', 'message': {'content': [reply]}, 'toolUseResult': result},
    ]


def write(path: Path, folder: Path | str, calls: Iterable[list[Any]], **fields: object) -> str:
    common = {'cwd': str(folder), 'sessionId': path.stem, 'timestamp': '2020-01-02T03:04:05Z'}
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open('w') as file:
        for records in calls:
            file.writelines(f'{json.dumps(common | fields | record)}\n' for record in records)
    return str(path)
