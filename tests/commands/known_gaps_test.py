import pytest

from testing.agent import Agent

NO_TODO = 'trigger: {kind: content, pattern: TODO}\n'


def known(repo, gaps, trigger=NO_TODO):
    repo.pit('lesson', f'{trigger.strip()}\nexamples: {{known: {gaps}}}')


def statuses(repo):
    result = repo.fdd('test', '--json')
    assert result.code == 0, result.said
    assert result.json()['examples'] == []
    return [(row['list'], row['status']) for row in result.json()['known']]


def test_open_gaps_are_listed(repo):
    known(repo, '{misses: [a todo], false_alarms: [MASTODON]}')
    result = repo.fdd('test')
    assert result.code == 0 and 'warning' not in result.said
    assert 'known miss  lesson  a todo' in result.out
    assert 'known false alarm  lesson  MASTODON' in result.out
    assert '2 known gaps: 2 open.' in result.out
    assert statuses(repo) == [('misses', 'open'), ('false_alarms', 'open')]
    assert 'known' not in repo.fdd('validate').out


@pytest.mark.parametrize('verb', ['test', 'validate'])
def test_a_closed_gap_says_where_it_belongs(repo, verb):
    known(
        repo,
        '{misses: [a todo], false_alarms: [MASTODON]}',
        r"trigger: {kind: content, pattern: '\b(TODO|todo)\b'}",
    )
    result = repo.fdd(verb)
    assert result.code == 0
    assert 'lesson.md:3: warning: the known miss `a todo` has closed' in result.out
    assert 'Move it to `fires`' in result.out and 'Move it to `passes`' in result.out
    assert statuses(repo) == [('misses', 'closed'), ('false_alarms', 'closed')]


@pytest.mark.parametrize('listed_in', ['misses', 'false_alarms'])
def test_one_that_no_trigger_can_judge_is_neither_open_nor_closed(repo, listed_in):
    known(repo, f'{{{listed_in}: [npm install]}}', 'trigger: {kind: protect, paths: a.py}')
    assert 'is nothing that a trigger of this pit can judge' in repo.fdd('test').out
    assert statuses(repo) == [(listed_in, 'unreadable')]


def test_an_override_closes_no_gap(repo):
    known(repo, '{false_alarms: ["create a.py\\n+MASTODON"]}')
    repo.write('.fdd/config.yaml', "overrides: {lesson: {exclude: ['**'], reason: Later.}}\n")
    assert statuses(repo) == [('false_alarms', 'open')]


def test_no_gap_fails_a_gate(repo):
    known(repo, '{misses: [TODO, todo], false_alarms: [fine, MASTODON]}')
    assert repo.at_commit().code == 0
    repo.save()
    assert repo.in_ci().code == 0
    assert repo.in_ci('fdd-validate').code == 0
    assert Agent(repo).shell('ls').verdict == 'allow'
