"""Read a client's transcripts back into the payloads that its hooks got. No hook loads this."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol

from fdd_hooks.clients.transcripts import claude, codex, copilot, gemini
from fdd_hooks.clients.transcripts.records import Header, PastCall, Records

if TYPE_CHECKING:
    from fdd_hooks.support.fast_json import JsonObject


class TranscriptReader(Protocol):
    NAME: str  # of the client

    def find(self, roots: list[str]) -> Iterator[str]:
        """The user's transcripts that may have been recorded in or below these folders."""

    def recognises(self, record: JsonObject) -> bool: ...

    def header(self, records: Records) -> Header: ...

    def calls(self, records: Records) -> Iterator[PastCall]:
        """With the prompts. In the order in which they ended, even if denied or cut off."""


READERS: tuple[TranscriptReader, ...] = (claude, codex, copilot, gemini)


def identity(call: PastCall) -> str:
    """The same for each copy of a call, in whichever transcript."""
    what = [call.before.get(key) for key in ('tool_name', 'tool_input', 'prompt')]
    return repr((call.id or call.time, what))


def has_git_bash(client: str) -> bool:
    """On Windows, where the others' shell is PowerShell."""
    return client == claude.NAME
