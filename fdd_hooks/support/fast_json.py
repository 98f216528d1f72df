"""JSON in and out, through the C code behind `json`: the module itself would import `re`."""

from __future__ import annotations

import os

from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    JsonObject = dict[str, Any]  # from outside, so any key may be missing or hold anything

MAX_PAYLOAD = 64 * 1024 * 1024


class TooLarge(FddError):
    """The payload is past the limit, so the call cannot be judged."""

    def __init__(self, start: bytes) -> None:
        super().__init__(f'the call is larger than {MAX_PAYLOAD >> 20} MB, the most that is judged')
        self.start = start


class _DecoderSettings:
    """What the scanner reads from a JSONDecoder."""

    strict = False
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def receive() -> bytes:
    chunks = []
    size = 0
    while chunk := os.read(0, 1 << 16):
        size += len(chunk)
        if size <= MAX_PAYLOAD:  # the rest is still read, or the client's write would fail
            chunks.append(chunk)
    if size > MAX_PAYLOAD:
        raise TooLarge(b''.join(chunks[:16]))
    return b''.join(chunks)


def loads(data: bytes) -> JsonObject:
    source = data.decode('utf-8', 'surrogateescape').lstrip('\ufeff \t\r\n')
    if not source:
        raise FddError("the client's payload is empty")
    try:
        from _json import make_scanner

        value = make_scanner(_DecoderSettings)(source, 0)[0]  # type: ignore[arg-type]
    except Exception:  # only `json` can say what is wrong, and it needs no C scanner
        import json

        try:
            value = json.loads(source, strict=False)
        except (ValueError, RecursionError) as error:
            raise FddError(f"the client's payload is not JSON, or is cut short ({error})") from None
    if not isinstance(value, dict):
        raise FddError("the client's payload is not a JSON object")
    return value


def dumps(value: JsonObject | str | bool) -> str:
    """For replies, which hold no list or number. A client may refuse a lone surrogate."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        members = [f'{dumps(key)}:{dumps(item)}' for key, item in value.items()]
        return '{' + ','.join(members) + '}'
    try:
        from _json import encode_basestring_ascii
    except ImportError:
        from json.encoder import encode_basestring_ascii

    return encode_basestring_ascii(value.encode('utf-8', 'replace').decode())


def text_at(parent: JsonObject, key: str) -> str:
    value = parent.get(key)
    return value if isinstance(value, str) else ''


def object_at(parent: JsonObject, key: str) -> JsonObject:
    value = parent.get(key)
    return value if isinstance(value, dict) else {}


def list_at(parent: JsonObject, key: str) -> list[Any]:
    value = parent.get(key)
    return value if isinstance(value, list) else []
