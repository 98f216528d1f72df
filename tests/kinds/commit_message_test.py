import pytest

from testing.agent import Agent
from testing.hooked import hook_up
from testing.repo import Repo
from testing.samples import Sample

SAMPLE = Sample(
    {'kind': 'commit-message', 'must_match': '^fix: '},
    fires='create a\n+new\ncommit fix stuff',
    passes='create a\n+new\ncommit fix: stuff',
)

CONVENTIONAL = {'must_match': '^(feat|fix): '}


@pytest.mark.parametrize(
    ('fields', 'message', 'code'),
    [
        (CONVENTIONAL, 'fix: a', 0),
        (CONVENTIONAL, 'Mend a', 1),
        (CONVENTIONAL, 'Mend a\n\nfix: a', 1),
        (CONVENTIONAL, '# Please enter\n#\nfix: a', 0),
        (CONVENTIONAL, 'fixup! Mend a', 0),
        (CONVENTIONAL, 'Revert "Mend a"', 0),
        ({'must_match': '^Signed-off-by: '}, 'a\n\nSigned-off-by: T <t@example.com>', 0),
        ({'pattern': '^Co-Authored-By'}, 'a\n\nCo-Authored-By: x', 1),
        ({'pattern': 'WIP'}, 'a\n#\n# On branch WIP', 0),
        ({'pattern': 'WIP'}, f'a\n# {"-" * 24} >8 {"-" * 24}\n+WIP', 0),
        ({'pattern': '^fixup!'}, 'fixup! a', 1),
        ({'pattern': 'WIP|commit'}, 'Revert "WIP"\n\nThis reverts commit 1a2b.', 0),
        ({'pattern': 'WIP'}, 'Revert "a"\n\nThis reverts commit 1a2b.\n\nWIP', 1),
        ({'pattern': '^Co-Authored-By'}, 'fixup! a\n\nCo-Authored-By: x', 1),
        ({'pattern': '^Co-Authored-By'}, "Merge branch 'a'\n\nCo-Authored-By: x", 1),
        ({'pattern': 'WIP'}, 'Merge pull request #1 from a/b\n\nWIP: c', 0),
    ],
)
def test_the_message_being_written(repo, fields, message, code):
    repo.rule(kind='commit-message', **fields)
    repo.write('.git/COMMIT_EDITMSG', message)
    assert repo.fdd('hook', 'fdd-commit-message', '.git/COMMIT_EDITMSG').code == code


def test_ci_judges_the_messages_since_the_base(repo):
    repo.rule(kind='commit-message', **CONVENTIONAL)
    repo.save('old and unconventional')
    repo.git('switch', '-qc', 'work')
    repo.save('fix: a')
    assert repo.in_ci().code == 0
    commit = repo.save('oops')
    assert f'commit {commit[:10]}: "oops"' in repo.in_ci().out


def test_an_ack_covers_only_the_message_that_it_names(repo):
    repo.rule(kind='commit-message', pattern='WIP')
    repo.save()
    repo.git('switch', '-qc', 'work')
    repo.save('WIP: one')
    assert '"WIP: one"' in repo.fdd('ack', 'rule', '--reason', 'Already shared').out
    repo.save()
    assert repo.in_ci().code == 0
    repo.save('WIP: two')
    assert repo.in_ci().code == 1


def judged(repo):
    """The exit codes for the last commit's message: as it is written, and in CI."""
    written = repo.fdd('hook', 'fdd-commit-message', '.git/COMMIT_EDITMSG', env={'GIT_EDITOR': ':'})
    return written.code, repo.in_ci('fdd-commit-message').code


@pytest.mark.parametrize(
    ('fields', 'message', 'code'),
    [
        (CONVENTIONAL, b' fix: a', 0),
        (CONVENTIONAL, b'\n\n\tfix: a', 0),
        (CONVENTIONAL, b'\xef\xbb\xbffix: a\r\n\r\nb\r\n', 0),
        (CONVENTIONAL, b'\xef\xbb\xbf Mend a', 1),
        ({'pattern': '^WIP'}, b' WIP', 1),
        ({'pattern': '^WIP'}, b'\xef\xbb\xbfWIP', 1),
        ({'must_match': r'a\n\nb$'}, b'a  \n\n\n\nb\n', 0),
        (CONVENTIONAL, b'Squashed commit of the following:\n\ncommit 1a2b', 0),
        (CONVENTIONAL, b'Squashed some bugs', 1),
        (CONVENTIONAL, b'Merge the two parsers', 1),
    ],
)
@pytest.mark.parametrize('cleanup', ['default', 'verbatim'])
def test_one_verdict_on_a_message_however_it_was_saved(repo, fields, message, code, cleanup):
    repo.rule(kind='commit-message', **fields)
    repo.save()
    repo.git('switch', '-qc', 'work')
    repo.run('git', 'commit', '--allow-empty', f'--cleanup={cleanup}', '-F-', stdin=message)
    assert judged(repo) == (code, code)


def test_one_verdict_in_the_repository_s_own_encoding(repo):
    repo.rule(kind='commit-message', pattern='черновик')
    repo.save()
    repo.git('switch', '-qc', 'work')
    repo.git('config', 'i18n.commitEncoding', 'KOI8-R')
    repo.run('git', 'commit', '--allow-empty', '-F-', stdin='черновик'.encode('koi8-r'))
    assert judged(repo) == (1, 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ('fields', 'flags', 'code'),
    [
        ({'pattern': '^Merge '}, ['--no-edit'], 1),
        ({'pattern': '^[Mm]erge'}, ['-m', 'Merge it all'], 1),
        ({'pattern': 'wip'}, ['--no-edit'], 0),
        ({'pattern': 'wip'}, ['-m', 'Take the wip'], 1),
        (CONVENTIONAL, ['-m', 'Take the rest'], 0),
    ],
)
def test_a_real_merge(repo, fields, flags, code):
    repo.rule(kind='commit-message', **fields)
    hook_up(repo, 'fdd-commit-message', stages=['commit-msg'])
    for branch in ('wip', 'work'):
        repo.git('switch', '-qc', branch, 'main')
        repo.write(branch)
        repo.save('fix: a')
    assert repo.run('git', 'merge', *flags, 'wip').code == code
    if code:
        repo.git('commit', '--no-verify', '--no-edit')
    assert repo.in_ci('fdd-commit-message').code == code
    assert (repo.git('log', '-1', '--format=%s') in repo.fdd('backtest').out) == bool(code)


def test_what_git_subtree_writes_passes(repo, tmp_path):
    library = Repo.create(tmp_path / 'library')
    library.write('a')
    library.save('WIP')
    repo.rule(kind='commit-message', pattern='WIP', **CONVENTIONAL)
    repo.save()
    repo.git('switch', '-qc', 'work')
    source = ('--squash', '--prefix=vendor', str(library.path), 'main')
    repo.git('subtree', 'add', *source)
    library.write('b')
    library.save('WIP again')
    repo.git('subtree', 'pull', *source)
    assert repo.in_ci().code == 0


def test_when_changed_binds_only_the_commits_that_change_such_a_file(repo):
    repo.rule(kind='commit-message', must_match='^db: ', when_changed='db/**')
    repo.save()
    repo.git('switch', '-qc', 'work')
    repo.write('.git/COMMIT_EDITMSG', 'work')
    for path, code in (('web/a.js', 0), ('db/1.sql', 1)):
        repo.write(path)
        repo.git('add', '-A')
        assert repo.fdd('hook', 'fdd-commit-message', '.git/COMMIT_EDITMSG').code == code
        repo.save(f'add {path}')
    for said in (repo.in_ci('fdd-commit-message').said, repo.fdd('backtest').said):
        assert 'add db/1.sql' in said and 'add web/a.js' not in said


@pytest.mark.parametrize(('author', 'verdict'), [('robot[bot]', 'allow'), ('Ann', 'deny')])
def test_an_exempt_author_is_exempt_at_the_end_of_a_turn(repo, author, verdict):
    repo.rule(kind='commit-message', pattern='WIP', except_authors=['robot[bot]'])
    repo.save()
    repo.git('switch', '-qc', 'topic')
    agent = Agent(repo)
    agent.send('prompt')
    repo.save('WIP', env={'GIT_AUTHOR_NAME': author})
    assert agent.send('stop').verdict == verdict
