"""A command in our advice works as printed, on a machine with no `fdd` on PATH."""

import os
import re
import shutil

import pytest

from testing.agent import Agent
from testing.repo import FROZEN


@pytest.fixture
def project(repo, monkeypatch):
    repo.pit('frozen', FROZEN)
    repo.write('migrations/1.sql')
    repo.write('web/src/app.js')
    repo.fdd('generate')
    repo.save()
    folders = os.environ['PATH'].split(os.pathsep)
    kept = [folder for folder in folders if not shutil.which('fdd-hooks', path=folder)]
    monkeypatch.setenv('PATH', os.pathsep.join(kept))
    return repo


def follow(repo, said, cwd='.'):
    command = re.search(r': ([^:]* ack frozen .*)', said)[1].replace('...', 'A typo')
    result = repo.run('sh', '-c', command, cwd=cwd)
    assert result.code == 0, result.said
    return command


@pytest.mark.slow
@pytest.mark.parametrize('cwd', ['.', 'web/src'])
def test_after_a_failed_commit(project, cwd):
    hook = '#!/bin/sh\nexec sh .fdd/launch.sh fdd hook fdd-protect\n'
    project.write('.git/hooks/pre-commit', hook, executable=True)
    project.write('migrations/1.sql', 'edited\n')
    follow(project, project.run('git', 'commit', '-am', 'Edit', cwd=cwd).said, cwd)
    assert project.commit().code == 0


@pytest.mark.slow
@pytest.mark.parametrize('cwd', ['.', 'web/src'])
def test_after_a_denied_call(project, cwd):
    agent = Agent(project)
    agent.cwd = str(project.path / cwd)
    follow(project, agent.edit(str(project.path / 'migrations/1.sql')).reason, cwd)


@pytest.mark.slow
def test_without_a_launcher(project):
    project.fdd('generate', '--remove')
    project.write('migrations/1.sql', 'edited\n')
    assert ' -m fdd_hooks ack ' in follow(project, project.fdd('check').out)


@pytest.mark.slow
def test_the_fdd_of_fdd_cli_is_not_ours(project, monkeypatch):
    project.write('.git/bin/fdd', '#!/bin/sh\nexit 1\n', executable=True)
    monkeypatch.setenv('PATH', str(project.path / '.git/bin'), prepend=os.pathsep)
    project.write('migrations/1.sql', 'edited\n')
    follow(project, project.fdd('check').out)


def test_in_an_error(project):
    project.git('rm', '-rq', '.fdd/pits')
    assert '`sh .fdd/launch.sh fdd add`' in project.fdd('test', 'frozen').err


@pytest.mark.parametrize('verb', ['init', 'list', 'suggest', 'backtest', 'pack list', 'check -v'])
def test_after_a_verb_that_succeeds(project, verb):
    project.git('rm', '-rq', '.fdd/pits')
    project.save()
    result = project.fdd(*verb.split())
    assert result.code == 0 and 'sh .fdd/launch.sh fdd ' in result.out
    assert not re.search('(`|  |: )fdd ', result.out)
