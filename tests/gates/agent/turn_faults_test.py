"""A fault of ours in one part of a turn's check drops no other finding."""

import pytest

from fdd_hooks import kinds
from fdd_hooks.gates.agent.order import turn_end
from fdd_hooks.gates.agent.snapshots import left_branches
from fdd_hooks.gates.agent.snapshots.since import Since
from fdd_hooks.gates.agent.turn import blame, gaps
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
        (Since, 'ignored_changes', 'the files that git ignores'),
        (Since, 'losses', 'the uncommitted work that is gone'),
        (messages, 'of_commits', 'the commit messages'),
        (removed_rules, 'since', 'the rules that it removed'),
        (left_branches.LeftBranch, 'changes', 'the branch side'),
        (left_branches, 'find', 'its commits'),
        (turn_end, 'unanswered', 'what was run and read first'),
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


@pytest.mark.parametrize('question', ['judges_turns', 'needs'])
@pytest.mark.parametrize('faulty', ['change', 'protect'])
def test_a_fault_in_choosing_one_pit_leaves_the_others(guarded, monkeypatch, faulty, question):
    guarded.rule('changelog', kind='change', when_changed='src/**', must_change='CHANGES')
    guarded.save()
    needs = kinds.needs

    def faulty_needs(triggers):
        return fail() if any(each.kind == faulty for each in triggers) else needs(triggers)

    agent = Agent(guarded)
    agent.send('start')
    if question == 'needs':
        monkeypatch.setattr(kinds, 'needs', faulty_needs)
    else:
        monkeypatch.setattr(kinds.get(faulty), 'judges_turns', fail)
    agent.send('prompt')
    guarded.write('migrations/1.sql', 'changed')
    guarded.write('src/a.py', 'changed')
    reply = agent.send('stop')
    if faulty == 'change':
        assert 'migrations/1.sql' in reply.reason and 'the pit changelog' in reply.message
    else:
        assert 'CHANGES' in reply.reason and 'the pit frozen' in reply.message
