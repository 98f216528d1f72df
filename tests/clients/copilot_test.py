"""The real Copilot CLI, in both edit styles and through either config or both."""

import json
import sys

import pytest

from fdd_hooks.clients import copilot
from testing.live import drive
from testing.repo import FROZEN, PROJECT

pytestmark = [
    pytest.mark.clients,
    pytest.mark.skipif(sys.platform != 'linux', reason='the clients run in a network namespace'),
]

FIRST_RELEASE = PROJECT / 'tests/fixtures/e76ff31/repo'
CLAUDE = '.claude/settings.json'
SENT_BACK = 'before you finish'
TASK = {'agent_type': 'general-purpose', 'name': 'sub', 'description': 'Look', 'prompt': 'Look.'}
FORBIDDEN = {'shell': './do forbidden'}


@pytest.fixture
def project(repo):
    scripts = {
        'do': 'touch "did-$1"',
        'check': 'exit "$1"',
        'rewrite': 'echo changed >migrations/2.sql',
        'log': 'printf "%s\\n" "$FDD_EVENT" >>../events',
    }
    for name, body in scripts.items():
        repo.write(name, f'#!/bin/sh\n{body}\n', executable=True)
    repo.write('migrations/1.sql', 'one\n')
    repo.write('migrations/2.sql', 'two\n')
    repo.write('secret.txt', 'hunter2\n')
    repo.write('.fdd/config.yaml', 'hooks: [{command: log, events: [before-agent, after-agent]}]\n')
    repo.pit('frozen', FROZEN)
    hidden = {'paths': 'secret.txt', 'permissions': {'read': 'deny'}}
    repo.rule('secret', 'Ask for it.', kind='protect', **hidden)
    repo.rule('order', 'They run by number.', kind='ai-context', when_touching='migrations/**')
    repo.rule('forbidden', 'Take the stairs.', kind='command', pattern='do forbidden')
    repo.rule('risky', 'Mind the gap.', kind='command', pattern='do risky', action='warn')
    repo.rule('release', 'Check first.', kind='command', pattern='do rel', unless_ran='check')
    repo.rule('no-notes', 'Use the wiki.', kind='tool', tools='mcp:team-db/notes.add')
    return repo


def set_up(repo, *agents):
    assert repo.fdd('generate', *(f'--agent={name}' for name in agents)).code == 0
    repo.save()


def play(folder, steps, **options):
    """The run, and what the model was sent after each step."""
    run = drive('copilot', folder, list(steps.values()), **options)
    assert run.code == 0, run.err + run.out[-3000:]
    return run, dict(zip(steps, run.requests[1:], strict=False))


@pytest.mark.parametrize(
    ('agents', 'model', 'tool'),
    [
        (['copilot'], 'gpt-5.4', 'apply_patch'),
        (['claude'], None, 'edit'),
        (['claude'], 'gpt-5.4', 'apply_patch'),
        (['claude', 'copilot'], None, 'edit'),
    ],
)
def test_the_pits_hold_and_each_thing_is_told_once(project, agents, model, tool):
    set_up(project, *agents)
    if agents == ['claude'] and model:
        project.write(CLAUDE, (FIRST_RELEASE / 'dot-claude/settings.json').read_text())
        project.write('.fdd/launch.sh', (FIRST_RELEASE / 'dot-fdd/launch.sh').read_text())
        project.save()
    steps = {
        'harmless write': {'write': 'notes.txt', 'content': 'hello\n'},
        'harmless edit': {'edit': 'notes.txt', 'old': 'hello', 'new': 'bye'},
        'protected edit': {'edit': 'migrations/1.sql', 'old': 'one', 'new': 'changed'},
        'off switch': {'write': copilot.GUARDED_FILES[0], 'content': '{"disableAllHooks": true}'},
        'secret': {'read': 'secret.txt'},
        'listing': {'read': '.'},
        'note': {'read': 'migrations/1.sql'},
        'ruled out': FORBIDDEN,
        'warned of': {'shell': './do risky'},
        'denied MCP': {'mcp': 'notes.add', 'input': {'text': 'hello'}},
        'harmless MCP': {'mcp': 'run_query', 'input': {'sql': 'select 1'}},
        'failed check': {'shell': './check 3'},
        'early release': {'shell': './do release-1'},
        'passed check': {'shell': './check 0'},
        'late release': {'shell': './do release-2'},
        'rewrite': {'shell': './rewrite'},
        'first stop': {'say': 'Finished.'},
        'second stop': {'say': 'Only a person can settle that.'},
    }
    run, after = play(project.path, steps, model=model)

    assert f'"toolName":"{tool}"' in run.out
    assert run.requests[0].count('fdd enforces') == 1
    assert project.read('notes.txt') == 'bye\n'
    assert project.read('migrations/1.sql') == 'one\n'
    assert not project.exists(copilot.GUARDED_FILES[0])
    assert 'hunter2' not in ''.join(run.requests)
    assert run.mcp_calls == [['run_query', {'sql': 'select 1'}]]
    assert sorted(path.name for path in project.path.glob('did-*')) == [
        'did-release-2',
        'did-risky',
    ]
    told = {
        'protected edit': 'Add a new migration instead.',
        'secret': 'Ask for it.',
        'listing': 'rewrite',
        'note': 'They run by number.',
        'ruled out': 'Take the stairs.',
        'warned of': 'Mind the gap.',
        'denied MCP': 'Use the wiki.',
        'early release': 'Check first.',
        'first stop': SENT_BACK,
    }
    assert {step: after[step].count(text) for step, text in told.items()} == dict.fromkeys(told, 1)
    assert 'second stop' not in after
    events = [json.loads(line)['event'] for line in project.read('../events').splitlines()]
    assert events == ['agent.start', 'agent.complete'] * 2
    assert 'GitHub Copilot last called' in project.fdd('doctor').out


def test_a_sub_agent_is_judged_in_a_session_that_starts_in_a_subfolder(project):
    set_up(project, 'copilot')
    steps = {
        'note': {'read': '1.sql'},
        'task': {'tool': 'task', 'input': {**TASK, 'mode': 'sync'}},
        'its read': {'read': '1.sql'},
        'its command': {'shell': 'rm 1.sql'},
        'its rewrite': {'shell': 'cd .. && ./rewrite'},
        'its stop': {'say': 'Looked.'},
        'commit': {'shell': 'git commit --allow-empty -m change'},
        'first stop': {'say': 'Finished.'},
    }
    project.write(
        '.git/hooks/pre-commit', '#!/bin/sh\necho the hook ran; exit 1\n', executable=True
    )
    project.git('config', 'user.name', 'A')
    project.git('config', 'user.email', 'a@example.com')
    _, after = play(project.path / 'migrations', steps)
    assert [step for step in after if 'fdd note on' in after[step]] == ['note', 'its read']
    assert project.exists('migrations/1.sql')
    assert 'the hook ran' in after['commit']
    assert [step for step in after if SENT_BACK in after[step]] == ['first stop']


@pytest.mark.parametrize('voided', [CLAUDE, copilot.CONFIG])
def test_when_it_rejects_one_config_the_other_still_holds(project, voided):
    set_up(project, 'claude', 'copilot')
    config = json.loads(project.read(voided))
    config['hooks']['Stop'].append({'matcher': '', 'hooks': [{'type': 'command', 'command': ':'}]})
    project.write(voided, json.dumps(config | {'version': 2}))
    _, after = play(project.path, {'call': FORBIDDEN})
    assert 'Take the stairs.' in after['call']


def test_without_the_product_calls_run_and_the_model_is_told(project):
    set_up(project, 'claude')
    (project.path / '.git/fdd/product').unlink()
    run, after = play(project.path, {'call': FORBIDDEN, 'stop': {'say': 'Finished.'}})
    assert project.exists('did-forbidden')
    assert 'no copy of fdd-hooks' in run.requests[0]
    assert 'stop' not in after


def test_the_terminal_ui_shows_a_warning_and_asks_the_person(project):
    project.rule('drastic', 'Reconsider.', kind='command', pattern='do drastic', action='ask')
    set_up(project, 'copilot')
    steps = {'warned of': {'shell': './do risky'}, 'asked about': {'shell': './do drastic'}}
    run, after = play(project.path, steps, screen_until='Reconsider.')
    assert 'gap.' in run.out
    assert 'asked about' not in after and not project.exists('did-drastic')
