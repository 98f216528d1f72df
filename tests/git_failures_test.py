"""Whichever git call fails, no verdict turns into a silent pass."""

import shutil

import pytest

from fdd_hooks.repo import git
from testing.agent import Agent
from testing.repo import FROZEN, Repo

REFUSAL = 'no-such-folder'  # git names it as it refuses to start there
LINES = [
    'rm migrations/1.sql',
    'rm -r web',
    'git rm -r migrations',
    'git ls-files migrations | xargs rm',
    'git checkout HEAD~2 -- .',
    'git switch main && git commit -m x',
    'echo TODO >>src/a.py',
    'rm .fdd/pits/frozen.md',
    'git -c core.hooksPath=x commit',
    'make deploy',
]
FAULTS = {
    'a protected file': 'echo changed >migrations/1.sql',
    'forbidden text': 'echo TODO >>src/a.py',
    'an unmet requirement': 'echo v2 >api.yaml',
    'a removed pit': 'rm .fdd/pits/todo.md && echo TODO >>src/a.py',
}


@pytest.fixture(scope='module')
def template(tmp_path_factory):
    """On a topic branch, with a spent ack that must not come back to life."""
    repo = Repo.create(tmp_path_factory.mktemp('template'))
    repo.write('migrations/1.sql', 'first')
    repo.save()
    repo.pit('frozen', FROZEN)
    repo.rule('locks', kind='protect', paths='**/*.lock', except_authors='bot')
    repo.rule('todo', kind='content', pattern='TODO', only_new=True)
    repo.rule('api', kind='change', when_changed='api.yaml', must_change='CHANGES')
    repo.rule('not-main', kind='branch', branches='main', gates='agent')
    repo.rule('tested', kind='command', pattern='^make deploy', unless_ran='^pytest')
    for name in ('migrations/1.sql', 'src/a.py', 'web/a.lock', 'api.yaml'):
        repo.write(name)
    assert repo.fdd('ack', 'frozen', '--reason', 'once', '--path', 'migrations/1.sql').code == 0
    repo.save()
    repo.git('switch', '-qc', 'topic')
    repo.save()
    return repo


@pytest.fixture
def project(template, tmp_path):
    return Repo(shutil.copytree(template.path, tmp_path.resolve() / 'my repo'))


def with_each_call_failing(monkeypatch, attempt):
    """What `attempt` gives with no failure, then with each distinct call failing whenever made."""
    real, calls, failing = git.argv, [], None

    def argv(folder, args):
        calls.append(args)
        return real(f'{folder}/{REFUSAL}' if args == failing else folder, args)

    monkeypatch.setattr(git, 'argv', argv)
    yield None, attempt()
    for failing in dict.fromkeys(calls):
        yield failing, attempt()


@pytest.mark.parametrize('line', LINES)
def test_before_a_call(project, monkeypatch, line):
    agent = Agent(project)
    for failing, reply in with_each_call_failing(monkeypatch, lambda: agent.shell(line)):
        assert reply.verdict != 'allow', failing


@pytest.mark.slow
@pytest.mark.parametrize('fault', FAULTS)
@pytest.mark.parametrize('gate', ['commit', 'ci'])
def test_at_commit_and_in_ci(project, monkeypatch, gate, fault):
    project.run('sh', '-c', FAULTS[fault])
    if gate == 'ci':
        project.save()
    attempt = project.in_ci if gate == 'ci' else project.at_commit
    for failing, result in with_each_call_failing(monkeypatch, attempt):
        assert result.code == 1 and 'unexpected' not in result.said, (failing, result.said)


@pytest.mark.slow
@pytest.mark.parametrize('fault', [*FAULTS, 'a left branch'])
def test_at_the_end_of_a_turn(project, monkeypatch, fault):
    agent = Agent(project)
    agent.send('prompt')
    left = 'git switch -c side && git rm migrations/1.sql && git commit -m x && git switch topic'
    project.run('sh', '-c', FAULTS.get(fault, left))
    for failing, reply in with_each_call_failing(monkeypatch, lambda: stop_afresh(agent)):
        assert reply.verdict == 'deny' or REFUSAL in reply.message, failing


def stop_afresh(agent):
    """Findings are said once, so each attempt gets the session's state as it was."""
    state, kept = agent.repo.path / '.git/fdd/sessions', agent.repo.path.parent / 'sessions'
    if not kept.exists():
        shutil.copytree(state, kept)
    shutil.rmtree(state)
    shutil.copytree(kept, state)
    return agent.send('stop')


@pytest.mark.slow
def test_at_the_start_of_a_turn(project, monkeypatch):
    def turn():
        agent = Agent(project)
        project.write('migrations/1.sql')
        prompt = agent.send('prompt')
        project.write('migrations/1.sql', 'changed')
        return prompt, agent.send('stop')

    for failing, (prompt, stop) in with_each_call_failing(monkeypatch, turn):
        assert stop.verdict == 'deny' or REFUSAL in prompt.message + stop.message, failing


@pytest.fixture(params=['another owner', 'a broken config', 'an offline treeless clone'])
def refused(request, project, monkeypatch, tmp_path):
    """A repository where git cannot answer, and some words of its reason."""
    if request.param == 'another owner':
        monkeypatch.setenv('GIT_TEST_ASSUME_DIFFERENT_OWNER', '1')
        return project, 'safe.directory'
    if request.param == 'a broken config':
        project.write('.git/config', '[core\n')
        return project, 'bad config'
    project.write('migrations/2.sql')
    project.save()
    project.git('config', 'uploadpack.allowFilter', 'true')
    clone = project.clone(tmp_path / 'clone', '--filter=tree:0')
    clone.git('remote', 'set-head', 'origin', 'main')
    shutil.rmtree(project.path)
    return clone, 'does not appear to be a git repository'


def test_where_git_refuses_only_covered_calls_are_stopped(refused):
    repo, reason = refused
    agent = Agent(repo)
    for reply in (agent.write('migrations/1.sql'), agent.shell('git switch x; rm migrations/1*')):
        assert reply.verdict == 'deny' and reason in reply.reason and reason in reply.message
    for reply in (agent.write('a.txt'), agent.write('migrations/9.sql'), agent.shell('rm src/*')):
        assert reply.verdict == 'allow'


def test_the_person_hears_of_a_refusal_at_the_prompt(project):
    project.write('.git/config', '[core\n')
    message = Agent(project).send('prompt').message
    assert 'end-of-turn check is off' in message and 'bad config' in message
