"""What differs between the clients: how each is started, and the API that it expects."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from testing.live.mcp_server import SERVER

Json = dict[str, Any]
Call = tuple[str, Any]  # a tool's name and its input
KEY = 'dummy-key-for-the-scripted-model'
SUMMARY = 'A short summary.'  # the answer to every side request
_TEXT_KEYS = ('text', 'content', 'parts', 'functionResponse', 'response', 'output', 'error')


@dataclass
class Dialect(ABC):
    folder: Path
    home: Path
    approve: bool
    model: str | None = None  # some clients choose their edit tools by its name
    mcp: list[str] | None = None  # the command that starts the MCP server, if a step needs it

    HISTORY: ClassVar[str]  # the request's field that holds the conversation
    RESUME: ClassVar[tuple[str, ...]] = ('--continue',)  # goes on with the latest session

    @abstractmethod
    def prepare(self, url: str, prompt: str) -> tuple[list[str], dict[str, str]]:
        """Write the config of a user who trusts the project. Gives the arguments and variables."""

    @abstractmethod
    def call(self, step: Json) -> Call: ...

    def resumed(self, arguments: list[str], prompt: str, reply: str) -> list[str]:
        """The arguments that go on with the session which `arguments` started with `prompt`."""
        return [reply if word == prompt else word for word in [*arguments, *self.RESUME]]

    def mcp_name(self, tool: str) -> str:
        """The name under which the model is offered a tool of the MCP server."""
        raise NotImplementedError

    def mcp_call(self, tool: str, arguments: Json) -> Call:
        return self.mcp_name(tool), arguments

    def in_terminal(self, prompt: str) -> list[str]:
        raise NotImplementedError('this client is only driven headless')

    def fetch(self, url: str) -> Call:
        raise NotImplementedError('this client has no tool that fetches a page')

    def mcp_servers(self) -> Json:
        """As most clients' settings spell them."""
        return {SERVER: {'command': self.mcp[0], 'args': self.mcp[1:]}} if self.mcp else {}

    @abstractmethod
    def events(self, uid: str, call: Call | None, text: str) -> list[Json]:
        """The stream of one reply: a tool call, or else text."""

    def is_turn(self, request: Json) -> bool:
        """As opposed to a side request, such as for a title."""
        return bool(request.get('tools'))

    def news(self, request: Json) -> str:
        """All that comes after the model's own last message."""
        found: list[Json] = []
        for item in request.get(self.HISTORY, []):
            if item.get('role') in ('assistant', 'model') or item.get('type', '').endswith('_call'):
                found = []
            else:
                found.append(item)
        return _flattened(found)

    def save(self, name: str, content: str | Json) -> None:
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))


def patch_of(step: Json) -> str:
    """A write or an edit, as OpenAI's models make it. A patch replaces whole lines."""
    if 'write' in step:
        body = f'*** Add File: {step["write"]}\n{_marked("+", step["content"])}'
    else:
        hunk = _marked('-', step['old']) + _marked('+', step['new'])
        body = f'*** Update File: {step["edit"]}\n@@\n{hunk}'
    return f'*** Begin Patch\n{body}*** End Patch\n'


def _marked(sign: str, content: str) -> str:
    return ''.join(f'{sign}{line}\n' for line in content.splitlines())


def _flattened(value: Any) -> str:
    if isinstance(value, dict):
        value = [value[key] for key in _TEXT_KEYS if key in value]
    if isinstance(value, list):
        return '\n'.join(filter(None, map(_flattened, value)))
    return str(value or '')
