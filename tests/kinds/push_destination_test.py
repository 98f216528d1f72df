"""`runs: git push * main` goes by where a push really goes. Real git gives each answer."""

import pytest

from testing.agent import Agent
from testing.repo import Repo

TOPIC = 'git switch -q topic'
UPSTREAM = 'git config push.default upstream'
TRACKS_MAIN = f'{TOPIC} && git branch -q -u origin/main'


@pytest.fixture
def remote(tmp_path):
    return Repo.create(tmp_path / 'remote.git', '--bare')


@pytest.fixture
def ahead(repo, remote, monkeypatch):
    """On `main`. It and `topic` each have a commit to push."""
    monkeypatch.setenv('GIT_ALLOW_PROTOCOL', 'file')
    repo.rule(kind='command', runs=['git push * main'], gates=['agent'])
    repo.write('src/a.py')
    repo.save()
    repo.git('remote', 'add', 'origin', remote.path.as_uri())
    repo.git('branch', 'topic')
    repo.git('push', '-qu', 'origin', 'main', 'topic')
    repo.git('branch', '-f', 'topic', repo.save())
    return repo


@pytest.mark.parametrize(
    ('setup', 'line', 'reaches_main'),
    [
        ('', 'git push', True),
        ('', 'git push -u origin HEAD', True),
        ('', 'git push origin +@', True),
        ('', 'cd /; git -C "$OLDPWD/src" push origin', True),
        ('', 'git push origin "$(git branch --show-current)"', True),
        ('', 'b=$(git rev-parse --abbrev-ref HEAD); git switch topic; git push origin $b', True),
        ('', 'git push && git switch topic', True),
        ('', 'git push --tags', False),
        ('', 'git push origin HEAD:topic', False),
        ('', 'git switch -c new && git push -u origin HEAD', False),
        ('', 'git switch topic && git push origin $(git symbolic-ref --short HEAD)', False),
        ('', 'git rebase main topic && git push', False),
        ('git config push.default nothing', 'git push', False),
        ('git config alias.up "push -u origin HEAD"', 'git up', True),
        ('git config alias.up "!git fetch && git push"', 'git -C src up', True),
        (TOPIC, 'git push', False),
        (TOPIC, 'git push -u origin HEAD', False),
        (TOPIC, 'git switch main && git push', True),
        (TOPIC, 'git checkout - && git push', True),
        (TOPIC, 'git checkout main && git pull && git checkout - && git push', False),
        (TOPIC, 'git push --all', True),
        (TOPIC, 'git push --mirror origin', True),
        (TOPIC, 'git push origin :', True),
        (TOPIC, 'git push origin @:heads/main', True),
        (TOPIC, 'git push origin "refs/heads/*:refs/heads/*"', True),
        (TOPIC, 'git push origin "refs/heads/*:refs/heads/backup/*"', False),
        (TOPIC, 'git -c push.default=matching push', True),
        (f'{TOPIC} && git config remote.origin.push HEAD:refs/heads/main', 'git push', True),
        (f'{TOPIC} && git config remote.origin.mirror true', 'git push', True),
        (TRACKS_MAIN, 'git push', False),
        (f'{TRACKS_MAIN} && {UPSTREAM}', 'git push', True),
        (f'{TRACKS_MAIN} && {UPSTREAM}', 'git push origin topic', True),
        (f'{TRACKS_MAIN} && {UPSTREAM}', 'git push origin HEAD', False),
        (UPSTREAM, 'git switch -c fix origin/main && git merge topic && git push', True),
    ],
)
def test_a_push_is_denied_where_git_would_move_main(ahead, remote, setup, line, reaches_main):
    assert ahead.run('sh', '-c', setup).code == 0
    verdict = Agent(ahead).shell(line).verdict
    before = remote.git('rev-parse', 'main')
    ahead.run('sh', '-c', line)
    assert (remote.git('rev-parse', 'main') != before) == reaches_main
    assert verdict == ('deny' if reaches_main else 'allow')


def test_a_clone_with_no_remote_yet_goes_by_its_branch(repo):
    repo.rule(kind='command', runs=['git push origin refs/heads/main'])
    repo.save()
    assert repo.fdd('guard', 'git push').code == 1
    assert repo.fdd('guard', 'git push fork').code == 0


def test_a_script_is_not_judged_by_the_branch_that_commits_it(judged):
    trigger = {'kind': 'command', 'runs': ['git push * main']}
    assert judged(trigger, {}, {'a.sh': 'git push\ngit push origin HEAD\n'}).code == 0


def test_explain_tells_the_typed_push_from_that_of_a_script(repo):
    repo.rule(kind='command', runs=['git push * main'])
    repo.save()
    said = repo.fdd('explain', '--command', 'git push').out
    assert 'blocks (agent): run it' in said
    assert 'blocks (commit' not in said


def test_an_allowed_branch_does_not_excuse_a_push_of_all(ahead):
    ahead.pit(
        'rule',
        """
        trigger:
          - {kind: command, runs: [git push]}
          - {kind: command, runs: [git push * topic], action: allow}
        """,
    )
    ahead.git('switch', '-q', 'topic')
    assert Agent(ahead).shell('git push').verdict == 'allow'
    assert Agent(ahead).shell('git push --all').verdict == 'deny'


def test_a_plus_forces_its_own_branch_only(repo):
    repo.rule(kind='command', runs=['git push --force * main'], gates=['agent'])
    repo.save()
    forced = ['+HEAD', '+@ dev', 'dev +main', '+dev:refs/heads/main']
    lines = [f'git push origin {each}' for each in (*forced, 'HEAD', '+dev main', '+HEAD:dev')]
    denied = [line for line in lines if Agent(repo).shell(line).verdict == 'deny']
    assert denied == lines[: len(forced)]
