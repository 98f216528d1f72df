"""Run pytest under wine: `python -m testing.wine FOLDER PYTHON_FOLDER ARGUMENT...`."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import IO

from testing.live.inside import bring_loopback_up
from testing.wine.bridge import Bridge, on_windows

# What Git Bash has on its PATH, as far as the product and the tests use it.
_PROGRAMS = 'git bash cat chmod cp dirname env grep head ls mkdir mv rm sed sleep touch tr uname'
_NO_INSTALLERS = 'mscoree=;mshtml=;winemenubuilder.exe='  # or wine would offer Mono and Gecko
# Git Bash ignores the CRLF with which pre-commit writes its hooks on Windows.
_SCRIPT_STARTER = '#!/bin/bash\nexec bash -c "$(tr -d \'\\r\' <"$1")" "$@"\n'


def main() -> int:
    folder, python = map(Path, sys.argv[1:3])
    bring_loopback_up()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # or wine would outlive this
    with tempfile.TemporaryDirectory(prefix='fdd-wine-') as scratch:
        programs = _programs(Path(scratch, 'bin'), python)
        os.environ.clear()
        os.environ.update(
            HOME=scratch,
            LC_ALL='C.UTF-8',
            PATH=os.defpath,
            WINEPREFIX=str(Path(scratch, 'prefix')),
            WINEDEBUG='-all',
            WINEDLLOVERRIDES=_NO_INSTALLERS,
            WINEPATH=f'{on_windows(folder / "Git/cmd")};{on_windows(python)}',
            STAND_IN_WINE=str(programs / 'wine'),
            STAND_IN_SCRIPT=str(programs / 'script'),
            PIP_NO_INDEX='1',
            PIP_FIND_LINKS=on_windows(python / 'wheels'),
        )
        with Bridge(folder, programs) as bridge:
            threading.Thread(target=bridge.serve_forever, daemon=True).start()
            try:
                _wine('winecfg', '-v', 'win10')
                options = ('-p', 'no:cacheprovider', '--basetemp', on_windows(Path(scratch, 't')))
                return _wine(str(python / 'python.exe'), '-m', 'pytest', *options, *sys.argv[3:])
            finally:
                subprocess.run(['wineserver', '--kill'])  # that of this prefix
                subprocess.run(['wineserver', '--wait'])


def _programs(folder: Path, python: Path) -> Path:
    folder.mkdir()
    for name in _PROGRAMS.split():
        (folder / name).symlink_to(shutil.which(name) or name)
    (folder / 'sh').symlink_to(folder / 'bash')
    (folder / 'wine').write_text(f'#!/bin/dash\nPATH={os.defpath} LD_PRELOAD= exec wine "$@"\n')
    (folder / 'python').write_text(f'#!/bin/sh\nexec "{python}/python.exe" "$@"\n')
    (folder / 'script').write_text(_SCRIPT_STARTER)
    for name in ('wine', 'python', 'script'):
        (folder / name).chmod(0o755)
    return folder


def _wine(*argv: str) -> int:
    """Through pipes, since Windows Python cannot use a Linux file as a stream."""
    pipe = subprocess.PIPE
    process = subprocess.Popen(['wine', *argv], stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT)
    assert process.stdout
    threading.Thread(target=_show, args=(process.stdout,), daemon=True).start()
    return process.wait()


def _show(pipe: IO[bytes]) -> None:
    while data := os.read(pipe.fileno(), 65536):
        os.write(sys.stdout.fileno(), data)


if __name__ == '__main__':
    sys.exit(main())
