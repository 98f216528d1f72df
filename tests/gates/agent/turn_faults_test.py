"""A fault of ours in one part of a turn's check drops no other finding."""

import pytest

from fdd_hooks import kinds
from fdd_hooks.gates.agent.turn import blame, gaps, left_branches, lifts, snapshot
from fdd_hooks.pits import removed_rules
from fdd_hooks.repo import messages
from fdd_hooks.reports import wording
from testing.agent import Agent
from testing.repo import Repo


def fail(*_, **__):
    raise KeyError('planted')


@pytest.mark.parametrize(
    ('owner', 'name', 'part'),
    [
        (snapshot.Since, 'ignored_changes', 'the files that git ignores'),
        (snapshot.Since, 'losses', 'the uncommitted work that is gone'),
        (messages, 'of_commits', 'the commit messages'),
        (removed_rules, 'since', 'the rules that it removed'),
        (left_branches.LeftBranch, 'changes', 'the branch side'),
        (left_branches, 'find', 'its commits'),
        (lifts, 'was_lifted', 'whether an order rule was lifted'),
        (blame, 'is_anothers', 'what may excuse a finding of frozen'),
        (blame, 'remember_drafts', 'what the agent may undo'),
        (blame, 'allow_undoing', 'what may be undone'),
        (gaps, 'report', 'whether all was seen'),
        (wording, 'advice', 'its advice'),
    ],
)
def test_the_part_is_named_and_the_rest_stands(guarded, monkeypatch, owner, name, part):
    guarded.rule('no-wip', kind='commit-message', pattern='^WIP')
    guarded.rule('first', kind='protect', paths='web/**', unless_ran='backup')
    guarded.save()
    agent = Agent(guarded)
    agent.send('prompt')
    for branch in ('side', 'topic'):
        guarded.git('switch', '-qc', branch, 'main')
        guarded.write(f'{branch}.txt')
        guarded.save()
    guarded.write('migrations/1.sql', 'changed')
    guarded.write('web/a.js', 'changed')
    monkeypatch.setattr(owner, name, fail)
    reply = agent.send('stop')
    assert 'migrations/1.sql: updated' in reply.reason
    assert f'could not judge {part}' in reply.message and 'fdd check' in reply.message


def test_a_broken_checkout_does_not_drop_another(guarded, tmp_path):
    guarded.git('worktree', 'add', '-q', str(tmp_path / 'other'))
    other = Repo((tmp_path / 'other').resolve())
    agent = Agent(guarded)
    agent.send('prompt')
    agent.write(f'{other.path}/new.txt')
    guarded.write('migrations/1.sql', 'changed')
    guarded.write('.git/worktrees/other/index', 'damaged')
    reply = agent.send('stop')
    assert 'migrations/1.sql: updated' in reply.reason
    assert f'in {other.path} could not judge' in reply.message


@pytest.mark.parametrize('method', ['judges_turns', 'needs_of'])
def test_a_fault_in_choosing_one_pit_leaves_the_others(guarded, monkeypatch, method):
    guarded.rule('duty', kind='change', when_changed='src/**', must_change='CHANGES')
    guarded.save()
    agent = Agent(guarded)
    agent.send('prompt')
    guarded.write('migrations/1.sql', 'changed')
    monkeypatch.setattr(type(kinds.get('change')), method, lambda *_: {}['missing'])
    reply = agent.send('stop')
    assert 'migrations/1.sql' in reply.reason and 'the pit duty' in reply.message
