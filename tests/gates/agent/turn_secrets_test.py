"""The state of a session holds no text of a file that may be secret, which is judged even so."""

import os
import zlib
from pathlib import Path

import pytest

from fdd_hooks.pits import layout
from fdd_hooks.support import files
from testing.agent import Agent

MARK = 'c2VjcmV0IG1hcmsgZm9yIHRoZSB0ZXN0'
KEY = f'{{"key": "-----BEGIN\x20PRIVATE\x20KEY-----\\n{MARK}"}}\n'
HIDING = "---\ntrigger: [{kind: protect, paths: 'vault/**', permissions: {read: deny}}]\n---\n"
NO_TODO = '---\ntrigger: [{kind: content, pattern: TODO}]\n---\n'


def personal_pit(name, source):
    path = Path(layout.personal_folder(), 'pits', f'{name}.md')
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(source)


def copies_in(value):
    """Whatever is compressed, in any topic and any shape."""
    if isinstance(value, bytes):
        yield zlib.decompress(value)
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from copies_in(item)


def kept(repo):
    """All the bytes of both levels' state, with each copy unpacked."""
    state = Path(layout.xdg_folder('XDG_STATE_HOME', '.local/state'))
    paths = [*repo.path.glob('.git/fdd/sessions/*/*/*'), *state.glob('fdd/sessions/*/*/*')]
    found = b''
    for path in paths:
        found += path.read_bytes()
        found += b''.join(copies_in(files.unpack(path.read_bytes())))
    return found.decode(errors='replace')


@pytest.mark.parametrize('hiding_level', ['team', 'personal'])
@pytest.mark.parametrize(
    ('path', 'content'),
    [
        ('vault/prod.txt', f'{MARK}\n'),
        ('.env', f'A={MARK}\n'),
        ('deploy/id_rsa', f'{MARK}\n'),
        ('account.json', KEY),
    ],
)
def test_a_secret_file_is_judged_with_no_copy(repo, hiding_level, path, content):
    repo.write('.fdd/pits/todo.md', NO_TODO)
    personal_pit('own-todo', NO_TODO)
    if hiding_level == 'team':
        repo.write('.fdd/pits/vault.md', HIDING)
    else:
        personal_pit('vault', HIDING)
    repo.save()
    repo.write('notes.txt', 'a plain note\n')
    repo.write(path, f'{content}TODO by the person\n')
    agent = Agent(repo)
    agent.send('prompt')
    repo.write(path, f'{content}TODO by the person\nTODO by the agent\n')
    reason = agent.send('stop', background_tasks=[{'id': '1'}]).reason
    assert f'{path}:3' in reason and f'{path}:2' not in reason
    assert 'a plain note' in kept(repo) and MARK not in kept(repo)


def test_nothing_is_copied_where_the_home_folder_is_the_repository(repo, monkeypatch):
    repo.save()
    monkeypatch.setenv('HOME', os.fspath(repo.path))
    personal_pit('todo', NO_TODO)
    for path in ('.ssh/work', '.config/some-tool/login.yml', '.bash_history'):
        repo.write(path, f'{MARK}\n')
    agent = Agent(repo)
    agent.send('prompt')
    assert '.bash_history' in kept(repo) and MARK not in kept(repo)
    repo.write('.bash_history', f'{MARK}\nTODO\n')
    assert '.bash_history:2' in agent.send('stop').reason


def test_a_removed_line_is_judged_if_git_has_it_and_named_if_not(repo):
    repo.rule(kind='protect', paths='*.env', removed='^KEEP')
    repo.write('old.env', 'KEEP=1\n')
    repo.save()
    repo.write('old.env', 'KEEP=1\nB=2\n')
    repo.write('new.env', 'KEEP=1\nB=2\n')
    agent = Agent(repo)
    agent.send('prompt')
    for path in ('old.env', 'new.env'):
        repo.write(path, 'B=2\n')
    reply = agent.send('stop')
    assert 'old.env' in reply.reason and 'removed from new.env were not judged' in reply.message


@pytest.mark.parametrize('session', ['old', 'new'])
def test_the_copies_that_an_earlier_release_kept_are_dropped(repo, session):
    repo.write('.fdd/pits/todo.md', NO_TODO)
    repo.save()
    root = str(repo.path)
    snapshot = {'root': root, 'files': {'.env': ((), '', zlib.compress(MARK.encode()))}}
    place = f'.git/fdd/sessions/{files.digest("old")}/snapshot/{files.digest(root)}'
    repo.write(place, files.pack(snapshot))
    assert MARK in kept(repo)
    Agent(repo, session=session).send('start')
    assert MARK not in kept(repo)
