"""`fdd generate --user --team`, and the launcher that it writes."""

import os
from pathlib import Path

import pytest

from fdd_hooks import clients
from testing.repo import NO_NPM, Repo
from testing.user_level import TeamHook

TEAM = ('generate', '--user', '--team')


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = Repo(tmp_path / "o'my home")
    home.path.mkdir()
    monkeypatch.setenv('HOME', str(home.path))
    return home


@pytest.fixture
def clone(repo):
    repo.pit('no-npm', NO_NPM)
    repo.write('web/src/app.js')
    repo.save()
    return repo


def verdict(repo, client='claude', folder='.'):
    agent = TeamHook(Repo(repo.path / folder), client, real=True)
    return agent.shell('npm install').verdict


@pytest.mark.slow
@pytest.mark.parametrize('client', clients.NAMES)
def test_it_binds_a_subfolder_of_a_fresh_clone_until_it_is_removed(home, clone, client):
    assert home.fdd(*TEAM, '--agent', client, '--check').code == 1
    assert home.fdd(*TEAM, '--agent', client).code == 0
    assert home.fdd(*TEAM, '--check').code == 0
    assert verdict(clone, client, 'web/src') == 'deny'

    assert home.fdd(*TEAM, '--remove').code == 0
    assert not os.path.exists(clients.user_config(client))
    assert not home.exists('.config/fdd')


@pytest.mark.slow
def test_a_personal_hook_gains_the_teams_pits_only_on_request(home, clone):
    home.fdd('add', '--user', '--id', 'mine', '--runs', 'make clean', '--message', 'No.')
    home.fdd('generate', '--user')
    config = home.read('.claude/settings.json')
    assert verdict(clone) == 'allow'
    stale = home.fdd(*TEAM, '--check')
    assert (stale.code, '--user --team`' in stale.out) == (1, True)

    home.fdd(*TEAM)
    home.fdd('generate', '--user')
    assert verdict(clone) == 'deny'

    assert 'The hooks stay' in home.fdd(*TEAM, '--remove').out
    assert verdict(clone) == 'allow'
    assert home.read('.claude/settings.json') == config


def test_removing_the_user_level_hooks_removes_it(home):
    home.fdd(*TEAM)
    home.fdd('generate', '--user', '--remove')

    assert not home.exists('.config/fdd')


def test_it_needs_user(repo):
    result = repo.fdd('generate', '--team')

    assert result.code != 0
    assert '--team goes with --user' in result.err


@pytest.mark.shortcut
@pytest.mark.parametrize('client', ['claude', 'codex', 'opencode'])
def test_python_starts_only_near_pits(home, clone, tmp_path, client):
    home.fdd(*TEAM, '--agent', client)
    started = tmp_path / 'started'
    home.write('python', f'#!/bin/sh\ntouch {started}\n', executable=True)
    home.write('.config/fdd/.product', f'{home.path}/python\n{__file__}\n\n')
    plain = Repo.create(tmp_path / 'elsewhere' / 'plain')
    (plain.path / 'link').symlink_to(clone.path / 'web')

    def starts_python(folder: Path, line='ls -l /usr/bin src/* ~/x ../plain') -> bool:
        started.unlink(missing_ok=True)
        agent = TeamHook(Repo(folder), client, real=True)
        agent.write('big.txt', 'x' * 100_000)
        agent.shell(line)
        return started.exists()

    assert not starts_python(plain.path)
    assert starts_python(clone.path / 'web/src')
    assert starts_python(clone.path.parent)
    assert starts_python(plain.path / 'link')
    assert starts_python(plain.path, f"cd '{clone.path}' && npm install")
    assert starts_python(plain.path, 'rm -r link/src;ls')
    assert starts_python(plain.path, f'touch "../../{clone.path.name}/new/file"')


@pytest.mark.slow
def test_a_call_from_elsewhere_is_judged_by_the_repository_that_it_reaches(home, clone, tmp_path):
    home.fdd(*TEAM)
    agent = TeamHook(Repo.create(tmp_path / 'elsewhere' / 'plain'), real=True)

    assert agent.shell(f"cd '{clone.path}' && npm install").verdict == 'deny'
    assert agent.shell('npm install').verdict == 'allow'
