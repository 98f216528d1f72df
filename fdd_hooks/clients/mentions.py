"""The files that a text names with `@`. A client gives them to the model with no tool event."""

from __future__ import annotations

import os
import re

from fdd_hooks.clients.event import BEFORE_TOOL, Event
from fdd_hooks.support import paths

_MENTION = re.compile(r'(?<!\S)@(?:"(?P<quoted>[^"\0]+)"|(?P<bare>(?:\\ |[^\s\0])+))')


def files_in(source: str, cwd: str) -> list[str]:
    named = []
    for found in _MENTION.finditer(source):
        name = found['quoted'] or found['bare'].replace('\\ ', ' ').rstrip('.,;:!?)]}\'"`')
        without_lines, _, _ = name.partition('#')
        path = paths.absolute(without_lines, cwd)
        if os.path.isfile(path):
            named.append(path)
    return list(dict.fromkeys(named))


def call_in_prompt(prompt: Event) -> Event | None:
    """The read that the prompt amounts to."""
    call = Event(BEFORE_TOOL, prompt.payload)
    call.cwd = prompt.cwd
    call.set_read(files_in(prompt.prompt, prompt.cwd))
    return call if call.paths else None
