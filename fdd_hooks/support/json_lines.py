"""Look up recent records in a log that has a JSON object on each line, and may still grow."""

from __future__ import annotations

import os
from collections.abc import Iterator
from datetime import datetime

from fdd_hooks.support import fast_json
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.support.fast_json import JsonObject

_TAIL_BYTES = 8 << 20  # a record may hold a megabyte of output, escaped


def holding(path: str, value: str) -> Iterator[JsonObject]:
    """The records that have this string somewhere, the newest first."""
    quoted = fast_json.dumps(value).encode()
    for line in reversed(_tail(path).split(b'\n')):
        if quoted in line:
            try:
                yield fast_json.loads(line)
            except FddError:  # still being written
                continue


def time_of(record: JsonObject) -> int | None:
    """Its `timestamp`, in nanoseconds."""
    spelt = fast_json.text_at(record, 'timestamp').replace('Z', '+00:00')
    try:
        return int(datetime.fromisoformat(spelt).timestamp() * 1e9)
    except ValueError:
        return None


def _tail(path: str) -> bytes:
    try:
        with open(path, 'rb') as stream:
            stream.seek(max(stream.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
            return stream.read()
    except OSError:
        return b''
