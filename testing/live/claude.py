"""Claude Code, and Anthropic's Messages API."""

from __future__ import annotations

import json

from testing.live.dialect import KEY, Call, Dialect, Json
from testing.live.mcp_server import SERVER

_SWITCHES = (
    'DISABLE_TELEMETRY',
    'DISABLE_ERROR_REPORTING',
    'DISABLE_AUTOUPDATER',
    'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
)


class Claude(Dialect):
    HISTORY = 'messages'

    def prepare(self, url: str, prompt: str) -> tuple[list[str], dict[str, str]]:
        projects = {str(self.folder): {'hasTrustDialogAccepted': True}}
        state = {'hasCompletedOnboarding': True, 'projects': projects}
        state['customApiKeyResponses'] = {'approved': [KEY[-20:]]}
        self.save('.claude.json', state | {'mcpServers': self.mcp_servers()})
        self.save('.claude/settings.json', {'skipWebFetchPreflight': True})
        arguments = ['-p', prompt, '--output-format', 'stream-json', '--verbose']
        arguments += ['--permission-mode', 'default']
        if self.approve:
            tools = f'Bash,Read,Write,Edit,NotebookEdit,Grep,Glob,Agent,WebFetch,mcp__{SERVER}'
            arguments += ['--allowedTools', tools]
        variables = {'ANTHROPIC_BASE_URL': url, 'ANTHROPIC_API_KEY': KEY}
        return arguments, variables | dict.fromkeys(_SWITCHES, '1')

    def in_terminal(self, prompt: str) -> list[str]:
        return [prompt, '--permission-mode', 'default', '--allowedTools', 'Bash']

    def call(self, step: Json) -> Call:
        if 'shell' in step:
            return 'Bash', {'command': step['shell']}
        name = step.get('write') or step.get('edit') or step['read']
        path = {'file_path': str(self.folder / name)}
        if 'write' in step:
            return 'Write', {**path, 'content': step['content']}
        if 'edit' in step:
            return 'Edit', {**path, 'old_string': step['old'], 'new_string': step['new']}
        return 'Read', path

    def mcp_name(self, tool: str) -> str:
        return f'mcp__{SERVER}__{tool.replace(".", "_")}'

    def fetch(self, url: str) -> Call:
        return 'WebFetch', {'url': url, 'prompt': 'Summarise it.'}

    def events(self, uid: str, call: Call | None, text: str) -> list[Json]:
        block: Json = {'type': 'text', 'text': ''}
        delta = {'type': 'text_delta', 'text': text}
        if call:
            block = {'type': 'tool_use', 'id': f'toolu_{uid}', 'name': call[0], 'input': {}}
            delta = {'type': 'input_json_delta', 'partial_json': json.dumps(call[1])}
        usage = {'input_tokens': 10, 'output_tokens': 1}
        message = {'id': f'msg_{uid}', 'type': 'message', 'role': 'assistant', 'content': []}
        stop = {'stop_reason': 'tool_use' if call else 'end_turn'}
        return [
            {'type': 'message_start', 'message': {**message, 'model': 'scripted', 'usage': usage}},
            {'type': 'content_block_start', 'index': 0, 'content_block': block},
            {'type': 'content_block_delta', 'index': 0, 'delta': delta},
            {'type': 'content_block_stop', 'index': 0},
            {'type': 'message_delta', 'delta': stop, 'usage': usage},
            {'type': 'message_stop'},
        ]
