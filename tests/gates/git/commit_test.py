"""What changed, in each form of `git commit`, through real pre-commit."""

import pytest

from testing.hooked import hook_up
from testing.repo import FROZEN, NO_NPM, Repo

MERGES = ('pre-commit', 'pre-merge-commit')
MESSAGES = (*MERGES, 'commit-msg')


def start(repo, **options):
    repo.pit('frozen', FROZEN)
    repo.write('migrations/1.sql', 'create table a;\n')
    repo.write('app.py', 'one\n')
    hook_up(repo, **options)
    repo.git('switch', '-qc', 'feature')


def commit(repo, *flags, env=None):
    return repo.run('git', 'commit', '-m', 'change', *flags, env=env)


def on_main(repo, files):
    repo.git('switch', '-q', 'main')
    for name, content in files.items():
        repo.write(name, content)
    repo.save()
    repo.git('switch', '-q', '-')


def is_blocked(result, pit='frozen'):
    return result.code == 1 and pit in result.said and 'blocked: ' in result.said


@pytest.mark.slow
def test_only_what_is_committed_counts(repo):
    start(repo)
    repo.write('migrations/1.sql', 'edited\n')
    repo.write('app.py', 'two\n')
    assert is_blocked(commit(repo, '-a'))
    assert is_blocked(commit(repo, 'migrations/1.sql'))
    repo.git('add', 'app.py')
    assert commit(repo).code == 0

    repo.git('add', 'migrations')
    repo.write('app.py', 'three\n')
    assert commit(repo, 'app.py').code == 0
    assert is_blocked(commit(repo))
    assert is_blocked(commit(repo, '--amend'))


@pytest.mark.slow
def test_a_commit_that_only_deletes_fails(repo):
    start(repo)
    repo.git('rm', '-q', 'migrations/1.sql')
    result = commit(repo)
    assert is_blocked(result)
    assert 'migrations/1.sql: deleted' in result.said


@pytest.mark.slow
def test_ones_own_migration_can_be_amended(repo):
    start(repo)
    repo.write('migrations/2.sql')
    assert repo.commit().code == 0
    repo.write('migrations/2.sql', 'better\n')
    assert repo.commit('again', '--amend').code == 0


@pytest.mark.slow
def test_a_merge_is_not_blamed_for_what_main_changed(repo):
    start(repo)
    repo.write('app.py', 'ours\n')
    repo.save()
    on_main(repo, {'app.py': 'theirs\n', 'migrations/1.sql': 'fixed\n'})
    assert repo.run('git', 'merge', 'main').code == 1
    repo.write('app.py', 'both\n')
    repo.write('migrations/1.sql', 'slipped in\n')
    assert is_blocked(repo.commit())
    repo.write('migrations/1.sql', 'fixed\n')
    assert repo.commit().code == 0


@pytest.mark.slow
def test_a_clean_merge_passes(repo):
    repo.pit('bun', NO_NPM)
    start(repo, stages=MERGES)
    repo.write('app.py', 'ours\n')
    repo.save()
    on_main(repo, {'migrations/1.sql': 'fixed\n', 'ci.sh': 'npm install\n'})
    merged = repo.run('git', 'merge', '--no-edit', 'main')
    assert (merged.code, 'Passed' in merged.said) == (0, True)


@pytest.mark.slow
def test_the_first_commit(repo):
    repo.pit('frozen', FROZEN)
    repo.pit('bun', NO_NPM)
    hook_up(repo)
    repo.git('update-ref', '-d', 'HEAD')
    repo.write('migrations/1.sql')
    repo.write('ci.sh', 'npm install\n')
    assert is_blocked(repo.commit(), 'bun')
    repo.write('ci.sh', 'bun install\n')
    assert repo.commit().code == 0


@pytest.mark.slow
def test_a_linked_worktree(repo, tmp_path):
    start(repo)
    repo.git('worktree', 'add', '-q', '-b', 'other', str(tmp_path / 'linked tree'))
    linked = Repo(tmp_path / 'linked tree')
    linked.write('migrations/1.sql', 'edited\n')
    assert is_blocked(linked.run('git', 'commit', '-am', 'change', cwd='migrations'))
    linked.write('app.py', 'two\n')
    assert commit(linked, 'app.py').code == 0


@pytest.mark.slow
def test_husky_still_runs_and_the_commit_fails(repo):
    repo.pit('frozen', FROZEN)
    repo.write('migrations/1.sql')
    repo.write('.husky/pre-commit', 'echo husky ran\n')
    repo.write('.husky/_/.gitignore', '*\n')
    repo.write('.husky/_/h', 'sh -e "$(dirname "$(dirname "$0")")/$(basename "$0")" "$@"\n')
    for stage in ('pre-commit', 'pre-merge-commit', 'commit-msg'):
        repo.write(f'.husky/_/{stage}', '#!/bin/sh\n. "$(dirname "$0")/h"\n', executable=True)
    repo.git('config', 'core.hooksPath', '.husky/_')
    assert repo.fdd('init').code == 0
    repo.save()
    repo.write('migrations/1.sql', 'edited\n')
    result = repo.commit()
    assert is_blocked(result)
    assert 'husky ran' in result.said


def test_a_required_command_that_runs_git_elsewhere_leaves_us_alone(repo, tmp_path):
    tests = 'cd "$(mktemp -d "$SCRATCH/XXXXXX")" && git init -q && touch stray && git add stray'
    repo.rule(kind='change', when_changed=['app.py'], must_run=[tests])
    start(repo)
    repo.git('worktree', 'add', '-q', '-b', 'other', str(tmp_path / 'linked'))
    for tree in (repo, Repo(tmp_path / 'linked')):
        tree.write('app.py', 'two\n')
        assert commit(tree, '-a', env={'SCRATCH': str(tmp_path)}).code == 0
        assert tree.git('show', '--name-only', '--format=') == 'app.py'
        assert tree.git('status', '--porcelain') == ''
    assert len(list(tmp_path.glob('*/stray'))) == 2
    assert repo.git('config', 'core.bare') == 'false'


@pytest.mark.slow
def test_git_s_own_messages_pass_a_message_rule(repo):
    repo.rule(kind='commit-message', must_match='^(fix|chore): ')
    start(repo, stages=MESSAGES)
    repo.write('app.py', 'two\n')
    assert repo.commit('fix: two').code == 0
    repo.write('app.py', 'three\n')
    repo.git('commit', '-a', '--fixup', 'HEAD')
    repo.git('revert', '--no-commit', 'HEAD')
    repo.git('commit', '--no-edit')
    on_main(repo, {'other': 'new\n'})
    repo.git('merge', '--no-edit', 'main')
    assert repo.in_ci().code == 0


@pytest.mark.slow
def test_no_command_runs_at_a_rebase_stop(repo):
    repo.rule(kind='change', when_changed=['app.py'], must_run=['touch .git/ran'])
    start(repo)
    repo.write('app.py', 'two\n')
    repo.save()
    repo.git('rebase', '-i', 'main', env={'GIT_SEQUENCE_EDITOR': 'sed -i.bak s/^pick/edit/'})
    repo.write('app.py', 'three\n')
    assert repo.commit('again', '--amend').code == 0
    assert not repo.exists('.git/ran')
    repo.write('migrations/1.sql', 'edited\n')
    assert is_blocked(repo.commit('again', '--amend'))


@pytest.mark.slow
def test_an_editor_s_comments_and_diff_are_not_the_message(repo):
    repo.rule(kind='commit-message', pattern='app\\.py|WIP')
    start(repo, stages=('commit-msg',))
    repo.write('app.py', 'WIP\n')
    editor = {'GIT_EDITOR': 'true'}
    assert commit(repo, '-a', '-e', '-v', env=editor).code == 0


@pytest.mark.slow
@pytest.mark.parametrize('filter_', [{'files': '^src/'}, {'exclude': '^(migrations|.git)/'}])
def test_a_top_level_filter_hides_neither_the_change_nor_the_message(repo, filter_):
    repo.rule('subject', kind='commit-message', must_match='^fix: ')
    repo.rule('required', kind='change', when_changed=['app.py'], must_run=['echo >> .git/runs'])
    start(repo, stages=MESSAGES, **filter_)
    repo.write('migrations/1.sql', 'edited\n')
    assert is_blocked(repo.commit('fix: it'))
    repo.git('reset', '-q', '--hard')
    repo.write('app.py', 'two\n')
    assert is_blocked(repo.commit('stuff'), 'subject')
    assert repo.read('.git/runs') == '\n'


@pytest.mark.slow
def test_a_split_list_of_files_is_judged_once(repo):
    repo.rule('required', kind='change', when_changed=['**'], must_run=['echo >> .git/runs'])
    repo.rule('text', kind='content', pattern='forbidden')
    start(repo)
    names = [f'{"long" * 50}/{"name" * 50}{number:04}' for number in range(900)]
    for name in names:
        repo.write(name, 'forbidden\n' if name in (names[0], names[450], names[-1]) else '')
    repo.write('migrations/1.sql', 'edited\n')
    at_commit = repo.commit()
    in_ci = repo.run('pre-commit', 'run', '--all-files')
    for result in (at_commit, in_ci):
        assert result.said.count('migrations/1.sql: updated') == 1
        assert result.said.count(':1: forbidden') == 3
    assert repo.read('.git/runs') == '\n\n'


@pytest.mark.slow
def test_pre_push_judges_what_is_pushed(repo, tmp_path):
    start(repo, stages=('pre-push',))
    remote = Repo.create(tmp_path / 'remote', '--bare')
    repo.git('remote', 'add', 'origin', str(remote.path))
    repo.git('push', 'origin', 'main')
    repo.write('migrations/2.sql')
    repo.save()
    repo.git('push', 'origin', 'feature')

    on_main(repo, {'migrations/1.sql': 'fixed\n'})
    assert is_blocked(repo.run('git', 'push', 'origin', 'main'))
    repo.git('push', '--no-verify', 'origin', 'main')
    repo.git('merge', '--no-edit', 'main')
    repo.write('migrations/2.sql', 'better\n')
    repo.save()
    repo.git('push', 'origin', 'feature')

    repo.write('migrations/1.sql', 'edited\n')
    repo.save()
    assert is_blocked(repo.run('git', 'push', 'origin', 'feature'))


@pytest.mark.slow
@pytest.mark.parametrize('folders', [['web'], ['web', '.claude']])
def test_a_sparse_checkout_gives_the_verdicts_of_a_full_one(repo, folders):
    repo.rule('frozen', kind='protect', paths=['web/1.sql'])
    repo.rule('tidy', kind='commit-message', pattern='WIP')
    repo.write('web/1.sql')
    assert repo.fdd('init', '--repo', 'local').code == 0
    repo.save()
    repo.git('switch', '-qc', 'feature')
    repo.git('sparse-checkout', 'set', *folders)
    repo.write('web/app.js')
    assert 'blocked: tidy' in repo.commit('WIP').said
    good = repo.commit()
    assert (good.code, 'warning' in good.said, repo.exists('.fdd')) == (0, False, False), good.said
    assert 'no pit is checked in Claude Code' in good.said
    repo.write('web/1.sql', 'edited\n')
    assert 'blocked: frozen' in repo.commit().said
    assert 'git sparse-checkout add .fdd' in repo.fdd('doctor').said
    repo.git('sparse-checkout', 'set', 'web', '.fdd')
    doctor = repo.fdd('doctor')
    assert (doctor.code, 'git sparse-checkout add .claude`' in doctor.out) == (0, True), doctor.said
