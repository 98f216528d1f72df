"""In a large folder only the files that a pit may cover are followed, and no finding changes."""

import os
import random
import time

import pytest

from fdd_hooks.gates.agent import authorship, judge, self_guard
from fdd_hooks.gates.agent.predict import covered, guarded, tree
from fdd_hooks.gates.agent.predict.tool_call import ToolCall
from fdd_hooks.support import spawning
from testing.agent import Agent

FOLDERS = ['src', 'src/a', 'src/a/b', 'src/keys', 'src/build', 'src/build/x', 'lib', 'lib/keys']
NAMES = ['m.py', 'n.py', 'data.txt', '.env', 'id.key', 'pre-commit']
GLOBS = ['**/.env', '**/*.key', 'src/a/**', '**/keys/**', 'new/a/*.py', '*/a/m.py', '**/build/**']
LINES = [
    'find {0} -type f | xargs cat',
    "find {0} -name '*.py' -print0 | xargs -0 grep -n x",
    'find {0} -name keys -prune -o -type f -exec head {{}} +',
    r'find {0} -maxdepth 2 -type f -exec grep x {{}} \;',
    'find {0} -type f | xargs grep -l x | xargs rm',
    'find {0} -type f -exec grep -l x {{}} + | xargs cat',
    'grep -r x {0}',
    'rg --hidden x {0}',
    'rm -rf {0}',
    'git rm -r {0}',
    'mv {0} {1}',
    'cp -r {0} {1}',
    'mv {0} {1} && rm {1}/a/m.py && echo x > {1}/n.py',
    'mv {0} {1} && cat {1}/*/* {1}/.env',
    'mv {0} {1} && mv {1} other && rm -r other/a',
    'touch {0}/new.key && mv {0} {1}',
]


@pytest.fixture(autouse=True)
def _every_folder_is_large(monkeypatch):
    monkeypatch.setattr(covered, 'FEW_FILES', 0)
    monkeypatch.setattr(tree, '_LITTLE_WORK', 0)


def every_file(root):
    def below(_covered, folder):
        paths = (os.path.relpath(path, root) for path in (root / folder).rglob('*'))
        return [path for path in paths if not path.startswith('.git/') and (root / path).is_file()]

    return below


def findings(repo, line):
    call = ToolCall.of_line(line, str(repo.path))
    found = {(each.pit.id, each.path, each.action) for each in judge.findings(call)}
    return found, self_guard.reasons(call), call.gave_up


@pytest.mark.parametrize('seed', range(3))
def test_the_findings_are_those_of_following_every_file(repo, monkeypatch, seed):
    chance = random.Random(seed)
    repo.write('.gitignore', 'build/\n')
    for folder in FOLDERS:
        for name in chance.sample(NAMES, 3):
            repo.write(f'{folder}/{name}', chance.choice(['x\n', 'y\n']))
    repo.write('secret.key', 'x\n')
    (repo.path / 'src/a/link.py').symlink_to('../../secret.key')
    for number, operation in enumerate(['read', 'create', 'delete']):
        permissions = {operation: 'deny'}
        paths = chance.sample(GLOBS, 2)
        repo.rule(f'p{number}', kind='protect', paths=paths, permissions=permissions)
    repo.rule('named', kind='command', pattern=r'^head .*data\.txt')
    repo.save()
    seen = set()
    for template in LINES:
        line = template.format(chance.choice(['src', 'src', './lib']), 'new')
        found = findings(repo, line)
        with monkeypatch.context() as plain:
            plain.setattr(covered.Covered, 'shown', lambda *_: None)
            plain.setattr(covered.Covered, 'changed', lambda *_: None)
            plain.setattr(covered.Covered, 'searched', every_file(repo.path))
            plain.setattr(guarded, '_MOST_ASKED', 0)
            assert found == findings(repo, line), line
        seen.add(bool(found[0]))
    assert True in seen


@pytest.fixture
def agent(repo):
    repo.rule('env', kind='protect', paths=['**/.env'], permissions={'read': 'deny'})
    repo.write('.gitignore', 'build/\n')
    for folder in FOLDERS:
        repo.write(f'{folder}/m.py', 'x\n')
    repo.save()
    return Agent(repo)


def let_listings_settle(agent):
    time.sleep(0.06)
    assert agent.shell('grep -r x .').verdict == 'allow'


def test_a_kept_listing_does_not_hide_a_new_file(repo, agent):
    let_listings_settle(agent)
    repo.write('src/a/b/.env', 'x\n')
    time.sleep(0.06)
    assert 'src/a/b/.env' in agent.shell('grep -r x .').reason


def test_a_folder_that_is_no_longer_ignored_is_searched(repo, agent):
    repo.write('src/build/x/.env', 'x\n')
    let_listings_settle(agent)
    repo.write('.gitignore', '')
    assert 'src/build/x/.env' in agent.shell('grep -r x .').reason


@pytest.mark.shortcut
def test_damaged_listings_are_made_anew(repo, agent):
    let_listings_settle(agent)
    (kept,) = repo.path.glob('.git/fdd/folders*')
    kept.write_bytes(kept.read_bytes()[:-9])
    repo.write('lib/.env', 'x\n')
    assert agent.shell('grep -r x .').verdict == 'deny'


def test_a_search_of_one_folder_lists_no_other(repo, agent, monkeypatch):
    monkeypatch.setattr(tree, '_LITTLE_WORK', 1000)
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, 'scandir', lambda path: listed.append(str(path)) or scandir(path))
    monkeypatch.setattr(spawning, 'run', None)
    assert findings(repo, 'grep -r x lib') == (set(), [], None)
    folders = {os.path.relpath(path, repo.path) for path in listed if '/.git/' not in path}
    assert folders == {'lib', 'lib/keys'}


def test_restoring_many_files_reads_the_snapshot_once(repo, agent, monkeypatch):
    for folder in FOLDERS:
        repo.write(f'{folder}/m.py', 'y\n')
    reads = []
    monkeypatch.setattr(authorship._AT_TURN_START, 'read', lambda _, root: reads.append(root))
    findings(repo, 'git restore .')
    assert len(reads) == 1


def test_old_files_are_told_from_new_ones_in_many_folders(repo):
    repo.rule('frozen', kind='protect', paths=['db/**'], permissions={'delete': 'deny'})
    old = {f'db/{number}/old.sql' for number in range(12)}
    for path in old:
        repo.write(path, 'x\n')
    repo.save()
    for path in old:
        repo.write(path.replace('old', 'new'), 'x\n')
    found, _, _ = findings(repo, 'rm -r db')
    assert {path for _, path, _ in found} == old
