"""The job summary on GitHub Actions."""

import json

import pytest
from markdown_it import MarkdownIt

from testing.repo import FROZEN

MEBIBYTE = 1024 * 1024


@pytest.fixture
def team(repo):
    repo.pit('frozen', FROZEN)
    repo.rule('prints', kind='content', pattern=r'print\(')
    repo.rule('todo', kind='content', pattern='TODO')
    repo.rule('about', 'It is old.', kind='ai-context', when_touching=['a.py'])
    repo.write('migrations/1.sql')
    repo.save()
    repo.git('switch', '-qc', 'work')
    return repo


@pytest.fixture
def summary(tmp_path):
    return tmp_path / 'summary.md'


def job(repo, summary, hook='fdd-all'):
    repo.save()
    return repo.in_ci(hook, env={'GITHUB_ACTIONS': 'true', 'GITHUB_STEP_SUMMARY': str(summary)})


def test_it_holds_the_findings_and_all_that_weakens_a_rule(team, summary):
    summary.write_text('Tests passed')
    team.write('migrations/1.sql', 'edited\n')
    team.fdd('ack', 'frozen', '--reason', 'A typo.')
    team.write('a.py', 'print(1)\nprint(2)  # fdd: ignore prints a demo\n')
    team.git('rm', '-q', '.fdd/pits/todo.md')
    assert job(team, summary).code == 1
    written = summary.read_text()
    assert written.startswith('Tests passed\n\n## fdd\n')
    for words in ('a.py:1: print(1)', 'Reason: A typo.', 'a.py:2: ', 'a demo', 'pits/todo.md: '):
        assert words in written


def test_it_names_an_override_once_for_all_ids(team, summary):
    triggers = [{'kind': 'content', 'pattern': 'npm'}, {'kind': 'command', 'runs': ['npm i']}]
    team.pit('bun', f'trigger: {json.dumps(triggers)}')
    team.write('.fdd/config.yaml', 'overrides:\n  bun: {action: warn, reason: Too soon.}\n')
    team.git('switch', '-q', 'main')
    for hook in ('fdd-content', 'fdd-command'):
        job(team, summary, hook)
    written = summary.read_text()
    assert (written.count('## fdd'), written.count('Too soon.')) == (1, 1)


def test_nothing_is_written_when_there_is_nothing_to_say(team, summary):
    team.write('a.py')
    assert job(team, summary).code == 0
    assert team.fdd('check', '--all', env={'GITHUB_STEP_SUMMARY': str(summary)}).code == 0
    assert not summary.exists()


def test_users_text_stays_text(team, summary):
    attack = '````\n# Title\n<img src=x> [a](b) @someone\n```'
    team.write('a.py')
    team.rule('odd', attack, kind='content', pattern='bad')
    team.write('<b>`|.py', 'bad ``` </pre>\nprint(1) # fdd: ignore prints ![a](b)\n')
    job(team, summary)
    tokens = MarkdownIt().parse(summary.read_text())
    assert {token.type for token in tokens} == {'heading_open', 'inline', 'heading_close', 'fence'}
    headings = [token.content for token in tokens if token.type == 'inline']
    assert headings == ['fdd', 'Findings', 'Ignores that this change adds']


@pytest.mark.parametrize('room', [0, 100, 4000])
def test_it_stays_within_the_limit(team, summary, room):
    summary.write_text('x' * (MEBIBYTE - room))
    team.write('a.py', 'TODO\n' + 'print(1)  # fdd: ignore prints\n' * 200)
    assert job(team, summary).code == 1
    assert summary.stat().st_size <= MEBIBYTE
    assert ('cut short' in summary.read_text()) == (room == 4000)


@pytest.mark.parametrize(('line', 'code'), [('', 1), ('# fdd: ignore prints', 0)])
def test_a_file_that_cannot_be_written_changes_no_verdict(team, tmp_path, line, code):
    team.write('a.py', f'print(1) {line}\n')
    for path in (tmp_path, tmp_path / 'missing/summary.md'):
        result = job(team, path)
        assert result.code == code and 'no job summary was written' in result.err
