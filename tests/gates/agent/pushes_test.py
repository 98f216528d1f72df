"""Where no git hook of ours runs, an agent's push is judged first."""

import pytest

from testing.agent import Agent
from testing.repo import FROZEN, Repo

EDIT = 'Add a new migration instead.'
SPLIT = 'push in a call of its own'


@pytest.fixture
def clone(repo, tmp_path):
    """A fresh clone on a branch of its own, so with no git hook."""
    repo.write('migrations/1.sql', 'one\n')
    repo.write('old.py', 'breakpoint()\n')
    repo.pit('frozen', FROZEN)
    repo.rule('debug', 'Take it out.', kind='content', pattern='breakpoint')
    repo.rule('subject', 'Say what it does.', kind='commit-message', pattern='^wip')
    repo.save()
    clone = repo.clone(tmp_path / 'clone')
    clone.git('switch', '-c', 'work')
    return clone


def break_a_rule(clone):
    clone.write('migrations/1.sql', 'changed\n')
    clone.save()


def push(clone, line='git push -u origin work', client='claude'):
    return Agent(clone, client).shell(line)


@pytest.mark.parametrize(
    'line',
    [
        'git push',
        'git push -u origin HEAD',
        'git push origin +work:other 2>&1 | tail -5',
        'git push --all',
        'git push origin "$BRANCH"',
        'cd migrations && git push ../../elsewhere.git work',
        'pytest && git pull --rebase && git push',
        'git tag v1 && git push origin v1',
        'git switch -c other && git push origin other',
        'git switch main && git push origin work',
        'git branch -M main && git push origin main',
        'git tag -a v1 -m First && git push --tags',
        'git switch main && git merge --no-ff work -m Merge && git push',
        'git switch "$TOPIC" && git push origin HEAD',
        'git push origin :',
    ],
)
def test_a_push_of_a_forbidden_change_is_denied(clone, line):
    break_a_rule(clone)
    reply = push(clone, line)
    assert reply.verdict == 'deny'
    assert EDIT in reply.reason and 'judged as CI would' in reply.reason


@pytest.mark.parametrize(
    'line',
    [
        'git push origin main',
        'git switch main && git push',
        'git push --dry-run',
        'git push --help',
        'git switch main && git fetch && git merge origin/main && git push',
        'git push origin --delete work',
        'git push origin :work',
        'git push --tags',
        'git stash push',
        'echo git push',
    ],
)
def test_what_sends_none_of_it_passes(clone, line):
    break_a_rule(clone)
    assert push(clone, line).raw == {}


@pytest.mark.parametrize(
    ('line', 'said'),
    [
        ('git rebase work && git push', EDIT),
        ('git branch -m work good && git push -u origin good', EDIT),
        ('git branch release work && git push origin release', EDIT),
        ('git tag -a v2 -m Second work && git push origin v2', EDIT),
        ('git fetch . work:release && git push origin release', EDIT),
        ('git pull . work && git push', EDIT),
        ('git switch "$TOPIC" && git push', EDIT),
        ('git merge --ff-only @{-1} && git push', SPLIT),
        ('git branch -D work && git push', ''),
        ('git branch -f work origin/main && git push', ''),
        ('git pull --rebase origin work && git push', ''),
        ('git fetch && git rebase origin/main && git push', ''),
        ('git tag "v$(cat VERSION)" && git push --tags', ''),
    ],
)
def test_a_line_that_brings_in_another_branchs_commits(clone, line, said):
    break_a_rule(clone)
    clone.git('switch', 'main')
    reply = push(clone, line)
    assert reply.verdict == ('deny' if said else 'allow')
    assert said in reply.reason


def test_a_bare_push_sends_what_the_config_says(clone):
    break_a_rule(clone)
    clone.git('switch', 'main')
    clone.git('config', 'remote.origin.push', 'refs/heads/*:refs/heads/*')
    assert EDIT in push(clone, 'git push').reason


def test_good_commits_pass_beside_old_hits_and_uncommitted_ones(clone):
    clone.write('old.py', 'breakpoint()\nprint()\n')
    clone.save()
    clone.write('migrations/1.sql', 'not committed\n')
    assert push(clone).raw == {}


def test_every_commit_is_judged_and_its_message_too(clone):
    clone.write('new.py', 'breakpoint()\n')
    clone.save('wip')
    clone.write('more.txt')
    clone.save()
    reason = push(clone).reason
    assert 'new.py:1' in reason and 'Say what it does.' in reason and 'old.py' not in reason


def test_what_the_remote_has_is_not_judged_again(clone):
    break_a_rule(clone)
    clone.git('push', 'origin', 'work')
    clone.write('more.txt')
    clone.save()
    assert push(clone).raw == {}


def test_what_only_another_remote_has_is_judged(clone, tmp_path):
    break_a_rule(clone)
    clone.git('init', '--bare', str(tmp_path / 'backup.git'))
    clone.git('remote', 'add', 'backup', str(tmp_path / 'backup.git'))
    clone.git('push', 'backup', 'work')
    assert push(clone).verdict == 'deny'


def test_what_a_merge_brought_from_the_base_is_not_judged(repo, clone):
    break_a_rule(repo)
    clone.write('more.txt')
    clone.save()
    clone.git('push', 'origin', 'work')
    clone.git('pull', '--no-rebase', '--no-edit', 'origin', 'main')
    assert push(clone).raw == {}


@pytest.mark.parametrize('line', ['git push origin main', 'git push origin work'])
def test_unpushed_commits_on_the_base_excuse_nothing(clone, line):
    clone.git('switch', 'main')
    break_a_rule(clone)
    clone.git('switch', '-C', 'work')
    clone.write('more.txt')
    clone.save()
    assert push(clone, line).verdict == 'deny'


def test_a_committed_ack_lets_it_through(clone):
    break_a_rule(clone)
    assert clone.fdd('ack', 'frozen', '--reason', 'never applied').code == 0
    assert push(clone).verdict == 'deny'
    clone.save()
    assert push(clone).raw == {}


def test_a_pit_that_the_commits_remove_still_holds(clone):
    clone.git('rm', '.fdd/pits/frozen.md')
    break_a_rule(clone)
    assert EDIT in push(clone).reason


def test_a_required_change_counts_and_a_required_command_does_not(clone):
    clone.rule('docs', 'Say so.', kind='change', when_changed='api.py', must_change='api.md')
    clone.rule('tests', 'Test.', kind='change', when_changed='api.py', must_run='touch ran; false')
    clone.write('api.py')
    clone.save()
    assert 'Say so.' in push(clone).reason
    clone.write('api.md')
    clone.save()
    assert push(clone).verdict == 'allow'
    assert not clone.exists('ran')


def test_a_first_push_is_judged_as_all_files(repo):
    repo.rule('debug', 'Take it out.', kind='content', pattern='breakpoint')
    repo.write('old.py', 'breakpoint()\n')
    repo.save()
    assert 'old.py:1' in push(repo, 'git push origin main').reason


@pytest.mark.parametrize('has_a_commit', [False, True])
def test_a_first_push_is_judged_with_the_commit_on_its_line(repo, has_a_commit):
    repo.rule('debug', 'Take it out.', kind='content', pattern='breakpoint')
    if has_a_commit:
        repo.save()
    line = 'git add -A && git commit -m first && git push origin main'
    assert push(repo, line).verdict == 'allow'
    repo.write('new.py', 'breakpoint()\n')
    assert 'new.py:1' in push(repo, line).reason


@pytest.mark.parametrize(
    ('line', 'said'),
    [
        ('git commit -am fix', EDIT),
        ('git add -u && git commit -m fix', EDIT),
        ('cd migrations && git add . && git commit -m fix', EDIT),
        ('git add -A && git status && git commit -m fix', 'new.py:1'),
        ('git switch -c other && git add "*.py" && git commit -m fix', 'new.py:1'),
        ('git add fine.txt && git commit -m "$(cat <<EOF\nwip\nEOF\n)"', 'Say what it does.'),
        ('git add fine.txt && git commit -m fix', ''),
        ('git add fine.txt && git commit -m wip && git commit --amend -m fix', ''),
        ('git commit --allow-empty -m fix && git add -A', ''),
        ('pytest -q && npm test && git add fine.txt && git commit -S -m fix', ''),
        ('export A=1; gh auth status; git checkout -B x && git commit -am fix', EDIT),
        ('git checkout -b "fix-$(date +%s)" && git commit -am fix', EDIT),
        ('git switch -c "$TOPIC" && git add fine.txt && git commit -m fix', ''),
        ('./generate && git add fine.txt && git commit -m fix', SPLIT),
        ('echo more >> fine.txt; git add fine.txt; git commit -m fix', SPLIT),
        ('git commit -F message.txt', SPLIT),
        ('git merge topic', SPLIT),
        ('git commit -am fix && git switch main', SPLIT),
        ('git commit -am fix && git switch main && git merge work', SPLIT),
    ],
)
def test_a_commit_that_the_line_makes_first_is_judged_too(clone, line, said):
    clone.write('migrations/1.sql', 'changed\n')
    clone.write('new.py', 'breakpoint()\n')
    clone.write('fine.txt')
    reply = push(clone, f'{line} && git push origin HEAD')
    assert reply.verdict == ('deny' if said else 'allow')
    assert said in reply.reason
    assert clone.git('diff', '--cached') == ''


def test_an_unknown_message_matters_only_to_a_rule_for_messages(repo, clone):
    repo.git('rm', '.fdd/pits/subject.md')
    repo.save()
    clone.git('pull', 'origin', 'main')
    line = 'git add -A && git commit -F message.txt && git push'
    clone.write('fine.txt')
    assert push(clone, line).raw == {}
    clone.write('new.py', 'breakpoint()\n')
    assert 'new.py:1' in push(clone, line).reason


@pytest.mark.parametrize('how', ['clone', 'fetch'])
def test_without_remote_branches_what_was_received_is_not_judged(repo, clone, tmp_path, how):
    if how == 'clone':
        clone.git('remote', 'remove', 'origin')
    else:
        clone = Repo.create(tmp_path / 'job')
        clone.git('fetch', '--depth=1', repo.path.as_uri(), 'HEAD')
        clone.git('switch', '-c', 'work', 'FETCH_HEAD')
    clone.write('fine.txt')
    clone.save()
    assert push(clone).raw == {}
    break_a_rule(clone)
    assert EDIT in push(clone).reason


def test_an_unrelated_ref_is_not_judged_by_the_files_here(clone):
    clone.git('notes', 'add', '-m', 'Reviewed')
    assert push(clone, 'git push origin refs/notes/commits').raw == {}


def test_a_commit_of_the_line_is_not_put_on_an_old_tag(repo, clone):
    clone.git('tag', 'v1')
    break_a_rule(repo)
    clone.git('pull', 'origin', 'main')
    clone.write('fine.txt')
    assert push(clone, 'git add -A && git commit -m fix && git push origin work v1').raw == {}


def test_a_tag_sends_its_commits(clone):
    break_a_rule(clone)
    clone.git('tag', '-a', 'v1', '-m', 'First')
    clone.git('switch', 'main')
    assert EDIT in push(clone, 'git push --tags').reason


def test_a_line_may_amend_what_was_denied(clone):
    clone.write('new.py', 'breakpoint()\n')
    clone.save('wip')
    clone.write('new.py', 'print()\n')
    assert push(clone, 'git commit -a --amend --no-edit && git push').verdict == 'deny'
    assert push(clone, 'git commit -a --amend -m fix && git push').verdict == 'allow'


def test_with_no_rule_for_commits_no_line_need_be_split(repo):
    repo.rule('npm', 'No.', kind='command', runs='npm install', gates=['agent'])
    repo.save()
    assert push(repo, 'git merge topic && git push').raw == {}


def test_the_push_of_a_nested_repository_is_not_ours(clone):
    break_a_rule(clone)
    Repo.create(clone.path / 'vendor').save()
    assert push(clone, 'git -C vendor push').raw == {}


@pytest.mark.slow
def test_where_our_commit_hook_runs_only_gemini_cli_is_checked(clone, monkeypatch):
    assert clone.fdd('init').code == 0
    clone.write('migrations/1.sql', 'changed\n')
    clone.git('add', '-A')
    clone.git('commit', '--no-verify', '-m', 'As the person decided')
    assert push(clone).verdict == 'allow'
    assert push(clone, client='gemini').verdict == 'deny'
    monkeypatch.setenv('SKIP', 'fdd-all')
    assert push(clone).verdict == 'deny'


@pytest.mark.parametrize(
    ('hooks', 'verdict'),
    [
        ({'.husky/_/pre-commit': '', '.husky/pre-commit': 'sh .fdd/launch.sh pre-commit'}, 'allow'),
        ({'.husky/pre-commit': 'sh .fdd/launch.sh pre-commit'}, 'deny'),  # as in a new worktree
        ({'.husky/_/pre-commit': '', '.husky/pre-commit': 'npm test # .fdd/launch.sh'}, 'deny'),
    ],
)
def test_under_husky_its_stub_and_our_line_are_both_needed(clone, hooks, verdict):
    break_a_rule(clone)
    clone.git('config', 'core.hooksPath', '.husky/_')
    for path, code in hooks.items():
        clone.write(path, f'#!/bin/sh\n{code}\n', executable=True)
    assert push(clone).verdict == verdict


@pytest.mark.parametrize(
    ('start', 'path', 'config', 'verdict'),
    [
        ('pre-commit hook-impl', '.pre-commit-config.yaml', '- id: fdd-all', 'allow'),
        ('pre-commit hook-impl', '.pre-commit-config.yaml', 'exclude: ^.fdd/', 'deny'),
        ('lefthook run pre-commit', '.config/lefthook.yml', 'run: sh .fdd/launch.sh', 'allow'),
    ],
)
def test_a_managers_config_must_list_us(clone, start, path, config, verdict):
    break_a_rule(clone)
    clone.write('.git/hooks/pre-commit', f'#!/bin/sh\nexec {start}\n', executable=True)
    clone.write(path, config)
    assert push(clone).verdict == verdict
