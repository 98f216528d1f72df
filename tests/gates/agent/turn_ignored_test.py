"""Protected files in folders that git ignores."""

import os

import pytest

from fdd_hooks.gates.agent.predict import guarded
from testing.agent import Agent

TOOLS = ('node_modules/x', 'local/node_modules/x', 'dist', 'py312/lib')


@pytest.fixture
def agent(repo):
    repo.rule(kind='protect', paths='**/.env')
    repo.write('.gitignore', 'local/\nnode_modules/\ndist/\npy312/\n')
    repo.write('py312/pyvenv.cfg')
    for folder in ('local', 'local/a/b', *TOOLS):
        repo.write(f'{folder}/.env')
    repo.save()
    return Agent(repo)


@pytest.mark.parametrize(
    'line',
    [
        'git clean -fdx',
        'git clean -fdX',
        'rm -rf local',
        'rm -r local/a',
        'find local -delete',
        'mv local ..',
    ],
)
def test_removing_the_folder_is_denied(agent, line):
    assert 'local/a/b/.env' in agent.shell(line).reason


def test_a_large_folder_is_no_different(agent):
    for number in range(300):
        agent.repo.write(f'local/a/{number}')
    assert 'local/a/b/.env' in agent.shell('rm -rf local').reason


@pytest.mark.shortcut
@pytest.mark.parametrize('folder', ['node_modules', 'local/node_modules', 'dist', 'py312'])
def test_a_folder_that_a_tool_fills_may_go_and_is_not_walked(agent, monkeypatch, folder):
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, 'scandir', lambda path: listed.append(str(path)) or scandir(path))
    agent.send('prompt')
    assert agent.shell(f'rm -rf {folder}').raw == {}
    agent.repo.run('rm', '-rf', folder)
    assert agent.send('stop').raw == {}
    assert not [path for path in listed if f'/{folder}' in path]


@pytest.mark.parametrize(
    ('script', 'said'),
    [
        ('echo x >local/.env', 'local/.env: updated'),
        ('rm -r local', 'local/a/b/.env: deleted'),
        ('touch local/a/.env', 'local/a/.env: created'),
    ],
)
def test_a_script_is_reported(agent, script, said):
    agent.send('prompt')
    agent.repo.run('sh', '-c', script)
    assert said in agent.send('stop').reason


def test_a_glob_that_names_a_tools_folder_holds_there(agent):
    agent.repo.rule('kept', kind='protect', paths='**/dist/**')
    assert 'dist/.env' in agent.shell('rm -rf dist').reason


def test_passing_the_limit_is_said_and_a_crowded_folder_starves_no_other(agent, monkeypatch):
    monkeypatch.setattr(guarded, 'MAX_IGNORED_FILES', 400)
    for number in range(401):
        agent.repo.write(f'local/-data/{number}')
    assert 'watches only 400 files' in agent.send('prompt').message
    agent.shell('./script')
    agent.repo.write('local/a/b/.env', 'changed')
    reply = agent.send('stop')
    assert 'local/a/b/.env' in reply.reason and 'watches only 400 files' in reply.message
    assert agent.send('prompt').raw == {}


def test_a_rule_on_reading_has_no_folder_walked(agent, monkeypatch):
    monkeypatch.setattr(guarded, 'MAX_IGNORED_FILES', 1)
    agent.repo.rule(kind='protect', paths='**/.env', permissions={'read': 'deny'})
    agent.send('prompt')
    assert agent.send('stop').raw == {}


@pytest.mark.parametrize(
    ('field', 'after', 'is_reported'),
    [
        ({'added': '^PROD'}, 'A=1\n#start\nB=1\n#end\nPROD=1\n', True),
        ({'added': '^PROD'}, 'A=2\n#start\nB=1\n#end\n', False),
        ({'between': ['#start', '#end']}, 'A=1\n#start\nB=2\n#end\n', True),
        ({'between': ['#start', '#end']}, 'A=2\n#start\nB=1\n#end\n', False),
    ],
)
def test_a_rule_on_lines_holds_in_an_ignored_file(agent, field, after, is_reported):
    agent.repo.rule(kind='protect', paths='**/.env', **field)
    agent.repo.write('local/.env', 'A=1\n#start\nB=1\n#end\n')
    agent.send('prompt')
    agent.repo.write('local/.env', after)
    reply = agent.send('stop')
    assert ('local/.env' in reply.reason) is is_reported and not reply.message


@pytest.mark.shortcut
def test_cleaning_a_large_folder_follows_only_the_covered_files(agent, monkeypatch):
    for number in range(300):
        agent.repo.write(f'local/a/{number}')
    asked = []
    monkeypatch.setattr(guarded.Guarded, 'is_disposable', lambda _, path, **__: asked.append(path))
    assert 'local/a/b/.env' in agent.shell('git clean -fdx local').reason
    assert len(asked) < 10
