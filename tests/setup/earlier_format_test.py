"""Generated files of an earlier format get a warning, until they are rewritten."""

import json
import os
import shutil
import time

import pytest

from fdd_hooks import clients
from fdd_hooks.setup.generated import launcher
from testing import releases
from testing.agent import Agent
from testing.repo import FROZEN

CLAUDE = '.claude/settings.json'
GEMINI = '.gemini/settings.json'
CODEX = '.codex/hooks.json'
SKILL = '.claude/skills/fdd-record-pit/SKILL.md'
WARNING = 'warning: an earlier release wrote this file'

each_release = pytest.mark.parametrize('commit', releases.COMMITS)


@pytest.fixture
def commit():
    return releases.FIRST


@pytest.fixture
def old(repo, commit):
    """With that release's generated files, and one pit."""
    fixture = releases.FIXTURES / commit / 'repo'
    for name in ('claude', 'gemini', 'codex', 'agents'):
        shutil.copytree(fixture / f'dot-{name}', repo.path / f'.{name}')
    repo.write(launcher.PATH, (fixture / 'dot-fdd/launch.sh').read_bytes())
    repo.write(launcher.ATTRIBUTES, (fixture / 'dot-fdd/dot-gitattributes').read_bytes())
    repo.pit('frozen', FROZEN)
    repo.write('migrations/1.sql')
    repo.save()
    return repo


def assert_green(repo, *, warns):
    repo.save()
    for result in (repo.in_ci(), repo.fdd('check', '--all'), repo.fdd('generate', '--check')):
        assert (result.code, 'an earlier release' in result.out) == (0, warns), result.said
    assert repo.git('status', '--porcelain') == ''


def assert_guarded(repo):
    for client in ('claude', 'gemini', 'codex'):
        assert Agent(repo, client, client, real=True).edit('migrations/1.sql').verdict == 'deny'


def doctor_on_codex(repo):
    lines = repo.fdd('doctor').out.splitlines()
    return '\n'.join(line for line in lines if line.split()[1:2] == ['codex'])


@each_release
def test_ci_only_warns_and_the_agents_are_still_guarded(old):
    assert_green(old, warns=True)
    assert_guarded(old)
    assert '::warning file=.fdd/launch.sh' in old.in_ci(env={'GITHUB_ACTIONS': 'true'}).out


@each_release
@pytest.mark.parametrize('verb', ['generate', 'init'])
@pytest.mark.slow
def test_generate_rewrites_all_and_names_an_approval_that_is_due(old, verb):
    said = old.fdd(verb).out
    assert f'wrote {launcher.PATH}' in said and f'wrote {SKILL}' in said
    assert f'wrote {CLAUDE}' in said
    assert (clients.get('codex').TRUST in said) == (f'wrote {CODEX}' in said)
    assert f'format {launcher.current_format()}.' in old.read(launcher.PATH)
    assert old.fdd('generate').out.startswith('Up to date')
    assert_green(old, warns=False)


@each_release
def test_a_commit_rewrites_all_but_the_command_of_codex(old):
    command = old.read(CODEX)
    first = old.at_commit()
    assert first.code == 1 and f'rewrote the stale {launcher.PATH}' in first.out
    second = old.at_commit()
    assert second.code == 0 and old.read(CODEX) == command
    is_behind = clients.get('codex').config().with_our_hooks(command) != command
    assert (f'{CODEX}:1: {WARNING}, and no commit rewrites it' in second.out) == is_behind
    assert launcher.PATH + ':1' not in second.out
    assert_green(old, warns=is_behind)
    assert_guarded(old)
    old.fdd('generate')
    assert_green(old, warns=False)


def test_a_commit_in_a_sandbox_leaves_the_read_only_files_for_later(old, monkeypatch):
    settings = old.read(CLAUDE)
    with monkeypatch.context() as sandbox:
        access = os.access
        sandbox.setattr(
            os, 'access', lambda path, mode: '.claude' not in str(path) and access(path, mode)
        )
        assert 'rewrote the stale' in old.at_commit().out
        assert old.at_commit().code == 0 and old.read(CLAUDE) == settings
    assert_green(old, warns=True)
    assert CLAUDE in old.at_commit().out and old.read(CLAUDE) != settings


@pytest.mark.slow
def test_a_commit_of_tracked_files_alone_is_told_of_the_new_installer(old):
    old.write('.git/hooks/pre-commit', '#!/bin/sh\nfdd hook fdd-all\n', executable=True)
    commit_all = ('git', 'commit', '--allow-empty', '-am', 'Upgrade')
    assert 'rewrote the stale' in old.run(*commit_all).said
    second = old.run(*commit_all)
    assert second.code == 1 and f'git add -f {launcher.INSTALLER}' in second.said
    old.git('add', launcher.INSTALLER)
    assert old.run(*commit_all).code == 0


@pytest.mark.parametrize('shell', ['dash', 'bash'])
@pytest.mark.parametrize('folder', ['.', 'migrations'])
def test_the_old_command_of_codex_reaches_us_through_the_rewritten_launcher(old, shell, folder):
    old.at_commit()
    [group] = json.loads(old.read(CODEX))['hooks']['PreToolUse']
    [handler] = group['hooks']
    call = {'tool_name': 'Bash', 'tool_input': {'command': 'rm migrations/1.sql'}}
    payload = json.dumps(Agent(old, 'codex').payload('before', **call))
    env = {'PATH': os.defpath}  # so only the pointer can lead to us
    reply = old.run(shell, '-c', handler['command'], cwd=folder, stdin=payload, env=env).json()
    assert reply['hookSpecificOutput']['permissionDecision'] == 'deny'


@pytest.mark.parametrize('path', [launcher.PATH, CLAUDE])
def test_beside_a_file_that_was_left_behind_the_others_may_not_be_tampered_with(old, path):
    old.at_commit()
    fresh = old.read(path)
    old.write(path, fresh.replace('PreToolUse', 'PreToolUse; exit', 1).replace('120', '5'))
    old.save()
    assert old.fdd('check', '--all').code == old.in_ci().code == 1
    assert launcher.PATH in old.read(path) and 'PreToolUse; exit"' not in old.read(launcher.PATH)
    assert old.at_commit().code == 0 and CODEX in old.read(launcher.PATH)


def test_a_tampered_command_of_codex_fails_and_only_generate_mends_it(old):
    old.fdd('generate')
    tampered = old.read(CODEX).replace('codex PreToolUse', 'codex Other')
    old.write(CODEX, tampered)
    for result in (old.at_commit(), old.in_ci(), old.fdd('check', '--all')):
        assert result.code == 1 and f'{CODEX} is missing or stale' in result.out
    assert old.read(CODEX) == tampered
    assert f'wrote {CODEX}' in old.fdd('generate').out


@pytest.mark.parametrize('script', ['exit 0\n', '# fdd-hooks launcher, format 1.\r\n'])
def test_a_launcher_that_has_no_format_or_cannot_run_is_not_an_earlier_one(old, script):
    old.write(launcher.PATH, script)
    assert old.fdd('check', '--all').code == 1


def test_generate_for_one_agent_leaves_the_others_with_a_warning(old):
    old.fdd('generate', '--agent', 'claude')
    assert_green(old, warns=True)
    assert f'rewrote the stale {launcher.PATH}, {GEMINI}' in old.at_commit().out


def test_a_commit_in_a_sparse_checkout_leaves_what_it_lacks_with_a_warning(old):
    old.git('sparse-checkout', 'set', '.fdd', '.claude')
    assert (old.at_commit().code, old.at_commit().code) == (1, 0)
    old.save()
    old.git('sparse-checkout', 'disable')
    assert_green(old, warns=True)


def test_adding_a_pit_rewrites_nothing(old):
    old.fdd('add', 'No WIP', '--commit-message', '^WIP')
    assert old.git('diff', '--name-only') == ''


def test_a_new_format_is_one_line_of_the_launcher(repo):
    repo.fdd('generate')
    now = launcher.current_format()
    repo.write(
        launcher.PATH, repo.read(launcher.PATH).replace(f'format {now}', f'format {now - 1}')
    )
    repo.write(CLAUDE, repo.read(CLAUDE).replace('fdd is off', 'fdd is gone'))
    assert_green(repo, warns=True)
    assert f'rewrote the stale {launcher.PATH}, {CLAUDE}' in repo.at_commit().out
    assert_green(repo, warns=False)


@pytest.mark.slow
def test_doctor_warns_until_codex_calls_with_its_new_command(old):
    old.fdd('list')
    codex = Agent(old, 'codex', real=True)
    codex.send('start')
    before = doctor_on_codex(old)
    assert 'of an earlier format' in before and 'last called' in before and 'FAIL' not in before
    old.fdd('generate')
    assert 'no real call from Codex' in doctor_on_codex(old)
    codex.send('start')
    assert 'warn' not in doctor_on_codex(old)
    an_hour_ago = time.time() - 3600  # as for a teammate, who has pulled the file since
    os.utime(old.path / '.git/fdd/seen-codex', (an_hour_ago, an_hour_ago))
    assert f'no real call from Codex since {CODEX} changed' in doctor_on_codex(old)
