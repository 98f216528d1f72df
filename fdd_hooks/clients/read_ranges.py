"""Which lines of a file a read tool was asked for, in the words of any client."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.support.fast_json import JsonObject


def asked_lines(arguments: JsonObject) -> slice:
    """The clients count from 1. A negative first line counts from the end."""
    first = _number(arguments, 'offset', 'start_line', 'startLine')
    last = _number(arguments, 'end_line', 'endLine')
    count = _number(arguments, 'limit')
    both = arguments.get('view_range')
    if isinstance(both, list) and [type(each) for each in both] == [int, int]:
        first, last = both
    start = first or 0
    if start < 0:
        return slice(start, None)
    start = max(start - 1, 0)
    if count is not None:
        return slice(start, start + max(count, 0))
    if last is None or last < 0:
        return slice(start, None)
    return slice(start, last)


def _number(arguments: JsonObject, *keys: str) -> int | None:
    for key in keys:
        value = arguments.get(key)
        if isinstance(value, int) or (isinstance(value, str) and value.isdecimal()):
            return int(value)
    return None
