"""Run a client's terminal UI, and keep what it draws."""

from __future__ import annotations

import os
import pty
import re
import select
import signal
import subprocess
import time
from pathlib import Path

from testing.live.dialect import Json

TIMEOUT_SECONDS = 150
_PAUSE_SECONDS = 2  # keys that come at once are taken for a paste
_ESCAPE = re.compile(rb'\x1b\[[0-?]*[ -/]*[@-~]')


def run(argv: list[str], folder: Path, env: dict[str, str], until: str, acts: list[Json]) -> Json:
    """The code is 0 if the word was shown."""
    screen, terminal = pty.openpty()
    subprocess.run(['stty', 'rows', '60', 'cols', '160'], stdin=terminal, check=True)
    streams = dict.fromkeys(('stdin', 'stdout', 'stderr'), terminal)
    env = {**env, 'TERM': 'xterm-256color'}
    client = subprocess.Popen(argv, cwd=folder, env=env, start_new_session=True, **streams)
    drawn, shown = b'', ''
    deadline = time.monotonic() + TIMEOUT_SECONDS
    next_act = 0.0
    try:
        while until not in shown and time.monotonic() < deadline:
            if select.select([screen], [], [], 1)[0]:
                drawn += os.read(screen, 1 << 16)
                shown = _ESCAPE.sub(b'', drawn).decode(errors='replace')
            if acts and time.monotonic() > next_act and _perform(acts[0], folder, screen, shown):
                acts = acts[1:]
                next_act = time.monotonic() + _PAUSE_SECONDS
    finally:
        os.killpg(client.pid, signal.SIGKILL)
        client.wait()
    return {'code': 0 if until in shown else None, 'out': shown, 'err': ''}


def _perform(act: Json, folder: Path, screen: int, shown: str) -> bool:
    """False if it has to wait."""
    if 'awaits' in act:
        return (folder / act['awaits']).exists()
    if 'sees' in act:
        return act['sees'] in shown
    if 'types' in act:
        os.write(screen, act['types'].encode())
    else:
        subprocess.run(['sh', '-c', act['runs']], cwd=folder, check=True)
    return True
