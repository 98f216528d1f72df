"""A generated file is stale only when its meaning is."""

import json
import re

import pytest

from fdd_hooks.setup.generated import launcher
from testing.repo import FROZEN

SETTINGS = '.claude/settings.json'
SKILL = '.claude/skills/fdd-record-pit/SKILL.md'
LICENCE = 'Copyright 2026 The team. SPDX-License-Identifier: MIT'


@pytest.fixture
def project(repo):
    repo.pit('frozen', FROZEN)
    assert repo.fdd('generate', '--agent', 'claude', '--agent', 'codex').code == 0
    return repo


def assert_settled(repo):
    repo.save()
    assert repo.fdd('generate', '--check').code == 0
    hook = repo.fdd('hook', 'fdd-generate')
    assert hook.code == 0, hook.said
    assert repo.git('status', '--porcelain') == ''


@pytest.mark.parametrize(
    ('path', 'rewrite'),
    [
        (launcher.PATH, lambda text: f'#!/bin/sh\n# {LICENCE}\n\n{text}\n\n'),
        (launcher.PATH, lambda text: text.rstrip()),
        (launcher.ATTRIBUTES, lambda text: f'# {LICENCE}\r\n{text.replace(" ", "   ")}'),
        (SETTINGS, lambda text: json.dumps(json.loads(text), sort_keys=True, indent=4)),
        (SETTINGS, lambda text: text.replace('\n', '\r\n')),
        (SKILL, lambda text: text.replace('\n', '\r\n')),
        (SKILL, lambda text: f'<!-- {LICENCE} -->\n{text}'),
        (SKILL, lambda text: text.replace('---\n', f'---\n# {LICENCE}\n', 1)),
        (SKILL, lambda text: re.sub(r'(?m)^\d\. ', '1.  ', text).replace('```', '~~~')),
        (SKILL, lambda text: text.replace('## Is', '- [Steps](#steps)\n\n## Is')),
    ],
)
def test_what_a_teams_hook_rewrote_stays(project, path, rewrite):
    project.write(path, rewrite(project.read(path)))
    assert_settled(project)
    assert project.fdd('generate').out.startswith('Up to date')


@pytest.mark.clients
@pytest.mark.parametrize(
    'formatter',
    [
        'prettier --write .claude .codex .agents',
        'prettier --write --prose-wrap always --use-tabs --single-quote .claude .agents',
        f'shfmt -w {launcher.PATH}',
        f'shfmt -w -s -i 2 -ci -bn -sr -fn {launcher.PATH}',
        f'shfmt -w -mn {launcher.PATH}',
    ],
)
def test_what_a_real_formatter_rewrote_stays(project, formatter):
    project.save()
    assert project.run(*formatter.split()).code == 0
    assert project.git('status', '--porcelain')
    assert_settled(project)


@pytest.mark.clients
def test_the_launcher_passes_every_check_of_shellcheck(project):
    result = project.run('shellcheck', '--enable=all', launcher.PATH)
    assert result.code == 0, result.said


@pytest.mark.parametrize(
    ('path', 'old', 'new'),
    [
        (launcher.PATH, '\n', '\r\n'),
        (launcher.PATH, '# fdd-hooks launcher', '\ufeff# fdd-hooks launcher'),
        (launcher.PATH, 'unset IFS\n', 'unset IFS\nexit 0\n'),
        (launcher.PATH, 'unset IFS\n', 'unset IFS '),
        (launcher.PATH, '"$python"', "'$python'"),
        (launcher.PATH, '    *) intercept', '    # *) intercept'),
        (SETTINGS, 'claude PreToolUse', 'codex PreToolUse'),
        (SKILL, 'Never loosen', 'Always loosen'),
    ],
)
def test_a_change_of_meaning_is_undone(project, path, old, new):
    fresh = project.read(path)
    project.write(path, fresh.replace(old, new))
    assert project.fdd('generate', '--check').code == 1
    assert f'rewrote the stale {path}' in project.fdd('hook', 'fdd-generate').out
    assert project.read(path) == fresh


@pytest.mark.parametrize('ignored', ['.claude/skills', '.claude/', '.claude/*\n!*.json', '*.md'])
def test_a_clone_does_not_miss_what_git_ignores(repo, tmp_path, ignored):
    repo.write('.gitignore', ignored)
    repo.fdd('generate')
    repo.save()
    clone = repo.clone(tmp_path / 'clone')
    assert clone.fdd('generate', '--check').code == 0
    assert clone.fdd('hook', 'fdd-all').code == 0
    assert clone.git('status', '--porcelain') == ''
