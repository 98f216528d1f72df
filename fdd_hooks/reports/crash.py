"""What to say about a bug of ours. The traceback goes to a log, not to the reader."""

from __future__ import annotations

from fdd_hooks.repo import crash_log


def report(error: BaseException) -> str:
    return str(crash_log.record(error))
