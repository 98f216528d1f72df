"""A diff of git's counts as a read only of the files that it would show lines of."""

import pytest

from testing.agent import Agent
from testing.repo import Repo


@pytest.fixture(scope='module')
def project(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp('diffs'))
    repo.rule(kind='protect', paths='**/*.env', permissions={'read': 'deny'})
    repo.save()
    for name in ('conf/prod.env', 'old.env', 'src/a.py'):
        repo.write(name, f'{name}=1\n')
    repo.save('Add the settings')
    repo.git('tag', '-am', 'First', 'v1')
    repo.git('mv', 'old.env', 'moved.env')
    repo.write('binary.env', b'\0')
    repo.write('src/a.py', 'two\n')
    repo.save('Move a file')
    for name in ('conf/prod.env', 'src/a.py'):
        repo.write(name, 'stashed\n')
        repo.write('new.env', 'TOKEN=3\n')
        repo.git('stash', '-u')
    repo.write('src/a.py', 'three\n')
    repo.git('add', '-A')
    repo.write('conf/prod.env', 'TOKEN=2\n')
    repo.write('untracked.env')
    return repo


@pytest.mark.parametrize(
    'line',
    [
        'git diff',
        'git status && git --no-pager diff -U0 HEAD | head -50',
        'git diff conf',
        'git diff -- "*.env"',
        'cd src && git diff',
        'git -C conf diff .',
        'git diff --stat -p',
        'git diff HEAD~2..HEAD',
        'git add -A && git diff --staged',
        'git show HEAD~1',
        'git show v1',
        'git log -p',
        'git log -2 --oneline --patch',
        'git log -p -S prod --all',
        'git log -p --grep settings',
        'git stash show -p stash@{1}',
        'git stash show --color 1',
        'git format-patch --stdout HEAD~2',
        'git format-patch -2 --stdout',
        'git format-patch --stdout -1 v1',
        'git format-patch --stdout --root HEAD',
    ],
)
def test_a_diff_that_would_show_lines_of_it(project, line):
    assert 'conf/prod.env: would be read' in Agent(project).shell(line).reason


@pytest.mark.parametrize(
    'line',
    [
        'git diff --cached',
        'git diff src',
        "git diff -- ':!conf/prod.env'",
        "git diff -- . ':(exclude)*.env'",
        'git diff --stat',
        'git diff --check',
        'git diff --name-only',
        'git diff --quiet',
        'git diff --diff-filter=A',
        'git diff no-such-branch',
        'git diff "$(./base)"',
        'git add src && git diff --cached',
        'git restore conf && git diff',
        'git show',
        'git show --stat HEAD~1',
        'git show HEAD~1:src/a.py',
        'git log',
        'git log -p -1',
        'git log -pn 1',
        'git log -p -- src',
        'git log -p --author nobody',
        'git log -p HEAD~1..',
        'git stash show 1',
        'git stash show --stat -w 1',
        'git stash show -p',
        'git stash show -u',
        'git format-patch HEAD~2',
        'git format-patch --stdout HEAD~1',
        'git format-patch --stdout -1',
        'git format-patch --stdout HEAD~2 -- src',
    ],
)
def test_a_diff_that_would_show_none(project, line):
    reply = Agent(project).shell(line)
    assert (reply.verdict, reply.message) == ('allow', '')


def test_a_stash_shows_its_untracked_files_when_asked(project):
    assert 'new.env: would be read' in Agent(project).shell('git stash show -pu').reason


def test_no_option_that_writes_reaches_git(project):
    Agent(project).shell('git diff --outp=../written; git log -p -S "" --outp=../written')
    assert not project.exists('../written')
