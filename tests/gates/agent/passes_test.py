"""The launcher skips the hook after a call only where that hook would have done nothing."""

import json
import random
import time

import pytest

from testing.agent import Agent
from testing.repo import Repo

pytestmark = pytest.mark.shortcut
SPY = '#!/bin/sh\ncat >>"$0.payloads"\n'


def set_up(repo):
    repo.rule('push', kind='command', pattern='^git push', unless_ran='^pytest')
    repo.rule('note', body='Cents.', kind='ai-context', when_touching=['billing/**'])
    repo.rule('read', kind='protect', paths=['db/**'], unless_read=['docs/db.md'])
    repo.rule('required', kind='change', when_changed=['a.py'], must_run=['make check'])
    for path in ('a.py', 'billing/b.py', 'db/c.sql', 'docs/db.md'):
        repo.write(path)
    assert repo.fdd('generate', '--agent', 'claude', '--agent', 'codex').code == 0
    repo.save()
    return repo


@pytest.fixture
def project(repo):
    return set_up(repo)


def is_skipped(agent, send=None):
    """Send the event after the call through the launcher, to a stand-in for Python."""
    repo = agent.repo
    repo.write('.git/spy', SPY, executable=True)
    repo.write('.git/fdd/pinned', f'{repo.path}/.git/spy\n{repo.path}/.git/spy\n.\n')
    repo.write('.git/spy.payloads', '')
    agent.real = True
    assert (send or agent.finish)().raw == {}
    agent.real = False
    received = repo.read('.git/spy.payloads')
    assert not received or json.loads(received)['hook_event_name'].startswith('PostToolUse')
    return not received


@pytest.mark.parametrize('client', ['claude', 'codex'])
def test_a_pass_is_honoured_once(project, client):
    agent = Agent(project, client)
    agent.shell('ls')
    agent._on_codex_record = lambda code: {}
    assert is_skipped(agent)
    assert not is_skipped(agent)


def test_only_calls_with_no_work_are_skipped(project):
    agent = Agent(project)
    for line in ('ls', 'cat a.py', 'echo x >a.py', 'python x.py', 'make docs'):
        agent.shell(line)
        assert is_skipped(agent), line
    with_work = ('pytest -q', 'make check', 'cat docs/db.md', 'grep -r x .', 'rm a.py')
    for line in (*with_work, 'echo x >.fdd/pits/new.md', 'git switch -c other'):
        agent.shell(line)
        assert not is_skipped(agent), line


def test_a_pass_is_for_one_call_of_one_session(project):
    agent, other = Agent(project), Agent(project, session='s2')
    agent.extra['tool_use_id'] = 'toolu_1'
    agent.shell('ls')
    other.extra, other.last_call = dict(agent.extra), agent.last_call
    assert not is_skipped(other)
    agent.extra['tool_use_id'] = 'toolu_11'
    assert not is_skipped(agent, lambda: agent.finish(output='"tool_use_id": "toolu_1"'))
    agent.extra['tool_use_id'] = 'toolu_1'
    assert is_skipped(agent)


def test_an_id_that_comes_again_loses_its_pass(project):
    agent = Agent(project)
    agent.extra['tool_use_id'] = 'same'
    agent.shell('ls')
    agent.shell('pytest')
    assert not is_skipped(agent)


def test_a_run_beside_an_edit_takes_its_pass(project):
    editor, runner = Agent(project), Agent(project)
    editor.extra['tool_use_id'], runner.extra['tool_use_id'] = 'edit', 'run'
    editor.edit('a.py')
    runner.shell('pytest')
    runner.finish()
    assert not is_skipped(editor)


def test_a_held_note_and_a_script_hook_are_work(project):
    agent = Agent(project)
    project.rule('ask', kind='protect', paths=['billing/**'], action='ask')
    assert agent.edit('billing/b.py').verdict == 'ask'
    assert not is_skipped(agent)
    assert 'Cents.' in agent.finish().context
    script = '{name: a, command: "true", events: [tool.call.after]}'
    project.write('.fdd/config.yaml', f'hooks: [{script}]\n')
    agent.shell('ls')
    assert not is_skipped(agent)


@pytest.mark.parametrize('is_rewritten', [False, True])
def test_a_skipped_edit_answers_for_its_own_change_only(project, is_rewritten):
    project.rule('todo', kind='content', pattern='TODO', action='warn')
    project.rule('fixme', kind='content', pattern='FIXME')
    project.write('b.py', 'x\n')
    project.save()
    editor, other = Agent(project), Agent(project, session='s2')
    other.send('prompt')
    editor.send('prompt')
    editor.write('b.py', 'y\n')
    project.write('b.py', 'FIXME\n')
    assert is_skipped(editor)
    if is_rewritten:
        time.sleep(0.02)  # past the file system's clock tick
        project.write('b.py', 'FIXME too\n')
    assert other.send('stop').verdict == ('deny' if is_rewritten else 'allow')


STEPS = [
    *(
        ('shell', line, None)
        for line in ('ls', 'pytest', 'pytest | tail', 'make check', 'cat a.py')
    ),
    *(('shell', line, None) for line in ('git push', 'git push', 'grep -r text .')),
    ('shell', 'echo more >>a.py', 'a.py'),
    *(('read', path, None) for path in ('docs/db.md', 'a.py')),
    *(('write', path, path) for path in ('a.py', 'billing/b.py', 'db/c.sql')),
]


def play(repo, seed, finish):
    chance, agent, replies = random.Random(seed), Agent(repo), []
    agent.send('prompt')
    for number in range(30):
        tool, argument, written = chance.choice(STEPS)
        replies.append(getattr(agent, tool)(argument).raw)
        if replies[-1].get('hookSpecificOutput', {}).get('permissionDecision') != 'deny':
            if written:
                repo.write(written, f'text {number}\n')
            replies.append(finish(agent, succeeds=chance.random() < 0.8, output='billing/b.py:x'))
    return [*replies, agent.send('stop').raw]


@pytest.mark.parametrize('seed', range(4))
def test_skipping_changes_no_reply(tmp_path, monkeypatch, seed):
    skips = []

    def through_launcher(agent, **result):
        skips.append(is_skipped(agent, lambda: agent.finish(**result)))
        return {} if skips[-1] else agent.finish(**result).raw

    quick = play(set_up(Repo.create(tmp_path / 'quick')), seed, through_launcher)
    monkeypatch.setenv('FDD_JUDGE_ALL', '1')
    repo = set_up(Repo.create(tmp_path / 'plain'))
    assert quick == play(repo, seed, lambda agent, **result: agent.finish(**result).raw)
    assert set(skips) == {False, True}
