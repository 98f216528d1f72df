"""Each hook manager, from `fdd init` to a teammate's clone, with the real program."""

import json
import os
import shutil
import sys

import pytest

from testing import pinned
from testing.repo import FROZEN, PROJECT, Repo

STOPPED = 'Add a new migration instead.'
THEIRS = 'touch .git/theirs'
SIMPLE = 'simple-git-hooks'
LEFTHOOK = f'# Ours\npre-commit:\n  commands:\n    theirs:  # why\n      run: {THEIRS}\n'
PREK_HOOK = f'id = "theirs", name = "theirs", entry = "{THEIRS}", language = "system"'
PREK_TOML = f'# Ours\n[[repos]]\nrepo = "local"\nhooks = [{{ {PREK_HOOK}, always_run = true }}]\n'
PREK_YAML = f"""\
repos:
  - repo: local
    hooks:
      - {{id: theirs, name: t, entry: {THEIRS}, language: system, files: {{glob: '**'}}}}
"""


def real(*values, id):
    return pytest.param(*values, id=id, marks=pytest.mark.clients)


TEAMS = [
    pytest.param({'prek.toml': PREK_TOML}, 'prek install', id='prek.toml'),
    pytest.param({'.pre-commit-config.yaml': PREK_YAML}, 'prek install', id='prek yaml'),
    pytest.param(
        {
            'hooks/pre-commit': f'#!/bin/sh\n{THEIRS}\n',
            'Makefile': 'setup:\n\tgit config core.hooksPath hooks\n',
        },
        'git config core.hooksPath hooks',
        id='plain',
    ),
    real({'lefthook.yml': LEFTHOOK}, 'lefthook install', id='lefthook'),
    real(
        {'.lefthook.toml': f'[pre-commit]\nparallel = true\n[[pre-commit.jobs]]\nrun = "{THEIRS}"'},
        'lefthook install',
        id='lefthook in parallel',
    ),
    real(
        {'package.json': json.dumps({SIMPLE: {'pre-commit': f'{THEIRS}; cd ..; exit 0'}})},
        SIMPLE,
        id=SIMPLE,
    ),
    real(
        {'package.json': '{}', f'.{SIMPLE}.mjs': f"export default {{'pre-commit': '{THEIRS}'}}"},
        SIMPLE,
        id=f'{SIMPLE} in JavaScript',
    ),
    real(
        {'package.json': '{"scripts": {"prepare": "husky .cfg"}}', '.cfg/pre-commit': THEIRS},
        'husky .cfg',
        id='husky',
    ),
]


@pytest.fixture
def project(repo):
    repo.pit('frozen', FROZEN)
    repo.rule('wip', kind='commit-message', pattern='^wip', message='Say what changed.')
    repo.write('migrations/1.sql')
    repo.save()
    return repo


def run_step(repo, step):
    done = repo.run(*step.split())
    assert done.code == 0, done.said


def assert_every_stage_holds(repo):
    repo.write('migrations/1.sql', 'changed\n')
    assert repo.commit().said.count(STOPPED) == 1
    repo.git('switch', '-qc', 'side')
    repo.save()
    repo.git('switch', '-q', 'main')
    merge = repo.run('git', 'merge', '--no-ff', 'side', env={'FDD_PROBE': 'a'})
    assert merge.code == 1 and 'fdd-probe a fdd-all' in merge.said
    repo.git('merge', '--abort')
    repo.write('notes')
    assert 'Say what changed.' in repo.commit('wip').said
    passed = repo.commit()
    assert passed.code == 0, passed.said


@pytest.mark.slow
@pytest.mark.parametrize(('config', 'install'), TEAMS)
def test_a_teammates_own_install_step_brings_our_hooks(project, tmp_path, config, install):
    for path, content in config.items():
        project.write(path, content, executable=content.startswith('#!'))
    project.save()
    first = project.fdd('init')
    assert first.code == 0, first.said
    assert project.fdd('init').out.startswith('Already set up')
    committed = project.commit()
    assert committed.code == 0, committed.said
    assert 'warning' not in committed.said

    clone = project.clone(tmp_path / 'clone')
    assert 'pre-commit is missing' in clone.fdd('doctor').out
    run_step(clone, install)
    clone.write('.ci/job', 'fdd check --all')
    doctor = clone.fdd('doctor')
    assert doctor.code == 0, doctor.said
    for subject in ('commit', 'merge', 'message', 'ci'):
        assert f'ok    {subject} ' in doctor.out
    assert not clone.exists('.git/theirs')
    assert_every_stage_holds(clone)
    assert clone.exists('.git/theirs')


@pytest.mark.parametrize(('config', 'install'), [TEAMS[0], TEAMS[3], TEAMS[5]])
def test_an_installed_manager_reaches_us_at_once_and_after_its_next_install(
    project, config, install
):
    for path, content in config.items():
        project.write(path, content)
    run_step(project, install)
    assert project.fdd('init').code == 0
    project.save()
    assert project.fdd('doctor').out.count('ok    ') >= 5
    assert_every_stage_holds(project)
    assert project.exists('.git/theirs')
    run_step(project, install)
    assert not list(project.path.glob('.git/hooks/*.old'))
    (project.path / 'migrations/1.sql').unlink()
    assert STOPPED in project.commit().said


def set_up(project, config, install, *flags):
    for path, content in config.items():
        project.write(path, content, executable=content.startswith('#!'))
    project.save()
    assert project.fdd('init', *flags).code == 0
    project.save()
    run_step(project, install)


def for_worktrees(config):
    """There `.git` is a file."""
    return {path: content.replace(THEIRS, 'pwd') for path, content in config.items()}


def worktree(project, path, *folders):
    project.git('worktree', 'add', '-q', str(path))
    work = Repo(path)
    if folders:
        work.git('sparse-checkout', 'set', *folders)
    return work


@pytest.mark.slow
@pytest.mark.parametrize(
    ('config', 'install'),
    [
        *TEAMS[2:],
        pytest.param({'lefthook.yml': LEFTHOOK}, 'true', id='before lefthook is installed'),
    ],
)
def test_a_sparse_worktree_without_the_launcher_gets_the_verdict(
    project, tmp_path, config, install
):
    set_up(project, for_worktrees(config), install)
    work = worktree(project, tmp_path / 'work', 'migrations', 'hooks', '.cfg')
    if install.startswith('husky'):  # whose stubs each worktree makes for itself
        run_step(work, install)
    assert not work.exists('.fdd')
    work.write('notes')
    assert 'Say what changed.' in work.commit('wip').said
    passed = work.commit()
    assert passed.code == 0, passed.said
    assert '`git commit`' not in passed.said
    work.write('migrations/1.sql', 'changed\n')
    assert work.commit().said.count(STOPPED) == 1


@pytest.mark.slow
def test_a_sparse_checkout_without_the_runners_config_gets_the_verdict(project):
    set_up(project, *TEAMS[2].values)
    project.git('sparse-checkout', 'set', '--no-cone', '/migrations/', '/hooks/')
    project.write('migrations/1.sql', 'changed\n')
    assert project.commit().said.count(STOPPED) == 1


@pytest.mark.slow
@pytest.mark.parametrize(('config', 'install'), [TEAMS[2], TEAMS[7]])
def test_a_sparse_checkout_is_told_which_folders_to_add(project, config, install):
    set_up(project, config, install)
    project.git('sparse-checkout', 'set', 'migrations')
    project.write('migrations/1.sql', 'changed\n')
    assert 'git sparse-checkout add .fdd' in project.fdd('validate').out
    doctor = project.fdd('doctor')
    assert doctor.code == 1
    run_step(project, doctor.err.split('`')[-2])
    run_step(project, install)
    assert STOPPED in project.commit().said


@pytest.mark.slow
@pytest.mark.parametrize(('config', 'install'), [TEAMS[2], TEAMS[5]])
def test_a_hook_that_serves_every_branch_passes_on_one_without_fdd(
    project, tmp_path, config, install
):
    set_up(project, for_worktrees(config), install)
    if install != SIMPLE:
        project.git('config', 'core.hooksPath', str(project.path / 'hooks'))
    work = worktree(project, tmp_path / 'work')
    work.git('switch', '-q', '--orphan', 'pages')
    work.write('index.html')
    passed = work.commit()
    assert passed.code == 0, passed.said
    project.git('rm', '-rq', '.fdd')
    project.write('migrations/1.sql', 'changed\n')
    assert project.commit().code == 1


@pytest.fixture
def no_fdd(tmp_path):
    """A PATH with pre-commit, lefthook and the system's programs."""
    folder = tmp_path / 'bin'
    folder.mkdir()
    for name in ('pre-commit', 'lefthook', 'node', 'git'):
        (folder / name).symlink_to(shutil.which(name))
    return {'PATH': f'{folder}{os.pathsep}{os.defpath}'}


def pin_a_stand_in(project, tmp_path):
    """A hook repository whose environment is quick to build: it borrows this one's packages."""
    source = pinned.publish_link(tmp_path / 'source')
    shutil.copy(PROJECT / '.pre-commit-hooks.yaml', source.path)
    return '--repo', source.path.as_uri(), '--rev', source.save()


@pytest.mark.clients
@pytest.mark.parametrize('flags', [(), ('--split',)])
def test_a_parallel_job_has_pre_commit_install_the_copy_that_a_teammate_lacks(
    project, tmp_path, no_fdd, flags
):
    set_up(project, *TEAMS[4].values, *flags, *pin_a_stand_in(project, tmp_path))
    clone = project.clone(tmp_path / 'clone')
    run_step(clone, 'lefthook install')
    clone.write('migrations/1.sql', 'changed\n')
    assert clone.commit(env=no_fdd).said.count(STOPPED) == 1
    assert clone.fdd('log').out.count('frozen') == 1
    clone.git('checkout', 'HEAD', '--', 'migrations')
    clone.write('notes')
    passed = clone.commit(env=no_fdd)
    assert passed.code == 0, passed.said
    assert 'probe' not in passed.said
    assert clone.read('.git/fdd/pinned').startswith(os.environ['PRE_COMMIT_HOME'])


@pytest.mark.clients
@pytest.mark.parametrize(('config', 'install'), TEAMS[3:6])
def test_we_run_once_where_pre_commit_is_installed_over_the_manager(project, config, install):
    set_up(project, config, install)
    run_step(project, 'pre-commit install')
    project.write('migrations/1.sql', 'changed\n')
    assert project.commit().said.count(STOPPED) == 1
    assert project.exists('.git/theirs')


@pytest.mark.clients
@pytest.mark.parametrize(
    ('path', 'content', 'env', 'code', 'said'),
    [
        ('x', '', {'LEFTHOOK': '0'}, 1, 'unset LEFTHOOK'),
        ('x', '', {'LEFTHOOK_EXCLUDE': 'a,fdd'}, 1, 'unset LEFTHOOK_EXCLUDE'),
        ('x', '', {'HUSKY': '0'}, 0, "lefthook's `fdd` job stopped a probe"),
        ('lefthook-local.yml', 'pre-commit: {commands: {fdd: {skip: true}}}', {}, 1, '`skip`'),
        ('lefthook-local.yml', 'pre-commit: {exclude_tags: [fdd]}', {}, 1, '`exclude_tags`'),
        ('lefthook-local.yml', 'pre-commit: {skip: [merge]}', {}, 0, 'from some commits'),
        ('lefthook-local.yml', 'pre-commit: {piped: true, parallel: true}', {}, 1, 'piped'),
        ('lefthook.yml', LEFTHOOK, {}, 1, 'has no `pre-commit` job'),
        ('lefthook.yml', 'a: [', {}, 1, 'lefthook.yml:1'),
    ],
)
def test_doctor_on_lefthook(project, path, content, env, code, said):
    project.write('lefthook.yml', LEFTHOOK)
    project.fdd('init')
    run_step(project, 'lefthook install')
    project.write(path, content)
    result = project.fdd('doctor', env=env)
    assert (result.code, said in result.out) == (code, True), result.said
    assert not project.exists('.git/theirs')


@pytest.mark.slow
def test_a_call_that_the_next_install_would_drop_fails_doctor(project):
    project.fdd('init')
    project.write('lefthook.yml', LEFTHOOK)
    result = project.fdd('doctor')
    assert result.code == 1
    assert 'lefthook.yml lacks our `pre-commit` call' in result.out


@pytest.mark.slow
@pytest.mark.parametrize(
    ('path', 'content', 'said'),
    [
        (f'.{SIMPLE}.mjs', "export { default } from 'shared'\n", 'does not export an object'),
        ('lefthook.yml', 'x: &x {commands: {a: {run: a}}}\npre-commit: *x\n', 'alias'),
        ('lefthook.yml', 'pre-commit: {commands: {fdd: {run: a}}}\n', 'Another job is named'),
        ('.overcommit.yml', 'PreCommit: {}\n', 'a hook manager that we cannot edit'),
    ],
)
def test_what_cannot_be_wired_in_is_named(project, path, content, said):
    project.write(path, content)
    result = project.fdd('init')
    assert result.code == 1
    [line] = [each for each in result.out.splitlines() if 'launch.sh pre-commit`' in each]
    assert line.startswith('Still to do') and path in line and said in line
    assert 'not complete' in result.out
    assert project.read(path).startswith(content)


def test_a_handwritten_hook_is_not_handed_to_lefthook(project):
    project.write('lefthook.yml', LEFTHOOK)
    project.write('.git/hooks/commit-msg', f'#!/bin/sh\n{THEIRS}\n', executable=True)
    assert 'would displace your own commit-msg hook' in project.fdd('init').out
    assert 'commit-msg' not in project.read('lefthook.yml')


def test_prek_toml_without_prek(project):
    project.write('prek.toml', PREK_TOML)
    folders = os.environ['PATH'].split(os.pathsep)
    path = os.pathsep.join(each for each in folders if not shutil.which('prek', path=each))
    result = project.fdd('init', env={'PATH': path})
    assert result.code == 1
    assert result.out.count('Only prek can read prek.toml') == 1


@pytest.mark.slow
def test_prek_skip_of_one_id_is_honoured(project):
    project.write('prek.toml', PREK_TOML)
    project.fdd('init')
    project.save()
    assert 'unset PREK_SKIP' in project.fdd('doctor', env={'PREK_SKIP': 'fdd-all'}).out
    project.write('migrations/1.sql', 'changed\n')
    assert project.commit('wip', env={'PREK_SKIP': 'fdd-protect'}).code == 1
    assert project.commit('wip', env={'PREK_SKIP': 'fdd-protect,fdd-commit-message'}).code == 0


@pytest.mark.slow
def test_pre_commit_ci_is_not_counted_as_ci(project):
    project.fdd('init')
    project.write('.pre-commit-config.yaml', project.read('.pre-commit-config.yaml') + 'ci: {}\n')
    assert 'pre-commit.ci would run fdd-all' in project.fdd('doctor').out
    assert '`ci.skip` now lists our ids' in project.fdd('init').out
    said = project.fdd('doctor').out
    assert 'found no workflow' in said
    assert 'pre-commit.ci' not in said


SHELL = '#!/bin/sh\nbasename "$0" >>.git/names\n'
PYTHON = f"""\
#!{sys.executable}
import os, sys
assert os.path.exists(os.path.join(os.path.dirname(sys.argv[0]), 'helper'))
print(os.path.basename(sys.argv[0]), file=open('.git/names', 'a'))
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ('folder', 'script', 'link'),
    [
        ('.git/hooks', SHELL, None),
        ('.git/hooks', PYTHON, None),
        ('.git/hooks', SHELL, '../../dispatch'),
        ('.git/hooks', PYTHON, 'helper'),
        ('.git/hooks', SHELL, 'pre-commit'),
        ('.githooks', SHELL, '../dispatch'),
    ],
    ids=['shell', 'python', 'link', 'link to a neighbour', 'link to a hook', 'committed link'],
)
def test_a_hook_that_dispatches_on_its_name_still_runs(project, folder, script, link):
    project.write(f'{folder}/helper')
    if link:
        project.write(f'{folder}/{link}', script, executable=True)
    for name in ('pre-commit', 'commit-msg', 'post-commit'):
        if not link:
            project.write(f'{folder}/{name}', script, executable=True)
        elif name != link:
            (project.path / folder / name).symlink_to(link)
    if folder != '.git/hooks':
        project.git('config', 'core.hooksPath', folder)
    assert project.fdd('init').code == 0
    assert project.fdd('init').out.startswith('Already set up')
    assert project.commit().code == 0
    assert project.read('.git/names').split() == ['pre-commit', 'commit-msg', 'post-commit']
    project.write('migrations/1.sql', 'changed\n')
    assert STOPPED in project.commit().said


@pytest.mark.parametrize('verb', ['init', 'doctor'])
def test_an_old_git_is_refused(project, tmp_path, verb):
    old = (
        f'case $* in *" version") echo git version 2.30.2 ;; *) {shutil.which("git")} "$@" ;; esac'
    )
    project.write('../bin/git', f'#!/bin/sh\n{old}\n', executable=True)
    result = project.fdd(verb, env={'PATH': f'{tmp_path}/bin{os.pathsep}{os.environ["PATH"]}'})
    assert result.code == 1
    assert 'git 2.30.2 is too old' in result.err and '2.31' in result.err
    assert not project.exists('.pre-commit-config.yaml')
