"""A bug of ours in one pit switches off no other pit, and is named wherever it happens."""

import pytest

from fdd_hooks import engine, kinds
from fdd_hooks.gates.agent.predict.effects import PredictedEffects
from fdd_hooks.pits import acks
from fdd_hooks.repo import git, messages
from testing.agent import Agent

FAULTY = '.fdd/pits/faulty.md'
SOUND = 'a.py:2: SOUND'


@pytest.fixture
def project(repo):
    repo.write('a.py')
    repo.save()
    repo.rule('faulty', kind='content', pattern='FAULTY')
    repo.rule('sound', kind='content', pattern='SOUND')
    repo.save()
    repo.git('switch', '-qc', 'topic')
    return repo


def fail_for_one_pit(monkeypatch, owner, name, error=None):
    real = getattr(owner, name)

    def failing(first, *others):
        subjects = first if isinstance(first, list) else [getattr(first, 'trigger', first)]
        if any(subject.pit.id == 'faulty' for subject in subjects):
            raise error or KeyError('planted')
        return real(first, *others)

    monkeypatch.setattr(owner, name, failing)


def before_a_call(repo):
    reply = Agent(repo).write('a.py', 'FAULTY\nSOUND\n')
    return reply.verdict == 'deny', reply.reason + reply.message


def at_the_end_of_a_turn(repo):
    agent = Agent(repo)
    prompt = agent.send('prompt')
    repo.write('a.py', 'FAULTY\nSOUND\n')
    reply = agent.send('stop')
    return reply.verdict == 'deny', prompt.message + reply.reason + reply.message


def by_a_verb(run):
    def attempt(repo):
        repo.write('a.py', 'FAULTY\nSOUND\n')
        result = run(repo)
        return result.code == 1, result.said

    return attempt


GATES = {
    'call': before_a_call,
    'turn': at_the_end_of_a_turn,
    'commit': by_a_verb(lambda repo: repo.at_commit()),
    'ci': by_a_verb(lambda repo: repo.save() and repo.in_ci()),
    'check': by_a_verb(lambda repo: repo.fdd('check')),
}


@pytest.mark.parametrize('gate', GATES)
@pytest.mark.parametrize('step', ['judge', 'read_ahead', 'prefilter', 'validate', '_is_exempt'])
def test_the_other_pits_still_hold(project, monkeypatch, gate, step):
    fail_for_one_pit(monkeypatch, engine if step == '_is_exempt' else kinds.get('content'), step)
    is_stopped, said = GATES[gate](project)
    assert is_stopped and SOUND in said
    assert FAULTY in said and "KeyError: 'planted'" in said and 'Please report it' in said
    assert 'Traceback' not in said and 'Traceback' in project.read('.git/fdd/crash.log')


@pytest.mark.parametrize('gate', GATES)
def test_acks_that_cannot_be_read_excuse_nothing(project, monkeypatch, gate):
    assert project.fdd('ack', 'sound', '--reason', 'once', '--path', 'a.py').code == 0
    monkeypatch.setattr(acks, 'in_force', lambda *_: 1 / 0)
    is_stopped, said = GATES[gate](project)
    assert is_stopped and SOUND in said and 'its acks could not be applied' in said


def test_git_failing_for_one_pit_at_the_end_of_a_turn(project, monkeypatch):
    fail_for_one_pit(monkeypatch, kinds.get('content'), 'judge', git.GitError('git log failed'))
    is_stopped, said = at_the_end_of_a_turn(project)
    assert is_stopped and SOUND in said and 'git log failed' in said


def test_a_failing_reader_costs_only_the_pits_that_need_it(project, monkeypatch):
    project.rule('faulty', kind='commit-message', must_match='.')
    monkeypatch.setattr(messages, 'of_commits', lambda *_: 1 / 0)
    is_stopped, said = GATES['ci'](project)
    assert is_stopped and SOUND in said and FAULTY in said
    assert 'ZeroDivisionError' in project.read('.git/fdd/crash.log')


def test_validate_goes_on_with_the_other_pits(project, monkeypatch):
    for name in ('faulty', 'sound'):
        project.rule(name, kind='external', tool='scripts', ref='package.json#scripts.lint')
    fail_for_one_pit(monkeypatch, kinds.get('external'), 'judge')
    said = project.fdd('validate').said
    assert 'planted' in said and 'package.json' in said


def test_a_failing_prefilter_hides_no_finding(project, monkeypatch):
    monkeypatch.setattr(PredictedEffects, 'field', lambda *_: 1 / 0)
    is_stopped, said = before_a_call(project)
    assert is_stopped and SOUND in said


def test_alone_it_asks_before_a_call_and_refuses_a_commit_until_acked(project, monkeypatch):
    fail_for_one_pit(monkeypatch, kinds.get('content'), 'judge')
    assert Agent(project).write('a.py', 'FAULTY\n').verdict == 'ask'
    project.write('a.py', 'harmless\n')
    refusal = project.at_commit()
    assert refusal.code == 1 and 'fdd ack faulty --reason' in refusal.said
    assert project.fdd('ack', 'faulty', '--reason', 'a bug').code == 0
    assert project.at_commit().code == 0


def test_a_failing_note_stops_nothing(repo, monkeypatch):
    repo.rule('faulty', kind='ai-context', when_touching='*.py', context='Mind this.')
    fail_for_one_pit(monkeypatch, kinds.get('ai-context'), 'judge')
    reply = Agent(repo).write('a.py')
    assert reply.verdict == 'allow' and 'planted' in reply.message


def test_backtest_goes_on_with_the_other_pits(project, monkeypatch):
    project.write('a.py', 'FAULTY\nSOUND\n')
    project.save()
    fail_for_one_pit(monkeypatch, kinds.get('content'), 'judge')
    said = project.fdd('backtest').said
    assert SOUND in said and 'planted' in said
