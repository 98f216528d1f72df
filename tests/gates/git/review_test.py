"""Bases, ranges, `must_run` and the rules' own changes, with the hook ids called in-process."""

import sys

import pytest
import yaml

from fdd_hooks import kinds
from fdd_hooks.gates.git import parent
from fdd_hooks.setup.precommit_config import source
from testing.hooked import hook_up
from testing.repo import FROZEN, NO_NPM, PROJECT

BOT = {'GIT_AUTHOR_NAME': 'dependabot[bot]'}


def in_range(repo, start, end='HEAD'):
    names = repo.git('diff', '--name-only', f'{start}...{end}').split()
    signs = {'PRE_COMMIT': '1', 'PRE_COMMIT_FROM_REF': start, 'PRE_COMMIT_TO_REF': end}
    return repo.fdd('hook', 'fdd-all', *names, env=signs)


def verdicts(repo):
    """The exit codes at commit and, once that is made, in CI."""
    at_commit = repo.at_commit().code
    repo.save()
    return at_commit, repo.in_ci().code


def require(repo, *commands, name='required'):
    repo.rule(name, kind='change', when_changed=['app.py'], must_run=list(commands))
    repo.write('app.py', 'two\n')


def test_the_manifest_agrees_with_the_local_hooks():
    manifest = yaml.safe_load((PROJECT / '.pre-commit-hooks.yaml').read_text())
    ids = {'fdd-all', 'fdd-validate', 'fdd-generate', *map(kinds.hook_id, kinds.NAMES)}
    assert {hook['id'] for hook in manifest} == ids
    for hook in manifest:
        assert hook.pop('description')
        assert hook.pop('minimum_pre_commit_version')
        how = {'entry': f'fdd-hooks hook {hook["id"]}', 'language': 'python'}
        assert hook == source.LOCAL.hook(hook['id']) | how


def test_a_rename_is_a_delete_and_a_create(team):
    team.git('mv', 'migrations/1.sql', 'migrations/one.sql')
    assert 'migrations/1.sql: deleted' in team.at_commit().out


def test_putting_a_file_back_passes(team):
    team.write('migrations/1.sql', 'edited\n')
    assert verdicts(team) == (1, 1)
    team.git('checkout', 'main', '--', 'migrations')
    assert verdicts(team) == (0, 0)


def test_what_main_gained_is_not_the_branch_s_doing(team):
    team.save()
    team.git('switch', '-q', 'main')
    team.write('migrations/3.sql')
    team.save()
    team.git('switch', '-q', 'feature')
    assert (team.in_ci().code, in_range(team, 'main').code) == (0, 0)


def test_a_moved_file_adds_no_line(team):
    team.write('old.py', 'print(1)\n')
    team.save()
    team.rule(kind='content', pattern='print')
    team.save()
    team.git('mv', 'old.py', 'new.py')
    assert team.at_commit().code == 0
    team.save()
    assert in_range(team, 'HEAD^').code == 0


@pytest.mark.slow
def test_an_exempt_author_owes_no_changelog(team):
    fields = {'when_changed': ['package.json'], 'must_change': ['CHANGELOG.md']}
    team.rule(kind='change', **fields, except_authors=['dependabot[bot]'])
    team.write('package.json', '{}\n')
    assert (team.at_commit().code, team.at_commit(env=BOT).code) == (1, 0)
    team.save(env=BOT)
    assert team.in_ci().code == 0
    team.write('package.json', '{"private": true}\n')
    assert verdicts(team) == (1, 1)


def test_a_companion_counts_anywhere_since_the_base(team):
    team.rule(kind='change', when_changed=['app.py'], must_change=['NEWS'])
    team.write('NEWS')
    team.save()
    team.write('app.py', 'two\n')
    assert verdicts(team) == (0, 0)
    assert in_range(team, 'HEAD^').code == 0


@pytest.mark.slow
def test_a_range_through_pre_commit_leaves_out_the_rest(team):
    team.pit('bun', NO_NPM)
    team.write('ci.sh', 'npm install\n')
    hook_up(team)
    team.write('ci.sh', 'npm install\nls\n')
    team.save()
    team.write('migrations/1.sql', 'edited\n')
    team.save()
    run = ('pre-commit', 'run', '--from-ref')
    assert team.run(*run, 'HEAD~2', '--to-ref', 'HEAD~1').code == 0
    result = team.run(*run, 'main', '--to-ref', 'HEAD')
    for said in ('ci.sh:1', 'migrations/1.sql', 'Judged: main...HEAD.'):
        assert said in result.out


def test_a_range_leaves_out_what_was_merged_in_from_the_base(team):
    start = team.save()
    team.git('switch', '-q', 'main')
    team.write('migrations/1.sql', 'fixed\n')
    team.save()
    team.git('switch', '-q', 'feature')
    team.git('merge', '--no-edit', 'main')
    assert in_range(team, start).code == 0


@pytest.mark.slow
def test_the_order_in_which_a_base_is_chosen(team):
    team.write('migrations/1.sql', 'edited\n')
    team.save()
    for name in ('remote', 'setting', 'service', 'variable', 'flag'):
        team.git('branch', name, 'main')

    def base(*flags, **env):
        return team.in_ci('fdd-protect', *flags, env=env).out.split('merge base with ')[1]

    assert base().startswith('main,')
    team.git('update-ref', 'refs/remotes/origin/trunk', 'main')
    team.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/trunk')
    assert base().startswith('origin/trunk,')
    team.git('config', 'branch.feature.fddBase', 'setting')
    assert base().startswith('setting,')
    assert base(GITHUB_BASE_REF='service').startswith('service,')
    assert base(GITHUB_BASE_REF='service', FDD_BASE='variable').startswith('variable,')
    assert base('--base', 'flag', FDD_BASE='variable').startswith('flag,')


def test_a_base_that_is_not_there_fails(team):
    result = team.in_ci('fdd-all', '--base=mian')
    assert (result.code, '`mian`' in result.out) == (1, True)


@pytest.mark.parametrize('name', ['main', 'trunk'])
def test_a_clean_tree_with_nothing_to_compare_says_so(repo, name):
    repo.pit('frozen', FROZEN)
    repo.write('migrations/1.sql')
    repo.save()
    repo.git('branch', '-M', name)
    result = repo.in_ci()
    assert (result.code, 'nothing to compare' in result.out) == (0, True)


def test_fdd_all_honours_skip(team):
    team.pit('bun', NO_NPM)
    team.write('ci.sh', 'npm install\n')
    team.write('migrations/1.sql', 'edited\n')
    said = team.at_commit(env={'SKIP': 'mypy, fdd-protect'}).out
    assert ('[bun]' in said, '[frozen]' in said) == (True, False)
    assert team.at_commit(env={'SKIP': 'fdd-command,fdd-protect'}).code == 0


def test_a_run_that_reuses_a_process_id_is_not_the_rest_of_a_split_list(team, monkeypatch):
    for number in range(30):
        team.write(f'a/{"long" * 25}{number}')
    assert team.at_commit().code == 0
    team.save()
    later = parent.identity() + b'0'
    monkeypatch.setattr(parent, 'identity', lambda: later)
    team.write('migrations/1.sql', 'edited\n')
    assert team.at_commit().code == 1


def test_a_file_named_like_a_flag_or_a_message_is_a_file(team):
    team.rule(kind='content', pattern='text')
    team.save()
    for name in ('--base', '-h', 'COMMIT_EDITMSG'):
        team.write(name)
        assert f'{name}:1: text' in team.at_commit().out
        team.save()


@pytest.mark.parametrize('args', [['fdd-protekt'], ['fdd-all', '--vrify'], ['fdd-all', '--base']])
def test_wrong_usage_of_a_hook_exits_1(team, args):
    result = team.fdd('hook', *args)
    assert (result.code, result.err[:5]) == (1, 'fdd: ')


@pytest.mark.parametrize(
    ('command', 'said'),
    [
        ('echo 3 tests broke >&2; exit 4', '| 3 tests broke'),
        ('no-such-program', 'exit code 127'),
        ('echo more >> app.py', 'changed app.py'),
        ('touch made', 'changed made'),
        ('rm app.py', 'changed app.py'),
        ('echo more >> app.py && git add app.py', 'changed app.py'),
    ],
)
def test_a_required_command_fails(team, command, said):
    require(team, command)
    result = team.at_commit('fdd-change')
    assert (result.code, said in result.out) == (1, True)


@pytest.mark.slow
def test_a_required_command_times_out(team):
    team.write('.fdd/config.yaml', 'limits: {command_timeout: 1}\n')
    require(team, 'echo begun; sleep 600')
    said = team.at_commit().out
    assert '| begun' in said
    assert 'timed out' in said


def test_a_required_command_runs_once_and_may_write_ignored_files(team):
    team.write('.gitignore', 'runs\n')
    require(team, 'echo >> runs')
    require(team, 'echo >> runs', name='again')
    assert (team.at_commit().code, team.read('runs')) == (0, '\n')
    team.save()
    team.write('other')
    assert (team.at_commit().code, team.read('runs')) == (0, '\n')


@pytest.mark.slow
def test_a_required_command_that_starts_the_hook_again_ends(team):
    require(team, f'"{sys.executable}" -m fdd_hooks hook fdd-change')
    assert team.at_commit().code == 0


def test_verify_runs_the_checks_of_a_pit_that_the_change_touches(team):
    trigger = 'trigger: [{kind: change, when_changed: [app.py]}]'
    team.pit('checked', f'{trigger}\nverify: {{level: V0, checks: ["echo unwell; false"]}}')
    assert team.at_commit('fdd-change', '--verify').code == 0
    team.write('app.py', 'two\n')
    assert team.at_commit('fdd-change').code == 0
    result = team.at_commit('fdd-change', '--verify')
    assert (result.code, '| unwell' in result.out) == (1, True)
    (only,) = team.fdd('check', '--verify', '--json', '-i', 'checked').json()
    assert only['blocked']


LOOSENINGS = {
    'removed': lambda repo: repo.git('rm', '-rq', '.fdd'),
    'archived': lambda repo: repo.pit('frozen', f'{FROZEN}    archived: true'),
    'narrowed': lambda repo: repo.pit('frozen', FROZEN.replace('**', 'old/**')),
    'a warning': lambda repo: repo.pit('frozen', f'{FROZEN}        action: warn'),
    'agents only': lambda repo: repo.pit('frozen', f'{FROZEN}        gates: [agent]'),
    'hidden': lambda repo: repo.git('mv', '.fdd/pits/frozen.md', '.fdd/pits/_frozen.md'),
}


@pytest.mark.slow
@pytest.mark.parametrize('in_own_commit', [False, True])
@pytest.mark.parametrize('how', LOOSENINGS)
def test_a_change_cannot_switch_off_its_own_rule(team, how, in_own_commit):
    LOOSENINGS[how](team)
    if in_own_commit:
        assert verdicts(team) == (0, 0)
    team.write('migrations/1.sql', 'edited\n')
    assert 'removes or may loosen' in team.at_commit().out
    assert verdicts(team) == (1, 1)
    assert in_range(team, 'HEAD^').code == 1
    assert team.fdd('ack', 'frozen', '--reason', 'agreed').code == 0
    assert verdicts(team) == (0, 0)


def test_a_removed_pit_s_command_is_owed_but_never_run(team):
    require(team, 'touch .git/ran')
    team.save()
    team.git('rm', '-q', '.fdd/pits/required.md')
    team.write('app.py', 'three\n')
    assert (team.at_commit().code, team.exists('.git/ran')) == (1, False)


@pytest.mark.parametrize('hook', ['fdd-all', 'fdd-validate', *map(kinds.hook_id, kinds.NAMES)])
def test_a_broken_pit_fails_every_id_until_it_is_repaired(team, hook):
    team.rule('typo', kind='protekt', paths=['app.py'])
    team.save()
    team.write('other')
    for result in (team.at_commit(hook), team.in_ci(hook)):
        assert (result.code, result.out.count('.fdd/pits/typo.md:2: error')) == (1, 1)
    team.rule('typo', kind='protect', paths=['app.py'])
    assert team.at_commit(hook).code == 0


def test_a_broken_pit_leaves_the_others_on_and_fails_the_message_stage(team):
    team.rule('typo', kind='commit-mesage', must_match='^fix')
    team.write('migrations/1.sql', 'edited\n')
    assert '[frozen]' in team.at_commit().out
    team.write('.git/COMMIT_EDITMSG', 'stuff\n')
    assert team.fdd('hook', 'fdd-commit-message', '.git/COMMIT_EDITMSG').code == 1


def test_fdd_generate_rewrites_a_stale_config_and_fails_once(team):
    team.fdd('generate')
    team.write('.fdd/launch.sh', team.read('.fdd/launch.sh') + 'exit 0\n')
    assert [team.at_commit('fdd-generate').code for _ in range(2)] == [1, 0]


def test_a_plain_commit_does_not_import_gitpython(team):
    team.write('migrations/1.sql', 'edited\n')
    team.git('add', '-A')
    hook = ('-m', 'fdd_hooks', 'hook', 'fdd-all')
    result = team.run(
        sys.executable, '-X', 'importtime', *hook, env={'GIT_INDEX_FILE': '.git/index'}
    )
    assert '[frozen]' in result.out
    assert 'git.cmd' not in result.err
