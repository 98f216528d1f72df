"""A full disk, and a process that is killed as it writes: no user's file is lost or cut short."""

import errno
import os
import sys

import pytest

from testing.agent import Agent
from testing.repo import FROZEN

SETTINGS = '{\n  "model": "mine"\n}\n'
CONFIG = '# mine\nrepos: []\n'
VERBS = [('init',), ('generate',), ('add', 'Use bun', '--command', '^npm')]
KILLED_AT_RENAME = """
import os, signal, sys
os.replace = lambda *paths: os.kill(os.getpid(), signal.SIGKILL)
from fdd_hooks import cli
cli.main(sys.argv[1:])
"""


@pytest.fixture
def project(repo):
    repo.write('.claude/settings.json', SETTINGS)
    repo.write('.pre-commit-config.yaml', CONFIG)
    repo.write('migrations/1.sql')
    repo.pit('frozen', FROZEN)
    repo.save()
    return repo


def contents(repo):
    names = repo.git('ls-files', '-co').split('\n')
    return {name: repo.read(name) for name in names if not name.endswith('.tmp')}


@pytest.mark.slow
@pytest.mark.parametrize('verb', VERBS, ids=lambda verb: verb[0])
def test_a_disk_that_is_full_from_the_start(project, verb):
    before = contents(project)
    limited = ('sh', '-c', 'trap "" XFSZ; ulimit -f 0; exec fdd "$@"', 'sh')
    result = project.run(*limited, *verb)
    assert result.code == 1 and 'Traceback' not in result.said and 'unexpected' not in result.said
    assert contents(project) == before and not list(project.path.glob('.[fc]*/**/*.tmp'))


@pytest.mark.parametrize('room', range(7))
def test_a_disk_that_fills_up_during_init(project, monkeypatch, room):
    before, fsync, writes = contents(project), os.fsync, iter(range(99))

    def fills_up(descriptor):
        if next(writes) >= room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        fsync(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, 'fsync', fills_up)
        result = project.fdd('init')
    assert result.code == 1 and 'No space left' in result.said
    meanwhile = contents(project)
    assert project.fdd('init').code == 0
    after = contents(project)
    assert all(text in (before.get(name), after[name]) for name, text in meanwhile.items())


@pytest.mark.slow
@pytest.mark.shortcut  # `guard` writes nothing but the cache
@pytest.mark.parametrize('verb', [*VERBS, ('guard', 'ls')], ids=lambda verb: verb[0])
def test_a_process_killed_in_the_middle_of_a_write(project, verb):
    before = contents(project)
    assert project.fdd('list').code == 0
    project.pit('frozen', FROZEN)  # so that the cache is due to be written
    assert project.run(sys.executable, '-c', KILLED_AT_RENAME, *verb).code == -9
    assert contents(project) == before
    assert Agent(project).edit('migrations/1.sql').verdict == 'deny'
