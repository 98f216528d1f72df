"""The plugin's files, how it installs itself, and what `doctor` says of it."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from fdd_hooks.clients import plugin
from fdd_hooks.setup.generated import user_scripts
from testing import pinned, plugin_files
from testing.repo import NO_NPM, PROJECT, Repo
from testing.user_level import Plugin

ID = 'fdd-hooks@fdd-hooks'
BAN = 'npm install'

pytestmark = pytest.mark.shortcut


@pytest.fixture(scope='module')
def checkout(tmp_path_factory):
    return plugin_files.export_link(tmp_path_factory.mktemp('plugin') / "the plugin's folder")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv('XDG_CACHE_HOME', str(tmp_path / 'cache'))
    monkeypatch.setenv('PIP_NO_INDEX', '1')
    return Path(plugin.cache())


@pytest.fixture(scope='module')
def shared_copies(tmp_path_factory):
    return tmp_path_factory.mktemp('copies')


@pytest.fixture
def warm_cache(cache, shared_copies):
    """Only the first test that has it installs."""
    cache.mkdir(parents=True)
    (cache / 'copies').symlink_to(shared_copies)
    return cache


@pytest.fixture
def clone(repo):
    repo.pit('no-npm', NO_NPM)
    repo.save()
    return repo


def enable_in_claude(checkout, is_enabled=True):
    home = Repo(Path.home())
    home.write('.claude/settings.json', json.dumps({'enabledPlugins': {ID: is_enabled}}))
    installed = {'plugins': {ID: [{'installPath': str(checkout)}]}}
    home.write('.claude/plugins/installed_plugins.json', json.dumps(installed))


@pytest.mark.parametrize('name', plugin_files.wanted())
def test_its_files_are_current(name):
    assert (PROJECT / name).read_text() == plugin_files.wanted()[name], 'python -m testing.generate'


@pytest.mark.clients
@pytest.mark.parametrize('template', ['user-hook.sh', 'plugin-hook.sh'])
def test_the_launchers_pass_every_check_of_shellcheck(repo, template):
    repo.write(template, user_scripts.assemble(template))
    result = repo.run('shellcheck', '--enable=all', template)
    assert result.code == 0, result.said


@pytest.mark.parametrize('client', plugin.CLIENTS)
def test_where_there_are_no_pits_it_installs_nothing(checkout, cache, tmp_path, client):
    agent = Plugin(Repo.create(tmp_path / 'plain'), checkout, client)

    assert (agent.send('start').raw, agent.shell(BAN).raw) == ({}, {})
    assert not cache.exists()


@pytest.mark.slow
def test_sessions_that_start_together_share_one_install(checkout, warm_cache, clone):
    left_by_a_killed_one = warm_cache / 'copies/0123456789ab-half'
    left_by_a_killed_one.mkdir()
    before = sorted(checkout.rglob('*'))
    agents = [Plugin(clone, checkout, client, client) for client in plugin.CLIENTS]

    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda agent: agent.shell(BAN), agents))

    assert [reply.verdict for reply in replies] == ['deny'] * len(agents)
    assert len(set(warm_cache.glob('copies/*/venv'))) == 1
    assert sorted(checkout.rglob('*')) == before
    assert not clone.exists('.git/fdd')


@pytest.mark.slow
def test_an_update_is_installed_and_until_then_the_earlier_copy_judges(
    checkout, warm_cache, clone, tmp_path
):
    updated = shutil.copytree(checkout, tmp_path / 'updated')
    assert Plugin(clone, updated).shell(BAN).verdict == 'deny'
    earlier = (warm_cache / 'latest').read_text()
    (updated / 'fdd_hooks/link/new.py').touch()
    lock = warm_cache / 'copies/lock'
    lock.unlink()
    lock.mkdir()  # so that no install can start

    agent = Plugin(clone, updated, session='s2')
    assert agent.shell(BAN).verdict == 'deny'
    notice = agent.shell('ls').message
    assert 'an earlier version of it judges' in notice
    assert agent.shell('ls').raw == {}

    lock.rmdir()
    _, repair, _ = notice.split('`')
    assert clone.run('sh', '-c', repair).code == 0
    assert (warm_cache / 'latest').read_text() != earlier
    assert agent.shell(BAN).verdict == 'deny'


@pytest.mark.slow
@pytest.mark.parametrize('client', ['claude', 'copilot'])
def test_a_failed_install_is_told_once_and_wedges_nothing(checkout, cache, clone, client):
    cache.mkdir(parents=True)
    (cache / 'copies').write_text('in the way')
    agent = Plugin(clone, checkout, client)

    assert 'the plugin is not installed' in agent.send('start').message
    assert agent.shell(BAN).raw == {}


def test_without_python_it_says_so_once(checkout, cache, clone, tmp_path):
    path = pinned.bare_path(tmp_path / 'bin')
    (path / 'python3').unlink()
    agent = Plugin(clone, checkout, PATH=str(path), TMPDIR=str(tmp_path))

    assert 'needs Python 3.10' in agent.send('start').message
    assert agent.shell(BAN).raw == {}


@pytest.mark.slow
def test_git_sh_and_python_are_enough(checkout, warm_cache, clone, tmp_path):
    agent = Plugin(clone, checkout, PATH=str(pinned.bare_path(tmp_path / 'bin')))

    assert agent.shell(BAN).verdict == 'deny'
    assert agent.write('big.txt', 'line\n' * 10_000).raw == {}


def test_a_plugin_that_is_gone_gives_a_notice(checkout, clone, tmp_path):
    agent = Plugin(clone, checkout, CLAUDE_PLUGIN_ROOT=str(tmp_path / 'gone'))
    result = clone.run('sh', '-c', agent._hook_command('PreToolUse'), env=agent._root_variable())

    assert (result.code, 'fdd is off' in result.json()['systemMessage']) == (0, True)


def test_gemini_clis_hooks_do_nothing_in_claude_code(clone):
    hooks = json.loads(plugin_files.wanted()['hooks/hooks.json'])['hooks']
    result = clone.run('sh', '-c', hooks['SessionStart'][0]['hooks'][0]['command'])

    assert (result.code, result.said) == (0, '')


@pytest.mark.slow
def test_its_own_command_trusts_a_clone(checkout, warm_cache, clone):
    trusted = clone.run('sh', str(checkout / plugin.LAUNCHER), 'fdd', 'trust')

    assert trusted.code == 0, trusted.said
    assert 'Run bun install.' in Plugin(clone, checkout).shell(BAN).reason


@pytest.mark.slow
def test_doctor_follows_it_from_install_to_off(checkout, warm_cache, clone):
    enable_in_claude(checkout)
    assert 'Claude Code has not called it yet' in clone.fdd('doctor').out

    Plugin(clone, checkout).shell(BAN)
    assert 'ok    claude     the plugin enforces the pits' in clone.fdd('doctor').out

    clone.write('.claude/settings.local.json', '{"disableAllHooks": true}')
    assert 'switches the plugin off' in clone.fdd('doctor').out

    enable_in_claude(checkout, is_enabled=False)
    assert 'the plugin is installed, but disabled' in clone.fdd('doctor').out


@pytest.mark.slow
def test_doctor_fails_on_a_plugin_that_cannot_install_itself(checkout, cache, clone):
    enable_in_claude(checkout)
    cache.mkdir(parents=True)
    (cache / 'copies').write_text('in the way')

    said = clone.fdd('doctor').out

    assert 'FAIL  claude     the plugin let a probe pass' in said
    assert 'enforces the pits' not in said
