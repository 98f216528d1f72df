"""The files that a text names with `@`. A client gives them to the model with no tool event."""

from __future__ import annotations

import os
import re

from fdd_hooks.clients.event import BEFORE_TOOL, Event

_MENTION = re.compile(r'(?<!\S)@(?:"(?P<quoted>[^"\0]+)"|(?P<bare>(?:\\ |[^\s\0])+))')


def files_in(source: str, cwd: str) -> list[str]:
    paths = []
    for found in _MENTION.finditer(source):
        name = found['quoted'] or found['bare'].replace('\\ ', ' ').rstrip('.,;:!?)]}\'"`')
        without_lines, _, _ = name.partition('#')
        path = os.path.join(cwd, os.path.expanduser(without_lines))
        if os.path.isfile(path):
            paths.append(path)
    return list(dict.fromkeys(paths))


def call_in_prompt(prompt: Event) -> Event | None:
    """The read that the prompt amounts to."""
    call = Event(BEFORE_TOOL, prompt.payload)
    call.cwd = prompt.cwd
    call.set_read(files_in(prompt.prompt, prompt.cwd))
    return call if call.paths else None
