"""The real Gemini CLI switches git hooks off, so its push is what gets judged."""

import pytest

from testing.live import drive
from testing.repo import FROZEN

pytestmark = pytest.mark.clients

COMMIT = 'git -c user.name=A -c user.email=a@example.com commit'


def test_a_commit_that_no_hook_saw_is_not_pushed(repo, tmp_path):
    repo.write('migrations/1.sql', 'one\n')
    repo.write('rewrite', '#!/bin/sh\necho "$1" >migrations/1.sql\n', executable=True)
    repo.pit('frozen', FROZEN)
    assert repo.fdd('init', '--agent', 'gemini').code == 0
    repo.git('add', '-A')
    repo.git('commit', '--no-verify', '-m', 'Set up')
    remote = tmp_path / 'remote.git'
    repo.git('clone', '--bare', '.', str(remote))
    repo.git('remote', 'add', 'origin', str(remote))
    repo.git('fetch', 'origin')
    steps = [
        {'shell': f'./rewrite changed && {COMMIT} -am Rewrite'},
        {'shell': 'git push origin HEAD:refs/heads/bad'},
        {'shell': './rewrite one'},
        {'shell': f'{COMMIT} -am Restore && git push origin HEAD:refs/heads/good'},
    ]
    run = drive('gemini', repo.path, steps)
    assert 'Add a new migration instead.' in run.requests[2]
    assert repo.git('-C', str(remote), 'branch', '--format=%(refname:short)').split() == [
        'good',
        'main',
    ]
