"""In Claude Code's terminal UI: a turn that is interrupted, and a command that outlasts one.

Each act waits for a file or a word, never for a time. The other clients give no such signs, so
tests/gates/agent/turn_unchecked_test.py plays their payloads.
"""

import sys

import pytest

from fdd_hooks.support import files
from testing.live import drive
from testing.repo import FROZEN, Repo

pytestmark = [
    pytest.mark.clients,
    pytest.mark.skipif(sys.platform != 'linux', reason='the clients run in a network namespace'),
]

CHECKED = f'.git/fdd/sessions/*/progress/{files.digest("checked")}'  # the end of a turn marks it
SCRIPTS = {
    'slow': 'echo new >.env; touch ../began; sleep 100',
    'late': f'for i in $(seq 100); do ls {CHECKED} && break; sleep 1; done\n'
    'echo new >migrations/1.sql',
}
SENT_BACK = 'before you finish'


@pytest.fixture
def project(tmp_path):
    repo = Repo.create(tmp_path / 'repo')
    for name, body in SCRIPTS.items():
        repo.write(name, f'#!/bin/sh\n{body}\n', executable=True)
    repo.write('.gitignore', '.env\n')
    repo.write('.env')
    repo.write('migrations/1.sql')
    repo.pit('frozen', FROZEN)
    repo.rule('env', kind='protect', paths='.env')
    assert repo.fdd('generate', '--agent', 'claude').code == 0
    repo.save()
    return repo


def test_an_interrupted_script_is_reported(project):
    steps = [{'shell': './slow'}, {'say': 'Finished.'}, {'say': 'Wombat'}]
    person = [
        {'awaits': '../began'},
        {'types': '\x1b'},
        {'sees': 'Interrupted'},
        {'runs': 'echo mine >migrations/1.sql'},
        {'types': 'Zebra'},
        {'sees': 'Zebra'},
        {'types': '\r'},
    ]
    run = drive('claude', project.path, steps, screen_until='Wombat', person=person)
    assert run.code == 0, run.out
    _, at_the_prompt, at_the_end = run.requests
    assert 'was interrupted before' in at_the_prompt and '.env: updated' in at_the_prompt
    assert SENT_BACK in at_the_end and '.env: updated' in at_the_end
    assert 'migrations/1.sql' not in at_the_end


def test_a_background_command_is_reported(project):
    start = {'tool': 'Bash', 'input': {'command': './late', 'run_in_background': True}}
    steps = [start, {'say': 'Zebra'}, {'say': 'Finished.'}, {'say': 'Wombat'}]
    run = drive('claude', project.path, steps, screen_until='Wombat')
    assert run.code == 0, run.out
    assert SENT_BACK in run.requests[3] and 'migrations/1.sql: updated' in run.requests[3]
