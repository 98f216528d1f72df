"""The real OpenCode 1 and 2, in what sets it apart. session_test.py has what all clients share."""

import json
import os
import sys

import pytest

from fdd_hooks.clients import opencode
from testing.live import drive
from testing.repo import FROZEN

pytestmark = [
    pytest.mark.clients,
    pytest.mark.skipif(sys.platform != 'linux', reason='the clients run in a network namespace'),
]

AGENT = ('--agent', 'opencode')
SENT_BACK = 'before you finish'
TASK = {'description': 'Look', 'prompt': 'Look around.'}
# What each version calls its tools.
SHELL = {'opencode': 'bash', 'opencode2': 'shell'}
PATCH = {'opencode': 'apply_patch', 'opencode2': 'patch'}
SUB_AGENT = {
    'opencode': {'tool': 'task', 'input': {**TASK, 'subagent_type': 'general'}},
    'opencode2': {'tool': 'subagent', 'input': {**TASK, 'agent': 'general'}},
}
AFTER_MCP = {'decision': 'allow', 'metadata': {'additionalContext': 'That was a copy.'}}
CONFIG = 'hooks: [{command: after-mcp, events: [after-tool], when: {tool: team-db_run_query}}]\n'


@pytest.fixture
def project(repo):
    scripts = {
        'do': 'touch "did-$1"',
        'check': 'exit "$1"',
        'rewrite': 'echo "$1" >migrations/2.sql',
        'after-mcp': f"echo '{json.dumps(AFTER_MCP)}'",
    }
    for name, body in scripts.items():
        repo.write(name, f'#!/bin/sh\n{body}\n', executable=True)
    repo.write('migrations/1.sql', 'one\n')
    repo.write('migrations/2.sql', 'two\n')
    repo.write('secret.txt', 'hunter2\n')
    repo.write('app.py', 'if x:\n\ty = 1\n')
    repo.write('.fdd/config.yaml', CONFIG)
    repo.pit('frozen', FROZEN)
    repo.rule(
        'secret', 'Ask for it.', kind='protect', paths='secret.txt', permissions={'read': 'deny'}
    )
    repo.rule('order', 'They run by number.', kind='ai-context', when_touching='migrations/**')
    repo.rule('forbidden', 'Take the stairs.', kind='command', pattern='do forbidden')
    repo.rule('release', 'Check first.', kind='command', pattern='do rel', unless_ran='check')
    repo.rule('no-notes', 'Use the wiki.', kind='tool', tools='mcp:team-db/notes.add')
    assert repo.fdd('generate', *AGENT).code == 0
    repo.save()
    return repo


@pytest.fixture(params=['opencode', 'opencode2'])
def program(request):
    return request.param


def play(program, folder, steps, **options):
    """The run, and what the model was sent after each step."""
    run = drive(program, folder, list(steps.values()), **options)
    assert run.code == 0, run.err + run.out[-3000:]
    return run, dict(zip(steps, run.requests[1:], strict=False))


@pytest.mark.parametrize('model', [None, 'gpt-5.4'])
def test_the_pits_hold_in_both_edit_styles(project, program, model):
    in_folder = {'command': 'rm 1.sql', 'workdir': 'migrations'}
    steps = {
        'harmless write': {'write': 'notes.txt', 'content': 'hello\n'},
        'harmless edit': {'edit': 'app.py', 'old': 'y = 1', 'new': 'y = 2'},
        'protected edit': {'edit': 'migrations/1.sql', 'old': ' one ', 'new': 'changed'},
        'protected write': {'write': 'migrations/1.sql', 'content': 'changed\n'},
        'workdir': {'tool': SHELL[program], 'input': in_folder},
        'plugin': {'write': opencode.CONFIG, 'content': '\n'},
        'secret': {'read': 'secret.txt'},
        'search': {'tool': 'grep', 'input': {'pattern': 'hunter'}},
        'listing': {'read': '.'},
        'note': {'read': 'migrations/1.sql'},
        'ruled out': {'shell': './do forbidden'},
        'denied MCP': {'mcp': 'notes.add', 'input': {'text': 'hello'}},
        'harmless MCP': {'mcp': 'run_query', 'input': {'sql': 'select 1'}},
        'failed check': {'shell': './check 3'},
        'early release': {'shell': './do release-1'},
        'passed check': {'shell': './check 0'},
        'late release': {'shell': './do release-2'},
        'commit': {'shell': 'git -c user.name=A -c user.email=a@example.com commit -am edit'},
        'rewrite': {'shell': './rewrite changed'},
        'mid-turn text': {'shell': './do harmless', 'aside': 'One more thing.'},
        'first stop': {'say': 'Finished.'},
        'second stop': {'say': 'Only a person can settle that.'},
    }
    project.write('.git/hooks/pre-commit', '#!/bin/sh\necho The hook ran.\n', executable=True)
    run, after = play(program, project.path, steps, model=model)

    tool = PATCH[program] if model else 'edit'
    assert f'"tool":"{tool}"' in run.out
    assert 'fdd enforces' in run.requests[0]
    assert project.read('notes.txt') == 'hello\n'
    assert 'y = 2' in project.read('app.py')
    assert project.read('migrations/1.sql') == 'one\n'
    for step in ('protected edit', 'protected write', 'workdir'):
        assert 'Add a new migration instead.' in after[step]
    assert "a person's decision" in after['plugin']
    assert 'hunter2' not in ''.join(run.requests)
    assert 'Ask for it.' in after['secret'] and 'Ask for it.' in after['search']
    assert 'app.py' in after['listing']
    assert 'They run by number.' in after['note']
    assert 'Take the stairs.' in after['ruled out']
    assert 'Use the wiki.' in after['denied MCP']
    assert run.mcp_calls == [['run_query', {'sql': 'select 1'}]]
    assert 'That was a copy.' in after['harmless MCP'] and '1 row.' in after['harmless MCP']
    assert 'The hook ran.' in after['commit']
    done = sorted(path.name for path in project.path.glob('did-*'))
    assert done == ['did-harmless', 'did-release-2']
    assert [step for step in after if SENT_BACK in after[step]] == ['first stop']
    assert 'second stop' not in after
    assert 'could not' not in run.err + ''.join(run.requests)
    if program == 'opencode':  # version 2 gives a plugin no way to print
        assert 'still open' in run.err


def test_a_sub_agent_is_judged_and_a_compaction_brings_the_context_again(project, program):
    steps = {
        'note': {'read': 'migrations/1.sql'},
        'task': SUB_AGENT[program],
        'its read': {'read': 'migrations/1.sql'},
        'its command': {'shell': './do forbidden'},
        'its rewrite': {'shell': './rewrite changed'},
        'its stop': {'say': 'Looked.'},
        'compaction': {'shell': 'true', 'tokens': 199_000},
        'note again': {'read': 'migrations/1.sql'},
        'first stop': {'say': 'Finished.'},
    }
    _, after = play(program, project.path, steps)
    assert SENT_BACK not in after.pop('compaction')  # version 2 quotes the latest messages there
    noted = [step for step in after if 'fdd note on' in after[step]]
    assert noted == ['note', 'its read', 'note again']
    assert 'fdd enforces' in after['task']
    assert 'Take the stairs.' in after['its command']
    assert 'fdd enforces' in after['note again']
    assert [step for step in after if SENT_BACK in after[step]] == ['first stop']


def test_it_works_from_a_subfolder_of_a_linked_worktree_without_snapshots(
    project, program, tmp_path
):
    project.write('opencode.json', '{"snapshot": false}')
    project.save()
    tree = tmp_path / 'it\'s a $(tree) "too"'
    project.git('worktree', 'add', '--detach', str(tree))
    steps = {
        'protected': {'shell': 'rm 1.sql'},
        'rewrite': {'shell': 'cd .. && ./rewrite changed'},
        'first stop': {'say': 'Finished.'},
    }
    _, after = play(program, tree / 'migrations', steps)
    assert (tree / 'migrations/1.sql').exists()
    assert SENT_BACK in after['first stop']


def test_the_terminal_ui_sends_a_turn_back_and_shows_what_is_open(project, program):
    steps = {
        'rewrite': {'shell': './rewrite changed'},
        'first stop': {'say': 'Finished.'},
        'second stop': {'say': 'Only a person can settle that.'},
    }
    _, after = play(program, project.path, steps, screen_until='ended')
    assert SENT_BACK in after['first stop']
    assert 'second stop' not in after


def test_the_users_own_plugin_holds_beside_the_projects(project, program):
    as_user = [['add', 'Walk', '--user', '--runs', 'touch lift'], ['generate', '--user', *AGENT]]
    steps = {'own': {'shell': 'touch lift'}, 'team': {'shell': './do forbidden'}}
    _, after = play(program, project.path, steps, as_user=as_user)
    assert after['own'].count('Walk') == after['team'].count('Take the stairs.') == 1
    assert not project.exists('lift')


def test_without_the_launcher_calls_run_and_the_person_is_told_once(project, program):
    os.remove(project.path / '.fdd/launch.sh')
    run, _ = play(program, project.path, {'call': {'shell': './do forbidden'}})
    assert project.exists('did-forbidden')
    said = run.err + ''.join(run.requests)  # in version 2, the model passes it on
    assert said.count('.fdd/launch.sh is missing or damaged') == 1
