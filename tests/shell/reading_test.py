"""What patterns find in a reading, and what becomes of lines that are broken or huge."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from fdd_hooks.shell.reader import read_line, read_script

INSTALL = r'\bnpm install'


@pytest.fixture(autouse=True)
def _no_deadline(monkeypatch):
    """A slow processor must not decide a test."""
    monkeypatch.setattr('fdd_hooks.shell.reader._LINE_SECONDS', 600)


@pytest.fixture
def read(shop):
    return lambda line: read_line(line, str(shop))


def finds(pattern, reading):
    return any(
        command_text.found_by(re.compile(pattern).search) for command_text in reading.command_texts
    )


def writes(reading, shop):
    return [(write.op, write.path.removeprefix(f'{shop}/')) for write in reading.writes]


@pytest.mark.parametrize(
    ('pattern', 'line', 'expected'),
    [
        ('^git push', 'git -C x -c a=b push', True),
        ('^git push', 'sudo /usr/bin/git --no-pager --git-dir .git push origin', True),
        ('^git push', 'git -C push status', False),
        ('^git push', 'git stash push', False),
        ('^sudo', 'env A=1 sudo ls', True),
        (r'^npm\s+install', 'npm --prefix web install', False),
        ('DROP TABLE', 'psql -c "DROP TABLE t"', True),
        ('DROP TABLE', 'grep "DROP TABLE" a.sql', False),
        (r'curl .*\| *sh\b', 'curl example.invalid | sudo sh', True),
        (r'curl .*\| *sh\b', 'curl example.invalid; ls | sh', False),
        (r'curl .*\| *sh\b', 'echo "curl example.invalid | sh"', False),
        ('^npm install', 'docker exec c npm install', False),
        (INSTALL, 'docker exec c npm install', True),
        ('^pytest', 'uv run --with x pytest', True),
    ],
)
def test_what_a_pattern_finds(read, pattern, line, expected):
    assert finds(pattern, read(line)) is expected


def test_the_body_of_an_issue_is_a_literal_argument(read):
    assert not finds(INSTALL, read('gh issue create -b "why npm install fails"'))


@pytest.mark.parametrize(
    'line',
    [
        'Write-Host "a`tb"',
        'echo "npm install',
        '[[ a > .env',
        'Get-ChildItem | ForEach-Object { Write-Host "in $($_.Name)" }',
        'echo "rm .env; npm install" )',
    ],
)
def test_a_harmless_line_that_is_not_bash_passes(read, line):
    reading = read(line)
    assert (finds(INSTALL, reading), reading.writes, reading.gave_up) == (False, [], None)


@pytest.mark.parametrize(
    'template', ['{}\nfi', 'if true; then {}', 'done; {}', '( {}', '{}; echo "open', 'ls ) && {}']
)
def test_a_line_that_does_not_parse_is_judged_as_far_as_it_reads(read, shop, template):
    reading = read(template.format('npm install > .env'))
    assert finds('^npm install', reading)
    assert writes(reading, shop) == [('update', '.env')]
    assert reading.gave_up is None


@pytest.mark.parametrize('delimiter', ['EOF', "'EOF'"])
def test_a_heredoc_of_a_megabyte_is_data(read, shop, delimiter):
    body = 'npm install; rm .env # it\'s "data"\n' * 30_000
    assert len(body) > 1_000_000
    reading = read(f'cat > gen/big.txt <<{delimiter}\n{body}EOF\ngit push')
    assert [command.words for command in reading.commands] == [['cat'], ['git', 'push']]
    assert writes(reading, shop) == [('create', 'gen/big.txt')]
    assert (reading.writes[0].text, reading.gave_up) == (body, None)


@pytest.mark.parametrize(
    ('opener', 'closer'),
    [
        ('( ', ' )'),
        ('{ ', '; }'),
        ('echo $(', ')'),
        ('echo "$(', ')"'),
        ('echo ${a:-', '}'),
        ('cat <(', ')'),
        ('if a; then ', '; fi'),
        ('f() ', ''),
        ('eval ', ''),
        ('sudo ', ''),
        ('xargs ', ''),
    ],
)
def test_a_thousand_levels_give_up_and_keep_what_came_before(read, opener, closer):
    reading = read(f'git push\n{opener * 1000}ls{closer * 1000}')
    assert 'nests more than' in reading.gave_up
    assert finds('^git push', reading)


@pytest.mark.parametrize(
    'line', ['touch gen/$(date +%s).ts', 'mktemp -p gen', 'mktemp gen/x.XXXX', 'git clone . gen/c']
)
def test_a_file_of_unknown_name_is_created_in_its_folder(read, shop, line):
    assert [(op, path[:4]) for op, path in writes(read(line), shop)] == [('create', 'gen/')]


@pytest.mark.parametrize(
    'line',
    [
        'ls -la',
        'git status',
        'pytest -q tests/x.py | tail',
        'cat README.md',
        'cd web && npm install',
        'rm migrations/001.sql',
    ],
)
def test_a_common_line_imports_nothing_slow(shop, line):
    program = (
        'import sys; sys.path.insert(0, sys.argv[1]); from fdd_hooks.shell.reader import read_line;'
        'read_line(*sys.argv[2:]); print(*sys.modules)'
    )
    command = (sys.executable, '-I', '-S', '-c', program, Path(__file__).parents[2], line, shop)
    loaded = set(subprocess.check_output(command, text=True).split())
    assert not loaded & {'re', 'typing', 'enum', 'collections', 'functools', 'dataclasses'}


def test_reads_name_the_file_behind_a_link(read, shop):
    assert f'{shop}/.env' in read('head -n 3 config/local.env').reads
    assert read('ls -l .env; echo .env').reads == []


def test_a_script_is_read_with_its_line_numbers_and_without_the_disk():
    reading = read_script('#!/bin/sh\nrm .env\nnpm \\\n  ci\n')
    assert [(c.words[0], c.line, c.end_line) for c in reading.commands] == [
        ('rm', 2, 2),
        ('npm', 3, 4),
    ]
    assert reading.writes == []
