"""A feature is one file and one name in the registry, and sees the steps that it declares."""

import os
import sys
import time

import pytest

from fdd_hooks.gates import agent as agent_gate
from fdd_hooks.gates.agent import features, judge, screen
from fdd_hooks.pits import rulebook
from fdd_hooks.repo import checkout
from testing.agent import Agent

pytestmark = pytest.mark.shortcut

MODULE = 'fdd_hooks.gates.agent.deploys'
FEATURE = """
from fdd_hooks.clients.event import AFTER_TOOL, BEFORE_TOOL
from fdd_hooks.gates.agent.screen import Watch

def watches(book):
    yield Watch(BEFORE_TOOL, ('program', {before!r}))
    yield Watch(AFTER_TOOL, ('program', {after!r}))

def before_call(hook):
    if hook.event.command in ('deploy', 'ship'):
        hook.decision.context.append('before')

def after_call(hook):
    if hook.event.command in ('deploy', 'ship'):
        hook.decision.context.append('after')
"""


@pytest.fixture
def declare(guarded, tmp_path, monkeypatch):
    monkeypatch.setattr(agent_gate, '__path__', [*agent_gate.__path__, str(tmp_path)])
    monkeypatch.setattr(features, 'NAMES', ('deploys', *features.NAMES))
    monkeypatch.setattr(sys, 'dont_write_bytecode', True)
    time.sleep(0.06)  # the cache does not trust a pit that was written in this clock tick

    def write(before, after):
        path = tmp_path / 'deploys.py'
        earlier = path.stat().st_mtime if path.exists() else 0
        path.write_text(FEATURE.format(before=before, after=after))
        os.utime(path, (earlier + 1, earlier + 1))
        sys.modules.pop(MODULE, None)

    yield write
    sys.modules.pop(MODULE, None)


def told(repo, line):
    agent = Agent(repo)
    return agent.shell(line).context, agent.finish().context


def test_a_feature_sees_what_it_declares_and_is_not_loaded_for_the_rest(guarded, declare):
    declare(before=('deploy',), after=('deploy',))
    assert told(guarded, 'deploy') == ('before', 'after')
    del sys.modules[MODULE]
    assert told(guarded, 'ls') == ('', '')
    assert MODULE not in sys.modules


@pytest.mark.parametrize(
    ('before', 'after', 'screened'),
    [
        (('deploy',), ('deploy', 'ship'), ('', 'after')),
        (('deploy', 'ship'), ('deploy',), ('before', '')),
    ],
)
def test_judging_all_shows_a_declaration_that_is_too_narrow(
    guarded, declare, monkeypatch, before, after, screened
):
    declare(before, after)
    assert told(guarded, 'ship') == screened
    monkeypatch.setenv('FDD_JUDGE_ALL', '1')
    assert told(guarded, 'ship') == ('before', 'after')


def test_an_edited_declaration_refreshes_the_cache(guarded, declare):
    declare(before=('deploy',), after=('deploy',))
    assert told(guarded, 'ship') == ('', '')
    declare(before=('ship',), after=('ship',))
    assert told(guarded, 'ship') == ('before', 'after')


def test_a_declaration_that_fails_hides_no_finding(guarded, monkeypatch):
    monkeypatch.setattr(judge, 'watches', lambda book: 1 / 0)
    assert Agent(guarded).shell('npm install').verdict == 'deny'
    assert 'ZeroDivisionError' in guarded.read('.git/fdd/crash.log')


def test_every_feature_declares_without_a_fault(guarded):
    guarded.rule('push', kind='command', pattern='^git push', unless_ran='^pytest')
    guarded.rule('check', kind='change', when_changed=['a.py'], must_run=['make check'])
    guarded.write('.fdd/config.yaml', 'hooks: [{name: a, command: "true", events: before-tool}]')
    assert not screen.Screen(rulebook.load(checkout.find(str(guarded.path)))).is_off


def test_judging_all_keeps_no_cache_and_leaves_no_pass(guarded, monkeypatch):
    monkeypatch.setenv('FDD_JUDGE_ALL', '1')
    Agent(guarded).shell('ls')
    assert not [*guarded.path.glob('.git/fdd/cache/*'), *guarded.path.glob('.git/fdd/idle/*')]
