"""Commands in justfiles, parallel steps and included pipelines are judged like any other."""

import pytest

from fdd_hooks.shell.embedded import commands, script_kind
from testing.repo import NO_NPM


def lines_with_npm(path, text):
    script = commands.of_text(script_kind(path, lambda: text), text, ())
    spans = [
        span
        for command_text, span in script.command_texts.items()
        if command_text.text == 'npm install'
    ]
    return sorted({first for first, _ in spans})


@pytest.mark.parametrize(
    ('text', 'lines'),
    [
        ('a:\n  npm install\n\n  @npm install\nb: a\n\t-npm \\\n\t  install', [2, 4, 6]),
        ('# npm install\na:\n  # npm install\n  echo npm install\n', []),
        ("# don't\n[group('x')]\na b='c:d':\n  echo it's\nb:\n  npm install\n", [6]),
        ('pm := "npm"\na:\n  {{ pm }} install\n  {{other}} install\n', [3]),
        ('x := `npm install`\ny := "`npm install`"\na:\n  echo {{`npm install`}}\n', [1, 4]),
        ("x := '''\n  npm install\na:\n  npm install\n'''\n", []),
        ('x := (\n  "npm install"\n)\n', []),
        ('a:\n  #!/usr/bin/env bash\n  cat <<E\n  npm install\n  E\n  npm install\n', [6]),
        ('a:\n  #!/usr/bin/env python3\n  npm install\n', []),
        ('[script("node")]\na:\n  npm install\n[script]\nb:\n  npm install\n', [6]),
        ('set shell := ["python3", "-c"]\na:\n  npm install\n', []),
        ('set shell := ["bash", "-uc"]\na:\n  npm install\n', [3]),
    ],
)
def test_a_justfile(text, lines):
    assert lines_with_npm('justfile', text) == lines


@pytest.mark.parametrize('path', ['Justfile', 'web/.justfile', 'tools/web.just'])
def test_the_names_of_a_justfile(path):
    assert script_kind(path, str) == 'justfile'


def test_parallel_steps_of_a_workflow():
    text = (
        'jobs:\n  a:\n    steps:\n      - parallel:\n          - run: npm install\n'
        '          - {run: npm install, shell: python}\n          - parallel: [run: npm install]\n'
    )
    assert lines_with_npm('.github/workflows/ci.yml', text) == [5, 7]


@pytest.mark.parametrize(
    'include',
    [
        'include: ci/web/build.yml',
        'include: [local: /ci/web/build.yml]',
        'include: {local: "ci/**.yml"}',
        'include: ["ci/**/*.yml"]',
        'include: [ci/all.yml]',
        'child: {trigger: {include: [local: ci/web/build.yml]}}',
    ],
)
def test_a_file_that_gitlab_includes_is_scanned(repo, include):
    repo.pit('bun', NO_NPM)
    repo.write('.gitlab-ci.yml', f'{include}\n')
    repo.write('ci/all.yml', 'include: [ci/web/build.yml, ci/all.yml]\n')
    repo.save()
    for path in ('ci/web/build.yml', 'docs/sample.yml'):
        repo.write(path, 'build:\n  script:\n    - npm install\n')
    for result in (repo.at_commit(), repo.in_ci()):
        assert result.code == 1
        assert 'ci/web/build.yml:3' in result.said and 'sample' not in result.said
