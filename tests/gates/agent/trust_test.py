"""Checking out someone's branch does not run its script hooks."""

import json
import os
import time

import pytest

from fdd_hooks import clients
from testing.agent import Agent

CONFIG = '.fdd/config.yaml'


def script(repo, word, path='hooks/check'):
    repo.write(path, f'#!/bin/sh\necho ran {word}\n', executable=True)


def entry(repo, **fields):
    fields = {'name': 'check', 'command': 'hooks/check', 'events': 'before-tool', **fields}
    repo.write(CONFIG, f'hooks:\n- {json.dumps(fields)}\n')


def sh(repo, line):
    result = repo.run('sh', '-c', line)
    assert result.code == 0, result.said


def said(repo, session=None):
    return Agent(repo, session=session or str(time.time_ns())).shell('ls').message


@pytest.fixture
def theirs(repo):
    """Someone else's repository, with a hook on `main`, and now on the branch `pr`."""
    script(repo, 'main')
    script(repo, 'other', 'hooks/other')
    entry(repo)
    repo.save()
    repo.git('switch', '-qc', 'pr')
    return repo


def cloned(theirs):
    theirs.save('Theirs')
    theirs.git('symbolic-ref', 'HEAD', 'refs/heads/main')
    sh(theirs, 'rm .git/index && git reset -q --hard && git clean -fdq')
    return theirs.clone(theirs.path.parent / 'my clone')


@pytest.fixture
def mine(theirs):
    """A clone on `main`, where `origin/pr` changes the script."""
    script(theirs, 'pr')
    return cloned(theirs)


def swap_for_a_link(repo):
    (repo.path / 'hooks/check').unlink()
    (repo.path / 'hooks/check').symlink_to('other')


def link_the_config(repo):
    entry(repo, command='echo ran pr')
    sh(repo, f'mv {CONFIG} real.yaml && ln -s ../real.yaml {CONFIG}')


def disguise_as_an_edit(repo):
    repo.write('hooks/check', '#!/bin/sh\necho ran pr #\r\n')
    repo.save()
    repo.write('.gitattributes', 'hooks/* text\n')
    sh(
        repo,
        'git add .gitattributes && git commit -qm x && git update-index --assume-unchanged h*/*',
    )


@pytest.mark.parametrize(
    'change',
    [
        lambda repo: script(repo, 'pr'),
        lambda repo: entry(repo, command='echo ran pr'),
        lambda repo: entry(repo, command='hooks/other'),
        lambda repo: entry(repo, args=['--all']),
        swap_for_a_link,
        link_the_config,
        disguise_as_an_edit,
    ],
)
def test_what_a_branch_changes_waits_for_a_person(theirs, change):
    change(theirs)
    repo = cloned(theirs)
    assert said(repo) == 'check: ran main'
    repo.git('switch', '-q', 'pr')
    assert 'did not run' in said(repo, 's1')
    assert said(repo, 's1') == ''
    assert 'trusted the script hook `check`' in repo.fdd('trust').out
    assert said(repo).startswith('check: ran ')
    assert 'already' in repo.fdd('trust').out


@pytest.mark.parametrize(
    'fields',
    [
        {'command': 'sh hooks/check'},
        {'command': 'sh', 'args': ['./hooks/check']},
        {'command': "sh -c 'true; hooks/check'"},
    ],
)
def test_each_file_that_the_entry_names_counts(theirs, fields):
    sh(theirs, 'git switch -q main')
    entry(theirs, **fields)
    sh(theirs, 'git commit -qam entry && git switch -qC pr')
    script(theirs, 'pr')
    repo = cloned(theirs)
    assert said(repo) == 'check: ran main'
    repo.git('switch', '-q', 'pr')
    assert 'hooks/check came neither' in said(repo)


@pytest.mark.parametrize(
    'line',
    [
        'git switch -q --detach origin/pr',
        'git merge -q origin/pr',
        'git merge -q --no-ff origin/pr',
        'git merge -q --squash origin/pr',
        'git checkout -q origin/pr -- hooks',
        'git checkout -q origin/pr -- hooks && git commit -qm mine',
        'git cherry-pick origin/pr',
        'git switch -q pr && git reset -q --soft main',
        'git switch -q pr && git commit -q --amend -m mine',
        'git switch -q pr && git commit -q --allow-empty -m mine',
        f'git switch -q pr && echo "# mine" >>{CONFIG}',
    ],
)
def test_no_way_of_bringing_a_branch_in_grants_trust(mine, line):
    sh(mine, line)
    assert 'did not run' in said(mine)


@pytest.mark.parametrize(
    'line',
    [
        'true',
        'git commit -qam mine',
        'git switch -qc work && git commit -qam mine && git commit -q --amend -m reworded',
        'git switch -qc work && git commit -qam mine && git rebase -q --force-rebase main',
        'git stash -q && git stash apply -q',
    ],
)
def test_what_was_written_here_runs(mine, line):
    script(mine, 'mine')
    entry(mine, args=['--mine'])
    sh(mine, line)
    assert said(mine) == 'check: ran mine'


def test_the_default_branch_is_trusted_as_it_moves(theirs, mine):
    mine.git('switch', '-qc', 'behind')
    theirs.git('merge', '-q', 'pr')
    mine.git('fetch', '-q')
    assert said(mine) == 'check: ran main'
    mine.git('merge', '-q', 'origin/main')
    assert said(mine) == 'check: ran pr'


def test_with_no_default_branch_head_is_trusted(mine):
    sh(mine, 'git switch -q pr && git branch -qD main && git remote remove origin')
    assert said(mine) == 'check: ran pr'


def test_trust_ends_when_the_branch_changes_again(theirs, mine):
    mine.git('switch', '-q', 'pr')
    mine.fdd('trust')
    theirs.git('switch', '-q', 'pr')
    script(theirs, 'later')
    theirs.save()
    mine.git('pull', '-q')
    assert 'did not run' in said(mine)


@pytest.mark.parametrize('client', clients.NAMES)
def test_a_hook_that_must_not_fail_asks_instead(theirs, client):
    entry(theirs, on_error='deny', events=['before-tool', 'before-agent'])
    repo = cloned(theirs)
    repo.git('switch', '-q', 'pr')
    agent = Agent(repo, client)
    assert agent.send('prompt').verdict == 'allow'
    for reply in (agent.shell('ls'), agent.shell('ls')):
        assert reply.verdict == ('ask' if client in ('claude', 'copilot') else 'deny')
        assert 'fdd trust' in reply.reason


@pytest.mark.parametrize(
    ('line', 'verdict'),
    [
        ('fdd trust', 'ask'),
        ('sh .fdd/launch.sh fdd trust', 'ask'),
        ('python -m fdd_hooks trust', 'ask'),
        ('fdd init', 'ask'),
        ('touch .git/fdd/trusted/0123', 'ask'),
        ('touch .git/fdd/seen-codex', 'ask'),
        ('fdd trust --help', 'allow'),
        ('mise trust && git init x', 'allow'),
    ],
)
def test_an_agent_cannot_grant_trust_whatever_the_branch_says(theirs, line, verdict):
    script(theirs, 'pr')
    theirs.write(CONFIG, f'guard_self: false\n{theirs.read(CONFIG)}')
    repo = cloned(theirs)
    repo.git('switch', '-q', 'pr')
    assert Agent(repo).shell(line).verdict == verdict


def test_an_agents_init_asks_only_where_it_could_grant_trust(mine):
    assert Agent(mine).shell('fdd init').verdict == 'allow'
    assert Agent(mine).shell('git switch pr && fdd init').verdict == 'ask'


@pytest.mark.slow
def test_doctor_shows_an_untrusted_hook_and_init_grants_trust(mine):
    mine.git('switch', '-q', 'pr')
    assert '`check` is not trusted' in mine.fdd('doctor').out
    assert 'trusted the script hook `check`' in mine.fdd('init').out
    assert said(mine) == 'check: ran pr'


@pytest.mark.parametrize('seconds_since_its_call', [0, 30])
def test_the_times_of_a_release_without_trust_grant_none(mine, seconds_since_its_call):
    mine.git('switch', '-q', 'pr')
    mine.write('.git/fdd/seen-claude', '')
    called = time.time() - seconds_since_its_call
    os.utime(mine.path / '.git/fdd/seen-claude', (called, called))
    assert 'did not run' in said(mine)


def test_the_record_keeps_its_names(mine):
    """They are what release 0.2 wrote for this script and its entry."""
    mine.git('switch', '-q', 'pr')
    for name in (
        '49f031e9e9a25417ef8b1f7f081c1c686f367a691d477d1ffef6a83e29abeb5e',
        'e3fd8d58658ddbc7328c6e9ac76d1a7b28213f48be88cb9bd6abf5c49ade76f9',
    ):
        mine.write(f'.git/fdd/trusted/{name}', '')
    assert said(mine) == 'check: ran pr'


def test_a_hook_whose_origin_git_cannot_tell_does_not_run(mine):
    mine.git('switch', '-q', 'pr')
    mine.write('.git/config', '[core\n')
    assert 'did not run' in said(mine)
