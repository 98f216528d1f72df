"""Removing `.claude/settings.local.json`, before `git-safety` and the self-guard."""

import json

import pytest

from fdd_hooks.clients.local_files import PATH
from testing.agent import Agent

pytestmark = pytest.mark.slow

THEIRS = {'hooks': [{'type': 'command', 'command': 'say done'}]}


@pytest.fixture
def spotless(repo):
    assert repo.fdd('generate', '--agent', 'claude').code == 0
    assert repo.fdd('pack', 'add', 'git-safety').code == 0
    repo.write('web/app.js')
    repo.save()
    assert repo.exists(PATH)
    return repo


def test_our_copies_may_go_and_come_back(spotless):
    agent = Agent(spotless)
    for line in ('git clean -fdx', 'git clean -fdX', f'rm {PATH}'):
        assert agent.shell(line).verdict == 'allow', line
    for line in ('rm -r .claude', f'echo {{}} > {PATH}'):
        assert agent.shell(line).verdict != 'allow', line
    spotless.git('clean', '-fdx')
    agent.send('prompt')
    assert spotless.exists(PATH)


@pytest.mark.parametrize(
    'change',
    [
        lambda settings: settings.update(permissions={'allow': ['Bash(ls)']}),
        lambda settings: settings['hooks']['Stop'].append(THEIRS),
        lambda settings: settings['hooks']['Stop'][0]['hooks'].extend(THEIRS['hooks']),
    ],
)
def test_the_persons_own_settings_are_work(spotless, change):
    settings = json.loads(spotless.read(PATH))
    change(settings)
    spotless.write(PATH, json.dumps(settings))
    assert f'would lose the ignored {PATH}' in Agent(spotless).shell('git clean -fdx').reason


def test_a_session_from_a_subfolder_has_no_other_hooks(spotless, monkeypatch):
    start = {'CLAUDE_PROJECT_DIR': str(spotless.path / 'web')}
    monkeypatch.setattr(Agent, '_root_variable', lambda _agent: start)
    assert f'changes our hooks in {PATH}' in Agent(spotless).shell('git clean -fdx').reason
