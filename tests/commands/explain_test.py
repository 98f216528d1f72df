import pytest

from testing.agent import Agent
from testing.repo import FROZEN, NO_NPM


@pytest.fixture
def repo(repo):
    repo.pit('frozen', FROZEN)
    repo.pit('npm', NO_NPM)
    repo.write('migrations/1.sql')
    repo.write('src/app.py', 'print(1)\n')
    repo.write('.gitignore', '.env\n')
    repo.save()
    repo.git('switch', '-qc', 'work')
    return repo


def verdicts(repo, *args, cwd='.'):
    """By operation, the actions of the gates that see it."""
    rows = {}
    for row in repo.fdd('explain', '--json', *args, cwd=cwd).json()['verdicts']:
        rows[row['operation']] = f'{rows.get(row["operation"], "")} {row["action"]}'.strip()
    return rows


def test_path(repo):
    result = repo.fdd('explain', 'migrations/1.sql')

    assert result.code == 0
    assert 'Applied migrations are frozen [frozen]  .fdd/pits/frozen.md:4' in result.out
    assert 'blocks (agent, commit, ci): update, delete' in result.out
    assert 'Use bun' not in result.out
    assert verdicts(repo, '../migrations/1.sql', cwd='src') == {
        'read': 'allow',
        'update': 'block block block',
        'delete': 'block block block',
        'keep as is': 'allow',
    }
    assert repo.git('status', '--porcelain') == ''


@pytest.mark.parametrize('path', ['migrations/1.sql', 'migrations/2.sql', 'src/app.py'])
@pytest.mark.parametrize('denied', ['create', 'update', 'delete'])
@pytest.mark.parametrize('op', ['update', 'delete'])
def test_agrees_with_the_gates(repo, path, denied, op):
    repo.git('switch', '-q', 'main')
    repo.rule('frozen', kind='protect', paths=['migrations'], permissions={denied: 'deny'})
    repo.save()
    repo.git('checkout', '-qB', 'work')
    repo.write('migrations/2.sql')
    repo.save()
    foretold = verdicts(repo, path)[op]

    line = f'echo more >> {path}' if op == 'update' else f'rm {path}'
    stopped = [Agent(repo).shell(line).verdict == 'deny']
    repo.run('sh', '-c', line)
    stopped += [f'{path}: ' in gate('fdd-protect').out for gate in (repo.at_commit, repo.in_ci)]

    assert foretold.split() == ['block' if each else 'allow' for each in stopped]


def test_an_edit_through_a_link_is_judged_as_the_agent_gate_judges_it(repo):
    (repo.path / 'link').symlink_to('migrations/1.sql')

    found = verdicts(repo, 'link')

    assert (found['update'], found['delete']) == ('block allow allow', 'allow allow allow')
    assert Agent(repo).write('link', 'more').verdict == 'deny'
    assert Agent(repo).shell('rm link').verdict == 'allow'


def test_a_pit_that_the_work_removes_still_holds_and_is_listed_once(repo):
    repo.git('rm', '-q', '.fdd/pits/frozen.md')

    assert verdicts(repo, 'migrations/1.sql')['update'] == 'block block block'
    assert len(repo.fdd('explain', '--json', 'migrations/1.sql').json()['triggers']) == 1


@pytest.mark.slow
def test_says_why_a_pit_is_silent(repo):
    assert 'allows creating' in repo.fdd('explain', 'migrations/2.sql').out
    repo.write('migrations/2.sql')
    assert 'still being created' in repo.fdd('explain', 'migrations/2.sql').out
    repo.fdd('ack', 'frozen', '--path', 'migrations/1.sql', '--reason', 'why')
    assert '.fdd/acks/frozen-' in repo.fdd('explain', 'migrations/1.sql').out
    repo.rule(kind='protect', paths=['src'], exclude=['**/*.py'])
    assert '`exclude`' in repo.fdd('explain', 'src/app.py').out
    repo.fdd('archive', 'npm', '--reason', 'why')
    assert 'archived' in repo.fdd('explain', '--command', 'npm install').out


def test_old_line_and_requirement(repo):
    repo.rule('print', kind='content', pattern='print')
    repo.rule('required', kind='change', when_changed=['src'], must_run=['touch ran'])

    found = verdicts(repo, 'src/app.py')

    assert (found['update'], found['keep as is']) == ('run run run', 'block')
    assert 'src/app.py:1: print(1)' in repo.fdd('explain', 'src/app.py').out
    assert not repo.exists('ran')


def test_ignored_file_binds_only_agents(repo):
    repo.write('.env')
    repo.rule(kind='protect', paths=['.env'], permissions={'read': 'deny', 'update': 'deny'})

    assert verdicts(repo, '.env') == {'read': 'block', 'update': 'block', 'delete': 'allow'}
    assert verdicts(repo, '.git/config')['update'] == 'ask'


@pytest.mark.parametrize(
    ('line', 'when_run', 'in_a_script'),
    [
        ('cd src && npm install', 'block', 'block block'),
        ('echo npm install', 'allow', 'allow allow'),
        ('rm -r migrations', 'block block block', 'allow allow'),
        ('git commit -am WIP', 'allow block block', 'allow allow'),
        ('git commit --no-verify', 'ask allow allow', 'allow allow'),
        ('git push', 'block', 'allow allow'),
        ('pytest && git push', 'allow', 'allow allow'),
    ],
)
def test_command(repo, line, when_run, in_a_script):
    repo.rule('wip', kind='commit-message', pattern='^WIP')
    repo.rule('push', kind='command', pattern='^git push', unless_ran='^pytest')

    assert verdicts(repo, '--command', line) == {'run it': when_run, 'in a script': in_a_script}
    assert repo.exists('migrations/1.sql')


@pytest.mark.parametrize('earlier', ['', 'git add -A', 'git commit -qam edit'])
@pytest.mark.parametrize(
    'line',
    [
        'git reset --hard',
        'git restore migrations',
        'git restore -SW migrations',
        'git restore --source=HEAD migrations',
        'git restore --source=work migrations',
        'git checkout -- migrations/1.sql',
        'git checkout HEAD migrations',
        'git checkout -f',
        'git add -A && git restore .',
        'git reset --hard && echo again >> migrations/1.sql',
    ],
)
def test_a_restore_is_judged_by_what_it_leaves(repo, earlier, line):
    repo.run('sh', '-c', f'echo one >> migrations/1.sql; {earlier}')
    repo.run('sh', '-c', 'echo two >> migrations/1.sql')
    _, *foretold = verdicts(repo, '--command', line)['run it'].split()

    assert repo.run('sh', '-c', line).code == 0
    codes = [gate('fdd-protect').code for gate in (repo.at_commit, repo.in_ci)]

    assert foretold == ['block' if code else 'allow' for code in codes]


def test_bringing_back_a_deleted_file_creates_nothing(repo):
    repo.rule(kind='protect', paths=['src'], permissions={'create': 'deny'})
    (repo.path / 'src/app.py').unlink()

    assert verdicts(repo, '--command', 'git restore src')['run it'].endswith(' allow allow')


def test_folder_lists_its_pits(repo):
    assert 'frozen' in repo.fdd('explain', 'migrations/').out
    assert 'frozen' in repo.fdd('explain', '.').out
    assert 'No pit applies.' in repo.fdd('explain', 'src').out


def test_broken_pit_is_named(repo):
    repo.rule('broken', kind='protekt', paths=['src'])

    assert '.fdd/pits/broken.md:2' in repo.fdd('explain', 'src/app.py').out


def test_before_the_first_commit(repo):
    repo.git('checkout', '-q', '--orphan', 'fresh')
    repo.git('branch', '-qD', 'main', 'work')

    assert verdicts(repo, 'migrations/1.sql')['update'] == 'allow allow allow'


@pytest.mark.parametrize('args', [(), ('a', '--command', 'b'), ('--command', ' '), ('../out',)])
def test_wrong_usage(repo, args):
    assert repo.fdd('explain', *args).code == 2
