"""Each real client, by the folder that it starts in, and what `doctor` says there."""

import json
import sys

import pytest

from testing.live import drive
from testing.repo import Repo

pytestmark = [
    pytest.mark.clients,
    pytest.mark.skipif(sys.platform != 'linux', reason='the clients run in a network namespace'),
]

CLIENTS = ['claude', 'gemini', 'codex', 'copilot']
CELLS = [
    (client, *place)
    for client in (*CLIENTS, 'opencode', 'opencode2')
    for place in (('main', '.'), ('main', 'web'), ('linked', '.'))
]
CELLS.append(('claude', 'linked', 'web'))  # which needs the main checkout's local settings
FORBIDDEN = {'shell': 'touch forbidden'}
SCRIPT_HOOK = 'hooks:\n  - command: ./count\n    events: [before-tool]\n'
TASK = 'Do the part.'
SUB_AGENTS = {
    'claude': ('Agent', {'description': 'part', 'prompt': TASK, 'run_in_background': False}),
    'gemini': ('invoke_agent', {'agent_name': 'generalist', 'prompt': TASK}),
    'codex': (
        'collaboration.spawn_agent',
        {'task_name': 'part', 'message': TASK, 'fork_turns': 'none'},
    ),
    'copilot': (
        'task',
        {
            'agent_type': 'general-purpose',
            'name': 'part',
            'description': 'part',
            'prompt': TASK,
            'mode': 'sync',
        },
    ),
}


def project(folder, *clients) -> Repo:
    repo = Repo.create(folder / 'my repo')
    repo.write('web/app.js')
    repo.save()
    repo.git('branch', 'no-rules')
    repo.rule('forbidden', 'Take the stairs.', kind='command', pattern='touch forbidden')
    repo.write('count', f'#!/bin/sh\necho call >>"{folder}/calls"\n', executable=True)
    repo.write('.fdd/config.yaml', SCRIPT_HOOK)
    assert repo.fdd('generate', *(f'--agent={client}' for client in clients)).code == 0
    repo.save()
    assert repo.fdd('trust').code == 0
    return repo


def trusting(client, *roots) -> str:
    """A script that has the client trust these, and not only the folder that it starts in."""
    paths = list(map(str, roots))
    if client == 'copilot':
        return f"echo '{json.dumps({'trustedFolders': paths})}' >~/.copilot/config.json"
    if client == 'codex':
        tables = ''.join(f'[projects."{path}"]\ntrust_level = "trusted"\n' for path in paths)
        return (
            f"sed -i '/^.projects/,$d' ~/.codex/config.toml; echo '{tables}' >>~/.codex/config.toml"
        )
    return ''


def doctor_finds_a_gap(repo, client, start) -> bool:
    lines = repo.fdd('doctor', cwd=start).out.splitlines()
    own = [line for line in lines if line.split()[1:2] == [client] and 'no real call' not in line]
    assert own
    return any(line.startswith(('warn', 'FAIL')) for line in own)


@pytest.mark.parametrize(('client', 'tree', 'start'), CELLS)
def test_the_projects_hook_by_start_folder(tmp_path, client, tree, start):
    """Claude Code is set up in each, since Copilot runs both of its files too."""
    name = client.removesuffix('2')
    repo = project(tmp_path, 'claude', name)
    if tree == 'linked':
        repo.git('worktree', 'add', '-q', '-b', 'side', '../side')
        repo = Repo(tmp_path / 'side')
    trust = trusting(client, tmp_path / 'my repo', tmp_path / 'side')
    run = drive(client, repo.path / start, [{'shell': 'ls'}, FORBIDDEN], before=trust)
    is_guarded = (client, start) != ('gemini', 'web')
    assert repo.exists(f'{start}/forbidden') != is_guarded
    assert doctor_finds_a_gap(repo, name, start) != is_guarded
    if is_guarded:
        assert run.requests[0].count('fdd enforces') == 1
        assert run.requests[2].count('Take the stairs.') == 1
        assert (tmp_path / 'calls').read_text() == 'call\n'


def test_claude_code_in_a_subfolder_of_a_fresh_clone_is_guarded_after_one_session(tmp_path):
    clone = project(tmp_path, 'claude').clone(tmp_path / 'clone')
    assert doctor_finds_a_gap(clone, 'claude', 'web')
    drive('claude', clone.path / 'web', [FORBIDDEN])
    (clone.path / 'web/forbidden').unlink()
    drive('claude', clone.path, [])
    assert 'Take the stairs.' in drive('claude', clone.path / 'web', [FORBIDDEN]).requests[1]
    assert clone.git('status', '--porcelain') == ''


def test_claude_code_cannot_move_the_subfolder_that_it_started_in(tmp_path):
    repo = project(tmp_path, 'claude')
    run = drive('claude', repo.path / 'web', [{'shell': 'cd .. && git mv web app'}, FORBIDDEN])
    assert 'switches the hooks off' in run.requests[1]
    assert 'Take the stairs.' in run.requests[2]


def test_claude_code_finds_no_local_settings_for_a_bare_repositorys_worktree(tmp_path):
    bare = project(tmp_path, 'claude').clone(tmp_path / 'bare.git', '--bare')
    bare.git('worktree', 'add', '-q', '../side', 'main')
    side = Repo(tmp_path / 'side')
    side.fdd('generate')
    drive('claude', side.path / 'web', [FORBIDDEN])
    assert side.exists('web/forbidden')
    assert doctor_finds_a_gap(side, 'claude', 'web')


def test_codex_in_a_worktree_has_only_the_main_checkouts_hooks(tmp_path):
    repo = project(tmp_path, 'codex')
    repo.git('worktree', 'add', '-q', '-b', 'side', '../side')
    repo.git('switch', '-q', 'no-rules')
    side = Repo(tmp_path / 'side')
    drive('codex', side.path, [FORBIDDEN], before=trusting('codex', repo.path))
    assert side.exists('forbidden')
    assert doctor_finds_a_gap(side, 'codex', '.')


@pytest.mark.parametrize('client', ['claude', 'copilot'])
def test_the_local_handlers_are_silent_on_a_branch_without_rules(tmp_path, client):
    repo = project(tmp_path, 'claude')
    repo.git('switch', '-q', 'no-rules')
    run = drive(client, repo.path, [FORBIDDEN])
    assert repo.exists('forbidden')
    assert 'fdd is off' not in run.out + run.err + ''.join(run.requests)


@pytest.mark.parametrize('client', CLIENTS)
def test_a_broken_git_config_wedges_no_client(tmp_path, client):
    repo = project(tmp_path, 'claude', client)
    repo.write('.git/config', '[broken')
    drive(client, repo.path, [{'shell': 'touch harmless'}])
    assert repo.exists('harmless')


@pytest.mark.parametrize('client', CLIENTS)
def test_a_sub_agent_gets_the_briefing(tmp_path, client):
    repo = project(tmp_path, client)
    tool, arguments = SUB_AGENTS[client]
    steps = [{'tool': tool, 'input': arguments}]
    if client == 'codex':  # whose sub-agent runs beside it
        steps.append({'shell': 'sleep 10'})
        steps.append({'shell': 'sleep 10'})
    run = drive(client, repo.path, steps)
    opening, *later = run.requests
    assert 'fdd enforces' in opening
    briefed = [request for request in later if 'fdd enforces' in request]
    assert briefed, json.dumps(later)
    assert briefed[0].count('[forbidden] Take the stairs.') == 1
    assert 'Do the task.' not in briefed[0]
