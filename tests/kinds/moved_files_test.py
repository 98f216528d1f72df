import pytest

from testing.agent import Agent
from testing.gates import verdicts_on_line

TEXT = 'top\nBEGIN\nprint(1)\nEND\nbottom\n'
PROTECT = {'kind': 'protect', 'paths': ['docs/**']}
BY_LINES = [
    PROTECT | {'between': ['BEGIN', 'END']},
    PROTECT | {'removed': 'print'},
    PROTECT | {'removed': 'print', 'unless_replaced': True},
]
NO_PRINT = {'kind': 'content', 'pattern': 'print', 'only_new': True}


def verdicts(repo, rule, line):
    repo.rule(**rule)
    repo.write('docs/a.md', TEXT)
    return verdicts_on_line(repo, line)


@pytest.mark.slow
@pytest.mark.parametrize('rule', BY_LINES)
@pytest.mark.parametrize(
    ('line', 'is_stopped'),
    [
        ('git mv docs/a.md docs/b.md', False),
        ('cp docs/a.md docs/b.md && rm docs/a.md && echo more >> docs/b.md', False),
        ('mv docs/a.md docs/b.md && sed -i s/top/tip/ docs/b.md', False),
        ('git mv docs/a.md b.md', True),
        ('mv docs/a.md docs/b.md && echo other > docs/b.md', True),
    ],
)
def test_a_move_within_the_globs_loses_no_line(repo, rule, line, is_stopped):
    assert verdicts(repo, rule, line) == {is_stopped}


@pytest.mark.parametrize(
    ('rule', 'is_stopped'),
    [
        (NO_PRINT, False),
        (NO_PRINT | {'exclude': 'docs/**'}, True),
        (NO_PRINT | {'scope': 'src/**'}, True),
        ({'kind': 'content', 'must_match': 'SPDX', 'scope': 'src/**', 'only_new': True}, True),
        ({'kind': 'content', 'must_match': 'SPDX', 'scope': '**/*.md', 'only_new': True}, False),
        ({'kind': 'protect', 'paths': ['**/*.md'], 'added': 'print'}, False),
        ({'kind': 'protect', 'paths': ['src/**'], 'added': 'print'}, True),
    ],
)
def test_a_file_that_moves_into_scope_is_new_there(repo, rule, is_stopped):
    assert verdicts(repo, rule, 'mkdir src && git mv docs/a.md src/') == {is_stopped}


@pytest.mark.parametrize('renamer', ['main', 'topic'])
@pytest.mark.parametrize('adds_a_hit', [False, True])
def test_a_merge_of_a_rename_and_an_edit_answers_only_for_its_own_lines(repo, renamer, adds_a_hit):
    code = ''.join(f'value_{number} = {number}\n' for number in range(10))
    repo.rule(kind='content', pattern=r'print\(\d\)', only_new=True)
    repo.write('a.py', code)
    repo.save()
    repo.git('branch', 'topic')
    for branch in ('main', 'topic'):
        repo.git('switch', '-q', branch)
        if branch == renamer:
            repo.git('mv', 'a.py', 'b.py')
        else:
            repo.write('a.py', f'{code}print(1)\n')
        repo.save()
    agent = Agent(repo)
    agent.send('prompt')
    repo.git('merge', '--no-commit', 'main')
    if adds_a_hit:
        repo.write('b.py', f'print(2)\n{repo.read("b.py")}')
    assert repo.at_commit().code == adds_a_hit
    repo.save('the merge')
    assert (agent.send('stop').verdict == 'deny') == adds_a_hit
    assert ('the merge' in repo.fdd('backtest').out) == adds_a_hit
