import textwrap

import pytest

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


@pytest.mark.parametrize(
    ('trigger', 'example', 'said'),
    [
        ('{kind: content, pattern: TODO}', 'a  # TODO', '(`a  # TODO` matches /TODO/)'),
        ('{kind: content, must_match: SPDX}', 'create a.py', '(a.py: lacks /SPDX/)'),
        ('{kind: command, runs: npm install}', 'ls && npm i', '(`npm i` matches)'),
        ('{kind: protect, paths: a.py}', 'update a.py', '(a.py: updated)'),
    ],
)
def test_a_failing_passes_example_says_what_matched(repo, trigger, example, said):
    repo.pit('lesson', f"trigger: {trigger}\nexamples: {{passes: '{example}'}}")
    result = repo.fdd('test')
    assert result.code == 1 and f'trigger on line 2 fires {said}' in result.out


@pytest.mark.parametrize(
    ('expected', 'example', 'code', 'is_doubted'),
    [
        ('passes', 'create a.py', 0, False),
        ('passes', 'update src/a', 0, False),
        ('passes', 'create table', 1, False),
        ('fires', 'delete user.name', 0, False),
        ('fires', 'create a.py', 0, True),
        ('fires', 'update a.py', 1, False),
    ],
)
def test_a_file_s_name_after_a_verb_is_a_step(repo, expected, example, code, is_doubted):
    trigger = '{kind: content, pattern: create|delete|src}'
    repo.pit('lesson', f'trigger: {trigger}\nexamples: {{{expected}: {example}}}')
    for result in (repo.fdd('test'), repo.fdd('validate')):
        assert (result.code, 'is a step that writes no text' in result.out) == (code, is_doubted)


def test_a_fires_example_that_only_edits_an_old_hit_gets_a_warning(repo):
    example = 'update a.py\\n-a  # TODO\\n+b  # TODO'
    repo.pit(
        'lesson', f'trigger: {{kind: content, pattern: TODO}}\nexamples: {{fires: "{example}"}}'
    )
    result = repo.fdd('validate')
    assert result.code == 0 and 'only edits a hit that was there before' in result.out


def test_a_command_s_example_runs_on_the_branch_that_it_names(repo):
    examples = '{fires: "on main\\nrun git push", passes: "on topic\\nrun git push"}'
    repo.pit('lesson', f'trigger: {{kind: command, runs: git push * main}}\nexamples: {examples}')
    assert repo.fdd('test').code == 0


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
