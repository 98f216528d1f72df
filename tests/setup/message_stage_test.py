"""Listing the commit-msg stage changes nothing for the team's other hooks."""

import pytest
import yaml
from pre_commit import clientlib

CONFIG = '.pre-commit-config.yaml'
COUNT = "sh -c 'echo >>.git/theirs'"
HOOK = f'id: theirs, name: t, entry: {COUNT}, language: system, always_run: true'
HOOK += ', pass_filenames: false'
YAML = f'repos:\n  - repo: local\n    hooks:\n      - {{{HOOK}}}\n'
TOML = f"""\
[[repos]]
repo = "local"
[[repos.hooks]]
id = "theirs"
name = "t"
entry = "{COUNT}"
language = "system"
always_run = true
pass_filenames = false
"""
ADD = ('add', 'No drafts', '--commit-message', '^wip')


def listed(repo):
    return yaml.safe_load(repo.read(CONFIG))


@pytest.mark.slow
@pytest.mark.parametrize(
    ('runner', 'path', 'source', 'verb'),
    [
        ('pre-commit', CONFIG, YAML, 'add'),
        ('pre-commit', CONFIG, YAML, 'pack'),
        ('pre-commit', CONFIG, YAML, 'init'),
        ('prek', CONFIG, YAML, 'add'),
        ('prek', 'prek.toml', TOML, 'add'),
    ],
)
def test_the_teams_hooks_still_run_once(repo, tmp_path, runner, path, source, verb):
    repo.write(path, source)
    repo.save()
    repo.fdd('init')
    if verb == 'add':
        done = repo.fdd(*ADD)
    elif verb == 'pack':
        pack = repo.create(tmp_path / 'pack')
        pack.rule('no-drafts', kind='commit-message', pattern='^wip')
        pack.save()
        done = repo.fdd('pack', 'add', pack.path.as_uri())
    else:
        repo.rule('no-drafts', kind='commit-message', pattern='^wip')
        done = repo.fdd('init')
    assert done.code == 0, done.said
    repo.save()
    clone = repo.clone(tmp_path / 'clone')
    assert clone.run(runner, 'install').code == 0
    clone.write('notes')
    assert 'matches /^wip/' in clone.commit('wip').said
    assert clone.read('.git/theirs') == '\n'


@pytest.mark.slow
def test_they_keep_every_other_stage(repo):
    repo.write(CONFIG, YAML)
    repo.fdd('init')
    repo.fdd(*ADD)
    assert set(clientlib.STAGES) - set(listed(repo)['default_stages']) == {'commit-msg'}


@pytest.mark.slow
@pytest.mark.parametrize(
    'setting', ['default_stages: [pre-commit]', 'default_install_hook_types: [commit-msg]']
)
def test_the_teams_own_choice_of_stages_stands(repo, setting):
    repo.write(CONFIG, f'{setting}\n{YAML}')
    before = listed(repo).get('default_stages')
    repo.fdd('init')
    repo.fdd(*ADD)
    assert listed(repo).get('default_stages') == before
    assert 'commit-msg' in listed(repo)['default_install_hook_types']


@pytest.mark.slow
def test_hooks_that_were_installed_at_that_stage_by_hand_keep_it(repo):
    repo.write(CONFIG, YAML)
    repo.run('pre-commit', 'install', '-t', 'pre-commit', '-t', 'commit-msg')
    repo.fdd('init')
    repo.fdd(*ADD)
    assert listed(repo).keys() == {'repos'}
    assert 'matches /^wip/' in repo.commit('wip').said


def test_a_handwritten_entry_of_ours_keeps_that_stage(repo):
    ours = 'id: fdd-all, name: fdd, entry: fdd hook fdd-all, language: system'
    repo.write(CONFIG, f'{YAML}      - {{{ours}}}\n')
    repo.fdd(*ADD)
    assert 'commit-msg' in listed(repo)['repos'][0]['hooks'][1]['stages']


@pytest.mark.slow
def test_the_hooks_of_preks_nested_projects_still_run_once(repo):
    repo.write(f'web/{CONFIG}', YAML.replace('.git/', '../.git/'))
    repo.write(CONFIG, 'repos: []\n')
    repo.run('prek', 'install')
    repo.fdd('init')
    assert f'wrote web/{CONFIG}' in repo.fdd(*ADD).out
    repo.run('prek', 'install')
    assert repo.commit().code == 0
    assert repo.read('.git/theirs') == '\n'
