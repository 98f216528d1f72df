"""Play an agent's session against the generated hook command, with no client."""

from __future__ import annotations

import contextlib
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from fdd_hooks import clients
from fdd_hooks.gates.agent import interceptor
from fdd_hooks.repo import checkout
from fdd_hooks.support import files
from testing import respell
from testing.repo import Repo, process_state

_EVENTS = {
    'start': ('SessionStart', 'SessionStart'),
    'prompt': ('UserPromptSubmit', 'BeforeAgent'),
    'before': ('PreToolUse', 'BeforeTool'),
    'after': ('PostToolUse', 'AfterTool'),
    'stop': ('Stop', 'AfterAgent'),
    'end': ('SessionEnd', 'SessionEnd'),
}
_OPENCODE_KEYS = {'file_path': 'filePath', 'old_string': 'oldString', 'new_string': 'newString'}


@dataclass
class Reply:
    raw: dict

    @classmethod
    def of(cls, output: str) -> Reply:
        """Copilot's progress lines come first, and repeat the message."""
        lines = [line for line in output.splitlines() if not line.startswith('{"type":"progress"')]
        return cls(json.loads(''.join(lines) or '{}'))

    @property
    def verdict(self) -> str:
        if 'permission' in self.raw or 'followup_message' in self.raw or 'continue' in self.raw:
            return 'deny'
        word = self._specific.get('permissionDecision') or self.raw.get('decision', 'allow')
        return 'deny' if word == 'block' else word

    @property
    def reason(self) -> str:
        keys = ('reason', 'user_message', 'followup_message')
        at_top = next((self.raw[key] for key in keys if key in self.raw), '')
        return self._specific.get('permissionDecisionReason') or at_top

    @property
    def context(self) -> str:
        return self._specific.get('additionalContext') or self.raw.get('additional_context', '')

    @property
    def message(self) -> str:
        """For the person. Cursor has no field for that, so the person hears it from the model."""
        relayed = self.raw.get('agent_message') or self.raw.get('additional_context', '')
        without_notes = relayed.partition('fdd note on ')[0]
        return self.raw.get('systemMessage') or without_notes.rpartition('Tell the user: ')[2]

    @property
    def _specific(self) -> dict:
        return self.raw.get('hookSpecificOutput', {})


class Agent:
    """Sends a client's payloads: in this process, or with `real=True` through the config."""

    def __init__(self, repo: Repo, client='claude', session='s1', *, real=False) -> None:
        self.repo = repo
        self.client = clients.get(client)
        self.session = session
        self.real = real
        self.cwd = str(repo.path)
        self.extra: dict = {}
        self.last_call: dict = {}

    def payload(self, event: str, **fields) -> dict:
        name = _EVENTS.get(event, (event, event))[self.client.NAME == 'gemini']
        common = {'session_id': self.session, 'cwd': self.cwd, 'hook_event_name': name}
        payload = {**common, **self.extra, **fields}
        return respell.BY_CLIENT.get(self.client.NAME, dict)(payload)

    def send(self, event: str, **fields) -> Reply:
        payload = self.payload(event, **fields)
        if self.real:
            return self.send_bytes(json.dumps(payload).encode(), payload['hook_event_name'])
        if self._takes_pass(payload):
            return Reply({})
        with process_state(self.repo.path, self._root_variable()):
            return Reply.of(interceptor.answer(payload, self.client))

    def send_bytes(self, data: bytes, event: str | None = None, env=None) -> Reply:
        command = self._hook_command(event or self.payload('before')['hook_event_name'])
        env = {**self._root_variable(), **(env or {})}
        result = self.repo.run('/bin/sh', '-c', command, stdin=data, env=env)
        assert (result.code, result.err) == (0, '')
        return Reply.of(result.out)

    def call(self, tool: str, **arguments) -> Reply:
        if self.client.NAME == 'opencode' and tool in ('Bash', 'Write', 'Edit', 'Read'):
            tool = tool.lower()
            arguments = {_OPENCODE_KEYS.get(key, key): arguments[key] for key in arguments}
        self.last_call = {'tool_name': tool, 'tool_input': arguments}
        if self.client.NAME in ('claude', 'codex') and 'tool_use_id' not in self.extra:
            self.last_call['tool_use_id'] = self._call_id()
        return self.send('before', **self.last_call)

    def finish(self, *, succeeds=True, output='') -> Reply:
        """The event after the last call."""
        event, response = 'after', {'stdout': output}
        if self.client.NAME == 'gemini':
            response = {'llmContent': f'Output: {output}' + '\nExit Code: 1' * (not succeeds)}
        elif self.client.NAME == 'codex':
            fields = self._on_codex_record(0 if succeeds else 1)
            return self.send(event, **self.last_call | fields, tool_response=output)
        elif self.client.NAME == 'opencode':
            response = {'output': output, 'exit': int(not succeeds), 'is_error': not succeeds}
        elif not succeeds:
            event = 'PostToolUseFailure'
        return self.send(event, **self.last_call, tool_response=response)

    def shell(self, line: str) -> Reply:
        return self.call(self._pick('Bash', 'run_shell_command'), command=line)

    def write(self, path: str, content='text\n') -> Reply:
        if self.client.NAME == 'codex':
            return self._patch(f'*** Add File: {path}\n{_marked("+", content)}')
        tool = self._pick('Write', 'write_file')
        return self.call(tool, file_path=self._spelt(path), content=content)

    def edit(self, path: str, old='text', new='new text') -> Reply:
        if self.client.NAME == 'codex':
            hunk = _marked('-', old) + _marked('+', new)
            return self._patch(f'*** Update File: {path}\n@@\n{hunk}')
        tool = self._pick('Edit', 'replace')
        return self.call(tool, file_path=self._spelt(path), old_string=old, new_string=new)

    def read(self, path: str) -> Reply:
        if self.client.NAME == 'codex':
            return self.shell(f'cat {path}')
        return self.call(self._pick('Read', 'read_file'), file_path=self._spelt(path))

    def context_of(self, reply: Reply) -> str:
        """All that reaches the model with a call's result."""
        return reply.context + self.finish().context

    def _call_id(self) -> str:
        """Two hooks that get one call must see one id. Codex's names a line of its transcript."""
        if self.client.NAME == 'codex':
            return f'call_{os.urandom(8).hex()}'
        return f'toolu_{files.digest(repr(self.last_call))}'

    def _takes_pass(self, payload: dict) -> bool:
        """As the launcher's `take_pass` does, which then starts no Python."""
        home = checkout.find(str(self.repo.path))
        if not home or not payload.get('hook_event_name', '').startswith('PostToolUse'):
            return False
        state = Path(home.shared_state(''))
        for slot in state.glob('idle/*'):
            session, _, rest = slot.read_text().partition(' ')
            call_id, _, stamp = rest.rstrip().partition(' ')
            if (session, call_id) == (payload.get('session_id'), payload.get('tool_use_id')):
                slot.write_text('')
                if stamp:
                    with contextlib.suppress(OSError):
                        (state / stamp).write_text(payload['hook_event_name'] + '\n')
                return True
        return False

    def _hook_command(self, event: str) -> str:
        config = self.repo.read(self.client.CONFIG)
        if self.client.NAME == 'opencode':
            return re.search('LAUNCH = "(.*)"', config)[1]
        entries = json.loads(config)['hooks'][event]
        return entries[-1].get('hooks', entries)[-1]['command']

    def _on_codex_record(self, code: int) -> dict:
        """Codex tells a command's exit code only to its transcript."""
        transcript = self.repo.path.parent / f'rollout-{self.session}.jsonl'
        call_id = self.last_call.get('tool_use_id', f'exec-{os.urandom(8).hex()}')
        item = {'type': 'CommandExecution', 'id': call_id, 'exit_code': code}
        with transcript.open('a') as stream:
            print(json.dumps({'payload': {'type': 'item_completed', 'item': item}}), file=stream)
        return {'transcript_path': str(transcript), 'tool_use_id': item['id']}

    def _patch(self, body: str) -> Reply:
        return self.call('apply_patch', command=f'*** Begin Patch\n{body}*** End Patch\n')

    def _pick(self, usual: str, for_gemini: str) -> str:
        return for_gemini if self.client.NAME == 'gemini' else usual

    def _spelt(self, path: str) -> str:
        return os.path.join(self.cwd, path) if self.client.NAME in ('claude', 'cursor') else path

    def _root_variable(self) -> dict[str, str]:
        variable = self.client.ROOT_VARIABLE
        return {variable: str(self.repo.path)} if variable else {}


def _marked(sign: str, content: str) -> str:
    return ''.join(f'{sign}{line}\n' for line in content.splitlines())
