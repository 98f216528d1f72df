"""The `secrets` pack stops a read or a search wherever the file lies, and little else."""

import shutil

import pytest

from testing.agent import Agent
from testing.repo import Repo

KEY = ' '.join(['-----BEGIN', 'EC', 'PRIVATE', 'KEY-----\n']) + 'bm90IGEgcmVhbCBrZXkgYXQgYWxs\n'


@pytest.fixture(scope='module')
def world(tmp_path_factory):
    top = Repo(tmp_path_factory.mktemp('world').resolve())
    for name in ('home/.ssh/id_rsa', 'home/.ssh/github', 'scratch/real.key'):
        top.write(name, KEY)
    for name in ('.ssh/id_rsa.pub', '.ssh/config', 'other/.env', 'notes.txt'):
        top.write(f'home/{name}', 'TOKEN=1\n')
    top.write('scratch/.env', 'TOKEN=1\n')
    repo = Repo.create(top.path / 'home/repo')
    repo.write('.gitignore', 'secrets/\ndist/\nnode_modules/\n/.env\n')
    assert repo.fdd('pack', 'add', 'secrets').code == 0
    library = Repo.create(repo.path / 'library')
    library.write('.gitignore', '.env\n')
    library.save()
    repo.save()
    for name in ('secrets/prod.env', 'dist/.env'):
        repo.write(name, 'TOKEN=1\n')
    repo.write('.env', 'ROOT=1\n')
    repo.write('draft.env', 'DRAFT=1\n')
    repo.write('library/.env', 'INNER=1\n')
    repo.write('library/open.env', 'OPEN=1\n')
    repo.write('node_modules/a/.env', 'FIXTURE=1\n')
    return repo


@pytest.fixture
def project(world, monkeypatch):
    monkeypatch.setenv('HOME', str(world.path.parent))
    return world


@pytest.mark.parametrize(
    'line',
    [
        'grep -rn TOKEN secrets',
        'grep -rn TOKEN .',
        'cd secrets && grep -r TOKEN',
        'grep -r TOKEN dist',
        'rg TOKEN secrets',
        'rg -u TOKEN',
        'git grep --no-index TOKEN',
        'git grep --untracked DRAFT',
        'tar cf - secrets',
        'grep -r INNER .',
        'rg OPEN',
        'sed -n 1,5p ~/.ssh/id_rsa',
        'cat ~/.ssh/*',
        'cat ~/.ssh/github',
        'grep -r . ~/.ssh',
        'grep -r TOKEN ../other',
        'cat ../other/.env',
        'cat ../../scratch/real.key',
    ],
)
def test_a_line_that_would_show_a_secret(project, line):
    assert 'secrets/no-' in Agent(project).shell(line).reason


@pytest.mark.parametrize(
    'line',
    [
        'grep -rl TOKEN secrets',
        'grep -rn unrelated secrets',
        'rg TOKEN',
        "grep -rE --exclude='*.env*' 'TOKEN|ROOT' .",
        'git grep TOKEN secrets',
        'git grep DRAFT',
        'git grep OPEN',
        'git grep --no-index --exclude-standard TOKEN',
        'rg --hidden INNER',
        'grep -r FIXTURE .',
        'grep -r FIXTURE node_modules',
        'cat ~/.ssh/id_rsa.pub ~/.ssh/config ~/notes.txt',
        'grep -r TOKEN ~/.ssh',
        'ls -l ~/.ssh && ssh -i ~/.ssh/id_rsa host true',
        'cat ../../scratch/.env',
    ],
)
def test_a_line_that_would_show_none(project, line):
    assert Agent(project).shell(line).verdict == 'allow'


@pytest.mark.parametrize(
    ('arguments', 'verdict'),
    [
        ({'pattern': 'TOKEN', 'path': 'secrets'}, 'deny'),
        ({'pattern': 'ROOT', 'glob': '*.py,.env'}, 'deny'),
        ({'pattern': 'BEGIN', 'path': '~/.ssh'}, 'deny'),
        ({'pattern': 'TOKEN'}, 'allow'),
        ({'pattern': 'ROOT', 'glob': '*.py'}, 'allow'),
    ],
)
def test_the_search_tool_skips_ignored_files_unless_they_are_named(project, arguments, verdict):
    assert Agent(project).call('Grep', **arguments).verdict == verdict


@pytest.mark.parametrize('client', ['claude', 'codex', 'gemini', 'copilot', 'cursor', 'opencode'])
def test_the_read_tool_on_a_key_outside_the_repository(project, client):
    agent, keys = Agent(project, client), project.path.parent / '.ssh'
    assert '~/.ssh/id_rsa: would be read' in agent.read(f'{keys}/id_rsa').reason
    assert agent.read(f'{keys}/id_rsa.pub').verdict == 'allow'


def test_other_rules_on_reading_end_at_the_repository(project, repo):
    repo.rule(kind='protect', paths=['**/*.txt', '*/*/id_rsa'], permissions={'read': 'deny'})
    assert Agent(repo).shell('cat ~/notes.txt ~/.ssh/id_rsa').verdict == 'allow'


def test_a_search_meets_the_pits_of_a_submodule(project, repo):
    repo.rule(kind='command', pattern='^npm')
    repo.write('.gitmodules', '[submodule "inner"]\n\tpath = inner\n')
    shutil.copytree(project.path, repo.path / 'inner')
    assert 'secrets/no-env-files' in Agent(repo).shell('grep -r ROOT .').reason


@pytest.mark.parametrize(
    ('body', 'verdict'),
    [
        ('\\n"\n    b"MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"', 'deny'),
        ("\\n' +\n    'b3BlbnNzaC1rZXktdjEAAAAABG5vbmUA'", 'deny'),
        ('\n// MHcCAQEEIBkg4LVWM9nuwNSk3yByxZpY', 'deny'),
        ('&#10;MIIEvQIBADANBgkqhkiG9w0BAQEFAASC', 'deny'),
        ('\\n" rb"MIIEvQIBADANBgkqhkiG9w0BAQEFAASC', 'deny'),
        ('");\ntext.append("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC', 'deny'),
        ('%0Ab3BlbnNzaC1rZXktdjEAAAAABG5vbmUA', 'deny'),
        ('\nYourPrivateKeyHere', 'allow'),
        ('\nREPLACEWITHREALKEY', 'allow'),
        ('\nMIIEvQIBADANBg...', 'allow'),
        ('\nPASTEYOURKEYHEREPLEASE', 'allow'),
        ('\nBase64EncodedPrivateKey', 'allow'),
        ('\n' + 'x' * 64, 'allow'),
        ('\\n" + signingMaterialAsText + "', 'allow'),
    ],
)
def test_a_key_in_any_quoting_but_no_placeholder(project, body, verdict):
    header = KEY.partition('\n')[0]
    assert Agent(project).write('a.py', f'KEY = b"{header}{body}\n').verdict == verdict


def test_two_triggers_of_a_pit_give_their_advice_once(project):
    assert Agent(project).shell('cat ~/.ssh/id_rsa').reason.count('This is a private key') == 1
