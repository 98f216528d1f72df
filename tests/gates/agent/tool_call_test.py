from concurrent.futures import ThreadPoolExecutor

import pytest

from fdd_hooks import clients
from testing.agent import Agent
from testing.repo import Repo


@pytest.mark.parametrize('client', clients.NAMES)
def test_every_client_gets_the_same_verdicts(guarded, client):
    agent = Agent(guarded, client)
    denied = [
        agent.edit('migrations/1.sql'),
        agent.write('migrations/1.sql'),
        agent.shell('sed -i s/a/b/ migrations/*.sql'),
        agent.shell('rm -r migrations'),
    ]
    assert all(r.verdict == 'deny' and 'Add a new migration instead.' in r.reason for r in denied)
    assert 'Run bun install.' in agent.shell('cd web && npm install').reason
    passed = [
        agent.write('migrations/2.sql'),
        agent.edit('src/a.py'),
        agent.read('migrations/1.sql'),
        agent.shell('git commit -m "drop npm install"'),
    ]
    assert [reply.raw for reply in passed] == [{}] * 4


def test_paths_follow_the_agents_cd(guarded):
    assert guarded.fdd('generate').code == 0
    agent = Agent(guarded, real=True)
    agent.cwd = str(guarded.path / 'web')
    assert agent.edit(str(guarded.path / 'migrations/1.sql')).verdict == 'deny'
    assert agent.shell('rm ../migrations/1.sql').verdict == 'deny'
    assert agent.shell('rm -f migrations/1.sql').verdict == 'allow'


@pytest.mark.parametrize('client', clients.NAMES)
def test_agent_and_person_read_a_warning_and_the_command_runs(repo, client):
    repo.rule(kind='command', pattern='^npm', action='warn', message='Prefer bun.')
    agent = Agent(repo, client)
    reply = agent.shell('npm i')
    assert reply.verdict == 'allow'
    assert 'Prefer bun.' in reply.message and 'Prefer bun.' in agent.context_of(reply)


def test_no_objection_is_no_reply(guarded):
    assert Agent(guarded).shell('ls').raw == {}


@pytest.mark.parametrize(
    'line', ['gh issue create -b "why npm install fails"', 'Write-Host "a`tb"']
)
def test_harmless_lines_pass(guarded, line):
    assert Agent(guarded).shell(line).raw == {}


def test_a_line_past_the_readers_limits_goes_to_the_person(guarded):
    reply = Agent(guarded).shell('echo ' + '$(' * 1000 + 'x' + ')' * 1000)
    assert reply.verdict == 'ask' and 'levels deep' in reply.reason


def test_links_lead_to_the_real_file(guarded, tmp_path):
    (guarded.path / 'alias').symlink_to('migrations')
    (guarded.path / 'loop').symlink_to('loop')
    (tmp_path / 'door').symlink_to(guarded.path)
    agent = Agent(guarded)
    assert agent.edit('alias/1.sql').verdict == 'deny'
    assert agent.edit(str(tmp_path / 'door/migrations/1.sql')).verdict == 'deny'
    assert agent.write('loop/x').raw == agent.shell('rm alias; echo x > loop').raw == {}


def test_another_repository_has_its_own_rules(guarded, tmp_path):
    other = Repo.create(tmp_path / 'other')
    other.write('migrations/1.sql')
    agent = Agent(guarded)
    assert agent.shell('cd ../other && npm install && rm migrations/1.sql').verdict == 'allow'
    assert agent.shell(f'cd {tmp_path} && npm install').verdict == 'deny'


def test_a_wild_glob_is_not_about_ignored_junk(repo):
    repo.rule(kind='protect', paths='**/*.lock')
    repo.write('.gitignore', 'node_modules/\n')
    for name in ('node_modules/x/yarn.lock', 'web/yarn.lock'):
        repo.write(name)
    repo.save()
    agent = Agent(repo)
    assert [agent.shell(f'rm -rf {n}').verdict for n in ('node_modules', 'web')] == [
        'allow',
        'deny',
    ]


@pytest.fixture
def secretive(repo):
    repo.rule(kind='protect', paths=['.env', 'keys/**'], permissions={'read': 'deny'})
    repo.write('.gitignore', '.env\n')
    repo.write('.env', 'TOKEN=1\n')
    repo.write('keys/a.pem', 'PRIVATE\n')
    repo.write('src/a.py', 'TOKEN\n')
    repo.save()
    return Agent(repo)


@pytest.mark.parametrize(
    ('line', 'verdict'),
    [
        ('cat .env', 'deny'),
        ('cd src && head -1 < ../.env', 'deny'),
        ('grep -r TOKEN .', 'deny'),
        ('rg PRIV', 'deny'),
        ('grep -r TOKEN src', 'allow'),
        ('grep -r unrelated .', 'allow'),
        ('grep -r --include="*.py" TOKEN .', 'allow'),
        ('rg TOKEN', 'allow'),
        ('ls -la keys .env; echo .env', 'allow'),
    ],
)
def test_read_deny_in_the_shell(secretive, line, verdict):
    assert secretive.shell(line).verdict == verdict


def test_read_deny_in_the_tools(secretive):
    assert secretive.read('.env').verdict == 'deny'
    assert secretive.call('Grep', pattern='.', path='.env').verdict == 'deny'
    assert secretive.call('Grep', pattern='priv', **{'-i': True}).verdict == 'deny'
    assert secretive.call('Grep', pattern='TOKEN').verdict == 'allow'
    assert secretive.call('Glob', pattern='**/*').verdict == 'allow'


def test_a_broken_pit_is_told_once_and_switches_nothing_off(guarded):
    guarded.rule('typo', kind='comand', pattern='x')
    guarded.save()
    agent = Agent(guarded)
    first, second = agent.shell('npm install'), agent.shell('npm install')
    assert first.verdict == second.verdict == 'deny'
    assert '.fdd/pits/typo.md:2' in first.message and not second.message
    assert agent.edit('.fdd/pits/typo.md', 'comand', 'command').verdict == 'allow'


@pytest.mark.slow
def test_a_pattern_that_backtracks_for_ever_is_named(repo, monkeypatch):
    monkeypatch.setattr('fdd_hooks.support.watchdog.MATCH_SECONDS', 0)
    repo.rule(kind='command', pattern='^(a+)+$')
    reply = Agent(repo).shell('a' * 60 + 'b')
    assert reply.verdict == 'ask' and '.fdd/pits/rule.md' in reply.reason


@pytest.mark.slow
def test_fifty_hooks_at_once(guarded):
    guarded.rule('note', kind='ai-context', when_touching='src/**', context='Said once.')
    assert guarded.fdd('generate').code == 0
    calls = [lambda a: a.shell('npm install'), lambda a: a.edit('src/a.py')] * 25
    with ThreadPoolExecutor(50) as pool:
        replies = list(pool.map(lambda call: call(Agent(guarded, real=True)), calls))
    assert [reply.verdict for reply in replies] == ['deny', 'allow'] * 25
    assert sum('Said once.' in reply.context for reply in replies) == 1
    assert not any(reply.message for reply in replies)
