"""Make a writable cache of a hook runner's read-only one: `fill_cache.py CACHE OWN CONFIG...`.

It refers to the environments that are installed, so that a commit needs no network. It makes no
link to them, which the sandbox does not allow. This runs inside the sandbox, as a script, with the
standard library alone.
"""

from __future__ import annotations

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path


def main(cache: Path, own: Path, configs: list[Path]) -> None:
    own.mkdir(parents=True, exist_ok=True)
    (own / 'ready').touch()  # first, so that a failure is not repeated before each command
    config_text = ''.join(config.read_text(errors='replace') for config in configs)
    if (cache / 'db.db').exists():
        _fill_for_pre_commit(cache, own, config_text)
    else:
        _fill_for_prek(cache, own, config_text)


def _fill_for_pre_commit(cache: Path, own: Path, config_text: str) -> None:
    """Its database names each hook repository's folder, in which it builds the environments."""
    with closing(sqlite3.connect(f'{(cache / "db.db").as_uri()}?mode=ro', uri=True)) as db:
        rows = db.execute('SELECT repo, ref, path FROM repos').fetchall()
    if not (own / 'db.db').exists():
        shutil.copyfile(cache / 'db.db', own / 'db.db')
    with closing(sqlite3.connect(own / 'db.db')) as db, db:
        for repo, ref, path in rows:
            folder = Path(path)
            is_in_use = repo.startswith('local') or ref in config_text
            if is_in_use and folder.is_dir() and not any(folder.glob('*/.install_state_*')):
                folder = _copy(folder, own)  # so that its environment can be built
            db.execute('INSERT OR REPLACE INTO repos VALUES (?, ?, ?)', (repo, ref, str(folder)))
        for (path,) in db.execute('SELECT path FROM repos').fetchall():
            if not Path(path).is_dir():  # the person has cleaned their cache
                db.execute('DELETE FROM repos WHERE path = ?', (path,))


def _fill_for_prek(cache: Path, own: Path, config_text: str) -> None:
    """An environment's record holds its path."""
    for record in cache.glob('repos/*/.prek-repo.json'):
        if json.loads(record.read_bytes())['rev'] in config_text:
            _copy(record.parent, own / 'repos')
    for record in cache.glob('hooks/*/.prek-hook.json'):
        copy = own / record.relative_to(cache)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(record, copy)


def _copy(folder: Path, parent: Path) -> Path:
    copy = parent / folder.name
    if not copy.exists():
        shutil.copytree(folder, copy, symlinks=True)
    return copy


if __name__ == '__main__':
    cache, own, *configs = map(Path, sys.argv[1:])
    main(cache, own, configs)
