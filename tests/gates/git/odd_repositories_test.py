"""Repositories, locales and git settings that are not the usual ones."""

import os
import sys

import pytest

from testing.hooked import hook_up
from testing.repo import FROZEN, Repo

only_linux = pytest.mark.skipif(sys.platform != 'linux', reason='needs such names to be legal')


def stops_at_both_gates(repo, said='migrations/1.sql: updated', env=None):
    at_commit = repo.at_commit(env=env)
    repo.save()
    for result in (at_commit, repo.in_ci(env=env)):
        assert (result.code, result.err) == (1, '')
        assert said in result.out


@pytest.mark.slow
@pytest.mark.parametrize(
    'settings',
    [
        {'diff.noprefix': 'true', 'diff.mnemonicPrefix': 'true', 'diff.relative': 'true'},
        {'diff.renames': 'copies', 'diff.autoRefreshIndex': 'false'},
        {'core.quotepath': 'true', 'core.abbrev': '4', 'index.version': '4'},
        {'core.quotepath': 'false', 'core.autocrlf': 'true', 'status.showUntrackedFiles': 'no'},
        {'color.ui': 'always', 'log.decorate': 'full', 'format.pretty': 'oneline'},
        {'diff.external': 'false', 'core.pager': 'false', 'i18n.logOutputEncoding': 'UTF-16'},
    ],
    ids=' '.join,
)
def test_git_settings_change_no_verdict(team, settings):
    team.rule('text', kind='content', pattern='forbidden', only_new=True)
    team.rule('subject', kind='commit-message', must_match='^save$')
    team.rule('bots', kind='protect', paths=['new.py'], except_authors=['Test'])
    team.write('old.py', 'forbidden\n')
    team.save()
    team.git('branch', '-f', 'main')
    for name, value in settings.items():
        team.git('config', name, value)
    team.git('mv', 'old.py', 'new.py')
    assert team.at_commit().code == 0
    team.save()
    os.utime(team.path / 'migrations/1.sql', (1, 1))
    assert team.in_ci().code == 0
    team.git('mv', 'migrations/1.sql', 'moved.sql')
    stops_at_both_gates(team, 'migrations/1.sql: deleted')
    team.write('é.py', 'forbidden, and no copy of the other\n')
    stops_at_both_gates(team, 'é.py:1: forbidden')


@pytest.mark.slow
def test_literal_pathspecs_as_magit_sets_them(team):
    env = {'GIT_LITERAL_PATHSPECS': '1'}
    team.git('rm', '-rq', '.fdd')
    team.save()
    team.write('migrations/1.sql', 'edited\n')
    stops_at_both_gates(team, env=env)
    assert team.fdd('ack', 'frozen', '--reason', 'agreed', env=env).code == 0
    assert team.at_commit(env=env).code == 0


@pytest.mark.slow
@pytest.mark.parametrize('strict', [{}, {'PYTHONUTF8': '0', 'PYTHONCOERCECLOCALE': '0'}])
def test_the_c_locale(repo, strict):
    repo.rule('冻结', '不要修改', kind='protect', paths=['迁移/**'])
    repo.write('迁移/一.sql')
    hook_up(repo)
    env = {'LC_ALL': 'C', **strict}
    repo.write('迁移/一.sql', 'edited\n')
    repo.git('add', '-A')
    for result in (
        repo.run('fdd', 'check', env=env),
        repo.run('fdd', 'hook', 'fdd-all', env={**env, 'GIT_INDEX_FILE': '.git/index'}),
        repo.commit(env={'LC_ALL': 'C'}),
    ):
        assert result.code == 1
        assert '迁移/一.sql: updated' in result.said
        assert '不要修改' in result.said


@pytest.mark.slow
@only_linux
def test_a_name_that_is_not_utf_8(team):
    name = os.fsdecode(b'migrations/caf\xe9.sql')
    team.rule('text', kind='content', pattern='forbidden', exclude=['.fdd'])
    team.write(name)
    team.save()
    team.git('branch', '-f', 'main')
    team.write(name, 'forbidden\n')
    stops_at_both_gates(team, 'migrations/caf\\xe9.sql:1: forbidden')
    for pit in ('frozen', 'text'):
        assert team.fdd('ack', pit, '--reason', 'agreed').code == 0
    assert team.in_ci().code == 0


@pytest.fixture
def library(team, tmp_path):
    """A submodule at vendor/lib, which the base has."""
    upstream = Repo.create(tmp_path / 'upstream')
    upstream.pit('frozen', FROZEN)
    upstream.write('migrations/1.sql')
    upstream.save()
    allowed = ('-c', 'protocol.file.allow=always')
    team.git(*allowed, 'submodule', 'add', '-q', str(upstream.path), 'vendor/lib')
    team.rule('pinned', kind='protect', paths=['vendor'])
    team.rule('text', kind='content', pattern='forbidden', must_match='.', scope=['vendor'])
    team.save()
    team.git('branch', '-f', 'main')
    return Repo(team.path / 'vendor/lib')


@pytest.mark.slow
def test_a_submodule_changes_when_its_commit_does(team, library):
    library.write('dirt', 'forbidden\n')
    assert (team.in_ci().code, team.fdd('check').code) == (0, 0)
    library.save()
    team.git('add', '-A')
    team.git('config', 'diff.ignoreSubmodules', 'all')
    team.git('config', 'diff.submodule', 'log')
    stops_at_both_gates(team, 'vendor/lib: updated')


@pytest.mark.slow
def test_a_commit_inside_a_submodule_answers_to_its_own_pits(library):
    hook_up(library)
    library.write('migrations/1.sql', 'edited\n')
    assert '[frozen]' in library.commit().said


@pytest.mark.slow
def test_a_sparse_checkout_that_leaves_the_pits_off_the_disk(team):
    team.rule('text', kind='content', must_match='.')
    team.write('other/file')
    team.save()
    team.git('sparse-checkout', 'set', '--cone', 'migrations')
    assert not team.exists('.fdd')
    assert team.in_ci().code == 0
    team.write('migrations/1.sql', 'edited\n')
    stops_at_both_gates(team)
    assert team.fdd('ack', 'frozen', '--reason', 'agreed').code == 0
    team.save()
    team.git('sparse-checkout', 'reapply')
    assert not team.exists('.fdd')
    assert (team.in_ci().code, team.fdd('check', '--all').code) == (0, 0)


def test_a_detached_head(team):
    team.rule('named', kind='branch', must_match='^feature')
    team.git('switch', '-q', '--detach')
    assert team.at_commit().code == 0
    team.write('migrations/1.sql', 'edited\n')
    stops_at_both_gates(team)


@pytest.mark.parametrize('backend', ['--merge', '--apply'])
def test_a_rebase_stopped_at_a_conflict(team, backend):
    team.pit('here', 'scope: {branch: feature}\ntrigger: [{kind: protect, paths: [x]}]')
    team.write('app.py', 'ours\n')
    team.save()
    team.git('switch', '-q', 'main')
    team.write('app.py', 'theirs\n')
    team.write('migrations/1.sql', 'fixed\n')
    team.save()
    assert team.run('git', 'rebase', backend, 'main', 'feature').code == 1
    assert (team.fdd('check').code, team.fdd('check', '--all').code) == (0, 0)
    team.write('app.py', 'both\n')
    assert team.at_commit().code == 0
    team.write('x')
    assert 'blocked: here' in team.at_commit().out


@pytest.mark.slow
def test_a_sha256_repository_is_judged(tmp_path):
    origin = Repo.create(tmp_path / 'origin', '--object-format=sha256')
    origin.pit('frozen', FROZEN)
    origin.write('migrations/1.sql')
    assert origin.at_commit().code == 0
    origin.save()
    origin.git('switch', '-qc', 'feature')
    origin.write('migrations/1.sql', 'edited\n')
    stops_at_both_gates(origin)
    origin.git('switch', '-q', 'main')
    job = origin.clone(tmp_path / 'job', '--depth=1', '--branch=feature')
    assert 'migrations/1.sql: updated' in job.in_ci().out


def test_a_change_of_mode_or_type_is_an_update(team):
    (team.path / 'migrations/1.sql').unlink()
    (team.path / 'migrations/1.sql').symlink_to('1.sql')
    stops_at_both_gates(team)
