import argparse
import re
import shlex

import pytest

from fdd_hooks import cli
from fdd_hooks.commands import add
from testing.repo import FROZEN, PROJECT

PAGE = (PROJECT / 'docs/commands.md').read_text(encoding='utf-8')


def test_lists_every_verb():
    assert sorted(re.findall(r'^\| \[`([a-z-]+)`\]', PAGE, re.M)) == sorted(cli.VERBS)


def test_names_every_flag_of_add():
    parser = argparse.ArgumentParser(add_help=False)
    add.configure(parser)
    assert set(re.findall(r'--[a-z-]+', PAGE)) >= set(
        re.findall(r' (--[a-z-]+\b)(?!-)', parser.format_help())
    )


@pytest.mark.parametrize('verb', [*cli.VERBS, 'pack add', 'pack update', 'pack list'])
def test_the_manual_names_every_flag(repo, verb):
    manual = ''.join(page.read_text(encoding='utf-8') for page in PROJECT.glob('docs/*.md'))
    usage = repo.fdd(*verb.split(), '--help').out
    flags = set(re.findall(r'^  (?:-\w\b.*?, )?(--[a-z-]+)', usage, re.M))
    assert '--help' in flags
    assert flags <= set(re.findall(r'--[a-z-]+', manual))


def test_the_lines_that_add_a_pit_work(repo):
    repo.write('.fdd/config.yaml', '')
    repo.write('web/AGENTS.md', 'Use pnpm, never npm.\n')
    repo.save()
    for line in re.findall(r'^fdd (add ".*)', f'{PAGE}\n{add.EXAMPLE}', re.M):
        assert repo.fdd(*shlex.split(line)).code == 0, line


def test_the_output_of_explain_is_real(repo):
    repo.pit('frozen', FROZEN.replace('Applied migrations', 'Migrations'))
    repo.write('migrations/0001.sql')
    repo.save()
    line, shown = re.search(r'```console\n\$ fdd (.*?)\n(.*?)```', PAGE, re.S).groups()

    assert repo.fdd(*line.split()).out == shown
