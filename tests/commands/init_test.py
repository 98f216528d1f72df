import os
import shutil

import pytest
import yaml

from fdd_hooks import clients
from fdd_hooks.setup import hook_ids
from testing.repo import FROZEN, PROJECT, Repo

CONFIG = '.pre-commit-config.yaml'


def entries(repo, name=CONFIG):
    return yaml.safe_load(repo.read(name))['repos']


def without_our_programs():
    folders = os.environ['PATH'].split(os.pathsep)
    names = ('fdd', 'pre-commit', 'prek')
    kept = [f for f in folders if not any(shutil.which(name, path=f) for name in names)]
    return {'PATH': os.pathsep.join(kept)}


@pytest.mark.slow
def test_from_nothing_to_a_stopped_commit_with_no_program_on_path(repo):
    env = without_our_programs()
    repo.write('migrations/1.sql')
    result = repo.fdd('init', env=env, cwd='migrations')
    assert result.code == 0
    assert 'fdd add' in result.out.splitlines()[-1]
    assert repo.fdd('list', '--json').json() == []
    assert repo.fdd('validate').code == 0

    repo.pit('frozen', FROZEN)
    assert repo.commit(env=env).code == 0
    assert str(PROJECT) not in repo.git('show', 'HEAD')
    repo.write('migrations/1.sql', 'changed\n')
    stopped = repo.commit(env=env)
    assert stopped.code == 1
    assert 'Add a new migration instead.' in stopped.said


@pytest.mark.slow
def test_it_is_safe_to_repeat_and_force_overwrites_nothing(repo):
    repo.write('.fdd/config.yaml', 'version: 1 # mine\n')
    repo.pit('frozen', FROZEN)
    repo.fdd('init')
    repo.save()
    again = repo.fdd('init', '--force', '--skip-hook')
    assert again.out.startswith('Already set up')
    assert repo.git('status', '--porcelain') == ''
    assert repo.read('.fdd/config.yaml') == 'version: 1 # mine\n'


@pytest.mark.slow
def test_the_commented_settings_are_real_ones(repo):
    repo.fdd('init')
    lines = repo.read('.fdd/config.yaml').splitlines(keepends=True)
    switched_on = ''.join(
        line if line[2:3].isupper() else line.removeprefix('# ') for line in lines
    )
    keys = ['version', 'guard_self', 'required', 'log', 'bases', 'wrappers', 'overrides']
    keys += ['limits', 'hooks']
    assert list(yaml.safe_load(switched_on)) == keys
    for pack in ('git-safety', 'honest-tests'):
        assert repo.fdd('pack', 'add', pack).code == 0
    packs = repo.read('.fdd/config.yaml').partition('\npacks:')
    repo.write('.fdd/config.yaml', switched_on + ''.join(packs[1:]))
    repo.write('scripts/check-sync', '#!/bin/sh\n', executable=True)
    assert repo.fdd('validate').code == 0


@pytest.mark.slow
def test_split_adds_the_ids_that_are_missing(repo):
    repo.write(
        CONFIG, 'repos:\n- repo: https://example.com/a\n  rev: v1\n  hooks:\n  - id: fdd-change\n'
    )
    before = repo.read(CONFIG)
    repo.fdd('init')
    assert repo.read(CONFIG) == before
    repo.fdd('init', '--split')
    [entry] = entries(repo)
    assert sorted(hook['id'] for hook in entry['hooks']) == sorted(hook_ids.SPLIT)


@pytest.mark.slow
def test_split_does_not_double_fdd_all(repo):
    repo.fdd('init')
    assert 'lists fdd-all' in repo.fdd('init', '--split').out
    assert len(entries(repo)[0]['hooks']) == 1


@pytest.mark.slow
def test_repo_and_rev_name_the_source(repo, tmp_path):
    upstream = Repo.create(tmp_path / 'upstream')
    newest = upstream.save()
    assert repo.fdd('init', '--rev', 'v1', '--repo', 'local').code == 2
    assert '--rev' in repo.fdd('init', '--repo', str(tmp_path / 'gone')).err
    assert not repo.exists('.fdd')
    repo.fdd('init', '--repo', str(upstream.path))
    hooks = [{'id': 'fdd-all'}]
    assert entries(repo) == [{'repo': str(upstream.path), 'rev': newest, 'hooks': hooks}]
    repo.fdd('init', '--repo', 'https://me:secret@example.com/a', '--rev', 'v1')
    repo.fdd('init', '--rev', '1.10')
    assert entries(repo) == [{'repo': 'https://example.com/a', 'rev': '1.10', 'hooks': hooks}]


@pytest.mark.slow
def test_a_config_named_yml_is_used(repo):
    repo.write('.pre-commit-config.yml', 'repos: []\n')
    repo.fdd('init')
    assert not repo.exists(CONFIG)
    repo.rule(kind='protect', paths=['secret'])
    repo.save()
    repo.write('secret')
    assert repo.commit().code == 1


@pytest.mark.parametrize('broken', [CONFIG, '.claude/settings.json'])
def test_a_broken_file_stops_it_before_any_write(repo, broken):
    repo.write(broken, '{\n"a": [}\n')
    result = repo.fdd('init')
    assert result.code == 1
    assert result.err.startswith(f'fdd: {broken}:2: ')
    assert repo.git('status', '--porcelain', '-uall') == f'?? {broken}'
    assert not repo.exists('.git/hooks/pre-commit')


@pytest.mark.slow
def test_it_says_how_to_remove_the_hooks_of_fdd_cli(repo):
    handler = '{"type": "command", "command": "node .claude/hooks/fdd-stop.cjs"}'
    repo.write('.claude/settings.json', f'{{"hooks": {{"Stop": [{{"hooks": [{handler}]}}]}}}}')
    repo.write('.claude/hooks/fdd-stop.cjs')
    said = repo.fdd('init').out
    assert 'from .claude/settings.json, then run `rm .claude/hooks/fdd-stop.cjs`' in said
    assert handler in repo.read('.claude/settings.json')


def test_it_says_when_git_ignores_a_generated_file(repo):
    repo.write('.gitignore', '.claude/\n')
    assert 'git add -f .claude/settings.json' in repo.fdd('init').out


def test_outside_a_repository(tmp_path):
    result = Repo(tmp_path).fdd('init')
    assert result.code == 1
    assert 'git init' in result.err


@pytest.mark.slow
@pytest.mark.parametrize('blocks', [0, 1, 30])
def test_a_full_disk_loses_nothing(repo, blocks):
    config, hook = f'# {"x" * 40_000}\nrepos: []\n', '#!/bin/sh\nexit 0\n'
    repo.write(CONFIG, config)
    repo.write('.git/hooks/pre-commit', hook, executable=True)
    result = repo.run('sh', '-c', f'ulimit -f {blocks}; exec fdd init')
    assert result.code == 1
    assert 'Traceback' not in result.err and 'unexpected' not in result.err
    assert (repo.read(CONFIG), repo.read('.git/hooks/pre-commit')) == (config, hook)
    assert '.tmp' not in repo.git('status', '--porcelain', '-uall')
    assert repo.fdd('init').code == 0
    assert repo.read('.git/hooks/pre-commit.legacy') == hook


@pytest.mark.slow
@pytest.mark.parametrize(
    ('top', 'wanted'),
    [('', None), ('default_stages: [pre-commit]\n', ['pre-commit', 'pre-merge-commit'])],
)
def test_teammates_get_the_merge_stage_unless_it_would_start_other_hooks(repo, top, wanted):
    repo.write(CONFIG, top + 'repos: [{repo: meta, hooks: [{id: identity}]}]\n')
    assert repo.fdd('init').code == 0
    assert yaml.safe_load(repo.read(CONFIG)).get('default_install_hook_types') == wanted


def agents_set_up(repo):
    return [
        client.NAME
        for client in clients.get_all()
        if repo.exists(client.CONFIG) and 'launch.sh' in repo.read(client.CONFIG)
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ('paths', 'agents', 'said'),
    [
        (['AGENTS.md', '.github/workflows/a.yml', '.gemini/config.yaml'], ['claude'], 'default'),
        (['opencode.jsonc', '.cursorrules'], ['cursor', 'opencode'], 'has opencode.jsonc'),
        (['.github/copilot-instructions.md'], ['copilot'], 'has .github/copilot-instructions.md'),
        (['GEMINI.md'], ['gemini'], 'Gemini CLI, since the repository has GEMINI.md'),
        (['CLAUDE.md', '.codex/config.toml'], ['claude', 'codex'], 'Codex, since'),
    ],
)
def test_it_sets_up_the_agents_whose_files_are_there(repo, paths, agents, said):
    for path in paths:
        repo.write(path, '')
    assert said in repo.fdd('init').out
    assert agents_set_up(repo) == agents


@pytest.mark.slow
def test_a_named_agent_decides_and_a_later_run_only_mentions_the_others(repo):
    repo.write('GEMINI.md')
    assert 'Gemini' not in repo.fdd('init', '--agent', 'codex').out
    again = repo.fdd('init').out
    assert again.startswith('Already set up')
    assert 'Found GEMINI.md. To set up Gemini CLI too, run `fdd generate --agent gemini`' in again
    assert agents_set_up(repo) == ['codex']


def test_a_broken_config_of_an_agent_that_nobody_named_does_not_stop_it(repo):
    repo.write('.gemini/settings.json', '{\n"a": [}\n')
    result = repo.fdd('init')
    assert result.code == 0
    assert '`fdd generate --agent gemini`: .gemini/settings.json:2: ' in result.out
    assert agents_set_up(repo) == ['claude']
