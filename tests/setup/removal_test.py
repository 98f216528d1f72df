"""`generate --remove` gives a client's config back, and a user's own is never a project's."""

import os
import resource
import stat
from pathlib import Path

import pytest

from fdd_hooks import clients
from fdd_hooks.support import files
from fdd_hooks.support.errors import FddError
from testing.repo import Repo

ORIGINALS = [
    ('claude', '{"hooks": {"Stop": []}}'),
    ('claude', '{\n  "hooks": {\n    "Stop": [],\n    "PreToolUse": [\n    ]\n  },\n  "a": 1\n}\n'),
    ('claude', '{\r\n\t"model": "x",\r\n\t"hooks": {}\r\n}'),
    ('claude', '\ufeff{ "hooks" : { } }\n\n'),
    ('claude', '{}\n'),
    ('claude', '{\n}'),
    ('claude', ''),
    ('codex', '{"hooks": {"Stop": [{"hooks": []}], "SessionStart": []}}\n'),
    ('gemini', '// mine\n{\n  "hooks": {\n    "AfterAgent": [] // later\n  }\n}\n'),
    ('cursor', '{\n  "hooks": {\n    "stop": [{"command": "mine"}]\n  }\n}\n'),
    ('cursor', '{"hooks": {"stop": []}}'),
    ('cursor', '{"version": 1, "hooks": {}}\n'),
    ('cursor', '{"version": 1}\n'),
    ('copilot', '{}'),
    ('opencode', '\n'),
]
both_levels = pytest.mark.parametrize('level', [[], ['--user']], ids=['team', 'user'])


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (tmp_path / 'home').mkdir()
    monkeypatch.setenv('HOME', str(tmp_path / 'home'))
    return tmp_path / 'home'


def config_with(repo, level, client, content):
    path = Path(clients.user_config(client)) if level else repo.path / clients.get(client).CONFIG
    repo.write(str(path), content)
    return path


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob('*') if path.is_file()}


@both_levels
@pytest.mark.parametrize(('client', 'original'), ORIGINALS)
def test_each_byte_comes_back(repo, home, level, client, original):
    path = config_with(repo, level, client, original)
    path.chmod(0o640)
    before = files_in(home)
    for _ in range(2):
        assert repo.fdd('generate', *level, '--agent', client).code == 0
    assert b'fdd' in path.read_bytes()
    assert repo.fdd('generate', *level, '--remove').code == 0
    assert path.read_bytes().decode() == original
    assert stat.S_IMODE(path.stat().st_mode) == 0o640
    assert files_in(home) == before


@both_levels
def test_an_edit_made_since_is_kept(repo, level):
    path = config_with(repo, level, 'claude', '{"model": "a", "hooks": {"Stop": []}}')
    repo.fdd('generate', *level)
    path.write_text(path.read_text().replace('"a"', '"b", "more": 1'))
    repo.fdd('generate', *level, '--remove')
    assert path.read_text() == '{"model": "b", "more": 1}'


@both_levels
def test_a_file_that_we_made_goes_although_an_earlier_one_was_the_users(repo, level):
    path = config_with(repo, level, 'claude', '{}\n')
    repo.fdd('generate', *level)
    path.unlink()
    repo.fdd('generate', *level)
    repo.fdd('generate', *level, '--remove')
    assert not path.exists()


def test_the_record_holds_none_of_the_users_values(repo, home):
    original = '{"hooks": {"Stop": []}, "env": {"TOKEN": "hunter2"}, "a": [ ]}'
    config_with(repo, ['--user'], 'claude', original)
    repo.fdd('generate', '--user')
    assert not any(b'hunter2' in data for data in files_in(home / '.config').values())


@both_levels
@pytest.mark.parametrize('original', ['{"model": "x"}\n', '{}\n'])
def test_a_hard_link_holds(repo, home, level, original):
    path, twin = config_with(repo, level, 'claude', original), home / 'dotfile'
    os.link(path, twin)
    repo.fdd('generate', *level)
    assert path.samefile(twin) and 'fdd' in twin.read_text()
    repo.fdd('generate', *level, '--remove')
    assert path.samefile(twin) and twin.read_text() == original


def test_a_hard_linked_file_that_cannot_grow_is_unchanged(tmp_path):
    path = tmp_path / 'settings.json'
    path.write_text('mine')
    os.link(path, tmp_path / 'twin')
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, resource.RLIM_INFINITY))
    try:
        with pytest.raises(FddError, match='so it is unchanged'):
            files.write(str(path), b'x' * 200)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_text() == 'mine'


@pytest.mark.parametrize('verb', ['init', 'generate'])
def test_a_home_folder_that_is_a_repository_is_not_set_up(home, verb):
    repo = Repo.create(home)
    repo.write('.claude/settings.json', '{}')
    repo.write('project/a.py')
    before = files_in(home)
    result = repo.fdd(verb, cwd='project')
    assert result.code == 1 and 'user-level config' in result.err
    assert files_in(home) == before
    assert repo.fdd('generate', '--user').code == 0


def test_a_config_that_the_users_own_is_linked_to_is_not_set_up(repo, home):
    repo.write('.claude/settings.json', '{}')
    (home / '.claude').symlink_to(repo.path / '.claude')
    assert 'user-level config' in repo.fdd('generate').err
    assert repo.fdd('generate', '--agent', 'codex').code == 0
