"""What the readers share: JSON records, read in bounded memory, and what they make of them."""

from __future__ import annotations

import io
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING

from fdd_hooks.support import fast_json, text
from fdd_hooks.support.errors import FddError

if TYPE_CHECKING:
    from fdd_hooks.support.fast_json import JsonObject

LONGEST_LINE = 16 << 20
_LARGEST_DOCUMENT = 256 << 20
_FIRST_BYTES = 64
_OPENING_RECORDS = 200
_MOST_OPEN_CALLS = 100


@dataclass
class Header:
    session: str = ''  # a sub-agent has its parent's
    folder: str = ''  # where the client was started
    root: str = ''  # of the checkout, where the transcript tells it
    time: float = 0
    is_sub_agent: bool = False


@dataclass
class PastCall:
    """A tool call, or a prompt."""

    time: float  # 0 if unknown
    before: JsonObject  # the hook's payload
    branch: str = ''  # empty if unknown; HEAD if detached
    after: JsonObject | None = None  # what the payload gained after the tool, if that ended
    # The text that each file had, by its path as recorded. None for a file that the call created.
    originals: dict[str, str | None] = field(default_factory=dict)
    id: str = ''  # a copy in another transcript has the same
    output: str = ''  # of a command
    is_prompt: bool = False
    is_notice: bool = False  # a prompt that the transcript marks as not the person's

    def identity(self) -> str:
        """The same for a copy in another transcript."""
        what = [self.before.get(key) for key in ('tool_name', 'tool_input', 'prompt')]
        return repr((self.id or self.time, what))


@dataclass
class Records:
    path: str
    skipped: Counter[str] = field(default_factory=Counter)
    on_read: Callable[[int], object] = lambda size: None

    def __iter__(self) -> Iterator[JsonObject]:
        if document := self._document():
            yield document
            return
        for line in self._lines():
            try:
                yield fast_json.loads(line.encode('utf-8', 'surrogateescape'))
            except FddError:
                self.skipped['damaged_lines'] += 1

    def opening(self) -> Iterator[JsonObject]:
        return islice(self, _OPENING_RECORDS)

    def _document(self) -> JsonObject | None:
        """The one record of a file that spreads it over many lines."""
        with open(self.path, 'rb') as file:
            start = file.read(_FIRST_BYTES)
            first_line, *_ = text.decode(start).split('\n')
            if first_line.strip() != '{' or os.path.getsize(self.path) > _LARGEST_DOCUMENT:
                return None
            data = start + file.read()
        try:
            document = fast_json.loads(text.encode(text.decode(data)))
        except FddError:
            return None
        self.on_read(len(data))
        return document

    def _lines(self) -> Iterator[str]:
        with open(self.path, 'rb') as file:
            encoding = text.encoding_of(file.peek(4)[:4])
            stream = io.TextIOWrapper(file, encoding, errors='replace')
            is_rest = False  # of a line that is too long
            while line := stream.readline(LONGEST_LINE):
                self.on_read(len(line))
                is_cut = len(line) == LONGEST_LINE and not line.endswith('\n')
                if is_cut and not is_rest:
                    self.skipped['huge_lines'] += 1
                elif not is_rest and not line.isspace():
                    yield line
                is_rest = is_cut


class OpenCalls(dict[str, PastCall]):
    """The calls that have no result yet, by id."""

    def add(self, call_id: str, call: PastCall) -> Iterator[PastCall]:
        """Gives those that must make room for it."""
        if call_id in self:
            yield self.pop(call_id)
        if len(self) >= _MOST_OPEN_CALLS:
            yield self.pop(next(iter(self)))
        self[call_id] = call

    def abandon(self) -> Iterator[PastCall]:
        yield from self.values()
        self.clear()


def payload(event: str, cwd: str, tool: str, arguments: object) -> JsonObject:
    return {'hook_event_name': event, 'cwd': cwd, 'tool_name': tool, 'tool_input': arguments}


def prompt(
    record: JsonObject, words: str, *, is_notice: bool, event: str = 'UserPromptSubmit'
) -> PastCall:
    before = {'hook_event_name': event, 'cwd': '', 'prompt': words}
    own_id = fast_json.text_at(record, 'uuid') or fast_json.text_at(record, 'id')
    return PastCall(time_of(record), before, id=own_id, is_prompt=True, is_notice=is_notice)


def text_of(parent: JsonObject, key: str) -> str:
    """A text, or a list of parts of which some are text."""
    parts = [fast_json.text_at(part, 'text') for part in objects_at(parent, key)]
    return fast_json.text_at(parent, key) or '\n'.join(filter(None, parts))


def objects_at(parent: JsonObject, key: str) -> list[JsonObject]:
    return [each for each in fast_json.list_at(parent, key) if isinstance(each, dict)]


def time_of(record: JsonObject, key: str = 'timestamp') -> float:
    try:
        stamp = fast_json.text_at(record, key).replace('Z', '+00:00')
        return max(datetime.fromisoformat(stamp).timestamp(), 0)
    except (ValueError, OverflowError, OSError):
        return 0
