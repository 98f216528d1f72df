"""Make a writable cache of a hook runner's read-only one: `fill_cache.py CACHE OWN CONFIG...`.

Installed environments are linked, so that a commit needs no network. This runs inside the sandbox,
as a script, with the standard library alone.
"""

from __future__ import annotations

import contextlib
import shutil
import sqlite3
import sys
from pathlib import Path

_PREK_FOLDERS = ('repos', 'hooks', 'tools')


def main(cache: Path, own: Path, configs: list[Path]) -> None:
    own.mkdir(parents=True, exist_ok=True)
    (own / 'ready').touch()  # first, so that a failure is not repeated before each command
    for folder in _PREK_FOLDERS:
        if (cache / folder).is_dir():
            _link(list((cache / folder).iterdir()), own / folder)
    if (cache / 'db.db').exists():
        wanted = ''.join(config.read_text(errors='replace') for config in configs)
        _fill_for_pre_commit(cache, own, wanted)


def _fill_for_pre_commit(cache: Path, own: Path, wanted: str) -> None:
    """Its database names each hook repository's folder, in which it builds the environments."""
    with contextlib.closing(
        sqlite3.connect(f'{(cache / "db.db").as_uri()}?mode=ro', uri=True)
    ) as db:
        rows = db.execute('SELECT repo, ref, path FROM repos').fetchall()
    if not (own / 'db.db').exists():
        shutil.copyfile(cache / 'db.db', own / 'db.db')
    with contextlib.closing(sqlite3.connect(own / 'db.db')) as db, db:
        for repo, ref, path in rows:
            is_in_use = repo.startswith('local') or ref in wanted
            if is_in_use and Path(path).is_dir():
                path = _copy_repository(Path(path), own)
            db.execute('INSERT OR REPLACE INTO repos VALUES (?, ?, ?)', (repo, ref, str(path)))


def _copy_repository(source: Path, own: Path) -> Path:
    """So that an environment which it lacks can still be built."""
    copy = own / source.name
    environments = list(source.glob('*env-*'))
    if not copy.exists():
        skip = shutil.ignore_patterns(*(each.name for each in environments))
        shutil.copytree(source, copy, symlinks=True, ignore=skip)
    _link([each for each in environments if any(each.glob('.install_state_*'))], copy)
    return copy


def _link(sources: list[Path], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for entry in folder.iterdir():
        if entry.is_symlink() and not entry.exists():  # the person has cleaned their cache
            entry.unlink()
    for source in sources:
        with contextlib.suppress(FileExistsError):
            (folder / source.name).symlink_to(source)


if __name__ == '__main__':
    cache, own, *configs = map(Path, sys.argv[1:])
    main(cache, own, configs)
