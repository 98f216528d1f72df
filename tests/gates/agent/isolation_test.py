"""No feature is switched off by another's fault, nor by another checkout's list."""

import pytest

from fdd_hooks.gates.agent import judge, log
from testing.agent import Agent
from testing.repo import Repo


def crash(hook):
    raise RuntimeError('a bug')


def test_the_self_guard_outlives_a_fault_of_the_judge(guarded, monkeypatch):
    monkeypatch.setattr(judge, 'before_call', crash)
    reply = Agent(guarded).shell('npm install && git commit --no-verify')
    assert reply.verdict == 'ask'
    assert 'could not check this step in full' in reply.message


def test_a_run_counts_despite_a_fault_before_the_reply(repo, monkeypatch):
    repo.rule('slow', kind='command', runs=['pytest'], action='warn')
    repo.rule('push', kind='command', runs=['git push'], unless_ran='^pytest')
    repo.save()
    monkeypatch.setattr(log, 'before_reply', crash)
    agent = Agent(repo)
    assert 'could not check this step' in agent.shell('pytest').message
    agent.finish()
    assert agent.shell('git push').verdict == 'allow'


@pytest.mark.parametrize(
    ('precondition', 'line'),
    [({'unless_ran': '^pytest'}, 'pytest'), ({'unless_read': ['a']}, 'cat a')],
)
def test_an_order_rule_that_only_a_worktree_has_can_be_met(repo, tmp_path, precondition, line):
    repo.rule(kind='command', runs=['npm install'])
    repo.write('a')
    repo.save()
    other = Repo(tmp_path / 'other')
    repo.git('worktree', 'add', '-q', str(other.path))
    other.rule(kind='command', runs=['git push'], **precondition)
    other.save()
    agent = Agent(repo)
    assert agent.shell(f'cd {other.path} && git push').verdict == 'deny'
    agent.shell(f'cd {other.path} && {line}')
    agent.finish()
    assert agent.shell(f'cd {other.path} && git push').verdict == 'allow'


def test_a_submodules_pits_hold_when_the_folder_around_it_is_removed(guarded, tmp_path):
    library = Repo.create(tmp_path / 'library')
    library.write('schema.sql')
    library.rule('kept', kind='protect', paths=['schema.sql'], permissions={'delete': 'deny'})
    library.save()
    add = ('submodule', 'add', '-q', library.path.as_uri(), 'third-party/library')
    guarded.git('-c', 'protocol.file.allow=always', *add)
    guarded.save()
    assert 'fdd blocked: kept' in Agent(guarded).shell('rm -r third-party').reason
