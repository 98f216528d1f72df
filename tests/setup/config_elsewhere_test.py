"""A config of pre-commit or prek that is not in the root, or has another name."""

import pytest

from testing.repo import FROZEN

STOPPED = 'Add a new migration instead.'
CONFIG = 'my python/.pre-commit-config.yaml'
ROOT_CONFIG = '.pre-commit-config.yaml'
HOOK = "id: theirs, name: t, entry: sh -c 'echo >>.git/theirs', language: system, always_run: true"
HOOK += ', pass_filenames: false'
YAML = f'repos:\n  - repo: local\n    hooks:\n      - {{{HOOK}}}\n'
TOML = 'repos = []\n'


@pytest.fixture
def project(repo):
    repo.pit('frozen', FROZEN)
    repo.write('migrations/1.sql')
    repo.write(CONFIG, YAML)
    repo.save()
    return repo


def assert_the_gate_is_live(repo):
    doctor = repo.fdd('doctor')
    assert doctor.code == 0 and 'warn  merge' not in doctor.out, doctor.said
    repo.write('migrations/1.sql', 'changed\n')
    assert repo.commit().said.count(STOPPED) == 1
    repo.git('checkout', 'HEAD', '--', 'migrations')


@pytest.mark.slow
@pytest.mark.parametrize(
    ('runner', 'path', 'source'),
    [
        ('pre-commit', CONFIG, YAML),
        ('pre-commit', 'hooks.yml', YAML),
        ('prek', CONFIG, YAML),
        ('prek', 'tools/prek.toml', TOML),
    ],
)
def test_our_ids_go_in_the_config_that_the_git_hook_reads(project, runner, path, source):
    project.write(path, source)
    assert project.run(runner, 'install', '-c', path).code == 0
    first = project.fdd('init')
    assert first.code == 0, first.said
    assert 'fdd-all' in project.read(path)
    assert not project.exists(ROOT_CONFIG)
    assert project.fdd('init').out.startswith('Already set up')
    assert_the_gate_is_live(project)


@pytest.mark.slow
def test_an_unread_config_in_the_root_hides_nothing(project):
    project.fdd('init')
    project.run('pre-commit', 'install', '-c', CONFIG)
    doctor = project.fdd('doctor')
    assert doctor.code == 1 and f'{CONFIG} lists none of our hook ids' in doctor.out
    assert project.fdd('init').code == 0
    assert_the_gate_is_live(project)


@pytest.mark.slow
def test_a_clone_with_no_git_hook_finds_the_config(project, tmp_path):
    project.run('pre-commit', 'install', '-c', CONFIG)
    project.fdd('init')
    project.write('.ci/job', 'pre-commit run --all-files')
    project.save()
    clone = project.clone(tmp_path / 'clone')
    said = clone.fdd('doctor').out
    assert f"Run `pre-commit install -c '{CONFIG}'`" in said
    assert f"found no workflow that runs pre-commit -c '{CONFIG}'" in said
    added = clone.fdd('add', 'No drafts', '--commit-message', '^wip')
    assert added.code == 0 and 'lists none' not in added.said, added.said
    assert 'default_install_hook_types' in clone.read(CONFIG)
    clone.run('pre-commit', 'install')  # without the flag, so its hooks find no config
    assert clone.fdd('init').code == 0
    assert not clone.exists(ROOT_CONFIG)
    assert_the_gate_is_live(clone)


@pytest.mark.slow
def test_an_example_that_lists_our_ids_is_not_taken_for_the_config(project):
    project.write(CONFIG, YAML.replace('theirs,', 'fdd-all,'))
    project.save()
    project.fdd('init')
    assert 'fdd-all' in project.read(ROOT_CONFIG)


@pytest.mark.slow
@pytest.mark.parametrize(
    'call', [f'pre-commit run --config "{CONFIG}"', 'cd "my python" && pre-commit run']
)
def test_a_teams_own_script_may_name_the_config(project, call):
    project.write('.githooks/pre-commit', f'#!/bin/sh\n{call}\n', executable=True)
    project.git('config', 'core.hooksPath', '.githooks')
    assert project.fdd('init').code == 0
    assert not project.exists(ROOT_CONFIG)
    assert_the_gate_is_live(project)
    assert project.read('.git/theirs') == '\n'


def test_a_job_that_reads_another_config_is_not_our_call(project):
    project.write('lefthook.yml', 'pre-commit: {commands: {a: {run: pre-commit run -c a.yaml}}}')
    assert project.fdd('init').code == 0
    assert 'launch.sh pre-commit' in project.read('lefthook.yml')


@pytest.mark.slow
def test_prek_installed_for_a_subfolder_does_not_hide_the_other_files(project):
    project.write(CONFIG, YAML.replace('.git/', '../.git/'))
    project.save()
    assert project.run('prek', 'install', cwd='my python').code == 0
    assert project.fdd('init').code == 0
    assert_the_gate_is_live(project)
    assert project.read('.git/theirs') == '\n'


@pytest.mark.slow
def test_a_config_outside_the_repository_is_named_and_left_alone(project, tmp_path):
    project.write('../personal.yaml', YAML)
    project.run('pre-commit', 'install', '-c', str(tmp_path / 'personal.yaml'))
    first = project.fdd('init')
    assert first.code == 1 and 'personal.yaml, which lists none of our hook ids' in first.out
    assert project.read('../personal.yaml') == YAML
    assert project.run(*first.out.split('`')[-4].split()).code == 0
    assert_the_gate_is_live(project)
