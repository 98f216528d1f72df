import textwrap

from testing.repo import FROZEN, NO_NPM


def npm_pit(repo, examples, more=''):
    repo.pit('npm', f'{textwrap.dedent(NO_NPM)}examples: {examples}\n{more}')


def test_counts_the_examples_and_names_pits_without_any(repo):
    npm_pit(repo, '{fires: npm install, passes: bun install}')
    repo.pit('frozen', FROZEN)

    result = repo.fdd('test', '-v')

    assert result.code == 0
    assert 'ok    npm  passes  bun install' in result.out
    assert '2 examples in 1 pit: none failed.' in result.out
    assert 'No examples in frozen.' in result.out


def test_reports_every_failure_with_its_line(repo):
    npm_pit(repo, '{fires: npm ci, passes: npm install -g bun}')

    result = repo.fdd('test')

    assert result.code == 1
    assert '.fdd/pits/npm.md:7: error: the example `npm ci` should fire' in result.out
    assert '`npm install -g bun` should pass' in result.out
    assert [row['holds'] for row in repo.fdd('test', '--json').json()['examples']] == [False] * 2


def test_failing_example_fails_validation_and_leaves_the_pit_in_force(repo):
    npm_pit(repo, '{fires: npm ci}')

    assert repo.fdd('validate').code == 1
    assert repo.at_commit('fdd-validate').code == 1
    assert repo.at_commit('fdd-all').code == 1
    assert repo.at_commit('fdd-command').code == 0
    assert repo.fdd('guard', 'npm install').code == 1


def test_archived_pit_is_tested_only_by_name(repo):
    npm_pit(repo, '{fires: npm ci}', 'archived: true')

    assert repo.fdd('test').code == 0
    assert repo.fdd('test', 'NPM').code == repo.fdd('test', '-i', 'npm').code == 1
    assert 'did you mean `npm`' in repo.fdd('test', 'nmp').err


def test_broken_pit_is_reported_once_and_spares_the_others(repo):
    npm_pit(repo, '{fires: npm install}')
    repo.pit('broken', 'trigger: [{kind: comand, pattern: a}]\nexamples: {fires: a}')

    result = repo.fdd('test')

    assert (result.code, result.out.count('error:')) == (1, 1)
    assert repo.fdd('test', 'npm').code == 0
