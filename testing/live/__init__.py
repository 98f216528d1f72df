"""Drive a real client with a scripted model, where it can reach nothing but that model.

Each step is one reply of the model. Paths are relative to the repository.

    {'shell': LINE}                        {'read': PATH}
    {'write': PATH, 'content': TEXT}       {'say': TEXT}, which ends the turn
    {'edit': PATH, 'old': A, 'new': B}     {'tool': NAME, 'input': ...}, a client's own tool
    {'mcp': TOOL, 'input': ...}, a tool of mcp_server.py
    {'fetch': '/PATH'}, the client's web tool, aimed at the scripted model's own server

In the terminal UI, `person` has what somebody does meanwhile, one act after another.

    {'awaits': PATH}    {'sees': WORD}    {'types': KEYS}    {'runs': LINE}, in another window
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fdd_hooks import clients
from testing.repo import PROJECT

CLIENTS = [name for name in clients.NAMES if name != 'cursor']  # which needs an account


@dataclass
class Run:
    code: int | None  # None after a timeout
    out: str
    err: str
    # What was new in each request: the opening one, then the one after each step.
    requests: list[str]
    mcp_calls: list[list[Any]]  # the tool and the arguments of each that reached the server
    web_calls: list[str]  # the paths that were fetched
    after: str  # what that script printed


def drive(
    client: str,
    folder: Path,
    steps: list[dict[str, Any]],
    *,
    prompts: Sequence[str] = ('Do the task.',),
    options: Sequence[str] = (),
    approve: bool = True,
    shell: str | None = None,
    model: str | None = None,
    screen_until: str | None = None,
    person: Sequence[dict[str, str]] = (),
    as_user: Sequence[Sequence[str]] = (),
    before: str = '',
    after: str = '',
    on_path: tuple[str, ...] = (),
    keep_home: Path | None = None,
    variables: dict[str, str] | None = None,
) -> Run:
    """With `approve`, the client needs no permission for a tool, so only a hook can stop one.

    Each of the `prompts` after the first resumes the session in a new headless run. `options` are
    further arguments for the client.

    `shell` is the path of the login shell that the user seems to have. A `model` such as
    `gpt-5.4` makes some clients edit by patch. With `screen_until`, the client's terminal UI runs
    until it has shown that word. `on_path` has further folders for the client's PATH. `as_user`
    has the arguments of `fdd` commands to run first, in the session's home folder. That folder,
    with the client's transcript, is moved to `keep_home` afterwards. `before` and `after` are the
    person's shell scripts, which run in the client's folder and environment.

    `variables` are added to the client's environment, and may replace its PATH.
    """
    node = shutil.which('node')
    assert node and 'FDD_TEST_BIN' in os.environ, 'run this test through testing/clients'
    job = {
        'client': client,
        'program': os.path.join(os.environ['FDD_TEST_BIN'], client),
        'folder': str(folder),
        'steps': steps,
        'prompts': prompts,
        'options': options,
        'approve': approve,
        'shell': shell,
        'model': model,
        'screen_until': screen_until,
        'person': person,
        'as_user': as_user,
        'variables': variables or {},
        'before': before,
        'after': after,
    }
    unshare = ['unshare', '--net', '--mount', *(['--map-root-user'] if os.geteuid() else [])]
    with tempfile.TemporaryDirectory(prefix='fdd-home-', ignore_cleanup_errors=True) as home:
        os.mkdir(f'{home}/tmp')
        # No `fdd` on PATH, as for a teammate who has only run pre-commit.
        path = os.pathsep.join((os.path.dirname(node), '/usr/bin', '/bin', *on_path))
        done = subprocess.run(
            [*unshare, sys.executable, '-m', 'testing.live.inside'],
            cwd=PROJECT,
            env={'HOME': home, 'TMPDIR': f'{home}/tmp', 'PATH': path, 'LANG': 'C.UTF-8'},
            input=json.dumps(job),
            capture_output=True,
            text=True,
        )
        if keep_home:
            shutil.move(home, keep_home)
    assert done.returncode == 0, f'no run in a network namespace of its own:\n{done.stderr}'
    return Run(**json.loads(done.stdout))
