"""Install the plugin's own checkout. Only hook.sh runs this, with the standard library alone.

    python install.py CACHE                 for a person: no time limit, and exit 1 on a failure
    python install.py CACHE OUTCOME ROOT    for a session's first hook

The second prints five lines, and leaves them in OUTCOME for the session's other hooks: a pointer
to a copy, ROOT as the shell spells it, and any fault, escaped for JSON.
"""

from __future__ import annotations

import configparser
import contextlib
import hashlib
import json
import os
import shlex
import signal
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / 'fdd_hooks/setup/templates'))

import installer  # noqa: E402

BUILD_FILES = ('pyproject.toml', 'setup.cfg', 'README.md', 'LICENSE')
NO_COPY = ['', '', '']


def sources() -> dict[Path, bytes]:
    """By their paths from the root."""
    paths = [*(ROOT / name for name in BUILD_FILES), *sorted((ROOT / 'fdd_hooks').rglob('*'))]
    wanted = [path for path in paths if path.is_file() and '__pycache__' not in path.parts]
    return {path.relative_to(ROOT): path.read_bytes() for path in wanted}


def build(job: installer.Job, files: dict[Path, bytes]) -> list[str]:
    for path, content in files.items():  # pip writes beside them, and the checkout is the client's
        (job.source / path).parent.mkdir(parents=True, exist_ok=True)
        (job.source / path).write_bytes(content)
    pointer = job.pip_install(job.source, ['.'])
    (job.folder / 'venv/.fdd-pinned').unlink()  # no repository pins this copy
    setup = configparser.ConfigParser()
    setup.read(job.source / 'setup.cfg')
    python, *_ = pointer
    with contextlib.suppress(installer.Failure):  # without it, a `syntax` pit says what is missing
        extra = setup['options.extras_require']['syntax']
        job.run(python, '-I', '-m', 'pip', 'install', '--retries=1', '--only-binary=:all:', extra)
    return pointer


def obtain(cache: Path, mode: str) -> list[str]:
    files = sources()
    key = hashlib.sha256(repr(files).encode()).hexdigest()
    store = installer.Store(cache / 'copies')
    stored = store.pointer(key)
    if not installer.starts(stored):
        store.obtain(key, lambda job: build(job, files), mode, is_suspect=True)
    with contextlib.suppress(OSError):
        os.utime(stored)  # a copy in use is not pruned
        installer.write(cache / 'latest', installer.read_pointer(stored))
    return installer.read_pointer(stored)


def for_session(cache: Path, outcome: Path, root: str) -> None:
    try:
        lines = [*obtain(cache, 'retry'), root, '']
    except (installer.Failure, OSError) as error:
        repair = shlex.join(['sh', f'{root}/plugin/hook.sh', 'install'])
        cause = installer.as_failure(error)
        fault = f'the plugin is not installed: {cause}, then run `{repair}`.'
        earlier = installer.read_pointer(cache / 'latest') or NO_COPY
        lines = [*earlier, root, json.dumps(fault).strip('"')]
    with contextlib.suppress(OSError):
        installer.write(outcome, lines)
        for old in outcome.parent.iterdir():
            if old.stat().st_mtime < time.time() - installer.KEPT_SECONDS:
                old.unlink()
    sys.stdout.buffer.write(os.fsencode('\n'.join(lines)))


def for_person(cache: Path) -> None:
    try:
        obtain(cache, 'repair')
    except (installer.Failure, OSError) as error:
        sys.exit(f'fdd: the plugin is not installed: {installer.as_failure(error)}.')
    for outcome in cache.glob('sessions/*'):  # so that open sessions take the new copy
        outcome.unlink(missing_ok=True)


def main(cache: str, outcome: str = '', root: str = '') -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the running step is stopped
    if outcome:
        for_session(Path(cache), Path(outcome), root)
    else:
        for_person(Path(cache))


if __name__ == '__main__':
    main(*sys.argv[1:])
