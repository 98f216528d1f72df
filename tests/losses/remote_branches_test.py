"""`git-safety` where only a branch and its copy on the remote hold a commit."""

import pytest

from testing.repo import Repo

pytestmark = pytest.mark.slow

ELSEWHERE = 'ssh://127.0.0.1/never-asked'
EVERYDAY = (
    *('git fetch', 'git fetch --prune', 'git push', 'git fetch --force --tags'),
    *('git branch -D feat', 'git branch -D feat && git push', 'git branch -D feat && git fetch'),
    *('git fetch origin main:feat', 'git fetch origin +pull/1/head:review'),
    "git fetch origin '+refs/heads/*:refs/remotes/origin/*'",
)
DELETIONS = (
    'git branch -D feat && git push origin --delete feat',
    'git branch -D feat; git push origin :feat',
    'git branch -D feat && git push origin :other && git push origin main :feat',
    'git push origin --delete feat && git branch -D feat',
    'git branch -f feat main && make && git push -d origin feat',
)
PRUNES = ('git branch -D feat && git fetch --prune', 'git branch -D feat; git remote prune origin')


@pytest.fixture
def remote(repo, tmp_path):
    """`repo` is on main, and has pushed the branch feat."""
    assert repo.fdd('pack', 'add', 'git-safety').code == 0
    repo.save()
    repo.git('switch', '-qc', 'feat')
    repo.write('feat.txt')
    repo.save('Draft')
    repo.git('switch', '-q', 'main')
    repo.git('clone', '-q', '.', str(tmp_path / 'remote'))
    repo.git('remote', 'add', 'origin', (tmp_path / 'remote').as_uri())
    repo.git('push', '-qu', 'origin', 'main', 'feat')
    return Repo(tmp_path / 'remote')


@pytest.fixture(params=['on this disk', 'elsewhere'])
def pushed(repo, remote, request):
    if request.param == 'elsewhere':
        repo.git('remote', 'set-url', 'origin', ELSEWHERE)
    return repo


def asking(repo, *lines):
    said = {line: repo.fdd('guard', line).said for line in lines}
    return tuple(line for line in lines if 'git-safety/' in said[line])


def test_deleting_both_asks_in_either_order(pushed):
    assert asking(pushed, *DELETIONS, *EVERYDAY) == DELETIONS
    said = pushed.fdd('guard', DELETIONS[0]).said
    assert '("Draft"), once the line removes origin/feat' in said
    assert not asking(pushed, f'git push origin feat:keep && {DELETIONS[0]}')


def test_a_merged_branch_may_go_on_both_sides(pushed):
    pushed.git('merge', '-q', 'feat')
    assert not asking(pushed, *DELETIONS, *PRUNES, *EVERYDAY)


def test_a_prune_asks_if_the_remote_is_seen_to_have_dropped_the_branch(repo, remote):
    assert not asking(repo, *PRUNES)
    remote.git('branch', '-D', 'feat')
    assert asking(repo, *PRUNES, *EVERYDAY) == PRUNES
    repo.git('remote', 'set-url', 'origin', ELSEWHERE)
    assert not asking(repo, *PRUNES)


def test_a_merge_that_the_line_fetches_holds_the_branch(pushed, remote):
    remote.git('merge', '-q', '--no-ff', '-m', 'Merge', 'feat')
    assert not asking(pushed, f'git pull && {DELETIONS[0]}')
    remote.git('branch', '-D', 'feat')
    assert not asking(
        pushed, 'git branch -D feat && git fetch -p', 'git branch -D feat; git pull -p'
    )


def test_a_forced_fetch_into_the_only_branch_that_holds_a_commit(pushed):
    forced = (
        *('git fetch origin +main:feat', 'git fetch -f origin main:refs/heads/feat'),
        *('git fetch . +main:feat', "git fetch origin '+refs/heads/*:refs/heads/*'"),
    )
    pushed.git('config', 'fetch.prune', 'true')
    assert not asking(pushed, *forced[:3])
    pushed.git('config', '--unset', 'fetch.prune')
    pushed.git('branch', '-dr', 'origin/feat')
    assert asking(pushed, *forced, *EVERYDAY[-3:]) == forced
