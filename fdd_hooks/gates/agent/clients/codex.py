"""Codex."""

from __future__ import annotations

import os

from fdd_hooks.gates.agent import clients
from fdd_hooks.gates.agent.event import (
    AFTER_TOOL,
    BEFORE_TOOL,
    Edit,
    Event,
    required_text,
    text_at,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.event import Payload

NAME = 'codex'
TITLE = 'Codex'
CONFIG = '.codex/hooks.json'
SWITCHES: tuple[str, ...] = ('.codex/config.toml',)
ALLOWS_COMMENTS = False
SKILLS = '.agents/skills'
ROOT_VARIABLE: str | None = None
TIMEOUT_UNIT = 1
HOOKS: dict[str, str | None] = {
    'SessionStart': None,
    'UserPromptSubmit': None,
    'PreToolUse': '*',
    'PostToolUse': '*',
    'Stop': None,
    'SessionEnd': None,
}
TRUST = (
    'Trust the project, then approve each hook with /hooks. Until then `codex exec` skips them '
    'in silence.'
)
PROMPTS_AFTER_SEND_BACK = False
CONTEXT_LIMIT = 9_000

reply = clients.common_reply


def recognises(payload: Payload) -> bool:
    return 'turn_id' in payload or '.codex' in text_at(payload, 'transcript_path')


def translate(payload: Payload) -> Event | None:
    name = clients.COMMON_EVENTS.get(text_at(payload, 'hook_event_name'))
    if name is None:
        return None
    event = Event(name, payload)
    event.forgets = payload.get('source') in ('compact', 'clear')
    if name not in (BEFORE_TOOL, AFTER_TOOL):
        return event
    if event.tool == 'Bash':
        event.tool, event.command = 'shell', required_text(event.arguments(), 'command')
    elif event.tool == 'apply_patch':
        event.edits = _read_patch(required_text(event.arguments(), 'command'))
        only_adds = all(edit.content is not None for edit in event.edits)
        event.tool = 'write' if only_adds else 'edit'
    elif event.tool == 'view_image':
        event.tool, event.paths = 'read', [required_text(event.arguments(), 'path')]
    if name == AFTER_TOOL:
        event.success = lambda: _succeeded(payload)
        event.add_shell_output(text_at(payload, 'tool_response'))
    return event


def _succeeded(payload: Payload) -> bool | None:
    if payload.get('tool_name') == 'Bash':
        from fdd_hooks.gates.agent.clients import codex_transcript

        transcript, call_id = text_at(payload, 'transcript_path'), text_at(payload, 'tool_use_id')
        if os.path.isfile(transcript):
            return codex_transcript.exit_code(transcript, call_id) == 0
    first = text_at(payload, 'tool_response')[:40].partition('\n')[0]
    if first.startswith('Exit code: '):
        return first == 'Exit code: 0'
    return None if payload.get('tool_name') == 'Bash' else True


def _read_patch(patch: str) -> list[Edit]:
    """One patch may add, change, move and delete any number of files."""
    sections: list[tuple[str, str, list[str]]] = []
    for line in patch.replace('\r\n', '\n').split('\n'):
        # Codex forgives an indented header, except where it would be a line of context.
        in_update = sections and sections[-1][0] == '*** Update File'
        header, colon, path = (line.rstrip() if in_update else line.strip()).partition(': ')
        if colon and header in ('*** Add File', '*** Update File', '*** Delete File'):
            sections.append((header, path, []))
        elif line.strip() == '*** End Patch' and not line.startswith(' '):
            break
        elif sections:
            sections[-1][2].append(line)
    edits = []
    for header, path, body in sections:
        if header == '*** Add File':
            edits.append(Edit(path, ''.join(f'{line[1:]}\n' for line in body if line[:1] == '+')))
        elif header == '*** Delete File':
            edits.append(Edit(path, deletes=True))
        else:
            edits += _read_update(path, body)
    return edits


def _read_update(path: str, body: list[str]) -> list[Edit]:
    edit = Edit(path)
    hunks: list[tuple[list[str], list[str]]] = [([], [])]
    for line in body:
        if line.startswith('*** Move to: '):
            edit.path, edit.moved_from = line.partition(': ')[2].strip(), path
        elif line.startswith('@@'):
            if anchor := line[2:].strip():  # a hunk that changes nothing moves the search on to it
                hunks.append(([anchor], [anchor]))
            hunks.append(([], []))
        elif not line.startswith('*** '):
            if line[:1] != '+':
                hunks[-1][0].append(f'{line[1:]}\n')
            if line[:1] != '-':
                hunks[-1][1].append(f'{line[1:]}\n')
    edit.hunks = [(''.join(old), ''.join(new)) for old, new in hunks if old or new]
    return [Edit(path, deletes=True), edit] if edit.path != path else [edit]
