"""The README's steps and the hooks, in real processes, with neither `sh` nor `bash` on PATH."""

import json
import os
import shutil
import sys
import venv
from pathlib import Path

import pytest

from testing.agent import Agent, Reply
from testing.repo import FROZEN, PROJECT, Repo

pytestmark = pytest.mark.shortcut  # a second run would take minutes under wine

SOURCES = ('setup.cfg', 'pyproject.toml', 'README.md', 'LICENSE', '.pre-commit-hooks.yaml')


@pytest.fixture(scope='module')
def project(tmp_path_factory):
    """A clone of this project."""
    clone = Repo.create(tmp_path_factory.mktemp('project'))
    for name in SOURCES:
        shutil.copy(PROJECT / name, clone.path)
    unwanted = shutil.ignore_patterns('__pycache__')
    shutil.copytree(PROJECT / 'fdd_hooks', clone.path / 'fdd_hooks', ignore=unwanted)
    shutil.copytree(PROJECT / 'plugin', clone.path / 'plugin')
    clone.save()
    return clone


@pytest.fixture(scope='module')
def scripts(project, tmp_path_factory):
    folder = tmp_path_factory.mktemp('installed')
    venv.create(folder, system_site_packages=True)
    pip = (str(folder / 'Scripts/python.exe'), '-m', 'pip')
    result = project.run(*pip, 'install', '--no-build-isolation', '--editable', '.')
    assert result.code == 0, result.said
    return folder / 'Scripts'


@pytest.fixture(scope='module')
def _shop(scripts, tmp_path_factory):
    assert not shutil.which('sh') and not shutil.which('bash')
    shop = Repo.create(tmp_path_factory.mktemp('readme') / 'my shop')
    shop.write('migrations/0001.sql', 'create table orders (id int);\n')
    shop.write('CLAUDE.md')
    frozen = ('--protect', r'migrations\**', '--deny', 'update', 'delete')
    for verb in (
        ('init', '--repo', 'local'),
        ('pack', 'add', 'git-safety'),
        ('add', 'Applied migrations are frozen', *frozen),
    ):
        result = shop.run(str(scripts / 'fdd.exe'), *verb)
        assert result.code == 0, result.said
    result = shop.commit('Record a lesson')
    assert result.code == 0, result.said
    return shop


@pytest.fixture
def shop(_shop, tmp_path):
    return _shop.copy(tmp_path / 'my shop')


def git_bash():
    return str(Path(shutil.which('git')).parent.parent / 'bin/bash.exe')


def through_hook(repo, line, config='.claude/settings.json'):
    """Claude Code runs its hook commands in Git Bash."""
    settings = json.loads((repo.path / config).read_bytes())
    command = settings['hooks']['PreToolUse'][0]['hooks'][0]['command']
    payload = Agent(repo).payload('before', tool_name='Bash', tool_input={'command': line})
    env = {'CLAUDE_PROJECT_DIR': str(repo.path)}
    result = repo.run(git_bash(), '-c', command, stdin=json.dumps(payload), env=env)
    assert (result.code, result.err) == (0, ''), result.said
    return Reply.of(result.out)


def test_agent_is_stopped(shop):
    assert through_hook(shop, 'ls').raw == {}
    assert through_hook(shop, 'git push --force').verdict == 'deny'
    assert through_hook(shop, 'rm -rf migrations').verdict == 'deny'


def test_fresh_clone_installs_the_pinned_copy(repo, project, tmp_path):
    repo.write('CLAUDE.md')
    repo.write('migrations/0001.sql')
    repo.pit('frozen', FROZEN)
    result = repo.fdd('init', '--repo', project.path.as_uri())
    assert result.code == 0, result.said
    repo.save()
    clone = repo.clone(tmp_path / 'clone')
    result = clone.run(git_bash(), '.fdd/launch.sh', 'install')  # a hook's time is short for wine
    assert result.code == 0, result.said
    assert through_hook(clone, 'rm -rf migrations').verdict == 'deny'


def test_user_level_hook_enforces_a_repositorys_pits(repo, monkeypatch):
    home = Path(os.environ['HOME'])
    monkeypatch.setenv('USERPROFILE', str(home))
    repo.write('migrations/0001.sql')
    repo.pit('frozen', FROZEN)
    repo.save()
    result = repo.fdd('generate', '--user', '--team', '--agent', 'claude')
    assert result.code == 0, result.said
    reply = through_hook(repo, 'rm -rf migrations', home / '.claude/settings.json')
    assert reply.verdict == 'deny', reply


def test_plugin_enforces_a_repositorys_pits(repo, project, monkeypatch):
    monkeypatch.setenv('CLAUDE_PLUGIN_ROOT', str(project.path))
    repo.write('migrations/0001.sql')
    repo.pit('frozen', FROZEN)
    repo.save()
    result = project.run(git_bash(), 'plugin/hook.sh', 'install')
    assert result.code == 0, result.said
    reply = through_hook(repo, 'rm -rf migrations', project.path / 'plugin/claude.json')
    assert reply.verdict == 'deny', reply


def test_commit_is_blocked(shop):
    shop.write('migrations/0001.sql', '-- oops\n')
    result = shop.commit('Edit an applied migration')
    assert result.code == 1 and 'Applied migrations are frozen' in result.said, result.said
    assert '- exit code: 1' in result.said.splitlines()


def test_local_hook_runs_outside_git(shop):
    result = shop.run(sys.executable, '-m', 'pre_commit', 'run', '--all-files')
    assert result.code == 0 and 'Passed' in result.out, result.said


def test_doctor_finds_each_gate_live(shop, scripts):
    result = shop.run(str(scripts / 'fdd.exe'), 'doctor')
    assert result.code == 0, result.said


def test_output_is_utf_8_in_any_code_page(shop, scripts):
    shop.pit('names', 'title: Größe 日本\ntrigger: [{kind: protect, paths: [a]}]')
    assert 'Größe 日本' in shop.run(str(scripts / 'fdd.exe'), 'list').out


@pytest.mark.parametrize('code', [0, 3])
def test_must_run_finds_a_shell(shop, code):
    shop.rule(kind='change', when_changed=['a.txt'], must_run=[f'sh -c "exit {code}"'])
    shop.save()
    shop.write('a.txt')
    result = shop.at_commit()
    assert ('failed with exit code 3' in result.said) == bool(code), result.said
    assert result.code == bool(code)


def test_script_hook_finds_a_shell(shop):
    shop.write('no.sh', '#!/bin/sh\necho "Not today." >&2\nexit 2\n')
    shop.write(
        '.fdd/config.yaml', 'hooks: [{name: no-way, events: [before-tool], command: ./no.sh}]'
    )
    result = shop.fdd('trust')
    assert result.code == 0, result.said
    assert 'Not today.' in Agent(shop).shell('ls').message
