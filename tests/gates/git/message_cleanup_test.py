"""The commit-msg hook reads a message as real git then stores it."""

import shlex
import sys

import pytest

from fdd_hooks.repo import messages
from testing.hooked import hook_up

SCISSORS = f'{"-" * 24} >8 {"-" * 24}'
MESSAGE = f'fix: ok\n\n#\n# hash\n; semicolon\n// slashes\n# {SCISSORS}\nbelow'
READ = (
    'import sys; from fdd_hooks.gates.git import message; '
    "open('.git/seen', 'w').write(message.being_written('.', sys.argv[1], is_merge=False))"
)


@pytest.fixture
def watched(repo):
    repo.save()
    hook = f'#!/bin/sh\n{shlex.quote(sys.executable)} -c {shlex.quote(READ)} "$1"\n'
    repo.write('.git/hooks/commit-msg', hook, executable=True)
    repo.write('a')
    repo.git('add', 'a')
    return repo


def agrees_with_git(repo, line, editor='true'):
    words = [MESSAGE if word == 'MESSAGE' else word for word in shlex.split(line)]
    repo.git(*words, env={'GIT_EDITOR': editor})
    stored = repo.git('log', '-1', '--format=%B')
    assert messages.tidied(repo.read('.git/seen')) == messages.tidied(stored)


@pytest.mark.parametrize(
    'line',
    [
        'commit -m MESSAGE',
        'commit -e -m MESSAGE',
        'commit -qvm MESSAGE',
        'commit -m MESSAGE --cleanup=strip',
        'commit -m MESSAGE --clean strip',
        'commit -m MESSAGE -m --cleanup=strip',
        'commit -m MESSAGE --cleanup=scissors',
        'commit -e -m MESSAGE --cleanup=scissors',
        'commit -e -m MESSAGE --cleanup=whitespace',
        'commit -e -v -m MESSAGE --cleanup=verbatim',
        '-c commit.cleanup=strip commit -m MESSAGE',
        '-c commit.cleanup=strip commit -m MESSAGE --cleanup=default',
        '-c commit.verbose=2 commit -m MESSAGE',
        '-c commit.verbose=true commit -m MESSAGE --no-verbose',
        '-c "alias.ci=commit --cleanup=strip" ci -m MESSAGE',
        '-c "core.commentChar=;" commit -e -m MESSAGE',
        '-c core.commentString=// commit -e -m MESSAGE',
        '-c core.commentString=// -c "core.commentChar=;" commit -e -m MESSAGE',
        '-c "core.commentChar=;" -c core.commentString=// commit -e -m MESSAGE',
        '-c core.commentChar=auto commit -e -v -m MESSAGE',
        '-c core.commentChar=auto commit -m MESSAGE --cleanup=strip',
        '-c core.commentChar=auto -c "core.commentChar=;" commit -m MESSAGE --cleanup=strip',
    ],
)
def test_a_commit(watched, line):
    agrees_with_git(watched, line)


@pytest.mark.parametrize('line', ['commit --amend', 'commit -em MESSAGE', 'commit -m MESSAGE'])
def test_an_editor_that_is_a_colon(watched, line):
    agrees_with_git(watched, line, editor=':')


@pytest.mark.parametrize('flags', ['', '-e', '-v --cleanup=strip', '-e --cleanup=scissors'])
def test_a_merge(watched, flags):
    watched.git('switch', '-qc', 'work')
    watched.save()
    watched.git('switch', '-q', 'main')
    agrees_with_git(watched, f'merge --no-ff work -m MESSAGE {flags}')


@pytest.mark.slow
def test_through_pre_commit_a_comment_counts_only_if_git_keeps_it(repo):
    repo.rule(kind='commit-message', pattern='WIP')
    hook_up(repo, 'fdd-commit-message', stages=['commit-msg'])
    message = 'fix: ok\n\n#\n# WIP'
    assert repo.commit(message, '--allow-empty').code == 1
    assert repo.commit(message, '--allow-empty', '--cleanup=strip').code == 0
