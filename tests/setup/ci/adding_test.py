"""`fdd init --ci`."""

import json

import pytest
import yaml

from fdd_hooks.setup.precommit_config import source
from fdd_hooks.support import yamldoc
from testing.repo import FROZEN, Repo

FILES = {'github': '.github/workflows/fdd.yml', 'gitlab': '.gitlab-ci.yml'}
RUN = 'pre-commit run --all-files'
THEIR_HOOKS = """\
repos:
  - repo: local
    hooks:
      - {id: eslint, name: eslint, entry: no-such-program, language: system}
"""


@pytest.fixture(autouse=True)
def _no_known_source(monkeypatch):
    monkeypatch.setattr(source, 'installed_from', lambda: source.LOCAL)


def add(repo, service):
    result = repo.fdd('init', '--ci', service)
    assert result.code == 0, result.said
    return result.out


def gitlab_job(repo, name='fdd'):
    documents, error = yamldoc.salvage(repo.read(FILES['gitlab']))
    assert error is None
    return documents[-1].data[name]


def play(repo, service, folder, title):
    """The job's own commands, less the installing, on a pull request from `feature`."""
    clone = repo.clone(folder / 'job', '--branch', 'feature')
    clone.git('switch', '-q', '--detach')
    clone.git('remote', 'set-url', 'origin', (folder / 'needs-credentials').as_uri())
    if service == 'gitlab':
        job = gitlab_job(repo)
        steps = [{'run': run, 'env': job['variables']} for run in job['script']]
        steps.append({'run': job['after_script'][0]})
        log = clone.path / job['artifacts']['paths'][0]
        env = {
            'GITLAB_CI': 'true',
            'CI_DEFAULT_BRANCH': 'main',
            'CI_PIPELINE_SOURCE': 'merge_request_event',
            'CI_MERGE_REQUEST_TITLE': title,
            'CI_MERGE_REQUEST_TARGET_BRANCH_NAME': 'main',
            'CI_MERGE_REQUEST_DIFF_BASE_SHA': repo.git('rev-parse', 'main'),
        }
    else:
        steps = yaml.safe_load(repo.read(FILES['github']))['jobs']['fdd']['steps']
        log = folder / steps[-1]['with']['path'].removeprefix('${{ runner.temp }}/')
        event = {'repository': {'default_branch': 'main'}, 'pull_request': {'title': title}}
        (folder / 'event.json').write_text(json.dumps(event))
        env = {
            'GITHUB_ACTIONS': 'true',
            'GITHUB_EVENT_NAME': 'pull_request',
            'GITHUB_EVENT_PATH': str(folder / 'event.json'),
            'GITHUB_BASE_REF': 'main',
            'RUNNER_TEMP': str(folder),
        }
    _, *steps = [step for step in steps if 'run' in step]
    check, logging = (clone.run('sh', '-ec', s['run'], env=env | s.get('env', {})) for s in steps)
    assert logging.code == 0, logging.said
    return check, {entry['pit'] for entry in json.loads(log.read_text())}


@pytest.mark.slow
@pytest.mark.parametrize(
    ('service', 'config', 'is_bad'),
    [
        ('github', '.pre-commit-config.yaml', True),
        ('github', '.pre-commit-config.yaml', False),
        ('github', '.pre-commit-config.yml', True),
        ('github', 'prek.toml', True),
        ('gitlab', "dev tools/it's.yaml", True),
        ('gitlab', '.pre-commit-config.yaml', False),
    ],
)
def test_the_job_judges_a_pull_request_and_keeps_its_log(repo, tmp_path, service, config, is_bad):
    repo.write(config, 'repos = []\n' if config == 'prek.toml' else THEIR_HOOKS)
    if '/' in config:
        repo.run('pre-commit', 'install', '-c', config)
    repo.write('migrations/1.sql')
    repo.pit('frozen', FROZEN)
    repo.rule('title', kind='pull-request', part='title', must_match='^fix: ')
    add(repo, service)
    repo.save()
    repo.git('switch', '-q', '-c', 'feature')
    repo.write('migrations/1.sql' if is_bad else 'migrations/2.sql', 'edited\n')
    repo.save()
    repo.save()
    check, logged = play(repo, service, tmp_path, 'wip' if is_bad else 'fix: it')
    assert check.code == is_bad, check.said
    assert logged == ({'frozen', 'title'} if is_bad else set())
    assert f'ok    ci         {FILES[service]} runs us' in repo.fdd('doctor').out


@pytest.mark.parametrize('service', FILES)
def test_a_second_run_changes_nothing(repo, service):
    assert f'wrote {FILES[service]}' in add(repo, service)
    repo.save()
    assert f'{FILES[service]} already runs us' in add(repo, service)
    assert repo.git('status', '--porcelain') == ''


@pytest.mark.parametrize('service', FILES)
def test_a_job_of_ours_that_was_weakened_is_not_doubled(repo, service):
    add(repo, service)
    repo.write(FILES[service], repo.read(FILES[service]).replace(RUN, f'{RUN} || true'))
    repo.save()
    result = repo.fdd('init', '--ci', service)
    assert result.code == 1 and '`|| true` drops the failure' in result.out
    assert repo.git('status', '--porcelain') == ''


def test_a_job_of_the_teams_is_named(repo):
    theirs = 'on: pull_request\njobs: {a: {steps: [uses: pre-commit/action@v3.0.1]}}\n'
    repo.write('.github/workflows/lint.yml', theirs)
    repo.rule('title', kind='pull-request', part='title', must_match='^fix: ')
    said = add(repo, 'github')
    assert 'lint.yml already runs us' in said and 'edited, labeled' in said
    assert not repo.exists(FILES['github'])
    assert 'wrote .gitlab-ci.yml' in add(repo, 'gitlab')


@pytest.mark.parametrize(
    ('on', 'cause'),
    [
        ('{push: {branches: [main]}}', 'a push to main'),
        ('{push: {tags: [v1]}}', 'a tag'),
        ('[schedule, workflow_dispatch]', '`schedule` or `workflow_dispatch`'),
    ],
)
def test_a_job_that_checks_no_pull_request_is_no_gate(repo, on, cause):
    repo.write('.github/workflows/lint.yml', f'on: {on}\njobs: {{a: {{steps: [run: {RUN}]}}}}\n')
    said = add(repo, 'github')
    assert f'only {cause} starts it' in said and 'Add `pull_request` to its `on`.' in said
    assert repo.exists(FILES['github'])


def test_a_repository_that_is_set_up_is_told_only_what_is_new(repo):
    first = add(repo, 'gitlab')
    later = add(repo, 'github') + add(repo, 'github')
    for words in ('Built-in packs', 'subfolder'):
        assert words in first and words not in later


def test_a_workflow_with_our_name_stays(repo):
    theirs = 'on: schedule\njobs: {a: {steps: [run: fdd pack update --check]}}\n'
    repo.write(FILES['github'], theirs)
    assert 'wrote .github/workflows/fdd-2.yml' in add(repo, 'github')
    assert repo.read(FILES['github']) == theirs


def test_where_the_job_gets_fdd_hooks(repo, tmp_path, monkeypatch):
    assert 'FDD_HOOKS_SOURCE' in add(repo, 'gitlab')
    assert 'fdd-hooks' not in gitlab_job(repo)['script'][0]

    known = source.Source('https://example.com/fdd-hooks', 'v1')
    monkeypatch.setattr(source, 'installed_from', lambda: known)
    (repo.path / FILES['gitlab']).unlink()
    assert 'FDD_HOOKS_SOURCE' not in add(repo, 'gitlab')
    assert gitlab_job(repo)['script'][0] == f'pip install pre-commit git+{known.repo}@v1'

    pinned = Repo.create(tmp_path / 'pinned')
    add(pinned, 'gitlab')
    assert gitlab_job(pinned)['script'] == ['pip install pre-commit', RUN]


def test_no_log_is_kept_where_it_is_off_and_a_submodule_of_pits_is_fetched(repo):
    repo.write('.fdd/config.yaml', 'log: false\n')
    repo.write('.gitmodules', '[submodule "pits"]\n\tpath = .fdd/pits\n\turl = ../pits\n')
    add(repo, 'github')
    written = repo.read(FILES['github'])
    assert 'artifact' not in written and 'submodules: recursive' in written


TEST = 'unit:\n  script: [pytest]\n'
FOR_REQUESTS = "  rules:\n    - if: $CI_PIPELINE_SOURCE == 'merge_request_event'\n"


@pytest.mark.parametrize(
    ('theirs', 'stage', 'has_rules'),
    [
        ('', 'test', True),
        (TEST.rstrip(), 'test', False),
        (TEST + FOR_REQUESTS, 'test', True),
        (TEST + FOR_REQUESTS + '      when: never\n', 'test', False),
        (f'workflow:\n{FOR_REQUESTS}{TEST}', 'test', True),
        (f'stages: [.pre, build, ship]\n{TEST}', 'build', False),
        ('include: ci/stages.yml\n', 'lint', False),
        ('include: [{project: org/ci, file: a.yml}]\n', '.pre', False),
        (f'include: [{{project: org/ci, file: a.yml}}]\n{TEST}  stage: qa\n', 'qa', False),
        ('\ufeff# ours\r\nunit:\r\n    script: !reference [.a, script]\r\n', 'test', False),
        (f'spec:\n  inputs: {{}}\n---\n{TEST}', 'test', False),
    ],
)
def test_the_gitlab_job_joins_the_teams_pipeline(repo, theirs, stage, has_rules):
    repo.write('ci/stages.yml', 'stages: [build, lint]\n')
    repo.write(FILES['gitlab'], theirs)
    add(repo, 'gitlab')
    written = repo.read(FILES['gitlab'])
    assert written.startswith(theirs)
    assert written.count('\r') == (written.count('\n') if '\r' in theirs else 0)
    job = gitlab_job(repo)
    assert (job['stage'], 'rules' in job) == (stage, has_rules)


def test_the_teams_names_and_variables_do_not_reach_the_gitlab_job(repo):
    repo.write(FILES['gitlab'], 'variables: {SKIP: fdd-all}\nfdd:\n  script: [ls]\n')
    add(repo, 'gitlab')
    assert gitlab_job(repo) == {'script': ['ls']}
    assert gitlab_job(repo, 'fdd-2')['variables']['SKIP'] == ''
    assert 'already runs us' in add(repo, 'gitlab')


@pytest.mark.parametrize(
    ('theirs', 'said'),
    [
        ('a: b\nc: [\n', '.gitlab-ci.yml:2'),
        ('- a\n', 'would change'),
        (f'{TEST}...\n', 'would change'),
        ('{a: {script: [ls]}}\n', 'would change'),
    ],
)
def test_a_gitlab_file_that_cannot_take_a_job_stays(repo, theirs, said):
    repo.write(FILES['gitlab'], theirs)
    result = repo.fdd('init', '--ci', 'gitlab')
    assert result.code == 1 and said in result.out
    assert repo.read(FILES['gitlab']) == theirs


@pytest.mark.clients
def test_the_workflow_passes_actionlint(repo):
    repo.write('.pre-commit-config.yaml', THEIR_HOOKS)
    add(repo, 'github')
    result = repo.run('actionlint', FILES['github'])
    assert result.code == 0, result.said
