import json

import pytest
import yaml

from fdd_hooks.ast_grep import program
from fdd_hooks.pits import rulebook
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.setup.doctor import pits

CONFIG = '.pre-commit-config.yaml'
REMOTE = ('--repo', 'https://example.com/fdd-hooks', '--rev', 'v1')
ADD = ('add', 'No print', '--syntax', 'print($$$)', '--language', 'py', '--fires', 'print(1)')
PIT = {
    'trigger': {'kind': 'syntax', 'language': 'py', 'code': 'print($$$)'},
    'examples': {'fires': 'print(1)'},
}


def packages(repo):
    (entry,) = yaml.safe_load(repo.read(CONFIG))['repos']
    return {tuple(hook.get('additional_dependencies', ())) for hook in entry['hooks']}


def failures(repo):
    book = rulebook.load(checkouts.find(str(repo.path)))
    return [verdict.finding for verdict in pits.examine_extras(book)]


@pytest.mark.slow
@pytest.mark.parametrize('flags', [(), ('--split',)])
def test_add_gives_each_of_our_hooks_the_package_once(repo, flags):
    repo.fdd('init', *REMOTE, *flags)
    assert packages(repo) == {()}
    assert f'wrote {CONFIG}' in repo.fdd(*ADD).out
    assert f'wrote {CONFIG}' not in repo.fdd(*ADD).out
    assert packages(repo) == {(program.PACKAGE,)}


def test_doctor_notices_a_pit_written_by_hand_and_init_repairs_that(repo):
    repo.fdd('init', *REMOTE)
    assert failures(repo) == []
    repo.pit('no-print', json.dumps(PIT))
    (failure,) = failures(repo)
    assert program.PACKAGE in failure
    assert CONFIG in repo.fdd('init').out
    assert failures(repo) == []


@pytest.mark.slow
def test_a_local_hook_relies_on_this_copy(repo, monkeypatch):
    repo.fdd('init')
    assert repo.fdd(*ADD).code == 0
    assert (packages(repo), failures(repo)) == ({()}, [])
    monkeypatch.setattr(program, '_NAME', 'absent')
    (failure,) = failures(repo)
    assert 'ast-grep' in failure
