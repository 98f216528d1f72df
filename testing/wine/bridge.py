"""Runs Linux git or bash for stand_in.c, and spells paths as Git for Windows would."""

from __future__ import annotations

import contextlib
import os
import re
import socket
import socketserver
import struct
import subprocess
import threading
from pathlib import Path, PureWindowsPath
from typing import IO

_ADDRESS = ('127.0.0.1', 7711)
_HEADER = struct.Struct('<ci')
_CHUNK = 60_000
_WINDOWS_PATH = re.compile(r'(?i)(?<![a-z])(file:///)?([cz]):[\\/]([^\n]*)')
_PRINTED_PATH = re.compile(rb'(?m)(^|\0)(worktree )?/')


def on_windows(path: Path) -> str:
    return 'Z:' + str(path).replace('/', '\\')


def _on_linux(text: str) -> str:
    def convert(found: re.Match[str]) -> str:
        url, letter, rest = found.groups()
        drive = os.environ['WINEPREFIX'] + '/drive_c' if letter in 'cC' else ''
        scheme = 'file://' if url else ''
        return f'{scheme}{drive}/' + rest.replace('\\', '/')

    return re.sub(r'(^|^-O|=)nul$', r'\1/dev/null', _WINDOWS_PATH.sub(convert, text))


class Bridge(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, folder: Path, programs: Path) -> None:
        """`folder` holds `Git` and drives.so, and `programs` what a shell finds by name."""
        super().__init__(_ADDRESS, _Call)
        self.git_folder = folder / 'Git'
        self.preload = folder / 'drives.so'
        self.programs = programs

    def environment(self, given: dict[str, str]) -> dict[str, str]:
        """Git puts its own programs on the PATH of all that it starts."""
        env = {name: value for name, value in given.items() if not name.startswith('WINE')}
        env |= {name: value for name, value in os.environ.items() if name.startswith('WINE')}
        for name in env:
            if name.startswith('GIT_') or name == 'HOME':
                env[name] = _on_linux(env[name])
        env['WINEPATH'] = on_windows(self.git_folder / 'usr/bin') + ';' + given['PATH']
        env['PATH'] = str(self.programs)
        env['LD_PRELOAD'] = str(self.preload)
        return env


class _Call(socketserver.StreamRequestHandler):
    server: Bridge
    disable_nagle_algorithm = True

    def handle(self) -> None:
        self._sending = threading.Lock()
        given: dict[bytes, list[str]] = {b'a': [], b'd': [], b'e': []}
        kind, data = self._receive()
        while kind in given:
            given[kind].append(data.decode())
            kind, data = self._receive()
        program, *arguments = given[b'a']
        (folder,) = given[b'd']
        variables = (each.partition('=') for each in given[b'e'])
        env = self.server.environment({name.upper(): value for name, _, value in variables if name})
        code = self._run(PureWindowsPath(program).stem.lower(), arguments, _on_linux(folder), env)
        self._send(b'x', bytes([code % 256]))
        with contextlib.suppress(OSError):  # the stand-in may be gone already
            self.connection.shutdown(socket.SHUT_RDWR)

    def _run(self, program: str, arguments: list[str], folder: str, env: dict[str, str]) -> int:
        if arguments == ['--exec-path']:
            self._send(b'1', f'Z:{self.server.git_folder}/mingw64/libexec/git-core\n'.encode())
            return 0
        if program == 'git':
            arguments = list(map(_on_linux, arguments))
        elif arguments[0].startswith('-'):
            arguments = [each.replace('\r\n', '\n') for each in arguments]
        else:
            program = 'script'
        prints_paths = program == 'git' and not {'rev-parse', 'worktree'}.isdisjoint(arguments)
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            [program, *arguments], 0, cwd=folder, env=env, stdin=pipe, stdout=pipe, stderr=pipe
        )
        assert process.stdin and process.stdout and process.stderr
        threading.Thread(target=self._feed, args=(process.stdin,), daemon=True).start()
        errors = threading.Thread(target=self._pass_on, args=(b'2', process.stderr, False))
        errors.start()
        self._pass_on(b'1', process.stdout, prints_paths)
        errors.join()
        return process.wait()

    def _feed(self, stream: IO[bytes]) -> None:
        with contextlib.suppress(OSError, ValueError), stream:
            kind, data = self._receive()
            while kind == b'i':
                stream.write(data)
                kind, data = self._receive()

    def _pass_on(self, kind: bytes, stream: IO[bytes], holds_paths: bool) -> None:
        while data := stream.read(_CHUNK):
            self._send(kind, _PRINTED_PATH.sub(rb'\1\2Z:/', data) if holds_paths else data)

    def _receive(self) -> tuple[bytes, bytes]:
        header = self.rfile.read(_HEADER.size)
        if len(header) < _HEADER.size:
            return b'z', b''
        kind, size = _HEADER.unpack(header)
        return kind, self.rfile.read(size)

    def _send(self, kind: bytes, data: bytes) -> None:
        with self._sending:
            self.wfile.write(_HEADER.pack(kind, len(data)) + data)
