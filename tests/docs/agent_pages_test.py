"""docs/agents.md and docs/script-hooks.md are true: the examples are run as they are printed."""

import json
import re

import pytest

from fdd_hooks import clients
from fdd_hooks.pits import config_file
from testing.agent import Agent
from testing.repo import PROJECT

AGENTS = (PROJECT / 'docs/agents.md').read_text()
SCRIPTS = (PROJECT / 'docs/script-hooks.md').read_text()


def follow(repo, title, client):
    section = SCRIPTS.split(f'\n## Example: {title}\n')[1].split('\n## ')[0]
    for name, content in re.findall(r'^`(\S+)`:\n\n```\w+\n(.*?)^```', section, re.M | re.S):
        repo.write(name, content, executable=content.startswith('#!'))
    repo.fdd('generate', '--agent', client)
    return Agent(repo, client, real=True)


@pytest.mark.slow
@pytest.mark.parametrize('client', clients.NAMES)
def test_pre_submit_sync(repo, client):
    agent = follow(repo, 'pre-submit sync', client)
    repo.write('src/old.py')
    repo.write('FILES.txt', 'src/old.py\n')
    repo.save()
    commit = 'git add -A && git commit -m change'
    assert agent.shell(commit).raw == {}

    (repo.path / 'src/old.py').rename(repo.path / 'src/new.py')
    assert agent.shell('git status').raw == {}
    reply = agent.shell(commit)
    assert reply.verdict == 'deny'

    repo.run('sh', '-c', reply.reason.split('`')[1])
    assert repo.read('FILES.txt') == 'src/new.py\n'
    assert agent.shell(commit).raw == {}


@pytest.mark.slow
@pytest.mark.parametrize('client', clients.NAMES)
def test_branch_safety(repo, client):
    agent = follow(repo, 'branch safety', client)
    repo.save()
    reply = agent.write('a.txt')
    assert reply.verdict == 'allow'
    assert reply.message == 'branch-safety: The agent is writing a.txt on main.'
    assert 'git switch -c' in agent.context_of(reply)
    assert agent.shell('ls').raw == {}

    repo.git('switch', '-c', 'topic')
    assert agent.write('a.txt').raw == {}


def test_every_key_and_event_is_documented():
    keys = {*config_file.HOOK_KEYS, *(f'when.{key}' for key in config_file.WHEN_KEYS)}
    assert [key for key in keys if f'`{key}`' not in SCRIPTS] == []
    assert [
        e for e in config_file.EVENTS.items() if '| `{}` | `{}` |'.format(*e) not in SCRIPTS
    ] == []


def test_the_versions_are_the_pinned_ones():
    pins = json.loads((PROJECT / 'testing/npm/package.json').read_text())['dependencies']
    pins['opencode-ai'] += f' and {pins["@opencode/cli"]}'
    packages = (
        '@anthropic-ai/claude-code',
        '@google/gemini-cli',
        '@openai/codex',
        'opencode-ai',
        '@github/copilot',
    )
    assert f'| Version tested | {" | ".join(pins[name] for name in packages)} |' in AGENTS
