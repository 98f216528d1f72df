"""The end of a turn sees what no diff shows, and blames a session only for its own work."""

import os
import random
import shutil
import stat

import pytest

from fdd_hooks.gates.agent.predict import guarded as folders
from fdd_hooks.gates.agent.snapshots import file_states
from testing.agent import Agent


def started(repo, session='s1'):
    agent = Agent(repo, session=session)
    agent.send('start')
    agent.send('prompt')
    return agent


def sh(repo, line):
    result = repo.run('sh', '-c', line)
    assert result.code == 0, result.said


def state_files(repo):
    return [path for path in repo.path.glob('.git/fdd/sessions/**/*') if path.is_file()]


@pytest.fixture
def topic(guarded):
    guarded.rule('todo', kind='content', pattern='TODO')
    guarded.save()
    guarded.git('switch', '-qc', 'topic')
    return guarded


@pytest.mark.parametrize(
    ('path', 'script', 'said'),
    [
        ('migrations/2.sql', 'rm migrations/2.sql', 'deleted'),
        ('migrations/2.sql', 'git clean -fdq', 'deleted'),
        ('migrations/2.sql', 'git stash -uq', 'deleted'),
        ('migrations/1.sql', 'git checkout -q migrations', 'updated'),
        ('migrations/1.sql', 'git reset -q --hard', 'updated'),
    ],
)
def test_a_script_that_drops_the_persons_uncommitted_work(topic, path, script, said):
    topic.write(path, 'by the person')
    agent = started(topic)
    sh(topic, script)
    assert f'{path}: {said}' in agent.send('stop').reason


def test_a_removal_that_was_let_through_is_not_sent_back(topic):
    topic.write('migrations/2.sql', 'a draft')
    agent = started(topic)
    assert agent.shell('rm migrations/2.sql').verdict == 'allow'
    sh(topic, 'rm migrations/2.sql')
    assert agent.send('stop').raw == {}


@pytest.mark.parametrize('path', ['migrations/1.sql', 'migrations/2.sql'])
def test_the_agent_may_drop_its_own_work_in_a_later_turn(topic, path):
    agent = started(topic)
    topic.write(path, 'by a script')
    agent.send('stop')
    agent.send('prompt')
    sh(topic, 'git reset -q --hard && git clean -fdq')
    assert agent.send('stop').raw == {}


def test_aborting_a_merge_loses_nothing(topic):
    topic.write('migrations/1.sql', 'by a teammate')
    topic.save()
    sh(topic, 'git switch -q main && git merge -q --no-ff --no-commit topic')
    agent = started(topic)
    topic.git('merge', '--abort')
    assert agent.send('stop').raw == {}


@pytest.mark.parametrize(
    ('afterwards', 'is_reported'),
    [
        ('git switch -q topic', True),
        ('git switch -q main', True),
        ('git switch -q topic && git merge -q --squash side', True),
        ('git switch -q topic && git branch -qD side', False),
        ('git revert --no-edit HEAD && git switch -q topic', False),
        ('git reset -q --hard HEAD^ && git switch -q topic', False),
    ],
)
def test_a_commit_on_a_branch_that_the_turn_has_left(topic, afterwards, is_reported):
    agent = started(topic)
    topic.git('switch', '-qc', 'side')
    topic.write('migrations/1.sql', 'changed')
    topic.write('src/a.py', 'TODO\n')
    topic.save()
    sh(topic, afterwards)
    reason = agent.send('stop').reason
    assert ('migrations/1.sql: updated, on the branch side' in reason) is is_reported
    assert ('src/a.py:1' in reason) is is_reported


def test_a_left_branch_answers_for_its_name_and_its_messages(topic):
    topic.rule('not-main', kind='branch', branches='main')
    topic.rule('no-wip', kind='commit-message', pattern='^WIP')
    agent = started(topic)
    sh(topic, 'git switch -q main && echo x >web/a.js && git commit -qam WIP && git switch -q -')
    reason = agent.send('stop').reason
    assert 'web/a.js: on main' in reason and '"WIP"' in reason


def test_the_persons_work_may_be_committed_on_another_branch(topic):
    topic.write('migrations/1.sql', 'by the person')
    topic.write('src/b.py', 'TODO by the person\n')
    agent = started(topic)
    sh(topic, 'git switch -qc side && git add -A && git commit -qm x && git switch -q topic')
    assert agent.send('stop').raw == {}


@pytest.mark.slow
@pytest.mark.parametrize('path', ['src/a.py', 'src/untracked.py'])
def test_new_text_in_a_large_uncommitted_file(topic, path):
    old = 'TODO by the person\n' + ''.join(f'line {n:44}\n' for n in range(50_000))
    topic.write(path, old)
    agent = started(topic)
    topic.write(path, f'{old}TODO by the agent\n')
    reason = agent.send('stop').reason
    assert f'{path}:50002' in reason and f'{path}:1:' not in reason


def test_past_the_budget_for_copies_the_person_is_told(topic, monkeypatch):
    monkeypatch.setattr(file_states, '_ALL_TEXT', 1000)
    topic.write('large.txt', 'line\n' * 1000)
    topic.write('small.txt')
    agent = started(topic)
    sh(topic, 'echo TODO | tee -a large.txt small.txt')
    reply = agent.send('stop')
    assert 'small.txt:2' in reply.reason and 'large.txt was not judged' in reply.message


@pytest.mark.parametrize('is_finished', [True, False])
def test_another_sessions_edit_is_its_own_to_answer_for(topic, is_finished):
    topic.rule(kind='change', when_changed='src/**', must_change='CHANGES')
    topic.save()
    reader, writer = started(topic, 'a'), started(topic, 'b')
    reader.read('src/a.py')
    for content in ('one\n', 'two\n'):
        writer.write('src/a.py', content)
        topic.write('src/a.py', content)
        if is_finished:
            writer.finish()
    assert reader.send('stop').raw == {}
    assert 'CHANGES' in writer.send('stop').reason


@pytest.mark.parametrize('script_comes', ['before', 'after'])
def test_another_sessions_edit_does_not_excuse_a_script(topic, script_comes):
    agent, other = started(topic, 'a'), Agent(topic, session='b')
    if script_comes == 'before':
        sh(topic, 'echo TODO >>src/a.py')
    other.edit('src/a.py')
    sh(topic, 'sed -i s/text/new/ src/a.py')
    other.finish()
    if script_comes == 'after':
        sh(topic, 'sleep 0.02; echo TODO >>src/a.py')
    assert 'src/a.py:2' in agent.send('stop').reason


def test_another_sessions_denied_edit_excuses_nothing(topic):
    agent = started(topic, 'a')
    assert Agent(topic, session='b').write('migrations/1.sql').verdict == 'deny'
    topic.write('migrations/1.sql', 'by a script')
    assert agent.send('stop').verdict == 'deny'


@pytest.mark.parametrize('afterwards', ['nothing', 'it fails', 'its turn ends'])
@pytest.mark.parametrize('call', ['write', 'edit', 'shell'])
def test_another_sessions_rejected_edit_excuses_nothing(topic, call, afterwards):
    agent, other = started(topic, 'a'), started(topic, 'b')
    target = 'sed -i s/a/b/ src/a.py' if call == 'shell' else 'src/a.py'
    assert getattr(other, call)(target).verdict == 'allow'
    if afterwards == 'its turn ends':
        other.send('stop')
    topic.write('src/a.py', 'TODO by a script\n')
    if afterwards == 'it fails' and call != 'shell':
        other.finish(succeeds=False)
    assert 'src/a.py:1' in agent.send('stop').reason


def test_a_rejected_edit_excuses_no_commit_on_a_left_branch(topic):
    agent = started(topic, 'a')
    Agent(topic, session='b').edit('src/a.py')
    sh(topic, 'git switch -qc side && echo TODO >src/a.py && git commit -qam x && git switch -q -')
    assert 'src/a.py:1' in agent.send('stop').reason


def test_a_rejected_edit_takes_no_blame_from_one_that_ran(topic):
    topic.rule(kind='change', when_changed='src/**', must_change='CHANGES')
    agent, other = started(topic, 'a'), started(topic, 'b')
    agent.write('src/a.py', 'rejected\n')
    other.write('src/a.py', 'accepted\n')
    topic.write('src/a.py', 'accepted\n')
    other.finish()
    other.write('src/a.py', 'rejected too\n')
    assert agent.send('stop').raw == {}


def test_a_script_may_not_do_what_the_person_refused(topic):
    topic.rule(kind='protect', paths='web/**', action='ask')
    agent = started(topic)
    assert agent.edit('web/a.js').verdict == 'ask'
    topic.write('web/a.js', 'by a script')
    assert 'web/a.js: updated' in agent.send('stop').reason


@pytest.mark.parametrize('own_command', ['none', 'before', 'meanwhile', 'before its turn'])
def test_another_sessions_script_is_its_own_unless_one_of_ours_may_have_done_it(topic, own_command):
    agent, other = started(topic, 'a'), started(topic, 'b')
    if own_command != 'none':
        agent.shell('./mine')
    if own_command.startswith('before'):
        agent.finish()
    if own_command == 'before its turn':
        other.send('prompt')
    other.shell('./theirs')
    sh(topic, 'sleep 0.03; echo x >migrations/1.sql')
    other.finish()
    if own_command == 'meanwhile':
        agent.finish()
    assert other.send('stop').verdict == 'deny'
    is_excused = own_command in ('none', 'before')
    assert (agent.send('stop').verdict == 'allow') is is_excused


def test_a_generator_may_change_its_output_alone(repo):
    header = '// Code generated by protoc-gen-go. DO NOT EDIT.\n'
    repo.write('.fdd/config.yaml', '')
    repo.write('api/api.pb.go', f'{header}package api\n')
    repo.save()
    assert repo.fdd('suggest', '--write').code == 0
    repo.save()
    agent = started(repo)
    assert agent.edit('api/api.pb.go', 'package api', 'package b').verdict == 'deny'
    assert agent.shell('make generate').verdict == 'allow'
    repo.write('api/api.pb.go', f'{header}package api // v2\n')
    assert agent.send('stop').raw == {}


def test_an_ignored_file_that_comes_into_view_is_not_new(repo, monkeypatch):
    monkeypatch.setattr(folders, 'MAX_IGNORED_FILES', 20)
    repo.rule(kind='protect', paths='data/**')
    repo.write('.gitignore', 'data/\n*.log\n')
    for name in ('app.log', *(f'data/{number}' for number in range(30))):
        repo.write(name)
    repo.save()
    agent = started(repo)
    sh(repo, 'rm app.log')
    assert agent.send('stop').raw == {}


def test_an_ignored_file_is_not_new_because_its_pit_is(topic):
    topic.write('.gitignore', 'data/\n')
    topic.write('data/old')
    agent = started(topic)
    topic.rule(kind='protect', paths='data/**')
    topic.write('data/new')
    reason = agent.send('stop').reason
    assert 'data/new: created' in reason and 'data/old' not in reason


@pytest.mark.parametrize('required', ['git diff --exit-code', 'git diff --exit-code "$PWD"'])
def test_recorded_runs_hold_no_copies(topic, required):
    topic.rule(kind='change', when_changed='src/**', must_run=required)
    for number in range(4):
        topic.write(f'notes/{number}.txt', random.Random(number).randbytes(50_000).hex())
    agent = started(topic)
    at_the_start = sum(path.stat().st_size for path in state_files(topic))
    for number in range(12):
        agent.shell(f'git log HEAD~{number}')
        agent.finish()
    assert sum(path.stat().st_size for path in state_files(topic)) < at_the_start + 5000


@pytest.mark.slow
def test_only_the_latest_idle_sessions_keep_their_copies(topic):
    for number in range(7):
        started(topic, str(number)).send('stop')
    assert len(list(topic.path.glob('.git/fdd/sessions/*/snapshot/*'))) == 4


def test_only_the_owner_can_read_our_copy(topic):
    topic.write('secret.txt')
    (topic.path / 'secret.txt').chmod(0o600)
    started(topic)
    assert {stat.S_IMODE(path.stat().st_mode) for path in state_files(topic)} == {0o600}


def test_the_person_is_told_when_no_state_can_be_saved(topic):
    topic.write('.git/fdd/sessions', 'not a folder, which stops root too')
    agent = Agent(topic)
    assert 'end-of-turn check is off' in agent.send('prompt').message
    assert agent.write('migrations/1.sql').verdict == 'deny'
    assert 'end-of-turn check was off' in agent.send('stop').message


@pytest.mark.parametrize('damage', ['rm -r .git/fdd', 'truncate -s9 .git/fdd/sessions/*/snap*/*'])
def test_the_person_is_told_when_the_state_vanishes(topic, damage):
    agent = started(topic)
    sh(topic, damage)
    assert 'end-of-turn check was off' in agent.send('stop').message
    agent.send('prompt')
    assert agent.send('stop').raw == {}


def test_a_first_pit_in_mid_turn_raises_no_alarm(repo):
    repo.write('.fdd/config.yaml', '')
    agent = started(repo)
    repo.rule(kind='content', pattern='TODO')
    assert agent.send('stop').raw == {}


def test_no_hook_takes_the_index_lock(topic):
    """Git writes the index only under that lock, and does so when a file's date is stale."""
    index = topic.path / '.git/index'
    shutil.copy(index, topic.path.parent / 'index')
    os.utime(topic.path / 'migrations/1.sql', (1, 1))
    agent = started(topic)
    agent.shell('git diff --name-only | xargs rm; git reset --hard')
    assert agent.send('stop').raw == {}
    assert topic.in_ci().code == topic.fdd('check').code == 0
    assert index.read_bytes() == (topic.path.parent / 'index').read_bytes()
