"""Gemini CLI, and the Gemini API."""

from __future__ import annotations

from testing.live.dialect import KEY, Call, Dialect, Json
from testing.live.mcp_server import SERVER

_SETTINGS = {
    'general': {'enableAutoUpdate': False, 'enableAutoUpdateNotification': False},
    'privacy': {'usageStatisticsEnabled': False},
    'telemetry': {'enabled': False},
    'model': {'disableLoopDetection': True},
    'security': {'auth': {'selectedType': 'gemini-api-key'}},
}


class Gemini(Dialect):
    HISTORY = 'contents'
    RESUME = ('--resume', 'latest')

    def prepare(self, url: str, prompt: str) -> tuple[list[str], dict[str, str]]:
        self.save('.gemini/settings.json', _SETTINGS | {'mcpServers': self.mcp_servers()})
        self.save('.gemini/trustedFolders.json', {str(self.folder): 'TRUST_FOLDER'})
        arguments = ['-p', prompt, '-m', 'gemini-2.5-pro', '-o', 'stream-json']
        if self.approve:
            arguments += ['--approval-mode', 'yolo']
        return arguments, {'GOOGLE_GEMINI_BASE_URL': url, 'GEMINI_API_KEY': KEY}

    def in_terminal(self, prompt: str) -> list[str]:
        return ['-i', prompt, '-m', 'gemini-2.5-pro', '--approval-mode', 'yolo']

    def call(self, step: Json) -> Call:
        if 'shell' in step:
            return 'run_shell_command', {'command': step['shell']}
        if 'write' in step:
            return 'write_file', {'file_path': step['write'], 'content': step['content']}
        if 'edit' in step:
            swap = {'old_string': step['old'], 'new_string': step['new'], 'instruction': 'edit'}
            return 'replace', {'file_path': step['edit'], **swap}
        return 'read_file', {'file_path': step['read']}

    def mcp_name(self, tool: str) -> str:
        return f'mcp_{SERVER}_{tool}'

    def fetch(self, url: str) -> Call:
        return 'web_fetch', {'prompt': f'Summarise {url}'}

    def events(self, uid: str, call: Call | None, text: str) -> list[Json]:
        part = {'functionCall': {'name': call[0], 'args': call[1]}} if call else {'text': text}
        reply = {'content': {'role': 'model', 'parts': [part]}, 'finishReason': 'STOP'}
        usage = {'promptTokenCount': 10, 'totalTokenCount': 10}
        return [{'candidates': [reply], 'usageMetadata': usage}]
