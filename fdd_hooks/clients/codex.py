"""Codex."""

from __future__ import annotations

import os

from fdd_hooks import clients
from fdd_hooks.clients import common
from fdd_hooks.clients.common import required_text
from fdd_hooks.clients.event import AFTER_TOOL, SUB_AGENT_START, Event
from fdd_hooks.support.fast_json import object_at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.clients.config import ClientConfig
    from fdd_hooks.support.fast_json import JsonObject

NAME = 'codex'
TITLE = 'Codex'
CONFIG = '.codex/hooks.json'
GUARDED_FILES = clients.GUARDED_FILES[NAME]
FDD_CLI_HOOKS: str | None = None
TELLTALES: tuple[str, ...] = ('.codex', 'AGENTS.override.md')
SKILLS = '.agents/skills'
ROOT_VARIABLE: str | None = None
TRUST = (
    'Trust the project, then approve each hook with /hooks, and again whenever its command '
    'changes. Until then `codex exec` skips them silently.'
)
PROMPTS_AFTER_SEND_BACK = False
CONTEXT_LIMIT = 9_000

_EVENTS = {**common.EVENTS, 'SubagentStart': SUB_AGENT_START}
_RESOURCE_TOOLS = ('read_mcp_resource', 'list_mcp_resources', 'list_mcp_resource_templates')

reply = common.reply
reply_unjudged = common.reply_unjudged
reply_too_large = common.reply_too_large


def config() -> ClientConfig:
    from fdd_hooks.clients.config.nested import NestedConfig

    matchers: dict[str, str | None] = dict.fromkeys(_EVENTS)
    matchers |= {'PreToolUse': '*', 'PostToolUse': '*'}
    return NestedConfig(
        NAME,
        CONFIG,
        matchers,
        ROOT_VARIABLE,
        shell=None,
        windows_key='commandWindows',
        needs_approval=True,
    )


def recognises(payload: JsonObject) -> bool:
    return 'turn_id' in payload or '.codex' in text_at(payload, 'transcript_path')


def translate(payload: JsonObject) -> Event | None:
    event = common.read_event(payload, _EVENTS)
    if event is None:
        return None
    if not event.is_about_tool:
        _offer_transcript(event, text_at(payload, 'transcript_path'))
        return event
    event.call_id = text_at(payload, 'tool_use_id')
    if event.tool == 'Bash':
        line = required_text(event.arguments, 'command')
        event.set_command(line, is_powershell=common.shell_is_powershell())
        event.may_outlive_turn = not event.sub_agent  # a sub-agent has a transcript of its own
    elif event.tool == 'apply_patch':
        from fdd_hooks.clients import apply_patch

        event.set_edits(apply_patch.parse(required_text(event.arguments, 'command')))
    elif event.tool == 'view_image':
        event.set_read([required_text(event.arguments, 'path')])
    elif event.tool.startswith('mcp__'):
        common.read_mcp_call(event)
    elif event.tool in _RESOURCE_TOOLS:
        event.set_mcp(text_at(event.arguments, 'server'), event.tool)
    if event.name == AFTER_TOOL:
        event.success = lambda: _succeeded(payload)
        event.add_shell_output(text_at(payload, 'tool_response'))
    return event


def _offer_transcript(event: Event, transcript: str) -> None:
    """A command that outlasts its wait gets no event after it, so only this tells when it ends."""
    if os.path.isfile(transcript):
        from fdd_hooks.clients import codex_transcript

        event.recorded_end = lambda call_id: codex_transcript.end_time(transcript, call_id)


def _succeeded(payload: JsonObject) -> bool | None:
    is_shell = payload.get('tool_name') == 'Bash'
    transcript = text_at(payload, 'transcript_path')
    if is_shell and os.path.isfile(transcript):
        from fdd_hooks.clients import codex_transcript

        return codex_transcript.exit_code(transcript, text_at(payload, 'tool_use_id')) == 0
    first_line, _, _ = text_at(payload, 'tool_response')[:40].partition('\n')
    if first_line.startswith('Exit code: '):
        return first_line == 'Exit code: 0'
    if is_shell:
        return None
    return not object_at(payload, 'tool_response').get('isError')
