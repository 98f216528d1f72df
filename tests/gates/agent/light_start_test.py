"""An ordinary call loads no module that it does not use."""

import json
import sys
import time

import pytest

from testing.agent import Agent
from testing.repo import PROJECT

pytestmark = pytest.mark.shortcut

SLOW = {'typing', 'subprocess', 'dataclasses', 'json', 'shlex', 'yaml'}
GATE = 'fdd_hooks.gates.agent'


def loaded_before(repo, line):
    agent = Agent(repo)
    time.sleep(0.1)  # the cache does not trust a pit that was written in this clock tick
    agent.shell(line)
    launch = (sys.executable, '-I', '-S', '-X', 'importtime', str(PROJECT / 'fdd_hooks/launch.py'))
    payload = json.dumps(agent.payload('before', **agent.last_call))
    repo.run(*launch, str(PROJECT), 'claude', stdin=payload)  # fills the cache
    result = repo.run(*launch, str(PROJECT), 'claude', stdin=payload)
    return {row.rpartition('|')[2].strip() for row in result.err.splitlines()}


def test_a_line_that_reads_loads_nothing_for_writes_or_folders(guarded):
    loaded = loaded_before(guarded, 'cat src/a.py')
    assert f'{GATE}.predict.shell_line' in loaded
    unused = {f'{GATE}.predict.line_writes', f'{GATE}.predict.line_folders'}
    assert not loaded & {*unused, f'{GATE}.turn.timeline', 're', *SLOW}


def test_a_denial_does_without_the_turn(guarded):
    loaded = loaded_before(guarded, 'npm install')
    assert 'fdd_hooks.reports.wording' in loaded
    assert not loaded & {f'{GATE}.turn', f'{GATE}.order', *SLOW}


def test_a_write_loads_only_the_kinds_that_it_may_fire(guarded):
    loaded = loaded_before(guarded, 'echo x > migrations/2.sql')
    assert 'fdd_hooks.kinds.protect' in loaded
    assert 'fdd_hooks.kinds.command' not in loaded


def test_a_diff_of_ordinary_files_loads_no_kind(guarded):
    guarded.rule('secret', kind='protect', paths=['**/.env'], permissions={'read': 'deny'})
    guarded.write('src/a.py', 'changed\n')
    loaded = loaded_before(guarded, 'git diff')
    assert f'{GATE}.predict.git_diffs' in loaded
    assert not loaded & {'fdd_hooks.kinds', 're', *SLOW}


def test_a_run_that_a_pit_waits_for_imports_nothing_slow(guarded):
    guarded.rule('push', kind='command', pattern='^git push', unless_ran='^pytest')
    guarded.rule('tests', kind='change', when_changed=['src/**'], must_run=['pytest'])
    guarded.write('src/a.py', 'changed\n')
    loaded = loaded_before(guarded, 'pytest')
    assert f'{GATE}.snapshots.capture' in loaded
    assert not loaded & SLOW


def test_a_pit_with_a_folder_needs_no_git_while_the_index_is_the_same(guarded):
    guarded.pit('yarn', 'within: src\ntrigger: {kind: command, runs: yarn}')
    loaded = loaded_before(guarded, 'ls')
    assert 'fdd_hooks.pits.tracked' in loaded
    assert not loaded & {'fdd_hooks.repo.git', 'fdd_hooks.kinds', 're', *SLOW}
    assert not loaded_before(guarded, 'cd src && yarn') & SLOW
