"""OpenCode. A shell step may add 'aside', text before the call, and 'tokens', the context size."""

from __future__ import annotations

import json

from testing.live.chat import Chat
from testing.live.dialect import KEY, SUMMARY, Call, Json, patch_of
from testing.live.mcp_server import SERVER

_SWITCHES = ('AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS')
_HEADING = '## Objective'  # version 2 asks for it in a compaction, and checks that it is there


class OpenCode(Chat):
    _step: Json | None = None

    def prepare(self, url: str, prompt: str) -> tuple[list[str], dict[str, str]]:
        model = self.model or 'scripted'
        provider = {
            'npm': '@ai-sdk/openai-compatible',
            'options': {'baseURL': f'{url}/v1', 'apiKey': KEY},
            'models': {model: {'limit': {'context': 200_000, 'output': 8000}}},
        }
        config: Json = {'provider': {'scripted': provider}, 'enabled_providers': ['scripted']}
        config |= {'model': f'scripted/{model}', 'autoupdate': False, 'share': 'disabled'}
        if self.mcp:
            config['mcp'] = {SERVER: {'type': 'local', 'command': self.mcp}}
        self.save('.config/opencode/opencode.json', config)
        arguments = ['run', '--format', 'json']
        if self.approve:
            arguments.append('--auto')
        variables = {f'OPENCODE_DISABLE_{name}': '1' for name in _SWITCHES}
        variables['npm_config_offline'] = 'true'  # it runs npm before it loads a plugin
        return [*arguments, prompt], variables

    def in_terminal(self, prompt: str) -> list[str]:
        return ['--prompt', prompt]

    def events(self, uid: str, call: Call | None, text: str) -> list[Json]:
        step, self._step = self._step or {}, None
        first, last = super().events(uid, call, text)
        if 'aside' in step:
            first['choices'][0]['delta']['content'] = step['aside']
        if 'tokens' in step:
            last['usage'] |= dict.fromkeys(('prompt_tokens', 'total_tokens'), step['tokens'])
        return [first, last]

    def call(self, step: Json) -> Call:
        self._step = step
        if 'shell' in step:
            return 'bash', {'command': step['shell']}
        if 'read' in step:
            return 'read', {'filePath': str(self.folder / step['read'])}
        if 'apply_patch' in self.offered:
            return 'apply_patch', {'patchText': patch_of(step)}
        path = {'filePath': str(self.folder / (step.get('write') or step['edit']))}
        if 'write' in step:
            return 'write', {**path, 'content': step['content']}
        return 'edit', {**path, 'oldString': step['old'], 'newString': step['new']}

    def mcp_name(self, tool: str) -> str:
        return f'{SERVER}_{tool.replace(".", "_")}'

    def fetch(self, url: str) -> Call:
        return 'webfetch', {'url': url, 'format': 'text'}


class OpenCode2(OpenCode):
    """Without `--standalone` it would leave its background service running."""

    def prepare(self, url: str, prompt: str) -> tuple[list[str], dict[str, str]]:
        (verb, *arguments), variables = super().prepare(url, prompt)
        return [verb, '--standalone', *arguments], variables

    def in_terminal(self, prompt: str) -> list[str]:
        return ['--standalone', *super().in_terminal(prompt)]

    def is_turn(self, request: Json) -> bool:
        return super().is_turn(request) and f'<template>\n{_HEADING}' not in self.news(request)

    def events(self, uid: str, call: Call | None, text: str) -> list[Json]:
        if text == SUMMARY:
            text = f'{_HEADING}\n{text}'
        return super().events(uid, call, text)

    def call(self, step: Json) -> Call:
        self._step = step
        if 'shell' in step:
            return 'shell', {'command': step['shell']}
        if 'read' in step:
            return 'read', {'path': str(self.folder / step['read'])}
        if 'patch' in self.offered:
            return 'patch', {'patchText': patch_of(step)}
        path = {'path': str(self.folder / (step.get('write') or step['edit']))}
        if 'write' in step:
            return 'write', {**path, 'content': step['content']}
        return 'edit', {**path, 'oldString': step['old'], 'newString': step['new']}

    def mcp_call(self, tool: str, arguments: Json) -> Call:
        """An MCP tool is offered only inside the tool that runs a script."""
        name = tool.replace('.', '_')
        return 'execute', {'code': f'return tools["{SERVER}"].{name}({json.dumps(arguments)})'}
