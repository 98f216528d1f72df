"""Repositories as earlier releases left them. tests/fixtures/COMMIT holds what that commit wrote.

`repo/` is the branch `main` and the git directory, `work/` what the branch `work` adds, and `home/`
the user's own files. A leading dot is spelt `dot-` there, and a path of the machine `@NAME@`.
"""

from __future__ import annotations

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

from testing.repo import PROJECT, Repo

FIRST, SECOND = COMMITS = ('e76ff31', '69dbf79')
FIXTURES = PROJECT / 'tests' / 'fixtures'
PYTHON = os.environ.get('FDD_TEST_PYTHON', sys.executable)


def set_up(commit: str, folder: Path) -> Repo:
    """A repository in `folder`, on the branch `work`, which is as if someone else had made it."""
    fixture = FIXTURES / commit
    values = dict(_this_copy())
    if (fixture / 'pack').is_dir():
        values['@PACK@'] = _publish(fixture / 'pack', folder / 'acme').as_uri()
    repo = Repo.create(folder / 'repo')
    _copy(fixture / 'repo', repo, values)
    repo.save('Set up fdd-hooks')
    repo.git('switch', '-c', 'work')
    _copy(fixture / 'work', repo, values)
    repo.save('Acknowledge two migrations')
    repo.git('reflog', 'expire', '--expire=now', '--all')
    return repo


def move_in(commit: str, home: Path) -> None:
    _copy(FIXTURES / commit / 'home', Repo(home), _this_copy())


def _publish(pack: Path, folder: Path) -> Path:
    source = Repo.create(shutil.copytree(pack, folder))
    source.save('Publish')
    source.git('tag', 'v1')
    return source.path


def _copy(source: Path, target: Repo, values: dict[str, str]) -> None:
    for file in filter(Path.is_file, source.rglob('*')):
        data = file.read_bytes()
        for placeholder, value in values.items():
            data = data.replace(placeholder.encode(), os.fsencode(value))
        name = file.relative_to(source).as_posix().replace('dot-', '.')
        target.write(name, data, executable=data.startswith(b'#!'))


@functools.cache
def _this_copy() -> dict[str, str]:
    code = 'import fdd_hooks, yaml; print(fdd_hooks.__path__[0]); print(yaml.__path__[0])'
    package, library = subprocess.check_output([PYTHON, '-I', '-c', code], text=True).splitlines()
    folders = os.pathsep.join([os.path.dirname(package), os.path.dirname(library)])
    return {'@PYTHON@': PYTHON, '@PACKAGE@': package, '@FOLDERS@': folders}
