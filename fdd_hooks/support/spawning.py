"""Run one of our own helper programs, without `subprocess`, which is slow to import."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from io import FileIO

_SIGKILL = 9  # `signal` imports `enum`
_CHUNK = 65536
_NOT_STARTED = (126, 127)  # the exit codes of a shell that cannot start a program
_WALL_SECONDS_ON_WINDOWS = 10  # for each second of processor time, which it cannot limit

if os.name == 'nt':  # or it would prefer a `git.exe` that somebody has committed
    os.environ['NoDefaultCurrentDirectoryInExePath'] = '1'  # noqa: SIM112


class TooSlow(Exception):
    """The program was ended at its limit of processor time."""


class TooMuchOutput(Exception):
    """The program was ended at its limit of output."""


def run(
    argv: list[str],
    env: Mapping[str, str],
    stdin: bytes = b'',
    seconds: int | None = None,
    most_output: int | None = None,
) -> tuple[int, bytes, bytes]:
    """The exit code, the output and the errors. Raises OSError if it cannot be started.

    `seconds` is processor time, so that a busy machine does not change the result.
    """
    if not hasattr(os, 'posix_spawnp'):
        return _run_on_windows(argv, env, stdin, seconds)
    if seconds is not None:
        argv = ['/bin/sh', '-c', f'ulimit -c 0; ulimit -t {seconds}; exec "$@"', 'sh', *argv]
    child_in, our_in = os.pipe()
    our_out, child_out = os.pipe()
    our_err, child_err = os.pipe()
    child_ends = (child_in, child_out, child_err)
    streams = [(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(child_ends)]
    with open(our_in, 'wb', 0) as feed, open(our_out, 'rb', 0), open(our_err, 'rb', 0):
        try:
            pid = os.posix_spawnp(argv[0], argv, env, file_actions=streams)
        finally:
            for end in child_ends:
                os.close(end)
        try:
            output, errors = _exchange(feed, stdin, (our_out, our_err), most_output)
        except BaseException:  # the agent hook's own deadline too
            os.kill(pid, _SIGKILL)
            raise
        finally:
            _, status, usage = os.wait4(pid, 0)
    code = os.waitstatus_to_exitcode(status)
    if seconds is not None:
        # The kernel's two counts of the time differ a little.
        if code < 0 and usage.ru_utime + usage.ru_stime > seconds / 2:
            raise TooSlow
        if code in _NOT_STARTED:
            raise OSError(None, os.fsdecode(errors).rpartition(': ')[2].strip())
    return code, output, errors


def _exchange(
    feed: FileIO,
    stdin: bytes,
    pipes: tuple[int, int],
    most_output: int | None,
) -> list[bytes]:
    """Write and read side by side, since a program would wait for ever on a full pipe."""
    import select  # every agent hook loads this module, but few run a program

    os.set_blocking(feed.fileno(), False)
    unsent = memoryview(stdin)
    received = {pipe: bytearray() for pipe in pipes}
    still_open = list(pipes)
    while still_open:
        if not unsent:
            feed.close()
        writers = [feed] if unsent else []
        readable, writable, _ = select.select(still_open, writers, [])
        if writable:
            unsent = _send(feed, unsent)
        for pipe in readable:
            chunk = os.read(pipe, _CHUNK)
            received[pipe] += chunk
            if not chunk:
                still_open.remove(pipe)
            if most_output is not None and len(received[pipe]) > most_output:
                raise TooMuchOutput
    return [bytes(data) for data in received.values()]


def _send(feed: FileIO, data: memoryview) -> memoryview:
    """What is left to send."""
    try:
        return data[feed.write(data) or 0 :]
    except BrokenPipeError:  # the program need not read its input
        return data[:0]


def _run_on_windows(
    argv: list[str], env: Mapping[str, str], stdin: bytes, seconds: int | None
) -> tuple[int, bytes, bytes]:
    import subprocess

    timeout = seconds and seconds * _WALL_SECONDS_ON_WINDOWS
    try:
        done = subprocess.run(argv, input=stdin, capture_output=True, env=env, timeout=timeout)
    except subprocess.TimeoutExpired:
        raise TooSlow from None
    return done.returncode, done.stdout, done.stderr
