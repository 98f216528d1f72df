"""Which CI jobs count as running us."""

import json

import pytest
import yaml

from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.setup import hook_ids
from fdd_hooks.setup.ci import search
from testing.hooked import list_hooks

RUN = 'pre-commit run --all-files'
WORKFLOW = '.github/workflows/ci.yml'
TASKS = {
    'Makefile': (
        f'PC ?= uvx pre-commit\n.PHONY: all\nall: test\ntest:\n\tpytest\nci: test lint ## all\n'
        f'lint:\n\t@$(PC) run -a\nsoft:\n\t-{RUN}\nsetup:\n\tpre-commit install\n'
    ),
    'justfile': f'test:\n    pytest\n\nci: test lint\n\nlint:\n    {RUN}\n',
    'package.json': json.dumps({'scripts': {'ci': 'npm run lint', 'lint': RUN, 'test': 'jest'}}),
    'tox.ini': (
        '[tox]\nenvlist = py\n[testenv]\ncommands =\n  pytest\n  style: prek run -a\n'
        '[testenv:lint]\ndeps = pre-commit\ncommands = pre-commit run {posargs:--all-files}\n'
        f'[testenv:less]\nsetenv =\n  SKIP = fdd-all\ncommands = {RUN}\n'
    ),
    'pyproject.toml': (
        '[tool.tox.env.fix]\ncommands = [["pre-commit", "run", "-a", {replace = "posargs"}]]\n'
        f'[tool.poe.tasks]\nlint = "{RUN}"\n'
    ),
    'noxfile.py': (
        'import nox\nnox.options.sessions = ["tests"]\n'
        '@nox.session\ndef tests(s):\n    s.install("pre-commit")\n    s.run("pytest")\n'
        '@nox.session(name="lint")\ndef a(s):\n    s.run("pre-commit", "run", "-a", *s.posargs)\n'
    ),
    'ci/lint': '#!/bin/sh\r\nset -eu\r\npre-commit run "$@"\r\necho done\r\n',
    'ci/loose.sh': f'{RUN}\necho done\n',
    'ci/loop.sh': 'sh ci/loop.sh\n',
    'other.yaml': 'repos: []\n',
}


@pytest.fixture
def repo(repo):
    list_hooks(repo)
    for path, content in TASKS.items():
        repo.write(path, content)
    return repo


def verdict(repo):
    found = search.find(checkouts.find(str(repo.path)))
    if found.gates:
        return 'yes'
    return 'unsure' if found.unsure else 'no'


def workflow(*steps, on='push', top=None, **job):
    return yaml.safe_dump({'on': on, **(top or {}), 'jobs': {'a': {'steps': list(steps), **job}}})


RUNS = [
    *(RUN, 'prek run -a', 'prek --all-files', 'uvx pre-commit@4.1 run -a', 'fdd check --all'),
    *('pipx run pre-commit run -a', 'python -m pre_commit run -a', 'npx @j178/prek run -a'),
    *(f'uv run --frozen {RUN} --color always', f'{RUN} fdd-all', f'SKIP=ruff {RUN}'),
    *('pre-commit run --from-ref origin/main --to-ref HEAD', f'{RUN} --hook-stage manual'),
    *(f'{RUN} || {{ git diff; exit 1; }}', 'sh .fdd/launch.sh fdd check --all', f'{RUN}\nls'),
    *('make lint', 'make -j 4 ci', 'just ci', 'npm run ci', 'pnpm lint', 'nox -s tests lint'),
    *('tox -e py,lint', 'tox run -e style', 'uvx tox -efix', 'TOXENV=lint tox'),
    *('ci/lint -a', 'bash -e ci/loose.sh', 'bash "$GITHUB_WORKSPACE/ci/lint" --all-files'),
    f'set -o pipefail\n{RUN} | tee out',
]
DOES_NOT = [
    *(f'# {RUN}', f'echo "{RUN}"', 'pip install pre-commit', 'pre-commit install', 'prek list'),
    *(f'SKIP=fdd-all {RUN}', f'export SKIP=a,fdd-all\n{RUN}', f'SKIP=fdd-protect {RUN}'),
    *(f'{RUN} ruff', 'pre-commit run ruff -a', 'prek run -a --skip fdd-all', 'pre-commit run'),
    *(f'{RUN} -c other.yaml', f'{RUN} --hook-stage post-merge', 'fdd check', 'fdd validate'),
    *(f'{RUN} || true', f'{RUN} | tee out', 'make', 'make test setup', 'make soft', 'just'),
    *('make lint || true', 'make lint SKIP=fdd-all', 'npm test', 'npm ci', 'npm run lint -- ruff'),
    *('tox', 'tox -e less', 'tox -e lint --notest', 'nox', 'nox -s tests', 'ci/lint ruff -a'),
    *('sh ci/loop.sh', 'make -C missing lint'),
]
MAY = [
    *('tox -e ${{ matrix.env }}', 'make "$GOAL"', f'{RUN} $HOOK', 'poe lint', 'sh ci/loose.sh'),
    *(f'docker run image {RUN}', f'SKIP=${{{{ vars.SKIP }}}} {RUN}', f'set +e\n{RUN}\nls'),
]


@pytest.mark.parametrize(
    ('code', 'expected'),
    [(code, 'yes') for code in RUNS]
    + [(code, 'no') for code in DOES_NOT]
    + [(code, 'unsure') for code in MAY],
)
def test_a_command(repo, code, expected):
    repo.write(WORKFLOW, workflow({'run': code}))
    assert verdict(repo) == expected


STEP = {'run': RUN}
ACTION = {'uses': 'pre-commit/action@v3.0.1'}
SKIP = {'SKIP': 'fdd-all'}
CALLED = {
    '.github/workflows/inner.yml': workflow(STEP, on='workflow_call'),
    '.github/actions/lint/action.yml': yaml.safe_dump({'runs': {'steps': [STEP]}}),
}


@pytest.mark.parametrize(
    ('source', 'expected'),
    [
        (workflow(ACTION), 'yes'),
        (workflow({'uses': 'j178/prek-action@v1'}, on=['pull_request']), 'yes'),
        (workflow({'uses': './.github/actions/lint'}), 'yes'),
        (workflow(uses='./.github/workflows/inner.yml'), 'yes'),
        (workflow(uses='$/.github/workflows/inner.yml'), 'yes'),
        (workflow(STEP | {'continue-on-error': True, 'id': 'hooks'}), 'unsure'),
        (workflow(STEP | {'env': {'SKIP': 'ruff'}}, env=SKIP), 'yes'),
        ('\ufeff' + workflow(STEP).replace('\n', '\r\n'), 'yes'),
        (workflow({'name': RUN, 'run': 'ls'}), 'no'),
        (workflow(ACTION | {'with': {'extra_args': 'ruff --all-files'}}), 'no'),
        (workflow({'uses': 'j178/prek-action@v1', 'with': {'install-only': True}}), 'no'),
        (workflow({'uses': 'pre-commit-ci/lite-action@v1'}), 'no'),
        (workflow(ACTION, top={'env': SKIP}), 'no'),
        (workflow({'run': 'echo "SKIP=fdd-all" >> $GITHUB_ENV'}, STEP), 'no'),
        (workflow(STEP | {'continue-on-error': True}), 'no'),
        (workflow(STEP | {'if': '${{ false }}'}), 'no'),
        (workflow(STEP, on='workflow_dispatch'), 'no'),
        (workflow(STEP, on={'push': {'tags': ['v*']}}), 'no'),
        (workflow(STEP, on={'push': {'tags': ['v*'], 'paths-ignore': ['a']}}), 'no'),
        (workflow(STEP, on={'push': {'tags-ignore': ['v*']}}), 'no'),
        (workflow(STEP, on={'push': {'branches': ['main', 'release/**']}}), 'no'),
        (workflow(STEP, on={'push': {'branches': 'main'}, 'schedule': [{'cron': '0'}]}), 'no'),
        (workflow(STEP, on={'pull_request': {'types': ['closed']}}), 'no'),
        (workflow(STEP | {'if': "${{ github.ref == 'refs/heads/main' }}"}), 'no'),
        (workflow(STEP | {'if': "github.event_name == 'schedule'"}), 'no'),
        (workflow(STEP | {'if': "github.event_name == 'schedule' || true"}), 'yes'),
        (workflow(STEP, on={'push': {'branches': ['main']}, 'pull_request': None}), 'yes'),
        (workflow(STEP, on={'push': {'branches': ['main']}, 'merge_group': None}), 'yes'),
        (workflow(STEP, on={'pull_request': {'branches': ['main']}}), 'yes'),
        (workflow(STEP, on={'push': {'branches': ['**'], 'tags': ['v*']}}), 'yes'),
        (workflow(STEP, on={'push': {'branches-ignore': ['main']}}), 'yes'),
        (workflow(STEP, on={'push': {'branches': ['*']}}), 'unsure'),
        (workflow(STEP) + '  : [\n', 'no'),
        (workflow(STEP, on={'push': {'paths': ['docs/**']}}), 'unsure'),
        (workflow(uses='org/shared/.github/workflows/lint.yml@v1'), 'unsure'),
    ],
)
def test_a_workflow(repo, source, expected):
    for path, content in {**CALLED, WORKFLOW: source}.items():
        repo.write(path, content)
    assert verdict(repo) == expected


JOB = f'script: [{RUN}]'


@pytest.mark.parametrize(
    ('path', 'source', 'expected'),
    [
        ('.gitlab-ci.yml', f'a: {{{JOB}}}', 'yes'),
        ('.gitlab-ci.yml', f'.t: {{{JOB}}}\na: {{extends: .t}}', 'yes'),
        ('.gitlab-ci.yml', f'.t: {{{JOB}}}\na: {{script: [!reference [.t, script]]}}', 'yes'),
        ('.gitlab-ci.yml', 'include: [{local: ci/job.yml}]', 'yes'),
        ('.gitlab-ci.yml', 'include: ci/job.yml\na: {allow_failure: true}', 'no'),
        ('.gitlab-ci.yml', f'.t: {{{JOB}}}\na: {{script: [ls], extends: a}}', 'no'),
        ('.gitlab-ci.yml', f'variables: {{SKIP: fdd-all}}\na: {{{JOB}}}', 'no'),
        ('.gitlab-ci.yml', f'a: {{{JOB}, rules: [{{when: manual}}]}}', 'no'),
        ('.gitlab-ci.yml', f'a: {{{JOB}, only: [main, tags]}}', 'no'),
        ('.gitlab-ci.yml', f'a: {{{JOB}, only: [main, merge_requests]}}', 'yes'),
        ('.gitlab-ci.yml', f'a: {{{JOB}, rules: [if: $CI_COMMIT_BRANCH == "main"]}}', 'no'),
        ('.gitlab-ci.yml', f'a: {{{JOB}, rules: [if: $CI_COMMIT_BRANCH]}}', 'yes'),
        ('.gitlab-ci.yml', f'a: {{script: [ls], after_{JOB}}}', 'no'),
        ('.gitlab-ci.yml', 'include: [{project: org/ci, file: a.yml}]', 'unsure'),
        ('.circleci/config.yml', f'jobs: {{a: {{steps: [run: {{command: {RUN}}}]}}}}', 'yes'),
        ('.circleci/config.yml', f'a: {{environment: {{SKIP: fdd-all}}, b: [run: {RUN}]}}', 'no'),
        ('azure-pipelines.yml', 'steps:\n- bash: make lint', 'yes'),
        ('azure-pipelines.yml', f'steps:\n- script: {RUN}\n  continueOnError: true', 'no'),
        ('bitbucket-pipelines.yml', f'pipelines: {{default: [step: {{{JOB}}}]}}', 'yes'),
        ('.buildkite/pipeline.yml', f'steps: [command: {RUN}]', 'yes'),
        ('.travis.yml', f'env: [SKIP=fdd-all]\n{JOB}', 'no'),
        ('Jenkinsfile', f"steps {{\n  sh '''\n ls\n {RUN}\n'''\n}}", 'yes'),
        ('Jenkinsfile', f"steps {{\n  // sh '{RUN}'\n  sh 'ls'\n}}", 'no'),
        ('.ci/run', RUN, 'yes'),
    ],
)
def test_other_services(repo, path, source, expected):
    repo.write('ci/job.yml', f'a: {{{JOB}}}')
    repo.write(path, source)
    assert verdict(repo) == expected


def test_split_ids_must_all_run(repo):
    list_hooks(repo, *hook_ids.SPLIT)
    repo.write(WORKFLOW, workflow({'run': f'{RUN} fdd-protect'}))
    assert verdict(repo) == 'no'
    repo.write(WORKFLOW, workflow({'run': f'{RUN} fdd-protect\nSKIP=fdd-protect {RUN}'}))
    assert verdict(repo) == 'yes'


@pytest.mark.slow
def test_doctor_says_why_a_job_does_not_count(repo):
    repo.fdd('init')
    repo.write(WORKFLOW, workflow(STEP, env=SKIP))
    result = repo.fdd('doctor')
    assert result.code == 0 and 'ok    ci' not in result.out
    assert f'{WORKFLOW} does not count: it skips fdd-all.' in result.out
    assert 'fdd init --ci github' in result.out
    repo.write(WORKFLOW, workflow({'run': 'poe lint'}))
    assert 'warn  ci         cannot tell' in repo.fdd('doctor').out
    repo.write(WORKFLOW, workflow(STEP))
    assert f'ok    ci         {WORKFLOW} runs us' in repo.fdd('doctor').out


@pytest.mark.parametrize(
    'code',
    [
        *('npm --prefix "$A" run lint', 'make -C "$A" -f "$B"', 'sh "$A"', '"$A"/b', 'nox -f $A'),
        *('cd "$A" && task', 'cd /; make lint', 'yarn', 'sh', 'fdd', "''", 'if (', 'a=b', 'tox -e'),
        *(
            'python "$A"',
            'pnpm -C .. lint',
            'sh .fdd/launch.sh',
            'fdd hook',
            'set',
            './' + 'a' * 300,
        ),
    ],
)
def test_an_odd_command_is_no_gate(repo, code):
    repo.write(WORKFLOW, workflow({'run': code}))
    assert verdict(repo) != 'yes'
