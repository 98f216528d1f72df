"""`fdd: ignore-next-line`."""

import json

import pytest

from testing.agent import Agent
from testing.gates import verdicts_on_write

MARKER = '# fdd: ignore-next-line no-print'
TEXT = {'kind': 'content', 'pattern': 'print', 'only_new': True}
SYNTAX = {'kind': 'syntax', 'language': 'python', 'code': 'print($$$)'}
COMMAND = {'kind': 'command', 'runs': 'print'}


@pytest.mark.parametrize(
    ('text', 'code'),
    [
        (f'{MARKER}\nprint(1)', 0),
        ('// FDD:ignore-next-line other, no-print\nprint(1)', 0),
        (f'{MARKER}\n# fdd: ignore-next-line other\nprint(1)', 0),
        (f'{MARKER}\na = f(\n    b,\n    print(1),\n)', 0),
        (f'{MARKER}\na\n  .b()\n  .print()', 0),
        (f'{MARKER}\nf(\n  a,\n).print()', 0),
        (f'{MARKER}\na = (  # why\n    b(\n        c\n    )\n    and print(1)\n)', 0),
        (f'{MARKER}\na = b\n  ? c\n  : print(1)', 0),
        (f'{MARKER}\nreturn {{\n  a: {{\n    b: print(1),\n  }},\n}}', 0),
        (f"{MARKER}\nit(\n  'a',\n  () => {{\n    print(1)\n  }},\n)", 1),
        (f'<!-- {MARKER[2:]} -->\n\nprint', 0),
        (f'{MARKER}\n\nprint(1)', 1),
        (f'{MARKER}\nprint(1)\nprint(2)', 1),
        (f'{MARKER}\ndef f(\n    a,\n):\n    print(1)', 1),
        (f"{MARKER}\nit('a', () => {{\n  print(1)\n}})", 1),
        (f'print(1)  {MARKER}', 1),
        (f'print(1)\n{MARKER}', 1),
        (f'{MARKER}s\nprint(1)', 1),
    ],
)
def test_it_exempts_the_statement_below(repo, text, code):
    repo.rule('no-print', **TEXT)
    repo.write('a.txt', f'{text}\n')
    assert repo.at_commit().code == code


@pytest.mark.parametrize(
    ('trigger', 'path', 'hit'),
    [(TEXT, 'a.py', 'print(1)'), (SYNTAX, 'a.py', 'print(\n1)'), (COMMAND, 'a.sh', 'print 1')],
)
def test_the_advice_works_for_each_kind(repo, trigger, path, hit):
    repo.pit('no-print', json.dumps({'trigger': trigger, 'examples': {'fires': hit}}))
    repo.write(path, f'{hit}\n')
    assert f'a comment above it that holds `{MARKER[2:]}`' in repo.at_commit().out
    repo.write(path, f'{MARKER}\n{hit}\n')
    assert (repo.at_commit().code, repo.in_ci().code) == (0, 0)


@pytest.mark.slow
@pytest.mark.parametrize('new', ['print(1)\n', f'{MARKER}\na = 1\nprint(1)\n'])
def test_a_hit_that_loses_its_marker_is_new(repo, new):
    repo.rule('no-print', **TEXT)
    assert verdicts_on_write(repo, 'a.py', f'{MARKER}\nprint(1)\n', new) == {True}


def test_the_self_guard_asks_and_stats_counts_it(repo):
    repo.rule('no-print', **TEXT)
    repo.write('a.py', f'{MARKER}\nprint(1)\n')
    repo.save()
    agent = Agent(repo)
    assert agent.write('b.py', f'{MARKER}\nprint(2)\n').verdict == 'ask'
    assert agent.shell(f"sed -i '1i {MARKER}' a.py").verdict == 'ask'
    assert agent.edit('a.py', 'print(1)', 'print(3)').verdict == 'allow'
    assert 'a.py:1' in repo.fdd('stats', '--json').out
