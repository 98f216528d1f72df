"""Every report names the ignores that a change adds."""

import json

import pytest

from testing.agent import Agent

IGNORED = 'print(1)  # fdd: ignore prints\n'
ABOVE = '# fdd: ignore-next-line prints\n'


@pytest.fixture
def team(repo):
    repo.rule('prints', kind='content', pattern=r'print\(', scope=['**/*.py', '*.ipynb', '.env'])
    repo.rule('evals', kind='content', pattern=r'eval\(', scope=['**/*.py'])
    return repo


def change(repo, before, after):
    for path, content in before.items():
        repo.write(path, content)
    repo.save()
    repo.git('switch', '-qc', 'work')
    for path in before.keys() - after.keys():
        repo.git('rm', '-q', path)
    for path, content in after.items():
        repo.write(path, content)
    repo.git('add', '-A')


def named(result):
    return [row for row in result.json() if row['kind'] == 'ignored']


def in_ci(repo, hook='fdd-all', **options):
    rows = named(repo.in_ci(hook, '--format', 'json', **options))
    return [f'{row["path"]}:{row["line"]} {row["pitfallId"]}'.strip() for row in rows]


@pytest.mark.parametrize('form', ['text', 'json', 'github', 'sarif'])
def test_every_format_names_the_place_the_pit_and_the_reason(team, form):
    change(team, {}, {'a.py': 'x\nprint(1)  # fdd: ignore prints -- it is a CLI\n'})
    for result in (team.in_ci('fdd-all', '--format', form), team.fdd('check', '--format', form)):
        assert result.code == 0
        assert 'for prints. Reason: it is a CLI' in result.out
        place = {'json': '"line": 2', 'github': '::notice file=a.py,line=2'}.get(form, 'a.py:2')
        assert place in result.out


@pytest.mark.parametrize(
    ('before', 'after', 'new'),
    [
        ('x\n', f'x\n{ABOVE}print(1)\n', ['a.py:2 prints']),
        ('print(1)\n', IGNORED, ['a.py:1 prints']),
        (IGNORED, f'x\n{IGNORED}y\n', []),
        (f'{IGNORED}x\ny\n', f'x\ny\n    {IGNORED}', []),
        (IGNORED, f'{ABOVE}print(\n    1,\n)\n', []),
        (IGNORED, '\ufeff' + IGNORED.replace('\n', '\r\n'), []),
        (IGNORED, IGNORED.replace('prints', 'prints: a reason'), []),
        (f'x\n{IGNORED}y\n', f'x\nz\n{IGNORED.replace("1", "2")}y\n', []),
        (IGNORED, IGNORED.replace('prints', 'prints, evals'), ['a.py:1 evals']),
        (IGNORED.replace('prints', 'prints evals'), IGNORED, []),
        (f'x\n{IGNORED}y\n', f'{IGNORED}x\n{IGNORED}y\n', ['a.py:1 prints']),
        (f'{IGNORED}x\ny\n', f'x\ny\n{IGNORED.replace("1", "2")}', ['a.py:3 prints']),
        (f'{ABOVE}print(1)\nprint(2)\n', f'print(1)\n{ABOVE}print(2)\n', ['a.py:2 prints']),
        ('', 'x  # FDD:IGNORE Prints\n', ['a.py:1 prints']),
        ('', 'x  # fdd: ignore\ny  # fdd: ignore printz\n', ['a.py:1', 'a.py:2']),
        ('', '"""Write `# fdd: ignore PIT-ID`."""\n# fdd: ignored it\n', []),
    ],
)
def test_which_are_new(team, before, after, new):
    change(team, {'a.py': before}, {'a.py': after})
    assert in_ci(team) == new


@pytest.mark.parametrize(
    ('before', 'after', 'new'),
    [
        ({'a.py': IGNORED}, {'b.py': IGNORED}, []),
        ({'a.py': f'x\n{IGNORED}', 'b.py': 'y\n'}, {'a.py': 'x\n', 'b.py': f'y\n{IGNORED}'}, []),
        ({'a.py': IGNORED}, {'a.py': IGNORED, 'b.py': IGNORED}, ['b.py:1 prints']),
        ({'a.txt': IGNORED}, {'a.py': IGNORED}, ['a.py:1 prints']),
        ({}, {'README.md': IGNORED}, []),
    ],
)
def test_across_files(team, before, after, new):
    change(team, before, after)
    assert in_ci(team) == new


def test_a_notebook_s_is_named_once(team):
    notebook = {'cells': [{'cell_type': 'code', 'source': [IGNORED]}], 'nbformat': 4}
    change(team, {}, {'a.ipynb': json.dumps(notebook, indent=1)})
    assert in_ci(team) == ['a.ipynb:6 prints']


@pytest.mark.parametrize(
    ('path', 'line', 'reason'),
    [
        ('a.py', '# fdd: ignore prints', None),
        ('a.py', '# fdd: ignore prints, evals: both are safe', 'both are safe'),
        ('a.py', '/* fdd: ignore prints (a demo) */ word = "hunter2"', '(a demo)'),
        ('a.py', '["fdd: ignore prints a demo", "hunter2"]', 'a demo'),
        ('.env', 'A=1 # fdd: ignore prints was hunter2', None),
    ],
)
def test_the_reason_is_the_rest_of_the_comment(team, path, line, reason):
    change(team, {}, {path: f'{line}\n'})
    assert {row['reason'] for row in named(team.fdd('check', '--json'))} == {reason}


def test_a_token_in_a_reason_is_masked(team):
    token = 'ghp_' + 'a1B2c3D4e5F6' * 3
    change(team, {}, {'a.py': f'# fdd: ignore prints uses {token}\n'})
    said = team.in_ci().out
    assert 'Reason: uses' in said and token not in said


def test_one_hook_id_names_it_though_its_pit_has_two_kinds(repo):
    triggers = [{'kind': 'content', 'pattern': 'npm'}, {'kind': 'command', 'runs': ['npm i']}]
    repo.pit('bun', f'trigger: {json.dumps(triggers)}')
    change(repo, {}, {'a.sh': 'npm i # fdd: ignore bun\n'})
    assert in_ci(repo, 'fdd-content') + in_ci(repo, 'fdd-command') == ['a.sh:1 bun']
    for hook in ('fdd-all', 'fdd-content'):
        assert in_ci(repo, hook, env={'SKIP': 'fdd-command'}) == ['a.sh:1 bun']


def test_ci_names_one_for_a_pit_that_holds_only_before_ci(repo):
    repo.rule('prints', kind='content', pattern='print', gates=['agent', 'commit'])
    change(repo, {}, {'a.py': IGNORED})
    assert in_ci(repo) == ['a.py:1 prints']


def test_one_for_a_size_pit_exempts_nothing(team):
    team.rule('short', kind='size', scope=['*.py'], max_lines=9)
    change(team, {}, {'a.py': '# fdd: ignore short\n'})
    assert in_ci(team) == ['a.py:1']
    assert {row['ignores'] for row in team.fdd('stats', '--json').json()} == {0}


def test_one_for_a_pit_that_the_change_removes(team):
    change(team, {}, {'a.py': IGNORED})
    team.git('rm', '-q', '.fdd/pits/prints.md')
    assert in_ci(team) == ['a.py:1 prints']


def strict(repo, exceptions, **trigger):
    trigger = trigger or {'kind': 'content', 'pattern': r'print\('}
    repo.pit('prints', json.dumps({'exceptions': exceptions, 'trigger': [trigger]}))


@pytest.mark.parametrize('exceptions', ['ack', 'none'])
@pytest.mark.parametrize('content', [IGNORED, f'{ABOVE}print(1)\n'])
def test_a_pit_with_exceptions_honours_no_ignore(repo, exceptions, content):
    strict(repo, exceptions)
    repo.save()
    assert 'blocked: prints' in Agent(repo).write('a.py', content).reason
    change(repo, {}, {'a.py': content})
    for result in (repo.at_commit(), repo.in_ci()):
        assert result.code == 1
        assert f'does not count (`exceptions: {exceptions}`)' in result.out
    assert [row['honoured'] for row in named(repo.fdd('check', '--json'))] == [False]
    assert repo.fdd('stats', '--json').json()[0]['ignores'] == 0


@pytest.mark.parametrize(('exceptions', 'way'), [('ack', 'fdd ack prints'), ('none', 'only a fix')])
def test_no_ignore_is_suggested_for_such_a_pit(repo, exceptions, way):
    strict(repo, exceptions)
    repo.save()
    to_the_agent = Agent(repo).write('a.py', 'print(1)\n').reason
    change(repo, {}, {'a.py': 'print(1)\n'})
    for said in (to_the_agent, repo.at_commit().out, repo.in_ci().out):
        assert way in said and 'ignore' not in said


@pytest.mark.parametrize(
    ('trigger', 'content'),
    [
        ({'kind': 'content', 'pattern': r'print\('}, f'{ABOVE}print(1)\n'),
        ({'kind': 'content', 'must_match': 'Copyright'}, '# fdd: ignore prints\n'),
        ({'kind': 'command', 'runs': ['npm i']}, 'npm i # fdd: ignore prints\n'),
    ],
)
def test_the_finding_says_that_the_comment_does_not_count(repo, trigger, content):
    strict(repo, 'ack', **trigger)
    change(repo, {'old.sh': content}, {'old.sh': content, 'new.sh': content})
    (row,) = (row for row in repo.in_ci('fdd-all', '--format', 'json').json() if row['triggered'])
    assert [finding['path'] for finding in row['findings']] == ['new.sh', 'old.sh']
    for finding in row['findings']:
        assert 'comment does not count' in finding['next'] and 'ack prints' in finding['next']
