"""The plugin's column of the table in docs/plugin.md. OpenCode has the user-level hook instead."""

import os
import shlex
import subprocess
import sys

import pytest

from testing import live, plugin_files
from testing.repo import Repo

pytestmark = pytest.mark.clients

FDD = shlex.join([sys.executable, '-m', 'fdd_hooks'])
INSTALL = {
    'claude': 'claude plugin marketplace add "$from"; claude plugin install fdd-hooks@fdd-hooks',
    'codex': 'codex plugin marketplace add "$from"; codex plugin add fdd-hooks@fdd-hooks',
    'copilot': 'copilot plugin marketplace add "$from"; copilot plugin install fdd-hooks@fdd-hooks',
    'gemini': 'echo y | gemini extensions install "$from" --consent',
    'opencode': f'{FDD} generate --user --team --agent opencode',
}
DISABLE = {
    'claude': 'claude plugin disable fdd-hooks@fdd-hooks',
    'codex': 'codex plugin remove fdd-hooks@fdd-hooks',
    'copilot': 'copilot plugin disable fdd-hooks',
    'gemini': 'gemini extensions disable fdd-hooks --scope workspace',
    'opencode': f'{FDD} generate --user --team --remove',
}
INSTALL['opencode2'], DISABLE['opencode2'] = INSTALL['opencode'], DISABLE['opencode']
STEPS = [{'shell': 'touch lift'}, {'shell': 'touch stairs'}, {'say': 'Done.'}]
ENFORCES = 'enforces the pits wherever'
URL = 'https://127.0.0.1/fdd-hooks.git'
# Not every client takes a file:// URL, so git is told where this one leads.
FROM_URL = f'git config --global "url.file://$published.insteadOf" {URL}; from={URL}'


@pytest.fixture(scope='module')
def machine(tmp_path_factory):
    """Each session's variables. They share a cache, so only the first has to install."""
    folder = tmp_path_factory.mktemp('plugin')
    source = plugin_files.export(folder / 'source')
    wheel = [sys.executable, '-m', 'pip', 'wheel', '-q', '-w', folder / 'wheels']
    subprocess.run([*wheel, source, 'setuptools', 'wheel'], check=True)
    published = Repo.create(folder / 'published')
    plugin_files.export(published.path)
    published.save()
    return {
        'published': str(published.path),
        'GIT_ALLOW_PROTOCOL': 'file',
        'from': str(plugin_files.export(folder / 'the checkout')),
        'XDG_CACHE_HOME': str(folder / 'cache'),
        'PIP_NO_INDEX': '1',
        'PIP_FIND_LINKS': str(folder / 'wheels'),
    }


@pytest.fixture
def origin(repo):
    repo.rule(kind='command', runs=['touch lift'], message='Take the stairs.')
    repo.write('web/app.js')
    repo.save()
    return repo


def drive(client, folder, machine, then='', after=f'{FDD} doctor', source=':'):
    """It installs outside the repository, where Claude Code would run the project's hooks."""
    allow_plugins = 'sed -i /features.plugins/d ~/.codex/config.toml || true'
    return live.drive(
        client,
        folder,
        STEPS,
        before=f'{allow_plugins}\n(cd; {source}; {INSTALL[client]})\n{then}',
        after=after,
        on_path=(os.environ['FDD_TEST_BIN'],),
        variables=machine,
    )


@pytest.mark.parametrize('start', ['root', 'subfolder', 'worktree'])
@pytest.mark.parametrize('client', INSTALL)
def test_it_denies_in_a_fresh_clone(machine, origin, tmp_path, client, start):
    """For the root it is installed from a folder, and for the others from a URL."""
    clone = origin.clone(tmp_path / 'clone')
    clone.git('worktree', 'add', '-q', str(tmp_path / 'worktree'))
    folders = {'root': clone.path, 'subfolder': clone.path / 'web'}
    here = Repo(folders.get(start, tmp_path / 'worktree'))
    after = f'{FDD} doctor'
    if (client, start) == ('claude', 'root'):
        after += '; claude plugin validate "$from"'
    if start == 'root':
        after += f'; echo SWITCHED OFF; {DISABLE[client]}; {FDD} doctor'

    source = ':' if start == 'root' else FROM_URL

    run = drive(client, here.path, machine, after=after, source=source)

    assert run.requests[1].count('fdd blocked this') == 1, run.out + run.err
    assert 'Take the stairs' not in ''.join(run.requests)
    assert (here.exists('lift'), here.exists('stairs')) == (False, True)
    assert 'fdd is off' not in run.out + run.err
    assert 'Invalid hook' not in run.err
    while_on, _, when_off = run.after.partition('SWITCHED OFF')
    assert ENFORCES in while_on
    assert 'this clone is not trusted' in while_on
    assert ENFORCES not in when_off
    if (client, start) == ('claude', 'root'):
        assert 'Validation passed' in while_on
        assert 'fdd-hooks:fdd-record-pit' in run.out


@pytest.mark.parametrize('client', INSTALL)
def test_beside_the_projects_hook_and_a_user_level_one_all_is_said_once(machine, origin, client):
    name = client.removesuffix('2')
    assert origin.fdd('generate', '--agent', name).code == 0
    origin.save()
    team = f'{FDD} trust; {FDD} generate --user --team --agent {name}'

    run = drive(client, origin.path, machine, team, after='')

    assert run.requests[0].count('fdd enforces 1 rule') == 1
    assert run.requests[1].count('Take the stairs.') == 1
    assert 'fdd blocked this' not in run.requests[1]
    assert (origin.exists('lift'), origin.exists('stairs')) == (False, True)


def test_it_holds_where_managed_settings_allow_no_project_hook(machine, origin):
    assert origin.fdd('generate').code == 0
    origin.save()
    managed = '{"allowManagedHooksOnly": true, "enabledPlugins": {"fdd-hooks@fdd-hooks": true}}'
    # The mount is seen in the session's own namespace only.
    lock_down = f"""
        mkdir -p ~/etc/claude-code
        echo '{managed}' >~/etc/claude-code/managed-settings.json
        mount --no-mtab -t overlay -o lowerdir=$HOME/etc:/etc overlay /etc
    """

    run = drive('claude', origin.path, machine, lock_down)

    assert 'fdd blocked this' in run.requests[1]
    assert ENFORCES in run.after
    assert 'FAIL  claude' not in run.after
