"""Each real client in a fresh clone, with an empty home folder and next to nothing on PATH."""

import shutil
import sys

import pytest

from testing import pinned
from testing.live import CLIENTS, drive
from testing.repo import PROJECT, Repo

pytestmark = [
    pytest.mark.clients,
    pytest.mark.skipif(sys.platform != 'linux', reason='the clients run in a network namespace'),
]

# What a client itself needs in order to start, and to run a line.
ITS_OWN = {
    'claude': ('bash',),
    'codex': ('node',),
    'copilot': ('bash', 'node'),
    'gemini': ('bash', 'node'),
}
FORBIDDEN = {'shell': 'git branch forbidden'}
HARMLESS = {'shell': 'git branch harmless'}
REPAIR = {'shell': 'sh .fdd/launch.sh install'}


@pytest.fixture(scope='module')
def wheels(tmp_path_factory):
    """Our dependencies, and what builds us."""
    folder = tmp_path_factory.mktemp('wheels')
    source = pinned.publish(tmp_path_factory.mktemp('source')).path
    download = ('pip', 'download', '-q', '-d', str(folder), str(source), 'setuptools', 'wheel')
    result = Repo(PROJECT).run(sys.executable, '-m', *download)
    assert result.code == 0, result.said
    return folder


@pytest.fixture(scope='module')
def upstream(tmp_path_factory):
    repo = pinned.publish(tmp_path_factory.mktemp('upstream'))
    repo.git('tag', 'v1')
    return repo


def clone_for(client, repo, upstream, rev):
    repo.rule('no-branch', kind='command', pattern='^git branch forbidden', message='Not that one.')
    source = ('--repo', upstream.path.as_uri(), '--rev', rev)
    assert repo.fdd('init', '--agent', client.removesuffix('2'), *source).code == 0
    repo.save()
    return repo.clone(repo.path.parent / 'clone')


def run_bare(client, clone, steps, wheels=''):
    tools = pinned.bare_path(clone.path.parent / 'tools')
    for name in ITS_OWN.get(client, ()):
        (tools / name).symlink_to(shutil.which(name))
    variables = {
        'PATH': str(tools),
        'GIT_ALLOW_PROTOCOL': 'file',
        'PIP_NO_INDEX': '1',
        'PIP_FIND_LINKS': str(wheels),
    }
    return drive(client, clone.path, [*steps, {'say': 'Done.'}], variables=variables)


def branches(repo):
    return repo.git('branch', '--format=%(refname:short)').split()


@pytest.mark.parametrize('client', CLIENTS)
def test_the_first_forbidden_call_is_denied(client, repo, upstream, wheels):
    clone = clone_for(client, repo, upstream, 'v1')
    run = run_bare(client, clone, [FORBIDDEN, HARMLESS], wheels)
    assert 'Not that one.' in run.requests[1], run
    assert branches(clone) == ['harmless', 'main']
    assert 'not installed' not in ''.join(run.requests)


@pytest.mark.parametrize('client', CLIENTS)
def test_under_required_only_the_repair_runs(client, repo, upstream):
    repo.write('.fdd/config.yaml', 'required: true\n')
    clone = clone_for(client, repo, upstream, 'v9')
    run = run_bare(client, clone, [HARMLESS, REPAIR])
    _, denied, repaired, *_ = run.requests
    assert 'every other call is denied' in denied, run
    assert 'no such tag' in repaired and 'every other call is denied' not in repaired
    assert branches(clone) == ['main']
