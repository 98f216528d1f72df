"""`fdd pack update --check` and `--latest`."""

import re

import pytest

from fdd_hooks.packs import versions
from testing import packs
from testing.packs import NO_TODO

LONG_AGO = {'GIT_COMMITTER_DATE': '2001-01-01T00:00:00Z'}


@pytest.fixture
def source(tmp_path):
    return packs.publish(tmp_path / 'acme.git')


def release(source, *tags, folder='.', env=None):
    source.write(f'{folder}/no-todo.md', f'{NO_TODO}{source.git("rev-parse", "HEAD")}\n')
    commit = source.save(env=env)
    for tag in tags:
        source.git('tag', '-f', '-a', '-m', tag, tag)
    return commit


def checked(repo, *args):
    result = repo.fdd('pack', 'update', '--check', '--json', *args)
    (row,) = result.json()
    assert result.code == int(row['status'] != 'current'), result.said
    return row


def pinned(repo, *flags):
    (row,) = repo.fdd('pack', 'list', '--json', *flags).json()
    return row


@pytest.mark.parametrize(
    ('followed', 'folder', 'tags', 'newest'),
    [
        ('v1.9', None, 'v1.10 v1.9 v1.2', 'v1.10'),
        ('v1.9', None, 'v1.9 1.10 stable nightly-7 20240101 2024-01-05 1234567', '1.10'),
        ('v1.9', None, 'v1.9 v2 v2.0.0', 'v2.0.0'),
        ('v1', None, 'v1 v2.0.0-rc.1 v2.0.0-next.3 v2.0.0', 'v2.0.0'),
        ('python/v1', 'python', 'python/v1 python/v2 go/v3 v4', 'python/v2'),
        ('python3-v1', None, 'python3-v1 python3-v1.1 python2-v5', 'python3-v1.1'),
        ('@acme/dev@1.0.0', None, '@acme/dev@1.1.0 @acme/de@2.0.0', '@acme/dev@1.1.0'),
        ('2024-01-05', None, '2024-01-05 2024-11-01 2024-02-30 v9', '2024-11-01'),
        (None, 'packs/python/pits', 'python-v1 go-v3 v4', 'python-v1'),
        (None, 'python', 'go/v3 v2', 'v2'),
        (None, 'python', 'go/v3', None),
        (None, 'pits', 'acme-1.0 acme-1.1', 'acme-1.1'),
        (None, None, 'stable latest', None),
    ],
)
def test_the_newest_tag_of_a_pack(followed, folder, tags, newest):
    own = versions.of_pack(tags.split(), followed and versions.parse(followed), folder)
    assert (own[-1].name if own else None) == newest


def test_a_newer_tag_is_named_and_only_latest_takes_it(repo, source):
    release(source, 'v1.9')
    packs.add(repo, source, '--rev', 'v1.9')
    release(source)
    assert checked(repo)['behind'] is False
    release(source, 'v1.10', 'stable')
    for flags, code in ((['--check'], 1), ([], 0)):
        result = repo.fdd('pack', 'update', *flags)
        assert result.code == code and 'up to date' not in result.said
        assert re.search(r'v1.10 is newer: `.*pack update acme --latest`', result.out)
        assert not repo.git('status', '--porcelain')
    assert checked(repo)['newer_tag'] == 'v1.10'
    assert repo.fdd('pack', 'update', '--latest').code == 0
    assert pinned(repo)['rev'] == 'v1.10'
    assert 'up to date' in repo.fdd('pack', 'update', '--check').out


def test_an_update_to_an_older_tag_names_the_newest(repo, source):
    packs.add(repo, source, '--rev', 'v1')
    release(source, 'v2')
    release(source, 'v3')
    assert 'v3 is newer' in repo.fdd('pack', 'update', '--rev', 'v2').out


def test_a_pre_release_is_named_and_counts_only_for_a_pack_on_one(repo, source):
    packs.add(repo, source, '--rev', 'v1')
    release(source, 'v2.0.0-rc.1')
    assert (checked(repo)['status'], checked(repo)['pre_release']) == ('current', 'v2.0.0-rc.1')
    assert 'up to date' not in repo.fdd('pack', 'update', '--latest').out
    assert pinned(repo)['rev'] == 'v1'
    repo.fdd('pack', 'update', '--rev', 'v2.0.0-rc.1')
    assert checked(repo)['status'] == 'current'
    release(source, 'v2.0.0-rc.2')
    assert checked(repo)['newer_tag'] == 'v2.0.0-rc.2'


def test_a_moved_tag_is_followed_and_its_alias_is_not_newer(repo, source):
    packs.add(repo, source, '--rev', 'v1')
    commit = release(source, 'v1', 'v1.1.0')
    assert (checked(repo)['newer_commit'], checked(repo)['newer_tag']) == (commit, None)
    repo.fdd('pack', 'update')
    assert checked(repo)['status'] == 'current'


def test_a_deleted_tag_is_an_error_until_there_is_a_newer_one(repo, source):
    packs.add(repo, source, '--rev', 'v1')
    source.git('tag', '-d', 'v1')
    assert 'has no tag, branch or commit `v1`' in checked(repo)['error']
    release(source, 'v2')
    assert checked(repo)['newer_tag'] == 'v2'
    assert repo.fdd('pack', 'update', '--latest').code == 0


@pytest.mark.parametrize('flags', [[], ['--rev', 'main']])
def test_a_pack_on_a_branch_is_behind_its_tip_and_never_goes_back(repo, source, flags):
    release(source)
    packs.add(repo, source, *flags)
    assert checked(repo)['status'] == 'current'
    commit = release(source)
    assert (checked(repo)['newer_commit'], checked(repo)['newer_tag']) == (commit, None)
    assert '`--latest` chose none' in repo.fdd('pack', 'update', '--latest').out
    assert pinned(repo)['commit'] == commit
    release(source, 'v2')
    repo.fdd('pack', 'update', '--latest')
    assert pinned(repo)['rev'] == 'v2'


def test_a_maintenance_branch_is_behind_a_release_of_the_main_line(repo, source):
    release(source, 'v2', env=LONG_AGO)
    source.git('switch', '-q', '-c', '1.x', 'v1')
    source.write('notes.txt')
    source.save()
    source.git('switch', '-q', 'main')
    packs.add(repo, source, '--rev', '1.x')
    assert checked(repo)['newer_tag'] == 'v2'


def test_an_old_release_on_a_side_branch_is_not_newer(repo, source):
    source.git('switch', '-q', '-c', 'side')
    release(source, 'v1.1', env=LONG_AGO)
    source.git('switch', '-q', 'main')
    release(source)
    packs.add(repo, source)
    assert checked(repo)['status'] == 'current'


def test_a_pack_on_a_commit(repo, source):
    packs.add(repo, source, '--rev', release(source)[:10])
    assert checked(repo)['status'] == 'current'
    commit = release(source)
    assert checked(repo)['newer_commit'] == commit
    assert f'--rev {commit[:10]}`' in repo.fdd('pack', 'update').out
    release(source, 'v2')
    assert checked(repo)['newer_tag'] == 'v2'


def test_another_packs_tag_in_the_same_repository_is_not_newer(repo, source):
    release(source, 'python/v1', folder='python')
    packs.add(repo, source, '--rev', 'python/v1', '--path', 'python')
    release(source, 'go/v2', 'v3', folder='go')
    assert checked(repo)['status'] == 'current'
    release(source, 'python/v1.1', folder='python')
    assert checked(repo)['newer_tag'] == 'python/v1.1'


def test_a_built_in_pack_is_behind_if_its_rules_differ(repo):
    repo.fdd('pack', 'add', 'git-safety')
    assert checked(repo)['status'] == pinned(repo)['status'] == 'current'
    lock = re.sub(r'sha256:\w', 'sha256:x', repo.read('.fdd/packs.lock'), count=1)
    repo.write('.fdd/packs.lock', re.sub('release: .*', 'release: 99.0.0', lock))
    assert 'Upgrade' in checked(repo)['error']
    repo.write('.fdd/packs.lock', lock)
    assert checked(repo)['status'] == pinned(repo)['status'] == 'behind'
    assert repo.fdd('pack', 'update', '--latest').code == 0
    assert checked(repo)['status'] == 'current'


def test_an_unreachable_pack_is_an_error_and_the_others_are_reported(repo, source, tmp_path):
    lost = packs.publish(tmp_path / 'a-lost.git')
    packs.add(repo, lost)
    packs.add(repo, source, '--rev', 'v1')
    lost.path.rename(tmp_path / 'away')
    assert checked(repo, 'ACME')['status'] == 'current'
    release(source, 'v2')
    result = repo.fdd('pack', 'update', '--check')
    assert result.code == 1 and 'up to date' not in result.said
    assert 'a-lost: cannot fetch' in result.err and 'v2 is newer' in result.out
    rows = repo.fdd('pack', 'update', '--check', '--json').json()
    assert [(row['status'], row['behind']) for row in rows] == [('error', None), ('behind', True)]
    assert {row['status'] for row in repo.fdd('pack', 'list', '--json').json()} == {'unchecked'}


def test_personal_packs_are_checked_apart(repo, source):
    assert repo.fdd('pack', 'add', '--user', source.path.as_uri(), '--rev', 'v1').code == 0
    release(source, 'v2')
    assert repo.fdd('pack', 'update', '--check').code == 0
    result = repo.fdd('pack', 'update', '--check', '--user')
    assert result.code == 1 and 'pack --user update acme --latest' in result.out
    repo.fdd('pack', 'update', '--latest', '--user')
    assert pinned(repo, '--user')['rev'] == 'v2'


@pytest.mark.parametrize('flags', ['--latest --rev v1', '--check --rev v1', '--json'])
def test_flags_that_do_not_go_together(repo, flags):
    assert repo.fdd('pack', 'update', *flags.split()).code == 2
