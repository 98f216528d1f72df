"""What `list`, `explain` and the briefing say that a rule does."""

import pytest

from fdd_hooks import kinds
from fdd_hooks.model import Pit
from fdd_hooks.pits import pit_file, writer

CLEAN = {'kind': 'command', 'runs': 'git clean --force'}
FROZEN = {'kind': 'protect', 'paths': 'db/**'}
CHANGE = {'kind': 'change', 'when_changed': 'src/**'}


def described(trigger):
    record, problems = pit_file.parse(writer.render({'trigger': trigger}, 'Why.'), 'a.md')
    assert [str(problem) for problem in problems if problem.level == 'error'] == []
    return kinds.describe(Pit(record).triggers[0])


@pytest.mark.parametrize(
    ('trigger', 'words'),
    [
        (CLEAN | {'without': '--dry-run'}, 'blocks `git clean --force`, except with `--dry-run`'),
        (CLEAN | {'action': 'warn'}, 'warns about `git clean --force`'),
        (CLEAN | {'action': 'ask'}, 'asks about `git clean --force`'),
        (CLEAN | {'action': 'allow'}, 'allows `git clean --force`'),
        (
            {'kind': 'command', 'pattern': 'rm', 'unless_ran': 'ls'},
            'blocks a command that matches /rm/, until /ls/ has succeeded',
        ),
        (FROZEN, 'blocks creating, changing or deleting db/**'),
        (FROZEN | {'permissions': {'read': 'deny'}}, 'blocks reading db/**'),
        (FROZEN | {'permissions': {'read': 'allow'}}, 'blocks nothing in db/**'),
        (CHANGE, 'gives a reminder after a change to src/**'),
        (CHANGE | {'action': 'block'}, 'blocks a change to src/**, unless its reminder has an ack'),
        (
            CHANGE | {'must_change': 'NEWS', 'must_run': 'make'},
            'blocks a change to src/**, unless NEWS changes too and `make` passes',
        ),
        (
            {'kind': 'content', 'pattern': 'a', 'must_match': 'b'},
            'blocks /a/ or the lack of /b/ in any file',
        ),
        ({'kind': 'branch', 'branches': 'main'}, 'blocks work on main'),
        (
            {'kind': 'commit-message', 'must_match': 'a', 'when_changed': 'db/**'},
            'blocks a commit message that lacks /a/, when db/** changed',
        ),
        (
            {'kind': 'pull-request', 'part': 'labels', 'pattern': 'wip'},
            'blocks a pull request whose labels match /wip/',
        ),
        (
            {'kind': 'tool', 'tools': 'web-fetch', 'unless_arguments': {'url': 'docs'}},
            'blocks a call of web-fetch, except where `url` matches /docs/',
        ),
        (
            {'kind': 'external', 'tool': 'ruff', 'ref': 'pyproject.toml#F401'},
            "blocks switching off ruff's check pyproject.toml#F401",
        ),
    ],
)
def test_a_rule_says_what_it_does(trigger, words):
    assert described(trigger) == words
