"""Which branch is the base, in a person's own clone."""

import pytest

from fdd_hooks.repo import base, checkout
from testing.agent import Agent
from testing.repo import FROZEN, Repo

CONFIG = '.fdd/config.yaml'


@pytest.fixture
def origin(tmp_path):
    """`release/1` has a migration of its own, and `main` has moved on."""
    origin = Repo.create(tmp_path / 'origin')
    origin.pit('frozen', FROZEN)
    origin.write('migrations/1.sql')
    origin.save()
    origin.git('switch', '-qc', 'release/1')
    origin.write('migrations/1.sql', 'patched\n')
    origin.write('migrations/2.sql')
    origin.save()
    origin.git('switch', '-q', 'main')
    origin.write(CONFIG, "bases: [develop, 'release/*']\n")
    origin.save()
    return origin


@pytest.fixture
def clone(origin, tmp_path):
    return origin.clone(tmp_path / 'clone')


def base_name(repo):
    return base.find(checkout.find(str(repo.path))).name


def stopped_by(repo, path):
    """Whether the agent gate, explain, the commit gate and CI each stop an edit."""
    stops = [Agent(repo).write(path, 'edited\n').verdict == 'deny']
    explained = repo.fdd('explain', '--json', path).json()['verdicts']
    stops.append(any(row['action'] == 'block' for row in explained))
    repo.write(path, 'edited\n')
    stops += [repo.at_commit('fdd-protect').code == 1, repo.in_ci('fdd-protect').code == 1]
    repo.git('reset', '-q', '--hard')
    return stops


@pytest.mark.slow
def test_a_hotfix_may_not_edit_what_its_release_branch_merged(clone):
    clone.git('switch', '-qc', 'hotfix', 'origin/release/1')
    clone.write('migrations/3.sql')
    clone.save()
    assert clone.in_ci('fdd-protect').code == 0
    assert stopped_by(clone, 'migrations/2.sql') == [True] * 4
    assert stopped_by(clone, 'migrations/3.sql') == [False] * 4


@pytest.mark.slow
@pytest.mark.parametrize('remote', ['upstream', 'company'])
def test_in_a_fork_upstream_s_commits_are_merged_and_not_blamed(origin, clone, tmp_path, remote):
    upstream = origin.clone(tmp_path / 'upstream')
    upstream.write('migrations/1.sql', 'fixed\n')
    upstream.write('migrations/4.sql')
    upstream.save()
    clone.git('remote', 'add', '-f', remote, str(upstream.path))
    if remote != 'upstream':
        clone.git('branch', '-u', f'{remote}/main')
    clone.git('switch', '-qc', 'topic', f'{remote}/main')
    assert clone.in_ci('fdd-protect').code == 0
    assert stopped_by(clone, 'migrations/4.sql') == [True] * 4


def test_a_branch_cannot_choose_its_own_base(clone):
    clone.git('switch', '-qc', 'topic')
    clone.write(CONFIG, 'bases: [topic]\n')
    clone.write('migrations/1.sql', 'edited\n')
    clone.save()
    clone.git('push', '-q', 'origin', 'topic')
    assert clone.in_ci('fdd-protect').code == 1


@pytest.mark.parametrize(
    ('branch', 'expected'),
    [
        ('main', 'origin/main'),
        ('release/1', 'origin/release/1'),
        ('develop', 'develop'),
        ('develop/mine', 'origin/main'),
        ('release/2/fix', 'origin/main'),
    ],
)
def test_a_local_branch_counts_only_without_a_remote_counterpart(clone, branch, expected):
    if clone.run('git', 'switch', '-q', branch).code:
        clone.git('switch', '-qc', branch)
    clone.save('unpushed')
    assert base_name(clone) == expected


def test_the_nearest_fork_point_wins_even_in_the_middle_of_a_merge(origin, clone):
    for _ in range(3):
        origin.save()
    clone.git('fetch', '-q')
    clone.git('switch', '-qc', 'topic', 'origin/release/1')
    assert base_name(clone) == 'origin/release/1'
    found = base.find(checkout.find(str(clone.path)), heads=('HEAD', 'origin/main'))
    clone.git('merge', '-q', '--no-edit', 'origin/main')
    assert (found.name, base_name(clone)) == ('origin/main', 'origin/main')


@pytest.mark.parametrize(
    'config',
    [
        b'Bases: release/*',
        b'\xef\xbb\xbfbases:\r\n  - release/*\r\n',
        'bases: [release/*]\n'.encode('utf-16'),
        b"bases: [{a: b}, 'release/{1,2}']\nlimits: [",
    ],
)
def test_bases_as_people_save_it(origin, config):
    origin.git('switch', '-qc', 'topic', 'release/1')
    origin.git('switch', '-q', 'main')
    origin.write(CONFIG, config)
    origin.save()
    origin.git('switch', '-q', 'topic')
    assert base_name(origin) == 'release/1'


@pytest.mark.parametrize(
    ('config', 'advice'),
    [
        ('bases: develop, next', 'as a list'),
        ('bases: [origin/develop]', 'without `origin/`'),
        ("bases: ['^release/.*']", 'nor a glob'),
        ('bases: {develop: true}', 'Write a list'),
        ('base: develop', 'did you mean `bases`'),
    ],
)
def test_a_faulty_entry_warns(origin, config, advice):
    origin.write(CONFIG, config)
    result = origin.fdd('validate')
    assert (result.code, advice in result.said) == (0, True)


@pytest.mark.parametrize('has_local_branch', [True, False])
def test_a_branch_is_preferred_to_a_tag_of_its_name(origin, clone, has_local_branch):
    clone.git('switch', '-qc', 'topic', 'origin/release/1')
    clone.git('tag', 'release/1', 'origin/main~')
    if has_local_branch:
        clone.git('branch', 'release/1')
    assert clone.in_ci('fdd-protect', '--base=release/1').code == 0
    assert clone.in_ci('fdd-protect', '--base=refs/tags/release/1').code == 1
    in_range = {'PRE_COMMIT_FROM_REF': 'release/1', 'PRE_COMMIT_TO_REF': 'HEAD'}
    assert clone.in_ci('fdd-protect', env=in_range).code == 0


def test_validate_says_that_bases_counts_only_on_the_default_branch(origin, tmp_path):
    origin.git('switch', '-qc', 'next')
    origin.write(CONFIG, 'bases:\n  - develop\n  - next\n')
    origin.save()
    origin.git('switch', '-q', 'main')
    clone = origin.clone(tmp_path / 'clone', '--branch=next')
    result = clone.fdd('validate')
    assert result.code == 0 and 'develop' not in result.out
    assert 'config.yaml:3: warning: `next` does not count yet' in result.out
    origin.git('merge', '-q', 'next')
    clone.git('fetch', '-q')
    assert 'count yet' not in clone.fdd('validate').out


def test_doctor_suggests_branches_that_look_long_lived(origin, tmp_path):
    for name in ('next', 'stable/4.2', 'stable/5.0', '1.x', 'fix-login', '1234', 'release-notes'):
        origin.git('branch', name)
    clone = origin.clone(tmp_path / 'clone')
    suggested = 'bases: [develop, release/*, 1.x, next, stable/*]'
    assert suggested in clone.fdd('doctor').out
    clone.write(CONFIG, suggested)
    assert 'does not count yet' in clone.fdd('doctor').out
    clone.git('update-ref', 'refs/remotes/origin/main', clone.save())
    assert 'bases' not in clone.fdd('doctor').out
