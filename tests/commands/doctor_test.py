import json
import os
import shutil
import time

import pytest

from testing.repo import FROZEN

CONFIG = '.pre-commit-config.yaml'
OTHER_HOOK = """\
repos:
  - repo: local
    hooks:
      - {id: other, name: other, entry: touch other-ran, language: system, always_run: true}
"""


@pytest.fixture
def project(repo, tmp_path, monkeypatch):
    monkeypatch.setenv('HOME', str(tmp_path / 'home'))
    repo.write(CONFIG, OTHER_HOOK)
    repo.write('.git/hooks/pre-commit', '#!/bin/sh\ntouch other-ran\n', executable=True)
    repo.write('migrations/1.sql')
    repo.save()
    repo.pit('frozen', FROZEN)
    assert repo.fdd('init').code == 0
    return repo


def failure(repo, env=None):
    """The report from its first failure on."""
    result = repo.fdd('doctor', env=env)
    assert result.code == 1, result.said
    return result.out[result.out.index('FAIL') :]


def test_it_is_green_after_init_and_disturbs_nothing(project):
    project.fdd('generate', '--agent', 'gemini', '--agent', 'codex')
    project.write('migrations/1.sql', 'staged\n')
    project.git('add', 'migrations')
    project.write('migrations/1.sql', 'not staged\n')

    def state():
        stamps = [(project.path / p).stat().st_mtime_ns for p in ('.git/index', 'migrations/1.sql')]
        return stamps, project.git('--no-optional-locks', 'status', '--porcelain')

    before = state()
    result = project.fdd('doctor')
    assert result.code == 0, result.said
    proven = [line.split()[1] for line in result.out.splitlines() if line.endswith(' a probe')]
    assert proven == ['commit', 'merge', 'claude', 'gemini', 'codex']
    assert 'warn  ci' in result.out
    assert state() == before
    assert not project.exists('other-ran')


@pytest.mark.slow
def test_no_real_call_yet_is_a_warning_with_the_causes(project):
    project.fdd('init', '--ci', 'github')
    for _ in range(2):  # a probe is no real call
        result = project.fdd('doctor')
        assert result.code == 0
        assert 'no real call from Claude Code seen yet' in result.out
    assert 'it loaded no hook' in result.out
    assert 'Trust the folder' in result.out
    assert 'ok    ci ' in result.out

    payload = {'hook_event_name': 'SessionStart', 'session_id': 's', 'cwd': str(project.path)}
    project.run('sh', '.fdd/launch.sh', 'claude', stdin=json.dumps(payload))
    earlier = time.time() - 2.5 * 86400
    os.utime(project.path / '.git/fdd/seen-claude', (earlier, earlier))
    assert 'Claude Code last called 2 days ago' in project.fdd('doctor').out


def test_without_fdd(repo):
    assert 'Run `fdd init`' in repo.fdd('doctor').err
    repo.pit('frozen', FROZEN)
    said = failure(repo)
    assert 'lists none of our hook ids' in said
    assert 'none is set up' in said


@pytest.mark.slow
@pytest.mark.parametrize(
    ('damage', 'finding'),
    [
        ('rm .git/hooks/pre-commit', 'the git hook .git/hooks/pre-commit is missing'),
        ('chmod -x .git/hooks/pre-commit', 'chmod +x .git/hooks/pre-commit'),
        ('git config core.hooksPath .githooks', 'core.hooksPath is set'),
        (
            'mkdir -p .husky/_ && : >.husky/_/husky.sh && git config core.hooksPath .husky',
            'core.hooksPath belongs to husky',
        ),
        ('rm .fdd/launch.sh', 'missing or stale: .fdd/launch.sh'),
    ],
)
def test_faults_that_init_mends(project, damage, finding):
    project.run('sh', '-c', damage)
    assert finding in failure(project)
    project.fdd('init')
    assert project.fdd('doctor').code == 0


@pytest.mark.slow
def test_husky_without_its_stubs(project):
    project.git('config', 'core.hooksPath', '.husky/_')
    assert 'npx husky' in failure(project)


@pytest.mark.slow
def test_a_kind_whose_id_is_not_listed(project):
    project.write(CONFIG, project.read(CONFIG).replace('fdd-all', 'fdd-command'))
    project.rule('agents-only', kind='content', pattern='x', gates=['agent'])
    said = failure(project)
    assert 'fdd-protect is not listed' in said
    assert 'fdd-content' not in said
    project.fdd('init', '--split')
    assert project.fdd('doctor').code == 0


@pytest.mark.slow
def test_a_newer_kind_whose_id_is_not_listed(project):
    project.write(CONFIG, project.read(CONFIG).replace('fdd-all', 'fdd-protect'))
    for hook_id, flags in {
        'fdd-tool': ['--tools', 'web-fetch'],
        'fdd-pull-request': ['--pull-request', 'WIP', '--part', 'title'],
        'fdd-syntax': ['--syntax', 'eval($A)', '--language', 'python', '--fires', 'eval(x)'],
    }.items():
        added = project.fdd('add', '--id', hook_id.removeprefix('fdd-'), *flags)
        assert added.code == 0 and hook_id in added.said, added.said
    said = failure(project)
    assert all(f'fdd-{kind} is not listed' in said for kind in ('tool', 'pull-request', 'syntax'))


@pytest.mark.slow
def test_stages_that_keep_our_hook_from_running(project):
    project.write(CONFIG, project.read(CONFIG).replace('[pre-commit, pre-merge', '[pre-merge'))
    assert failure(project).count('did not run fdd-all') == 2


@pytest.mark.slow
def test_skip_in_the_environment(project):
    assert 'unset SKIP' in failure(project, {'SKIP': 'fdd-all'})


@pytest.mark.slow
def test_a_message_pit_without_its_hook(project):
    project.rule(kind='commit-message', pattern='^wip')
    assert '.git/hooks/commit-msg stopped a probe' in project.fdd('doctor').out
    (project.path / '.git/hooks/commit-msg').unlink()
    assert '.git/hooks/commit-msg is missing' in failure(project)


@pytest.mark.slow
@pytest.mark.parametrize(
    ('path', 'content', 'finding'),
    [
        ('.fdd/pits/typo.md', '---\ntrigger: [{kind: protct}]\n---\n', '.fdd/pits/typo.md:2'),
        (CONFIG, '# The error is on the last line.\nrepos: [\n', f'{CONFIG}:2'),
        ('.claude/settings.json', '// fdd intercept claude\n{}', '.claude/settings.json:1'),
        (
            '.claude/settings.local.json',
            '{"disableAllHooks": true}',
            '`disableAllHooks` in .claude',
        ),
        (
            '../home/.claude/settings.json',
            '{"disableAllHooks": true}',
            'in ~/.claude/settings.json',
        ),
        ('../home/.gemini/settings.json', '{"hooksConfig": {"enabled": false}}', 'hooksConfig'),
        ('.codex/config.toml', '[features]\nhooks = false\n', '`features.hooks` in .codex'),
    ],
)
def test_a_file_that_breaks_a_gate_is_named(project, path, content, finding):
    project.fdd('generate', '--agent', 'gemini', '--agent', 'codex')
    project.write(path, content)
    assert finding in failure(project)


@pytest.mark.slow
def test_a_launcher_that_finds_no_product(project):
    shutil.rmtree(project.path / '.git/fdd')
    project.write('.git/fdd', 'a file, so that no pointer can be written\n')
    folders = os.environ['PATH'].split(os.pathsep)
    path = os.pathsep.join(each for each in folders if not shutil.which('fdd', path=each))
    assert 'the launcher finds no copy of fdd-hooks' in failure(project, {'PATH': path})
