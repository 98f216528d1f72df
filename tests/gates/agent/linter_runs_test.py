"""Undoing what a linter did by itself loses no work."""

import pytest

from testing.agent import Agent

OLD, FIXED = 'x = f( 1 )  # noqa\n', 'x = f(1)\n'


@pytest.fixture
def agent(repo):
    repo.rule(kind='command', runs=['git restore'], only_if='loses-work', action='ask')
    repo.write('a.py', OLD)
    repo.save()
    return Agent(repo)


def run(agent, repo, line, result=FIXED):
    assert agent.shell(line).verdict == 'allow'
    repo.write('a.py', result)
    agent.finish()


def undoing(agent):
    return agent.shell('git restore a.py').verdict


@pytest.mark.parametrize(
    ('line', 'verdict'),
    [
        ('mise run fmt && mise run test:ci 2>&1 | tail', 'allow'),
        ('ruff check --fix; git diff --stat', 'allow'),
        ('make lint && git stash pop', 'ask'),
        ('npm run lint:fix && ./codemod', 'ask'),
        ('make test', 'ask'),
        ('python format.py', 'ask'),
    ],
)
def test_only_a_line_that_lints_counts(agent, repo, line, verdict):
    run(agent, repo, line)
    assert undoing(agent) == verdict


def test_a_second_run_keeps_it_the_linters_and_a_later_edit_does_not(agent, repo):
    run(agent, repo, 'make lint')
    run(agent, repo, 'make lint')
    assert undoing(agent) == 'allow'
    repo.write('a.py', 'x = f()\n')
    assert undoing(agent) == 'ask'


def test_an_earlier_edit_is_still_work(agent, repo):
    repo.write('a.py', 'x = f( 1 )\n')
    run(agent, repo, 'make lint')
    assert undoing(agent) == 'ask'


@pytest.mark.parametrize(
    'typed', ['x = g(1)', 'x = f()', 'x = f(-1)', 'f = x(1)', 'X = f(1)', 'x = f(1)  # noqa: E1']
)
def test_what_was_typed_meanwhile_is_work(agent, repo, typed):
    run(agent, repo, 'make lint', f'{typed}\n')
    assert undoing(agent) == 'ask'
