import shutil
import sys

import pytest
import yaml

from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.setup import git_hooks, hook_install, init, managers
from fdd_hooks.setup.managers.results import Wiring
from fdd_hooks.support import files
from fdd_hooks.support.errors import FddError
from testing.repo import FROZEN, Repo

# Notes that it ran, and fails on request.
THEIRS = 'echo ran >>.git/theirs\n[ -z "${FAIL-}" ] || exit 7\n'
HUSKY_8_LINE = '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n\n'
# As husky 8 does it: the sourced file starts the hook again under `sh -e`.
HUSKY_8 = """\
[ -n "${started_again-}" ] && return
[ "${HUSKY-}" != 0 ] || exit 0
started_again=1 sh -e "$0" "$@"
exit
"""
# As husky 9 does it: git starts a stub, which runs the script one folder up.
HUSKY_9 = """\
#!/bin/sh
script=.husky/${0##*/}
[ -f "$script" ] && [ "${HUSKY-}" != 0 ] || exit 0
sh -e "$script" "$@"
"""


@pytest.fixture
def project(repo):
    repo.pit('frozen', FROZEN)
    repo.write('migrations/1.sql')
    repo.save()
    return repo


def checkout_of(repo):
    return checkouts.find(str(repo.path))


def their_runs(repo):
    runs = repo.read('.git/theirs').count('ran') if repo.exists('.git/theirs') else 0
    repo.write('.git/theirs', '')
    return runs


def rule_out_wip(repo):
    repo.rule('wip', kind='commit-message', pattern='^wip', message='Say what changed.')


def assert_both_hooks_count(repo):
    assert repo.fdd('init').code == 0
    assert repo.fdd('init').out.startswith('Already set up')
    assert repo.commit(env={'FAIL': '1'}).code == 1
    assert their_runs(repo) == 1
    passed = repo.commit()
    assert passed.code == 0, passed.said
    assert their_runs(repo) == 1
    repo.write('migrations/1.sql', 'changed\n')
    stopped = repo.commit()
    assert stopped.code == 1
    assert stopped.said.count('Add a new migration instead.') == 1
    assert their_runs(repo) == 1


def lay_out(repo, layout, body):
    if layout == 'husky 8':
        repo.write('.husky/_/husky.sh', HUSKY_8)
        repo.write('.husky/pre-commit', HUSKY_8_LINE + body, executable=True)
        repo.git('config', 'core.hooksPath', '.husky')
    elif layout == 'husky 9':
        for name in git_hooks.NAMES:
            repo.write(f'.husky/_/{name}', HUSKY_9, executable=True)
        repo.write('.husky/pre-commit', body)
        repo.git('config', 'core.hooksPath', '.husky/_')
    else:
        repo.write(f'{layout}/pre-commit', f'#!/bin/sh\n{body}', executable=True)
        if layout != '.git/hooks':
            repo.git('config', 'core.hooksPath', layout)


@pytest.mark.slow
@pytest.mark.parametrize('layout', ['husky 8', 'husky 9', '.githooks', '.git/hooks'])
def test_the_hook_that_was_there_still_runs_and_neither_failure_is_lost(project, layout):
    lay_out(project, layout, THEIRS + 'cd migrations\nexec true')
    assert_both_hooks_count(project)
    project.git('reset', '-q', '--hard')
    rule_out_wip(project)
    assert 'Say what changed.' in project.commit('wip').said
    assert project.fdd('doctor').code == 0


@pytest.mark.clients
def test_with_the_real_husky(project):
    husky = shutil.which('husky')
    assert husky, 'put the programs that testing/clients installs on PATH'
    project.write('.husky/pre-commit', THEIRS)
    assert project.run(husky).code == 0
    assert_both_hooks_count(project)
    assert project.run(husky).code == 0
    assert project.commit().code == 1


def test_a_failing_line_in_the_middle_of_a_husky_hook_still_counts(project):
    lay_out(project, 'husky 9', 'false\ntrue\n')
    project.fdd('init')
    assert project.commit().code == 1


@pytest.mark.slow
def test_husky_that_is_yet_to_be_installed_gets_its_line_too(project):
    project.write('.husky/pre-commit', THEIRS)
    project.fdd('init')
    assert project.exists('.git/hooks/pre-commit')
    assert '.fdd/launch.sh pre-commit' in project.read('.husky/pre-commit')


def test_a_husky_hook_that_calls_pre_commit_is_left_alone(project):
    lay_out(project, 'husky 9', 'pre-commit run\n')
    project.fdd('init')
    assert project.read('.husky/pre-commit') == 'pre-commit run\n'


def test_hooks_that_all_repositories_share_are_left_alone(project, tmp_path):
    project.git('config', 'core.hooksPath', str(tmp_path / 'shared'))
    result = project.fdd('init')
    assert result.code == 1
    assert 'sh .fdd/launch.sh pre-commit' in result.out
    assert not (tmp_path / 'shared').exists()


@pytest.mark.slow
def test_the_empty_hooks_path_of_gemini_cli_is_not_the_repositorys(project):
    env = {'GIT_CONFIG_COUNT': '1', 'GIT_CONFIG_KEY_0': 'core.hooksPath', 'GIT_CONFIG_VALUE_0': ''}
    assert project.fdd('init', env=env).code == 0
    assert project.exists('.git/hooks/pre-commit')
    assert not project.exists('pre-commit')


@pytest.mark.slow
def test_an_older_displaced_hook_is_not_written_over(project):
    lay_out(project, '.git/hooks', THEIRS)
    project.write('.git/hooks/pre-commit.legacy', 'older\n')
    assert_both_hooks_count(project)
    assert project.read('.git/hooks/pre-commit.legacy') == 'older\n'


@pytest.mark.slow
def test_preks_hook_is_kept(project):
    project.write('.pre-commit-config.yaml', 'repos: []\n')
    assert project.run('prek', 'install').code == 0
    before = project.read('.git/hooks/pre-commit')
    project.fdd('init')
    assert project.read('.git/hooks/pre-commit') == before
    assert project.fdd('doctor').out.count('stopped a probe') == 2
    project.write('migrations/1.sql', 'changed\n')
    assert 'Add a new migration instead.' in project.commit().said


@pytest.mark.slow
def test_a_hook_goes_back_when_its_successor_cannot_be_written(project, monkeypatch):
    def no_space(path, data, executable):
        raise FddError('no space')

    lay_out(project, '.git/hooks', THEIRS)
    monkeypatch.setattr(files, 'write', no_space)
    with pytest.raises(FddError, match='no space'):
        hook_install.connect(checkout_of(project), Wiring(), (git_hooks.COMMIT,))
    assert THEIRS in project.read('.git/hooks/pre-commit')


@pytest.mark.slow
def test_from_a_linked_worktree_and_on_a_branch_without_fdd(project, tmp_path):
    project.git('worktree', 'add', '-q', str(tmp_path / 'work'))
    work = Repo(tmp_path / 'work')
    assert work.fdd('init').code == 0
    work.write('migrations/1.sql', 'changed\n')
    assert 'Add a new migration instead.' in work.commit().said
    project.write('file')
    assert project.commit().code == 0


@pytest.mark.slow
def test_a_message_pit_works_at_once_and_honours_skip(project):
    assert not managers.checks_messages(checkout_of(project))
    project.fdd('init')
    assert managers.checks_messages(checkout_of(project))
    rule_out_wip(project)
    assert project.commit('wip').code == 1
    assert project.commit('wip', env={'SKIP': 'other, fdd-commit-message'}).code == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    'theirs',
    [
        '#!/bin/sh\nsed -e s/draft/wip/ "$1" >"$1.new" && mv "$1.new" "$1"\n',
        f'#!{sys.executable}\nimport sys\nopen(sys.argv[1], "w").write("wip")\n',
    ],
    ids=['shell', 'python'],
)
def test_a_message_hook_that_was_there_runs_first(project, theirs):
    project.write('.git/hooks/commit-msg', theirs, executable=True)
    project.fdd('init')
    rule_out_wip(project)
    assert 'Say what changed.' in project.commit('draft').said


@pytest.mark.slow
def test_teammates_get_the_message_stage_and_it_is_not_doubled(project):
    assert init.enable_message_stage(checkout_of(project)) == []
    project.fdd('init')
    (project.path / '.git/hooks/commit-msg').unlink()
    rule_out_wip(project)
    assert init.enable_message_stage(checkout_of(project)) == ['.pre-commit-config.yaml']
    assert init.enable_message_stage(checkout_of(project)) == []
    config = yaml.safe_load(project.read('.pre-commit-config.yaml'))
    assert 'commit-msg' in config['default_install_hook_types']
    assert project.commit('wip').said.count('Say what changed.') == 1

    assert project.run('pre-commit', 'install').code == 0
    assert project.exists('.git/hooks/commit-msg.legacy')
    assert managers.checks_messages(checkout_of(project))
    assert project.commit('wip').said.count('Say what changed.') == 1


def require_tests_for_fixes(project):
    project.rule('tested', kind='change', when_message='^fix', when_changed='**', must_change='t/*')


@pytest.mark.slow
@pytest.mark.parametrize(('skipped', 'code'), [('fdd-commit-message', 1), ('fdd-change', 0)])
def test_skip_of_one_kind_leaves_the_other_that_reads_messages(project, skipped, code):
    require_tests_for_fixes(project)
    project.fdd('init')
    project.save()
    project.write('app.py')
    result = project.commit('fix: a bug', env={'SKIP': skipped})
    assert (result.code, 'blocked: tested' in result.said) == (code, bool(code)), result.said


@pytest.mark.slow
def test_an_entry_without_the_message_stage_is_named(project):
    require_tests_for_fixes(project)
    project.fdd('init', '--split')
    assert '`stages`' not in project.fdd('validate').out
    config = project.read('.pre-commit-config.yaml')
    project.write('.pre-commit-config.yaml', config.replace(' commit-msg,', ''))
    for verb in ('validate', 'doctor'):
        assert 'Add `commit-msg` to the `stages` of `fdd-change`' in project.fdd(verb).out
