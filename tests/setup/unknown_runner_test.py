"""A git hook that starts a runner which we do not know."""

import os

import pytest

from testing.repo import FROZEN

CALL = 'sh .fdd/launch.sh pre-commit'
HOOK = '.git/hooks/pre-commit'


@pytest.fixture
def project(repo):
    repo.pit('frozen', FROZEN)
    repo.write('migrations/1.sql')
    repo.fdd('init')
    repo.save()
    repo.write(HOOK, '#!/bin/sh\nexec hookline "$(basename "$0")"\n', executable=True)
    return repo


def commit_line(repo, env=None):
    doctor = repo.fdd('doctor', env=env)
    [line] = [line for line in doctor.out.splitlines() if line.split()[1:2] == ['commit']]
    assert doctor.code == line.startswith('FAIL')
    return line


@pytest.mark.slow
@pytest.mark.parametrize(
    ('path', 'source'),
    [
        ('checks.toml', f'[pre-commit]\nrun = "{CALL}"\n'),
        ('tools/a.json', '{"pre-commit": ["sh", ".fdd/launch.sh", "pre-commit"]}'),
        ('package.json', '{"config": {"hooks": {"pre-commit": "fdd hook fdd-all"}}}'),
        ('.hooklinerc', 'pre-commit: pre-commit run\n'),
        (f'{HOOK}.d/10-fdd', CALL),
        ('../bin/hookline', f'#!/bin/sh\ntouch .git/theirs\n{CALL}\n'),
    ],
)
def test_doctor_warns_that_it_cannot_tell(project, tmp_path, path, source):
    project.write(path, source, executable=True)
    env = {'PATH': f'{tmp_path}/bin{os.pathsep}{os.environ["PATH"]}'}
    line = commit_line(project, env)
    assert line.startswith('warn') and os.path.basename(path) in line
    assert not project.exists('.git/theirs')


@pytest.mark.slow
@pytest.mark.parametrize(
    ('path', 'source'),
    [
        ('README.md', CALL),
        ('checks.toml', f'# {CALL}\n'),
        ('checks.toml', 'run = "sh .fdd/launch.sh pre-merge-commit"\n'),
        ('tox.ini', 'commands = pre-commit run --all-files\n'),
    ],
)
def test_doctor_fails_where_nothing_could_make_the_call(project, path, source):
    project.write(path, source)
    assert commit_line(project).startswith('FAIL')


def test_doctor_fails_where_the_hook_runs_nothing(project):
    project.write('checks.toml', CALL)
    project.write(HOOK, '#!/bin/sh\nexit 0\nhookline\n')
    assert commit_line(project).startswith('FAIL')


@pytest.mark.slow
@pytest.mark.parametrize('folder', ['.git/hooks', '.hookline'])
def test_init_does_not_add_a_second_call(project, folder):
    script = '#!/bin/sh\nread -r command <"checks.$(basename "$0")" && eval "$command"\n'
    project.write(f'{folder}/pre-commit', script, executable=True)
    project.git('config', 'core.hooksPath', folder)
    project.write('checks.pre-commit', f'{CALL}\n')
    again = project.fdd('init')
    assert again.code == 0 and 'We cannot tell' in again.out
    assert project.read(f'{folder}/pre-commit') == script
    assert commit_line(project).startswith('warn')
    project.write('migrations/1.sql', 'changed\n')
    assert project.commit().said.count('Add a new migration instead.') == 1
