"""Read and write files so that no error leaves one half written."""

from __future__ import annotations

import marshal
import os
import stat
import time
import zlib

from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DIGEST_LENGTH = 16
_WAITS_FOR_READERS = (0.01, 0.02, 0.05, 0.1, 0.3, 0.5)  # seconds
_LEAST_READ = 4096  # a file may hold more than its size says
# Without O_NONBLOCK, opening a named pipe would wait for its other end.
_FLAGS = getattr(os, 'O_NONBLOCK', 0) | getattr(os, 'O_BINARY', 0)
_TO_READ = os.O_RDONLY | _FLAGS
_TO_OVERWRITE = os.O_WRONLY | os.O_CREAT | getattr(os, 'O_NOFOLLOW', 0) | _FLAGS


def read(path: str) -> bytes | None:
    """The bytes of a regular file, or None where there is none to read."""
    try:
        descriptor = os.open(path, _TO_READ)
    except (OSError, ValueError):
        return None
    try:
        info = os.fstat(descriptor)
        if not stat.S_ISREG(info.st_mode):
            return None
        chunks = []
        while chunk := os.read(descriptor, max(info.st_size, _LEAST_READ)):
            chunks.append(chunk)
        return b''.join(chunks)
    except OSError:
        return None
    finally:
        os.close(descriptor)


def write(path: str, data: bytes, *, executable: bool = False) -> None:
    """Replace a user's file in one step, keeping its mode and any link to it."""
    try:
        real = os.path.realpath(path)
        if os.path.isfile(real) and os.stat(real).st_nlink > 1:
            _rewrite(real, data, executable=executable)
        else:
            _replace(real, data, executable=executable, durable=True)
    except OSError as error:
        raise FddError(
            f'{path}: cannot write it ({error.strerror}), so it is unchanged. '
            'Check the free space and the permissions, then try again.'
        ) from error


def write_state(path: str, data: bytes, *, private: bool = False) -> bool:
    """Replace a file that we can do without, such as the cache; tell whether that worked."""
    try:
        _replace(path, data, executable=False, durable=False, private=private)
    except OSError:
        return False
    return True


def overwrite_state(path: str, data: bytes) -> bool:
    """As `write_state`, for a few private bytes that every call writes and that readers check.

    Renaming over a file makes ext4 write it out at once, which costs a hook call a twentieth.
    """
    try:
        if not os.path.exists(path):
            os.makedirs(os.path.dirname(path), exist_ok=True)
        descriptor = os.open(path, _TO_OVERWRITE, 0o600)
        try:
            os.ftruncate(descriptor, os.write(descriptor, data))
        finally:
            os.close(descriptor)
    except OSError:
        return False
    return True


def remove(path: str) -> bool:
    """Remove a file; tell whether this call was the one that did."""
    try:
        os.unlink(path)
    except OSError:
        return False
    return True


def oldest_first(folder: str) -> list[str]:
    """The paths in a folder that others may be pruning at the same time."""
    try:
        with os.scandir(folder) as entries:
            dated = [(entry.stat().st_mtime_ns, entry.path) for entry in entries]
    except OSError:
        return []
    return [path for _, path in sorted(dated)]


def digest(data: bytes | str) -> str:
    """A short fingerprint, proof against accidents only. `hashlib` is too slow for a tool call."""
    if isinstance(data, str):
        data = data.encode('utf-8', 'surrogatepass')
    return f'{zlib.crc32(data):08x}{zlib.adler32(data):08x}'


def pack(value: Any) -> bytes:
    """Plain data with a checksum, for state that may be damaged by the time it is read."""
    data = marshal.dumps(value)
    return digest(data).encode() + data


def unpack(packed: bytes) -> Any:
    """None if it is damaged."""
    checksum, data = packed[:_DIGEST_LENGTH], packed[_DIGEST_LENGTH:]
    if digest(data).encode() != checksum:
        return None
    return marshal.loads(data)


def _rewrite(path: str, data: bytes, *, executable: bool) -> None:
    """In place, for a file with a hard link. It grows first, so a full disk harms nothing."""
    size = os.path.getsize(path)
    try:
        with open(path, 'ab') as file:
            file.write(data[size:])
    except OSError:
        os.truncate(path, size)
        raise
    with open(path, 'r+b') as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())
    if executable:
        os.chmod(path, os.stat(path).st_mode | 0o111)


def _replace(
    path: str, data: bytes, *, executable: bool, durable: bool, private: bool = False
) -> None:
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    # The leading dot hides a draft that a killed process leaves behind from the loader.
    draft = os.path.join(folder, f'.{name[:40]}.{os.getpid()}.tmp')
    mode = 0o600 if private or os.path.exists(path) else 0o666  # until it gets the file's own
    try:
        with open(draft, 'wb', opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if os.path.exists(path) and not private:
            os.chmod(draft, os.stat(path).st_mode)
        if executable:
            os.chmod(draft, os.stat(draft).st_mode | 0o111)
        _rename_over(draft, path)
    except BaseException:
        remove(draft)
        raise


def _rename_over(draft: str, path: str) -> None:
    """Windows refuses while a parallel hook or a virus scanner has the file open."""
    for seconds in _WAITS_FOR_READERS if os.name == 'nt' else ():
        try:
            os.replace(draft, path)
            return
        except PermissionError:
            time.sleep(seconds)
    os.replace(draft, path)
