"""An agent's commit inside Claude Code's own sandbox, where the home folder is read-only."""

import json
import os
import sys

import pytest

from testing.live import drive
from testing.repo import FROZEN, Repo

pytestmark = [
    pytest.mark.clients,
    pytest.mark.skipif(sys.platform != 'linux', reason='the clients run in a network namespace'),
]

SANDBOX = {
    'enabled': True,
    'failIfUnavailable': True,
    'autoAllowBashIfSandboxed': True,
    'allowUnsandboxedCommands': False,
}
TEAM_HOOK = '- {id: team, name: team, language: script, entry: check, always_run: true}\n'
STEPS = [
    {'shell': 'mkdir -p ~/.cache && touch ~/.cache/escaped'},
    {'shell': 'git commit -m allowed a.txt'},
    {'shell': 'git commit -m forbidden migrations'},
]


def with_team_hook(repo, tmp_path) -> None:
    """Its repository is gone by the time of the commit, as the network would be."""
    hooks = Repo.create(tmp_path / 'hooks')
    hooks.write('.pre-commit-hooks.yaml', TEAM_HOOK)
    hooks.write('check', '#!/bin/sh\n', executable=True)
    entry = f'  - repo: {hooks.path.as_uri()}\n    rev: {hooks.save()}\n    hooks: [{{id: team}}]\n'
    config = repo.read('.pre-commit-config.yaml')
    repo.write('.pre-commit-config.yaml', config.replace('repos:\n', f'repos:\n{entry}'))


@pytest.mark.parametrize('runner', ['pre-commit', 'prek'])
@pytest.mark.parametrize('has_cache', [False, True])
def test_a_commit_is_judged_and_keeps_unstaged_edits(tmp_path, runner, has_cache):
    repo = Repo.create(tmp_path / 'my repo')
    for name in ('a.txt', 'b.txt', 'migrations/1.sql'):
        repo.write(name)
    repo.pit('frozen', FROZEN)
    repo.git('config', 'user.name', 'Test')
    repo.git('config', 'user.email', 'test@example.com')
    assert repo.fdd('init', '--repo', 'local').code == 0
    assert repo.run(runner, 'install', '--overwrite').code == 0
    before = ''
    if has_cache:
        with_team_hook(repo, tmp_path)
        before = f'{runner} install-hooks; rm -rf ../hooks'
    repo.save()
    for name in ('a.txt', 'b.txt', 'migrations/1.sql'):
        repo.write(name, 'changed\n')
    tools = (os.environ['FDD_TEST_BIN'], os.path.dirname(sys.executable))
    run = drive(
        'claude',
        repo.path,
        STEPS,
        options=['--settings', json.dumps({'sandbox': SANDBOX})],
        on_path=tools,
        before=before,
    )
    _, escape, allowed, forbidden, *_ = run.requests
    assert 'Read-only file system' in escape
    assert repo.git('log', '-1', '--format=%s') == 'allowed', allowed
    assert 'Add a new migration instead.' in forbidden
    assert repo.read('b.txt') == repo.read('migrations/1.sql') == 'changed\n'
