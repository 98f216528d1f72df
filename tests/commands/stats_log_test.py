"""`fdd stats --log`: the logs of teammates and CI jobs."""

import json

import pytest

from testing.agent import Agent
from testing.repo import NO_NPM, Repo

LONG_AGO = {'GIT_AUTHOR_DATE': '2020-01-01T00:00:00Z'}
# As release 0.2 prints it: with no `entry_id` and no `outcome`.
ENTRY = {
    'time': '2024-03-05T12:00:00Z',
    'pit': 'todo',
    'gate': 'ci',
    'action': 'block',
    'client': None,
    'path': 'a.py',
    'command': None,
    'tool': None,
    'unjudged': False,
    'count': 1,
}
LOG = json.dumps([ENTRY], indent=2)


@pytest.fixture
def project(repo):
    repo.pit('bun', NO_NPM + '        gates: [agent]')
    repo.rule('todo', kind='content', pattern='TODO')
    repo.rule('late', kind='content', pattern='FIXME', gates=['ci'])
    repo.save(env=LONG_AGO)
    return repo


def stats(repo, *logs, flags=('--json',)):
    names = [str(repo.path.parent / f'log{number}.json') for number in range(len(logs))]
    for name, log in zip(names, logs, strict=True):
        repo.write(name, json.dumps(log) if isinstance(log, list) else log)
    return repo.fdd('stats', *flags, '--log', *names)


def rows(repo, *logs):
    return {row['id']: row for row in stats(repo, *logs).json()}


def idle(result):
    return [row['id'] for row in result.json() if row['advice']]


def test_two_clones_and_a_ci_job(project, tmp_path):
    ann, job = (project.clone(tmp_path / name) for name in ('ann', 'job'))
    for clone in (project, ann):
        Agent(clone).shell('npm install')
    job.write('a.py', 'TODO\nTODO\n')
    job.save()
    job.in_ci()
    project.write('b.py', '# fdd: ignore-next-line todo\nTODO\n')
    project.save()
    logs = [clone.fdd('log', '--json').out for clone in (project, ann, job)]
    counted = rows(project, *logs, *logs)

    assert counted['bun']['fired'] == {'agent': 2, 'commit': 0, 'ci': 0}
    assert (counted['todo']['fired']['ci'], counted['todo']['ignores']) == (2, 1)
    assert "this clone's log and 3 log files" in stats(project, *logs, flags=()).out


@pytest.mark.parametrize(
    ('logs', 'count'),
    [
        ([[ENTRY], [ENTRY]], 1),
        ([[ENTRY, ENTRY], [ENTRY]], 2),
        ([[ENTRY], [ENTRY | {'path': 'b.py', 'count': 5}]], 6),
        ([[ENTRY | {'entry_id': 'a'}], [ENTRY | {'entry_id': 'b'}]], 2),
        ([[ENTRY], [ENTRY | {'entry_id': 'a'}]], 1),
        ([[ENTRY | {'unjudged': True}], []], 0),
        ([LOG + '\n' + LOG + json.dumps([ENTRY | {'path': 'b.py'}])], 2),
    ],
)
def test_each_entry_counts_once(project, logs, count):
    assert rows(project, *logs)['todo']['fired']['ci'] == count


def test_a_later_copy_brings_the_outcome(project):
    asked = ENTRY | {'gate': 'agent', 'action': 'confirm', 'entry_id': 'a'}
    row = rows(project, [asked], [asked | {'outcome': 'went on'}], [asked])['todo']
    assert (row['fired']['agent'], row['confirm']['went_on']) == (1, 1)


@pytest.mark.parametrize('encoding', ['utf-16', 'utf-8-sig'])
def test_as_powershell_saves_it(project, encoding):
    saved = f'{LOG}\n'.replace('\n', '\r\n').encode(encoding)
    assert rows(project, saved)['todo']['fired']['ci'] == 1


@pytest.mark.parametrize(
    'bad',
    [
        LOG[:-20],
        '',
        b'\xff\xfe\x00\xd8\x01',
        '{"pit": "todo"}',
        pytest.param('[' * 100_000, id='deep'),
        [1],
        [{'pitfallId': 'todo', 'triggered': True}],
        [ENTRY, ENTRY | {'time': 'May'}],
        [ENTRY | {'count': '3'}],
        [ENTRY | {'origin': {'roots': 1}}],
        [ENTRY | {'pit': 'of-another-repository'}],
    ],
)
def test_a_damaged_or_foreign_file_is_named_and_skipped(project, bad):
    result = stats(project, bad, [ENTRY])
    assert result.code == 0 and 'log0.json' in result.err and 'log1.json' not in result.err
    assert sum(row['fired']['ci'] for row in result.json()) == 1
    assert idle(result) == []


def test_a_missing_file_is_named_and_a_wildcard_is_expanded(project):
    project.write('ci-1.json', LOG)
    result = project.fdd('stats', '--json', '--log', 'gone.json', '--log', 'ci-*.json')
    assert 'gone.json: skipped' in result.err and result.json()[0]['fired']['ci'] == 1


def test_a_deleted_pit_is_not_foreign(project):
    project.git('rm', '-q', '.fdd/pits/todo.md')
    project.save()
    row = rows(project, [ENTRY])['todo']
    assert (row['in_force'], row['fired']['ci']) == (False, 1)


def test_a_pit_is_idle_only_where_a_log_could_have_shown_it(project):
    project.rule('newer-than-the-log', kind='content', pattern='XXX')
    project.save()
    assert idle(stats(project, [ENTRY])) == ['late']
    assert idle(stats(project, [ENTRY | {'gate': 'agent'}])) == ['bun']
    assert idle(stats(project, [])) == []
    assert idle(stats(project, [ENTRY], flags=('--json', '--since', '2025-01-01'))) == []


def bobs_log(project, *flags, author='Bob', is_stale=False):
    """He has one finding, and then somebody adds five ignores."""
    bob = project.clone(project.path.parent / 'bob')
    bob.write('a.py', 'TODO\n')
    assert bob.at_commit().code == 1
    as_bob = {'GIT_AUTHOR_NAME': 'Bob'}
    stale = bob.fdd('log', '--json', env=as_bob).out
    bob.write('a.py', 'TODO  # fdd: ignore todo\n' * 5)
    bob.save(env={'GIT_AUTHOR_NAME': author, 'GIT_AUTHOR_DATE': '2098-01-01T00:00:00Z'})
    project.git('pull', '-q', '--ff-only', str(bob.path))
    return stale if is_stale else bob.fdd('log', '--json', *flags, env=as_bob).out


@pytest.mark.parametrize('has_own_finding', [False, True])
def test_a_teammates_exceptions_are_weighed_against_their_log(project, has_own_finding):
    log = bobs_log(project)
    if has_own_finding:
        Agent(project).write('b.py', 'TODO\n')
    [advice] = rows(project, log)['todo']['advice']
    assert f'than obeyed: 5 by Bob, against {1 + has_own_finding} fired in these logs' in advice


@pytest.mark.parametrize(
    ('flags', 'how'), [((), {'author': 'Cy'}), ((), {'is_stale': True}), (('todo',), {})]
)
def test_exceptions_that_no_log_could_have_seen_lead_to_no_advice(project, flags, how):
    row = rows(project, bobs_log(project, *flags, **how))['todo']
    assert (row['fired']['commit'], row['ignores'], row['advice']) == (1, 5, [])


def test_another_repository_with_the_same_pit_is_named_and_skipped(project, tmp_path):
    other = Repo.create(tmp_path / 'other')
    other.rule('todo', kind='content', pattern='TODO')
    other.save()
    Agent(other).write('a.py', 'TODO\n')
    result = stats(project, other.fdd('log', '--json').out)
    assert 'log0.json: skipped: its repository shares no commit' in result.err
    assert not any(row['fired']['agent'] for row in result.json())


def test_a_shallow_clone_is_not_taken_for_another_repository(project, tmp_path):
    project.write('later.txt')
    project.save()
    project.git('clone', '-q', '--depth=1', project.path.as_uri(), str(tmp_path / 'shallow'))
    shallow = Repo(tmp_path / 'shallow')
    for clone in (project, shallow):
        Agent(clone).shell('npm install')
    for reader, writer in ((project, shallow), (shallow, project)):
        assert rows(reader, writer.fdd('log', '--json').out)['bun']['fired']['agent'] == 2


def test_an_earlier_log_with_a_strange_pit_is_named_and_counted(project):
    result = stats(project, [ENTRY, ENTRY | {'pit': 'strange'}])
    assert 'log0.json: counted, but' in result.err
    assert sum(row['fired']['ci'] for row in result.json()) == 2
