"""The copy that was last pinned comes before any other, when the config's `rev` cannot be had."""

import pytest

from testing.agent import Agent
from testing.repo import FROZEN

CONFIG = '.pre-commit-config.yaml'
POINTER = '.git/fdd/product'
PYTHON = """#!/bin/sh
echo '{"systemMessage":"pinned"}'
"""


@pytest.fixture
def project(repo):
    """As after a commit, with a stand-in for the copy that pre-commit has built."""
    repo.pit('frozen', FROZEN)
    repo.fdd('generate')
    repo.write(CONFIG, 'repos: [{repo: ../absent, rev: v9.9, hooks: [{id: fdd-all}]}]\n')
    repo.write('.git/env/.install_state_v2', '')
    repo.write('.git/env/bin/python', PYTHON, executable=True)
    rest = repo.read(POINTER).partition('\n')[2]
    repo.write('.git/fdd/pinned', f'{repo.path}/.git/env/bin/python\n{rest}')
    return repo


def uses_the_pinned_copy(repo):
    return Agent(repo, real=True).shell('ls').message.endswith('pinned')


def test_a_verb_of_another_copy_does_not_displace_it(project):
    project.fdd('list')
    assert uses_the_pinned_copy(project)


def test_nor_does_whatever_the_other_pointer_holds(project):
    project.fdd('list')
    project.write(POINTER, '/bin/true\n/etc/passwd\n/\n')
    assert uses_the_pinned_copy(project)


def test_it_gives_way_once_the_config_has_a_local_hook(project):
    project.fdd('list')
    project.write(CONFIG, 'repos: [{repo: local, hooks: [{id: fdd-all, language: system}]}]\n')
    project.fdd('list')
    assert not uses_the_pinned_copy(project)


def test_another_copy_takes_over_once_it_is_cleaned_away(project):
    project.fdd('list')
    project.run('rm', '-r', '.git/env')
    project.fdd('list')
    assert Agent(project, real=True).shell('rm -r .fdd').verdict == 'ask'
