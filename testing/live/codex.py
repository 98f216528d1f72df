"""Codex, and OpenAI's Responses API."""

from __future__ import annotations

import json
import shlex

from testing.live.dialect import KEY, Call, Dialect, Json, patch_of
from testing.live.mcp_server import SERVER

_CONFIG = """\
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
features.apps = false

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects.{folder}]
trust_level = "trusted"
"""
_MCP_CONFIG = """
[mcp_servers.{server}]
command = {command}
args = {args}
required = true
default_tools_approval_mode = "approve"
"""
_IN_JAVASCRIPT = ('exec_command', 'apply_patch', 'mcp__')


class Codex(Dialect):
    HISTORY = 'input'
    _calls_from_javascript = False  # as its newer models do

    def prepare(self, url: str, prompt: str) -> tuple[list[str], dict[str, str]]:
        folder = json.dumps(str(self.folder))
        config = _CONFIG.format(url=url, folder=folder)
        if self.mcp:
            command, args = json.dumps(self.mcp[0]), json.dumps(self.mcp[1:])
            config += _MCP_CONFIG.format(server=SERVER, command=command, args=args)
        self.save('.codex/config.toml', config)
        # The flag stands in for a person who has approved each of the test's hooks.
        arguments = ['exec', '--json', '--dangerously-bypass-hook-trust']
        if self.approve:
            arguments += ['--sandbox', 'danger-full-access']
        return [*arguments, prompt], {'SCRIPTED_KEY': KEY}

    def resumed(self, arguments: list[str], prompt: str, reply: str) -> list[str]:
        return [*arguments[:-1], 'resume', '--last', reply]

    def in_terminal(self, prompt: str) -> list[str]:
        return ['--dangerously-bypass-hook-trust', '--sandbox', 'danger-full-access', prompt]

    def is_turn(self, request: Json) -> bool:
        self._calls_from_javascript = any(item.get('tools') for item in request['input'][:1])
        about = json.loads(request.get('client_metadata', {}).get('x-codex-turn-metadata', '{}'))
        wants_json = 'format' in (request.get('text') or {})
        return about.get('request_kind', 'turn') == 'turn' and not wants_json

    def call(self, step: Json) -> Call:
        if 'write' in step or 'edit' in step:
            return 'apply_patch', patch_of(step)
        return 'exec_command', {'cmd': step.get('shell') or shlex.join(['cat', step['read']])}

    def mcp_name(self, tool: str) -> str:
        return f'mcp__{SERVER.replace("-", "_")}.{tool.replace(".", "_")}'

    def events(self, uid: str, call: Call | None, text: str) -> list[Json]:
        content = [{'type': 'output_text', 'text': text}]
        item: Json = {'type': 'message', 'role': 'assistant', 'content': content}
        if call and self._calls_from_javascript and call[0].startswith(_IN_JAVASCRIPT):
            call = 'exec', f'text(await tools.{call[0].replace(".", "__")}({json.dumps(call[1])}))'
        if call:
            namespace, _, name = call[0].rpartition('.')
            item = {'call_id': f'call_{uid}', 'name': name, 'namespace': namespace or None}
            if isinstance(call[1], str):
                item |= {'type': 'custom_tool_call', 'input': call[1]}
            else:
                item |= {'type': 'function_call', 'arguments': json.dumps(call[1])}
        usage = {'input_tokens': 10, 'output_tokens': 1, 'total_tokens': 11}
        return [
            {'type': 'response.created', 'response': {'id': uid}},
            {'type': 'response.output_item.done', 'item': item},
            {'type': 'response.completed', 'response': {'id': uid, 'usage': usage}},
        ]
