import pytest

from testing.agent import Agent
from testing.repo import FROZEN, NO_NPM

ANN = {'GIT_AUTHOR_NAME': 'Ann Lee', 'GIT_AUTHOR_DATE': '2024-03-05T12:00:00Z'}


@pytest.fixture
def project(repo):
    repo.pit('frozen', FROZEN)
    repo.pit('bun', NO_NPM)
    repo.rule('todo', kind='content', pattern='TODO', scope=['src/**'], action='warn')
    repo.write('migrations/1.sql')
    repo.write('src/a.py')
    repo.save()
    return repo


def stats(repo, *flags):
    return {row['id']: row for row in repo.fdd('stats', '--json', *flags).json()}


def advice(repo):
    return {id: [a.partition(':')[0] for a in row['advice']] for id, row in stats(repo).items()}


def ack(repo, name, pit='frozen'):
    fields = f'version: 1\npit: {pit}\npaths: [migrations/1.sql]\nreason: Typo.\nid: {name}\n'
    repo.write(f'.fdd/acks/{name}.yaml', fields)


def test_counts_findings_by_gate(project):
    Agent(project).edit('migrations/1.sql')
    Agent(project).write('migrations/1.sql', 'other\n')
    project.write('migrations/1.sql', 'edited\n')
    project.write('src/a.py', 'TODO\n')
    project.at_commit()
    rows = stats(project)

    assert rows['frozen']['fired'] == {'agent': 2, 'commit': 1, 'ci': 0}
    assert [(row['id'], row['stopped']) for row in rows.values()] == [
        ('frozen', 3),
        ('todo', 0),
        ('bun', 0),
    ]
    screen = project.fdd('stats').out
    assert screen.splitlines()[1].split()[:7] == ['frozen', '2', '1', '-', '3', '-', '-']
    assert '1 pit never fired here:\n  bun\n' in screen and "this clone's log" in screen


def test_an_ack_counts_once_whatever_became_of_its_file(project, tmp_path):
    project.git('switch', '-qc', 'work')
    ack(project, 'first')
    project.save(env=ANN)
    project.git('switch', '-q', 'main')
    project.git('merge', '--squash', 'work')
    project.save()
    project.git('mv', '.fdd/acks/first.yaml', '.fdd/acks/renamed.yaml')
    project.write('.fdd/acks/broken.yaml', '[')
    project.save()
    project.git('rm', '-rq', '.fdd/acks')
    project.save()
    teammate = project.clone(tmp_path / 'teammate')
    ack(teammate, 'second')
    row = stats(teammate)['frozen']

    assert row['acks'] == 2
    assert [(each['date'], each['author']) for each in row['exceptions']] == [
        (None, None),
        ('2024-03-05T12:00:00Z', 'Ann Lee'),
    ]
    assert stats(teammate, '--since', '2024-04-01')['frozen']['acks'] == 1


@pytest.mark.parametrize('encoding', ['utf-8', 'utf-16'])
def test_an_inline_ignore_has_the_author_of_its_line(project, encoding):
    lines = 'one\r\nTODO  # fdd: ignore todo\r\nx  # fdd: ignore todo-later\r\n'
    project.write('src/a.py', lines.encode(encoding))
    project.write('README.md', 'Write `fdd: ignore todo`.\n')
    project.save(env=ANN)
    project.write('src/a.py', f'zero\r\n{lines}'.encode(encoding))
    project.save()
    project.git('config', 'blame.ignoreRevsFile', 'missing')

    (ignore,) = stats(project)['todo']['exceptions']
    assert (ignore['place'], ignore['author']) == ('src/a.py:3', 'Ann Lee')


def test_says_which_pits_to_fix_or_retire(project):
    project.rule('dead', kind='content', pattern='x', scope=['gone/**'])
    project.rule('note', kind='ai-context', when_touching=['src/**'], context='Mind this.')
    Agent(project).edit('migrations/1.sql')
    Agent(project).shell('npm install')
    ack(project, 'a')
    ack(project, 'b')
    ack(project, 'c', pit='bun')

    assert advice(project) == {
        'frozen': ['excused more often than obeyed'],
        'bun': [],
        'todo': ['never fired'],
        'dead': ['dead glob', 'never fired'],
        'note': [],
    }


def test_a_packs_pits_have_its_name_and_no_dead_globs(project):
    project.fdd('pack', 'add', 'secrets')
    project.write('.env')
    Agent(project).read('.env')
    (entry,) = project.fdd('log', 'secrets/no-env-files', '--json').json()

    assert entry['path'] == '.env'
    assert stats(project)['secrets/no-env-files']['fired']['agent'] == 1
    assert advice(project)['secrets/no-key-files'] == ['never fired']


@pytest.mark.parametrize('fired', [0, 1])
def test_a_teammates_acks_are_no_reason_to_retire_a_pit(project, fired):
    if fired:
        Agent(project).edit('migrations/1.sql')
    ack(project, 'a')
    ack(project, 'b')
    project.save(env={'GIT_AUTHOR_NAME': 'Ann Lee'})
    assert stats(project)['frozen']['acks'] == 2 and advice(project)['frozen'] == []
    assert 'retire' not in project.fdd('stats').out


@pytest.mark.parametrize(('date', 'is_advised'), [('2024', False), ('2098', True)])
def test_ones_own_acks_count_from_the_start_of_the_log(project, date, is_advised):
    Agent(project).edit('migrations/1.sql')
    ack(project, 'a')
    ack(project, 'b')
    project.save(env={'GIT_AUTHOR_DATE': f'{date}-03-05T12:00:00Z'})
    assert bool(advice(project)['frozen']) == is_advised


def test_an_empty_log_shows_no_pit_to_be_idle(project):
    assert not any(advice(project).values())


def test_a_pit_for_ci_alone_is_not_called_idle(project):
    project.rule('late', kind='content', pattern='x', gates=['ci'])
    Agent(project).shell('npm install')
    assert advice(project)['late'] == [] and advice(project)['todo'] == ['never fired']


def test_draws_no_conclusion_from_a_log_that_is_off(project):
    project.write('.fdd/config.yaml', 'log: false\n')
    assert not any(advice(project).values())
    assert 'log: false' in project.fdd('stats').err


def test_keeps_the_past_of_a_deleted_pit(project):
    Agent(project).shell('npm install')
    (project.path / '.fdd/pits/bun.md').unlink()
    assert 'bun (not in force)' in project.fdd('stats').out
    assert 'bun' not in stats(project, '--since', '2999-01-01')


def test_works_before_the_first_commit_and_keeps_text_inert(repo):
    repo.pit('bun', NO_NPM)
    repo.write('.fdd/acks/a.yaml', 'pit: bun\npaths: [a]\nreason: "\\e[2Jgone"\n')
    screen = repo.fdd('stats').out
    assert r'ack: \x1b[2Jgone' in screen and '\x1b' not in screen


@pytest.mark.parametrize('date', ['', 'soon', '2026-13-01', '01/02/2026'])
def test_refuses_what_is_no_date(project, date):
    result = project.fdd('stats', '--since', date)
    assert result.code == 2 and 'such as 2026-03-01' in result.err


def test_an_odd_author_or_date_is_shown_as_text(project):
    odd = {'GIT_AUTHOR_NAME': 'E\x1b[2Jv\re', 'GIT_AUTHOR_DATE': '@999999999999 +0000'}
    ack(project, 'one')
    project.write('src/a.py', 'TODO  # fdd: ignore todo\n')
    project.git('add', '-A')
    project.git('commit', '-qnm', 'Excuse', env=odd)
    result = project.fdd('stats')

    assert result.code == 0
    assert result.out.count('E\\x1b[2Jv') == 2
