"""A read counts only if it shows some of the guide."""

import pytest

from testing.agent import Agent
from testing.repo import Repo

GUIDE = '# Guide\n\nLock no table.\n'


@pytest.fixture
def agent(repo):
    repo.rule(kind='protect', paths=['db/**'], unless_read=['GUIDE.md'])
    repo.write('GUIDE.md', GUIDE)
    repo.write('other/GUIDE.md')
    repo.write('db/a.sql')
    repo.save()
    return Agent(repo)


def may_write(agent, path='db/a.sql'):
    return agent.write(path).verdict == 'allow'


@pytest.mark.parametrize(
    'line',
    [
        'head -0 GUIDE.md',
        'head -c0 GUIDE.md',
        'head --lines=0 < GUIDE.md',
        'head -n -3 GUIDE.md',
        'tail -0 GUIDE.md',
        'tail -n +4 GUIDE.md',
        'cat GUIDE.md | head -n 0',
        'head -2 GUIDE.md | tail -1',
        "sed -n '' GUIDE.md",
        'sed -n 50,90p GUIDE.md',
        "sed -n '$=' GUIDE.md",
        'sed -n /absent/p GUIDE.md',
        'sed d GUIDE.md',
        'sed Q GUIDE.md',
        "awk 'END { print NR }' GUIDE.md",
        "awk 'NR > 3' GUIDE.md",
        'cat --help GUIDE.md',
        'cat GUIDE.md > /dev/null',
        '{ cat GUIDE.md; } > /dev/null',
        "bash -c 'cat GUIDE.md' > /dev/null",
        'cat GUIDE.md >&-',
        'git show HEAD -- GUIDE.md',
        'grep -c x GUIDE.md; cat other/GUIDE.md',
        'wc -l < GUIDE.md; cat db/a.sql',
        'true || cat GUIDE.md',
        'cat db/a.sql || { ls; cat GUIDE.md | head; }',
        'true || false || cat GUIDE.md',
        '[[ -d db ]] || cat GUIDE.md',
    ],
)
def test_a_command_that_shows_nothing_is_no_read(agent, line):
    agent.shell(line)
    agent.finish()
    assert not may_write(agent)


@pytest.mark.parametrize(
    'line',
    [
        'head GUIDE.md',
        'head -n -0 GUIDE.md',
        'head -c 1k GUIDE.md',
        'tail -n +0 GUIDE.md',
        'tail -1 GUIDE.md 2>/dev/null',
        "sed '' GUIDE.md",
        'sed 2q GUIDE.md',
        "sed -n '3,$p' GUIDE.md",
        "sed -n '/^# Guide/,/^# /p' GUIDE.md",
        'nl -ba GUIDE.md | sed -n 1,200p',
        "awk 'NR>=1 && NR<=80' GUIDE.md",
        'awk \'{ print NR ": " $0 }\' GUIDE.md',
        'git show HEAD:GUIDE.md',
        'cd db && cat ../GUIDE.md',
        'cat GUIDE.md || true',
        'cat docs/GUIDE.md 2>/dev/null || cat GUIDE.md',
        'ls || true; cat GUIDE.md',
        'cd . || exit; cat GUIDE.md',
    ],
)
def test_part_of_the_guide_will_do(agent, line):
    agent.shell(line)
    agent.finish()
    assert may_write(agent)


@pytest.mark.parametrize(
    ('part', 'counts'),
    [
        ({'limit': 0}, False),
        ({'offset': 4}, False),
        ({'start_line': 9, 'end_line': 20}, False),
        ({'startLine': 2, 'endLine': 2}, False),
        ({'view_range': [4, -1]}, False),
        ({'offset': 0, 'limit': 1}, True),
        ({'offset': 3, 'limit': 500}, True),
        ({'view_range': [1, -1]}, True),
        ({'offset': None, 'limit': 'all', 'view_range': ['a']}, True),
    ],
)
def test_the_lines_that_a_read_tool_asks_for(agent, part, counts):
    agent.call('Read', file_path=str(agent.repo.path / 'GUIDE.md'), **part)
    agent.finish()
    assert may_write(agent) == counts


@pytest.mark.slow
@pytest.mark.parametrize('is_same', [True, False])
def test_a_read_counts_in_a_worktree_with_the_same_guide(agent, tmp_path, is_same):
    agent.repo.git('worktree', 'add', '-q', str(tmp_path / 'other'))
    worktree = Repo((tmp_path / 'other').resolve())
    worktree.write('GUIDE.md', GUIDE if is_same else 'Other rules.\n')
    agent.send('prompt')
    agent.read('GUIDE.md')
    agent.finish()

    agent.cwd = str(worktree.path)
    assert may_write(agent) == is_same
    worktree.write('db/by-a-script.sql')
    assert (agent.send('stop').verdict == 'allow') == is_same


@pytest.mark.parametrize('guide', ['<p>/AGENTS.md', '<p>/*.md'])
def test_nothing_is_owed_in_a_folder_with_no_guide(agent, guide):
    repo = agent.repo
    repo.rule(kind='protect', paths=['<p>/*.sql'], unless_read=[guide])
    repo.write('api/AGENTS.md')
    repo.save()
    agent.send('prompt')

    assert may_write(agent)
    repo.write('db/by-a-script.sql')
    assert agent.send('stop').verdict == 'allow'
    assert not may_write(agent, 'api/a.sql')
    repo.git('rm', '-q', 'api/AGENTS.md')
    assert not may_write(agent, 'api/a.sql')


@pytest.mark.parametrize(
    ('line', 'counts'),
    [
        (r'Get-Content .\GUIDE.md', True),
        ('Get-Content GUIDE.md | Select-Object -First 20', True),
        ('Get-Content GUIDE.md -TotalCount 0', False),
        ('Get-Content GUIDE.md | Select-Object -Skip 3', False),
        ('Get-Content GUIDE.md > $null', False),
        ('git status || Get-Content GUIDE.md', False),
    ],
)
def test_what_powershell_shows(agent, line, counts):
    agent.call('PowerShell', command=line)
    agent.finish()
    assert may_write(agent) == counts
