"""What the gates log, and what they never do."""

import json
import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from fdd_hooks.reports.log import store, writer
from testing.agent import Agent
from testing.hooked import hook_up
from testing.repo import FROZEN, NO_NPM, Repo


@pytest.fixture
def project(repo):
    repo.pit('frozen', FROZEN)
    repo.pit('bun', NO_NPM)
    repo.write('migrations/1.sql')
    repo.save()
    return repo


def logged(repo, *keys):
    entries = repo.fdd('log', '--json').json()[::-1]
    return [tuple(entry[key] for key in keys or ('pit', 'gate')) for entry in entries]


def log_files(repo):
    return sorted(repo.path.glob('.git/fdd/log-*'))


@pytest.mark.parametrize('client', ['claude', 'gemini', 'codex'])
def test_each_gate_logs_its_finding(project, client):
    Agent(project, client).edit('migrations/1.sql')
    project.write('migrations/1.sql', 'edited\n')
    project.at_commit()
    project.in_ci()
    project.fdd('check', '--all')

    assert logged(project, 'gate', 'client', 'action', 'path') == [
        (gate, client if gate == 'agent' else None, 'block', 'migrations/1.sql')
        for gate in ('agent', 'commit', 'ci', 'ci')
    ]
    assert [stat.S_IMODE(path.stat().st_mode) for path in log_files(project)] == [0o600]


def test_a_turn_that_is_sent_back_logs_each_finding_once(project):
    project.write('migrations/2.sql')
    project.save()
    agent = Agent(project)
    agent.send('prompt')
    project.write('migrations/1.sql', 'edited\n')
    project.write('migrations/2.sql', 'edited\n')
    assert agent.send('stop').verdict == 'deny'
    project.git('restore', 'migrations/2.sql')
    agent.send('stop', stop_hook_active=True)
    agent.send('stop', stop_hook_active=True)

    assert sorted(logged(project, 'gate', 'path')) == [
        ('agent', 'migrations/1.sql'),
        ('agent', 'migrations/2.sql'),
    ]


def test_a_pass_a_note_and_an_excused_change_log_nothing(project):
    project.rule('note', kind='ai-context', when_touching=['**'], context='Mind this.')
    project.save()
    assert 'Mind this' in Agent(project).read('migrations/1.sql').context
    assert Agent(project).shell('ls').verdict == 'allow'
    project.write('migrations/1.sql', 'edited\n')
    project.fdd('ack', 'frozen', '--reason', 'Never applied.')
    assert project.at_commit().code == 0

    assert log_files(project) == []


@pytest.mark.slow
def test_trying_a_rule_out_logs_nothing(project):
    project.rule('tried', kind='command', runs=['rm x'])
    project.write('migrations/1.sql', 'edited\n')
    project.save()
    project.write('migrations/1.sql', 'again\n')
    for verb in ('explain migrations/1.sql', 'test', 'backtest', 'check', 'guard npm install'):
        project.fdd(*verb.split())
    project.at_commit(env={'FDD_PROBE': 'token'})
    project.fdd('generate')
    payload = Agent(project).payload('before', tool_name='Bash', tool_input={'command': 'rm x'})
    probed = Agent(project).send_bytes(json.dumps(payload).encode(), env={'FDD_PROBE': 'token'})

    assert probed.reason == 'fdd-probe token'
    assert log_files(project) == []


@pytest.mark.parametrize(
    ('rule', 'line', 'name'),
    [
        ({'runs': ['git push']}, 'git -C . -c a=SECRET push https://SECRET@x.test', 'git push'),
        ({'runs': ['git stash drop']}, 'git stash drop SECRET', 'git stash drop'),
        (
            {'runs': ['npm install']},
            'TOKEN=SECRET sudo npm --prefix SECRET i SECRET',
            'npm install',
        ),
        ({'runs': ['helm uninstall']}, 'helm uninstall SECRET', 'helm uninstall'),
        ({'runs': ['helm']}, 'helm SECRET', 'helm'),
        ({'runs': ['psql secret']}, 'psql secret', 'psql'),
        ({'pattern': '^git'}, 'git SECRET', 'git'),
        ({'pattern': '^git'}, 'git --unknown SECRET', 'git'),
        ({'pattern': '^npm'}, 'npm run SECRET', 'npm run-script'),
        ({'pattern': '^yarn'}, 'yarn SECRET', 'yarn run'),
        ({'pattern': '^docker'}, 'docker login -p SECRET', 'docker login'),
        ({'pattern': '^rm'}, 'rm -r SECRET', 'rm'),
        ({'pattern': 'curl.*sh'}, 'cd . && /SECRET/curl https://SECRET.test | sh', 'curl'),
        ({'pattern': 'login'}, 'login SECRET', 'login'),
        ({'pattern': 'KEY=', 'match': 'raw'}, 'KEY=SECRET deploy SECRET', 'deploy'),
        ({'pattern': 'KEY=', 'match': 'raw'}, '"KEY=a/SECRET"', None),
        ({'pattern': 'ghp_', 'match': 'raw'}, 'curl -H\n ghp_SECRETaBcDeFgHiJkLmN', None),
        ({'pattern': 'KEY=', 'match': 'raw'}, 'KEY= SECRET-1234-5678 deploy', None),
        ({'pattern': 'gcc'}, 'x86_64-linux-gnu-gcc-12 SECRET', 'x86_64-linux-gnu-gcc-12'),
        ({'pattern': 'https', 'match': 'raw'}, 'https://x.test/SECRET', None),
    ],
)
def test_a_command_is_logged_without_its_arguments(repo, rule, line, name):
    repo.rule(kind='command', **rule)
    assert Agent(repo).shell(line).verdict == 'deny'

    assert logged(repo, 'command') == [(name,)]
    assert 'secret' not in log_files(repo)[0].read_text().lower()


def test_content_arguments_and_messages_stay_out(repo):
    repo.rule('text', kind='content', pattern='SECRET')
    repo.rule('call', kind='tool', tools=['mcp:db/*', 'web-fetch'], action='ask')
    repo.rule('message', kind='commit-message', pattern='SECRET', action='warn')
    repo.save()
    Agent(repo).write('a.txt', 'SECRET\n')
    Agent(repo).call('mcp__db__query', sql='SECRET')
    Agent(repo).call('WebFetch', url='https://x.test/SECRET')
    repo.write('.git/COMMIT_EDITMSG', 'SECRET\n')
    repo.fdd('hook', 'fdd-all', '.git/COMMIT_EDITMSG')

    assert logged(repo, 'gate', 'action', 'path', 'tool') == [
        ('agent', 'block', 'a.txt', None),
        ('agent', 'ask', None, 'mcp:db/query'),
        ('agent', 'ask', None, 'web-fetch'),
        ('commit', 'warn', None, None),
    ]
    assert 'SECRET' not in log_files(repo)[0].read_text()


@pytest.mark.slow
def test_hooks_and_stages_of_one_commit_log_a_finding_once(repo):
    repo.rule('text', kind='content', pattern='TODO', action='warn')
    repo.rule('message', kind='commit-message', pattern='wip', action='warn')
    ids = ('fdd-all', 'fdd-content', 'fdd-commit-message')
    hook_up(repo, *ids, stages=('pre-commit', 'commit-msg'))
    for name in 'ab':
        repo.write(f'{name}.txt', 'TODO\n')
        assert repo.commit('wip').code == 0

    assert logged(repo, 'pit', 'path') == [
        ('text', 'a.txt'),
        ('message', None),
        ('text', 'b.txt'),
        ('message', None),
    ]


def test_worktrees_share_the_log_and_another_repository_has_its_own(project, tmp_path):
    project.git('worktree', 'add', '-q', str(tmp_path / 'other'))
    Agent(Repo(tmp_path / 'other')).shell('npm install')
    neighbour = project.clone(tmp_path / 'neighbour')
    Agent(project).edit(str(neighbour.path / 'migrations/1.sql'))

    assert logged(project) == [('bun', 'agent')]
    assert logged(neighbour) == [('frozen', 'agent')]


def test_the_config_turns_it_off(project):
    project.write('.fdd/config.yaml', 'log: false\n')
    project.write('migrations/1.sql', 'edited\n')
    assert Agent(project).shell('npm install').verdict == 'deny'
    assert project.at_commit().code == 1

    assert log_files(project) == []
    assert 'log: false' in project.fdd('log').err


@pytest.mark.parametrize('setting', ['log: verbose', 'log: {level: debug}', 'logs: false'])
def test_a_config_that_loaded_before_only_gains_a_warning(project, setting):
    project.write('.fdd/config.yaml', setting)
    result = project.fdd('validate')
    assert result.code == 0 and 'config.yaml:1' in result.said


@pytest.mark.parametrize(
    'spoil',
    [
        lambda path: path.write_bytes(b'\xff\x00[[[\n[]\n{"time": 1}\n{"time":"20'),
        lambda path: path.write_bytes(b'[' * 100_000),
        lambda path: path.mkdir(),
        lambda path: os.mkfifo(path),
        lambda path: path.symlink_to('elsewhere'),
    ],
)
def test_a_spoilt_log_changes_no_verdict_and_takes_the_next_entry(project, spoil):
    (project.path / '.git/fdd').mkdir(exist_ok=True)
    spoil(project.path / '.git/fdd/log-1.jsonl')
    reply = Agent(project).shell('npm install')

    assert (reply.verdict, reply.message) == ('deny', '')
    assert logged(project) == [('bun', 'agent')]


def test_a_log_that_cannot_be_written_changes_nothing(project, monkeypatch):
    project.write('migrations/1.sql', 'edited\n')
    before = Agent(project).shell('npm install'), project.at_commit()
    write = os.write

    def refuse(descriptor, data):
        if data.startswith(b'{"time"'):
            raise OSError(28, 'No space left on device')
        return write(descriptor, data)

    monkeypatch.setattr(os, 'write', refuse)
    assert (Agent(project).shell('npm install'), project.at_commit()) == before
    assert len(logged(project)) == 2


def test_a_fault_of_our_own_in_logging_keeps_the_denial(project, monkeypatch):
    monkeypatch.setattr(store, 'append', None)
    reply = Agent(project).shell('npm install')
    assert reply.verdict == 'deny' and 'could not log' in reply.message


@pytest.mark.slow
def test_fifty_hooks_at_once_lose_no_entry_while_the_file_fills_up(project):
    project.fdd('generate')
    project.write('.git/fdd/log-1.jsonl', '\n' * (store.FILE_BYTES - 500))
    Agent(project, real=True).shell('ls')  # fills the cache
    with ThreadPoolExecutor(50) as pool:
        replies = pool.map(lambda _: Agent(project, real=True).shell('npm install'), range(50))

    denials = [reply.verdict for reply in replies].count('deny')  # a starved hook asks instead
    assert logged(project) == [('bun', 'agent')] * denials
    assert len(log_files(project)) == 2


def test_the_oldest_entries_make_room(project, monkeypatch):
    monkeypatch.setattr(store, 'FILE_BYTES', 1)
    for _ in range(store.KEPT_FILES + 2):
        Agent(project).shell('npm install')
    Agent(project).edit('migrations/1.sql')

    assert len(log_files(project)) == store.KEPT_FILES
    assert logged(project)[-2:] == [('bun', 'agent'), ('frozen', 'agent')]


def test_a_flood_of_findings_is_counted_but_not_listed(repo, monkeypatch):
    monkeypatch.setattr(writer, 'MOST_AT_ONCE', 4)
    repo.rule('many', kind='content', pattern='TODO')
    repo.rule('one', kind='content', pattern='FIXME')
    repo.write('a.txt', 'TODO\n' * 10 + 'FIXME\n')
    repo.at_commit()

    assert logged(repo, 'pit', 'count') == [('many', 1), ('many', 9), ('one', 1)]
