"""Give a client's config back as it was, where taking our hooks out is not enough.

Once they are in, the file no longer shows whether it had `"Stop": []`, lacked `version`, or was
there at all. A small record on this machine holds that difference, and none of the user's values.
"""

from __future__ import annotations

import difflib
import os
import re

from fdd_hooks.clients.config import ClientConfig
from fdd_hooks.support import files

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\w+|.', re.DOTALL)


def remember(config: ClientConfig, original: str | None, record: str) -> None:
    """Before our hooks are written. `original` is None where there is no file."""
    if original is not None and config.has_our_hooks(original):
        return
    files.remove(record)
    if original is None:
        return
    rest = config.without_our_hooks(config.with_our_hooks(original))
    if rest == original and not config.is_empty(rest):
        return
    wanted = _TOKEN.findall(original)
    matcher = difflib.SequenceMatcher(None, _TOKEN.findall(rest), wanted)
    repairs = [
        (start, end, wanted[wanted_start:wanted_end])
        for change, start, end, wanted_start, wanted_end in matcher.get_opcodes()
        if change != 'equal'
    ]
    files.write_state(record, files.pack((files.digest(rest), repairs)), private=True)


def without_our_hooks(config: ClientConfig, source: str, path: str, record: str) -> str | None:
    """None if the file is to go. The record no longer applies once the rest has been edited."""
    rest = config.without_our_hooks(source)
    digest, repairs = files.unpack(files.read(record) or b'') or ('', [])
    if digest == files.digest(rest):
        tokens = _TOKEN.findall(rest)
        for start, end, replacement in reversed(repairs):
            tokens[start:end] = replacement
        return ''.join(tokens)
    is_linked = os.path.islink(path) or os.stat(path).st_nlink > 1
    if config.is_empty(rest) and not is_linked:
        return None
    return rest
