"""Keep the traceback of a bug of ours in the git directory, where its reporter finds it."""

from __future__ import annotations

import os
import traceback

from fdd_hooks import __version__
from fdd_hooks.repo import checkout
from fdd_hooks.support import files, masking, text
from fdd_hooks.support.errors import Unjudged

_MOST_BYTES = 64 * 1024


def record(error: BaseException) -> Unjudged:
    """What to say in place of the traceback."""
    summary = masking.quote(f'{type(error).__name__}: {error}', 200)
    cause = f'unexpected error in fdd-hooks {__version__} ({summary})'
    home = checkout.find(os.path.realpath('.')) if os.path.exists('.') else None
    if home and _append(home.state('crash.log'), ''.join(traceback.format_exception(error))):
        return Unjudged(cause, f'Please report it. The details are in {home.state("crash.log")}')
    return Unjudged(cause, 'Please report it.')


def _append(path: str, details: str) -> bool:
    """One bug may fail several pits, and the first traceback is the one that explains it."""
    whole = (files.read(path) or b'') + text.encode(f'{masking.mask(details)}\n')
    return files.write_state(path, whole[-_MOST_BYTES:])
