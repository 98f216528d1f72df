"""What runs in the new network namespace: a job on standard input, its outcome on the output."""

from __future__ import annotations

import fcntl
import json
import os
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from testing.live import mcp_server, terminal
from testing.live.claude import Claude
from testing.live.codex import Codex
from testing.live.copilot import Copilot
from testing.live.dialect import Dialect, Json
from testing.live.gemini import Gemini
from testing.live.model import ScriptedModel
from testing.live.opencode import OpenCode, OpenCode2

DIALECTS: dict[str, type[Dialect]] = {
    'claude': Claude,
    'gemini': Gemini,
    'codex': Codex,
    'copilot': Copilot,
    'opencode': OpenCode,
    'opencode2': OpenCode2,
}
TIMEOUT_SECONDS = 300


def bring_loopback_up() -> None:
    names = [name for _, name in socket.if_nameindex()]
    set_flags, get_flags, up = 0x8914, 0x8913, 0x1  # SIOCSIFFLAGS, SIOCGIFFLAGS, IFF_UP
    with socket.socket() as sock:
        for name in names:  # some kernels put idle tunnel devices in every namespace
            state = fcntl.ioctl(sock, get_flags, struct.pack('16sH22x', name.encode(), 0))
            if struct.unpack('16sH22x', state)[1] & up:
                sys.exit(f'{name} is up, so this is not a new network namespace')
        fcntl.ioctl(sock, set_flags, struct.pack('16sH22x', b'lo', up))


def set_login_shell(shell: str) -> None:
    """Codex reads the user database. The mount is seen in this namespace only."""
    users = Path.home() / 'passwd'
    users.write_text(f'root:x:0:0::{Path.home()}:{shell}\n')
    subprocess.run(['mount', '--no-mtab', '--bind', users, '/etc/passwd'], check=True)
    os.environ['SHELL'] = shell


def run(argv: list[str], folder: Path, env: dict[str, str]) -> Json:
    # Files, since a daemon that the client leaves behind would hold a pipe open.
    with tempfile.TemporaryFile('w+') as out, tempfile.TemporaryFile('w+') as err:
        client = subprocess.Popen(
            argv,
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            start_new_session=True,
        )
        code = None
        try:
            code = client.wait(TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            pass
        finally:
            if code is None:
                os.killpg(client.pid, signal.SIGKILL)
                client.wait()
        out.seek(0)
        err.seek(0)
        return {'code': code, 'out': out.read(), 'err': err.read()}


def main() -> None:
    job = json.load(sys.stdin)
    bring_loopback_up()
    if job['shell']:
        set_login_shell(job['shell'])
    folder = Path(job['folder'])
    dialect = DIALECTS[job['client']](folder, Path.home(), job['approve'], job['model'])
    log = Path.home() / 'mcp-calls.jsonl'
    log.touch()
    if any('mcp' in step for step in job['steps']):
        dialect.mcp = [sys.executable, mcp_server.__file__, str(log)]
    model = ScriptedModel(dialect, job['steps'])
    first, *replies = job['prompts']
    arguments, variables = dialect.prepare(model.url, first)
    env = {**os.environ, **variables, **job['variables']}
    for words in job['as_user']:
        fdd = [sys.executable, '-m', 'fdd_hooks', *words]
        subprocess.run(fdd, cwd=Path.home(), stdout=sys.stderr, check=True)
    before = run(['sh', '-ec', job['before']], folder, env)
    if before['code'] != 0:
        sys.exit(before['out'] + before['err'])
    if job['screen_until']:
        argv = [job['program'], *dialect.in_terminal(first), *job['options']]
        outcome = terminal.run(argv, folder, env, job['screen_until'], job['person'])
    else:
        outcome = run([job['program'], *arguments, *job['options']], folder, env)
        for reply in replies:
            resumed = dialect.resumed(arguments, first, reply)
            later = run([job['program'], *resumed, *job['options']], folder, env)
            outcome['code'] = outcome['code'] or later['code']
            outcome['out'] += later['out']
            outcome['err'] += later['err']
    after = run(['sh', '-c', job['after']], folder, env)
    outcome['after'] = after['out'] + after['err']
    outcome['mcp_calls'] = [json.loads(line) for line in log.read_text().splitlines()]
    json.dump({**outcome, 'requests': model.requests, 'web_calls': model.web_calls}, sys.stdout)


if __name__ == '__main__':
    main()
