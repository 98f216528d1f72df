"""Start a program. Only what a tool call loads uses `spawning` instead."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Mapping, Sequence
from typing import IO, NamedTuple

from fdd_hooks.support import git_bash

MAX_OUTPUT = 1024 * 1024  # bytes of each stream: its start and its end
_LINGER_SECONDS = 0.5  # for output from a child that the program left running


class Completed(NamedTuple):
    code: int | None  # None after a timeout
    out: bytes
    err: bytes


class Dialogue:
    """A program that answers one request after another, until this object is dropped."""

    def __init__(self, argv: Sequence[str]) -> None:
        process = subprocess.Popen(
            argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        weakref.finalize(self, _stop, process)
        assert process.stdin and process.stdout
        self._requests = process.stdin
        self.replies = process.stdout

    def send(self, request: bytes) -> None:
        with contextlib.suppress(OSError):  # a program that has died gives no reply
            self._requests.write(request)
            self._requests.flush()


def run(
    argv: Sequence[str],
    folder: str | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
    stdin: bytes = b'',
    *,
    one_stream: bool = False,
) -> Completed:
    """Keeps only as much output as is of use. Raises OSError if the program cannot be started.

    A timeout ends its whole process group.
    """
    if sys.platform == 'win32':
        argv, env = git_bash.startable(argv, os.environ if env is None else env)
    process = subprocess.Popen(
        argv,
        bufsize=0,
        cwd=folder,
        env=env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if one_stream else subprocess.PIPE,
        start_new_session=True,
    )
    out, err = bytearray(), bytearray()
    threading.Thread(target=_feed, args=(process.stdin, stdin), daemon=True).start()
    readers = [threading.Thread(target=_drain, args=(process.stdout, out), daemon=True)]
    if process.stderr:
        readers.append(threading.Thread(target=_drain, args=(process.stderr, err), daemon=True))
    for reader in readers:
        reader.start()
    code = None
    try:
        code = process.wait(timeout)
    except subprocess.TimeoutExpired:
        pass
    finally:
        if code is None:
            _kill(process)
    for reader in readers:
        reader.join(_LINGER_SECONDS)
    return Completed(code, bytes(out), bytes(err))


def _feed(stream: IO[bytes], data: bytes) -> None:
    rest = memoryview(data)
    try:
        with stream:
            while rest:
                rest = rest[os.write(stream.fileno(), rest) :]
    except OSError:  # the program need not read its input
        pass


def _drain(stream: IO[bytes], kept: bytearray) -> None:
    with stream:
        while chunk := stream.read(65536):
            kept += chunk
            del kept[MAX_OUTPUT // 2 : max(len(kept) - MAX_OUTPUT // 2, 0)]


def _kill(process: subprocess.Popen[bytes]) -> None:
    try:
        if sys.platform == 'win32':
            subprocess.run(['taskkill', '/F', '/T', '/PID', str(process.pid)], capture_output=True)
        else:
            os.killpg(process.pid, signal.SIGKILL)
    except OSError:
        process.kill()
    process.wait()


def _stop(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError), process:
        process.kill()
