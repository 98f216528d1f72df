"""A `pull-request` pit binds the requests of its own repository."""

import pytest

from testing.agent import Agent
from testing.repo import Repo

CREATE = 'gh pr create --title bad --body x'


@pytest.fixture
def fork(repo):
    repo.rule(kind='pull-request', part='title', must_match='^fix: ')
    repo.save()
    repo.git('remote', 'add', 'origin', 'git@localhost:me/app.git')
    repo.git('remote', 'add', 'upstream', 'file:///forge/Acme/app/')
    return repo


def denied(repo, lines):
    return [line for line in lines if Agent(repo).shell(line).verdict == 'deny']


def test_a_request_to_another_repository_passes(fork):
    Repo.create(fork.path.parent / 'library')
    Repo.create(fork.path / 'vendor/library')
    lines = [
        f'{CREATE} --repo other/library',
        'gh -R other/library pr create -t bad',
        f'GH_REPO=other/library {CREATE}',
        f'GH_REPO=me/app {CREATE} -R other/app',
        'gh pr edit https://localhost/other/library/pull/1 -t bad',
        'glab mr create -t bad -R group/sub/library',
        'export GITLAB_REPO=other/library; glab mr create -t bad',
        f'cd ../library && {CREATE}',
        f'cd vendor/library && {CREATE}',
        f'git clone ../library new && cd new && {CREATE}',
    ]
    assert denied(fork, lines) == []


def test_a_request_to_ours_or_to_its_upstream_is_judged(fork):
    Repo.create(fork.path.parent / 'library')
    lines = [
        CREATE,
        f'{CREATE} --repo me/app',
        f'{CREATE} -R localhost/acme/app',
        f'{CREATE} --repo=https://localhost/acme/app.git',
        f'{CREATE} -R parent/app --head me:topic',
        f'{CREATE} -R "$REPOSITORY"',
        f'GH_REPO=other/library {CREATE} -R me/app',
        'gh pr edit https://localhost/acme/app/pull/1 -t bad',
        'glab mr create -t bad -R acme/app',
        f'cd ../library && {CREATE} -R me/app',
        f'git worktree add ../new && cd ../new && {CREATE}',
    ]
    assert denied(fork, lines) == lines


def test_a_stale_local_base_adds_no_files_to_a_request(repo, tmp_path):
    repo.rule(kind='pull-request', part='title', pattern='WIP', when_changed=['*.py'])
    repo.save()
    clone = repo.clone(tmp_path / 'clone')
    repo.write('theirs.py')
    repo.save()
    clone.git('fetch', '-q')
    clone.git('switch', '-qc', 'topic', 'origin/main')
    line = 'gh pr create -B main -t WIP -b text'
    assert Agent(clone).shell(line).verdict == 'allow'
    clone.write('ours.py')
    clone.save()
    assert Agent(clone).shell(line).verdict == 'deny'
