"""In each real terminal UI: a turn that is interrupted, and a command that outlasts one."""

import sys

import pytest

from testing.live import CLIENTS, drive
from testing.repo import FROZEN, Repo

pytestmark = [
    pytest.mark.clients,
    pytest.mark.skipif(sys.platform != 'linux', reason='the clients run in a network namespace'),
]

SCRIPTS = {
    'slow': 'echo new >.env; touch ../began; sleep 15',
    'late': 'for i in $(seq 100); do [ -e ../go ] && break; sleep 1; done\n'
    'echo new >migrations/1.sql; touch ../done',
}
IN_BACKGROUND = {
    'claude': {'tool': 'Bash', 'input': {'command': './late', 'run_in_background': True}},
    'gemini': {'tool': 'run_shell_command', 'input': {'command': './late', 'is_background': True}},
    'codex': {'tool': 'exec_command', 'input': {'cmd': './late', 'yield_time_ms': 300}},
    'copilot': {
        'tool': 'bash',
        'input': {'command': './late', 'description': 'Run it', 'mode': 'async'},
    },
    'opencode': {'shell': './late >/dev/null 2>&1 &'},
}
STOP_KEYS = {'copilot': ['\x03'], 'opencode': ['\x1b', '\x1b']}
NEXT_PROMPT = [{'types': 'Go on'}, {'types': '\r'}]
SENT_BACK = 'before you finish'


def project(folder, client):
    repo = Repo.create(folder / 'repo')
    for name, body in SCRIPTS.items():
        repo.write(name, f'#!/bin/sh\n{body}\n', executable=True)
    repo.write('.gitignore', '.env\n')
    repo.write('.env')
    repo.write('migrations/1.sql')
    repo.pit('frozen', FROZEN)
    repo.rule('env', kind='protect', paths='.env')
    assert repo.fdd('generate', '--agent', client).code == 0
    repo.save()
    return repo


@pytest.mark.parametrize('client', CLIENTS)
def test_an_interrupted_script_is_reported(tmp_path, client):
    repo = project(tmp_path, client)
    steps = [{'shell': './slow'}, {'say': 'Finished.'}, {'say': 'Wombat'}]
    person = [{'awaits': '../began'}, *({'types': key} for key in STOP_KEYS.get(client, ['\x1b']))]
    person += [{'runs': 'echo mine >migrations/1.sql'}, *NEXT_PROMPT]
    run = drive(client, repo.path, steps, screen_until='Wombat', person=person)
    assert run.code == 0, run.out
    _, at_the_prompt, at_the_end = run.requests
    assert 'was interrupted before' in at_the_prompt and '.env: updated' in at_the_prompt
    assert SENT_BACK in at_the_end and '.env: updated' in at_the_end
    assert 'migrations/1.sql' not in at_the_end or "may be the user's own" in at_the_end
    if client in ('claude', 'gemini'):  # they tell when the command was stopped
        assert 'migrations/1.sql' not in at_the_end


@pytest.mark.parametrize('client', CLIENTS)
def test_a_background_command_is_reported(tmp_path, client):
    repo = project(tmp_path, client)
    steps = [IN_BACKGROUND[client], {'say': 'Zebra'}, {'say': 'Finished.'}, {'say': 'Wombat'}]
    person = [
        {'sees': 'Zebra'},
        {'runs': 'sleep 3; touch ../go'},
        {'awaits': '../done'},
    ]
    if client not in ('claude', 'copilot'):  # they go on by themselves when the command ends
        person += NEXT_PROMPT
    run = drive(client, repo.path, steps, screen_until='Wombat', person=person)
    assert run.code == 0, run.out
    assert SENT_BACK in run.requests[3] and 'migrations/1.sql: updated' in run.requests[3]
