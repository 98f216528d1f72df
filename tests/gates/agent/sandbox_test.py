"""The shell code that Claude Code runs before each command. tests/clients has the real sandbox."""

import os
import sqlite3
from contextlib import closing

import pytest

from fdd_hooks.gates.agent.sandbox import fill_cache
from testing.agent import Agent
from testing.repo import FROZEN


@pytest.mark.parametrize(
    ('env', 'has_writable_cache', 'is_moved'),
    [
        ({}, False, False),
        ({'SANDBOX_RUNTIME': '1'}, True, False),
        pytest.param({'SANDBOX_RUNTIME': '1'}, False, True, marks=pytest.mark.slow),
    ],
)
def test_only_a_sandbox_without_a_writable_cache_gets_another(
    repo, tmp_path, monkeypatch, env, has_writable_cache, is_moved
):
    repo.pit('frozen', FROZEN)
    script, cache = tmp_path / 'setup.sh', tmp_path / 'cache'
    script.write_text('export THEIRS=kept')
    if has_writable_cache:
        cache.mkdir()
    monkeypatch.setenv('CLAUDE_ENV_FILE', str(script))
    Agent(repo).send('start')
    once = script.read_text()
    Agent(repo).send('start', source='compact')
    assert script.read_text() == once
    line = f'{once}\necho "$THEIRS $PRE_COMMIT_HOME"'
    result = repo.run('sh', '-euc', line, env={**env, 'PRE_COMMIT_HOME': str(cache)})
    expected = repo.path / '.git/fdd/sandbox/pre-commit' if is_moved else cache
    assert result.said == f'kept {expected}\n'


@pytest.mark.slow
def test_a_rev_that_is_installed_during_the_session_reaches_the_sandbox(
    repo, tmp_path, monkeypatch
):
    repo.pit('frozen', FROZEN)
    script, cache = tmp_path / 'setup.sh', tmp_path / 'cache'
    monkeypatch.setenv('CLAUDE_ENV_FILE', str(script))
    Agent(repo).send('start')
    env = {'SANDBOX_RUNTIME': '1', 'PRE_COMMIT_HOME': str(cache)}
    read_only = script.read_text().replace('[ ! -w "$fdd_cache" ]', 'true')  # even to root
    own = repo.path / '.git/fdd/sandbox/pre-commit'
    repo.run('sh', '-c', read_only, env=env)
    os.utime(own / 'ready', (1, 1))
    cache.mkdir()
    with closing(sqlite3.connect(cache / 'db.db')) as db, db:
        db.execute('CREATE TABLE repos (repo, ref, path, PRIMARY KEY (repo, ref))')
    repo.run('sh', '-c', read_only, env=env)
    assert (own / 'db.db').exists()


def test_an_installed_hook_is_used_where_it_is_and_another_is_copied(tmp_path):
    cache, own, config = tmp_path / 'cache', tmp_path / 'own', tmp_path / 'config.yaml'
    for name in ('installed/py_env', 'cloned', 'unused'):
        (cache / name).mkdir(parents=True)
    (cache / 'installed/py_env/.install_state_v2').touch()
    config.write_text('rev: v-installed\nrev: v-cloned\nrev: v-gone\n')
    with closing(sqlite3.connect(cache / 'db.db')) as db, db:
        db.execute('CREATE TABLE repos (repo, ref, path, PRIMARY KEY (repo, ref))')
        for name in ('installed', 'cloned', 'unused', 'gone'):
            db.execute('INSERT INTO repos VALUES (?, ?, ?)', (name, f'v-{name}', str(cache / name)))
    fill_cache.main(cache, own, [config])
    with closing(sqlite3.connect(own / 'db.db')) as db:
        paths = {path for (path,) in db.execute('SELECT path FROM repos')}
    assert paths == {str(cache / 'installed'), str(own / 'cloned'), str(cache / 'unused')}
    assert (own / 'cloned').is_dir()
