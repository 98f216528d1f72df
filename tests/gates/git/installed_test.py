"""The product installed outside this checkout. These tests need a package index."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from fdd_hooks import __version__
from testing import pinned
from testing.agent import Agent
from testing.repo import FROZEN, PROJECT, Repo

pytestmark = pytest.mark.slow

TOOLS = Path(sys.executable).parent
README = (PROJECT / 'README.md').read_text()


@pytest.fixture(scope='module')
def upstream(tmp_path_factory):
    return pinned.publish(tmp_path_factory.mktemp('upstream'))


@pytest.fixture
def _no_fdd_on_path(monkeypatch):
    folders = os.environ['PATH'].split(os.pathsep)
    kept = [folder for folder in folders if not shutil.which('fdd-hooks', path=folder)]
    monkeypatch.setenv('PATH', os.pathsep.join(kept))


def succeed(repo, *argv):
    result = repo.run(*map(str, argv))
    assert result.code == 0, result.said
    return result


def snippet(language):
    return re.search(rf'```{language}\n(.*?)```', README, re.DOTALL)[1]


def stops_the_mistake(repo):
    repo.write('migrations/1.sql', 'edited\n')
    result = repo.commit()
    assert (result.code, 'migrations/1.sql: updated' in result.said) == (1, True), result.said
    repo.git('reset', '-q', '--hard')
    repo.write('migrations/2.sql')
    result = repo.commit()
    assert result.code == 0, result.said


@pytest.mark.usefixtures('_no_fdd_on_path')
@pytest.mark.parametrize('form', ['wheel', 'clone', 'git URL'])
def test_the_readme_s_steps_work_as_printed(repo, upstream, tmp_path, monkeypatch, form):
    programs = tmp_path / 'venv/bin'
    succeed(repo, sys.executable, '-m', 'venv', programs.parent)
    package = f'git+{upstream.path.as_uri()}'
    if form == 'clone':
        package = upstream.clone(tmp_path / 'tree').path
    if form == 'wheel':
        tree = upstream.clone(tmp_path / 'tree').path
        succeed(repo, programs / 'pip', 'wheel', '-q', '--no-deps', '-w', tmp_path, tree)
        (package,) = tmp_path.glob('*.whl')
    succeed(repo, programs / 'pip', 'install', '-q', '--no-compile', package)
    monkeypatch.setenv('PATH', str(programs), prepend=os.pathsep)

    *steps, mistake = snippet('sh').splitlines()
    said = succeed(Repo(tmp_path), 'sh', '-ec', '\n'.join(steps)).said
    assert 'git-safety/no-hard-reset' in said
    shop = Repo(tmp_path / 'shop')
    source = 'local' if form == 'wheel' else upstream.path.as_uri()
    assert f'repo: {source}' in shop.read('.pre-commit-config.yaml')
    blocked = shop.run('sh', '-c', mistake)
    assert (blocked.code, 'migrations/0001.sql: updated' in blocked.said) == (1, True), blocked.said

    shop.git('restore', 'migrations')
    shop.write('migrations/0002.sql')
    if form == 'wheel':
        config = re.sub(r'https://\S+', upstream.path.as_uri(), snippet('yaml'))
        ids = re.findall(r'^\| `(fdd-(?!all|protect)\S+)` \|', README, re.MULTILINE)
        config += ''.join(f'      - id: {hook_id}\n' for hook_id in ids)
        shop.write('.pre-commit-config.yaml', config)
        succeed(shop, programs / 'pre-commit', 'autoupdate')
    result = shop.commit()
    assert result.code == 0, result.said


@pytest.mark.usefixtures('_no_fdd_on_path')
def test_try_repo(team, upstream):
    team.git('rm', '-q', 'migrations/1.sql')
    result = team.run(str(TOOLS / 'pre-commit'), 'try-repo', str(upstream.path))
    assert (result.code, result.out.count('migrations/1.sql: deleted')) == (1, 2), result.said


@pytest.mark.usefixtures('_no_fdd_on_path')
@pytest.mark.parametrize('runner', ['pre-commit', 'prek'])
def test_a_teammate_who_has_only_the_runner(repo, upstream, tmp_path, monkeypatch, runner):
    repo.pit('frozen', FROZEN)
    repo.rule('subject', kind='commit-message', pattern='WIP')
    repo.rule('tests', kind='change', when_changed=['migrations'], must_run=['python -m tests'])
    repo.write('migrations/1.sql')
    assert repo.fdd('init', '--repo', upstream.path.as_uri()).code == 0
    repo.save()

    mate = repo.clone(tmp_path / 'mate')
    own_python = '#!/bin/sh\n[ "$2" = tests ] && echo >> .git/runs && exit\n'
    mate.write('.git/bin/python', f'{own_python}exec "{sys.executable}" "$@"\n', executable=True)
    monkeypatch.setenv('PATH', str(mate.path / '.git/bin'), prepend=os.pathsep)
    agent = Agent(mate, real=True)
    mate.write(f'.git/bin/{runner}', f'#!/bin/sh\nexec "{TOOLS / runner}" "$@"\n', executable=True)
    assert agent.edit('migrations/1.sql').verdict == 'deny'
    installed = mate.read('.git/fdd/pinned').splitlines()[0]
    assert runner in installed and '.git' not in installed

    succeed(mate, TOOLS / runner, 'install', '-t', 'pre-commit', '-t', 'commit-msg')
    stops_the_mistake(mate)
    assert mate.read('.git/runs') == '\n\n'
    assert agent.edit('migrations/1.sql').verdict == 'deny'
    mate.write('notes')
    assert 'blocked: subject' in mate.commit('WIP').said
    mate.git('rm', '-q', 'migrations/1.sql')
    said = mate.run(str(TOOLS / runner), 'run', '--all-files').out
    assert 'migrations/1.sql: deleted' in said
    succeed(mate, 'sh', '-c', re.search(r'exception: (.*)', said)[1].replace('...', 'Unused'))

    assert mate.read('.git/fdd/product').startswith(installed)  # the commits ran the same copy
    assert f'use the pinned fdd-hooks {__version__}; ' in mate.fdd('doctor').out


@pytest.mark.usefixtures('_no_fdd_on_path')
@pytest.mark.parametrize('runner', ['pre-commit', 'prek'])
def test_a_syntax_pit_holds_for_a_teammate_who_has_only_the_runner(
    repo, upstream, tmp_path, runner
):
    repo.write('app.py', 'value = 1\n')
    assert repo.fdd('init', '--repo', upstream.path.as_uri()).code == 0
    rule = ('--syntax', 'print($$$)', '--language', 'python', '--fires', 'print(1)')
    assert repo.fdd('add', 'No print', *rule).code == 0
    repo.save()

    mate = repo.clone(tmp_path / 'mate')
    assert not shutil.which('ast-grep')
    succeed(mate, TOOLS / runner, 'install')
    mate.write('app.py', 'value = 2\n')
    result = mate.commit()
    assert result.code == 0, result.said
    agent = Agent(mate, real=True)
    assert agent.write('app.py', 'print(\n2)\n').verdict == 'deny'
    assert agent.write('app.py', '# print(2)\n').verdict == 'allow'
    mate.write('app.py', 'print(\n2)\n')
    result = mate.commit()
    assert (result.code, 'app.py:1: print(' in result.said) == (1, True), result.said
    mate.save()
    result = mate.run(str(TOOLS / runner), 'run', '--all-files')
    assert (result.code, 'app.py:1: print(' in result.said) == (1, True), result.said
