"""A runner or launcher is read as the command that it starts."""

import re

import pytest

from fdd_hooks.shell import interpret
from fdd_hooks.shell.interpret.handlers import wrappers
from fdd_hooks.shell.reader import read_line, read_script


def finds(pattern, reading):
    return any(
        command_text.found_by(re.compile(pattern).search) for command_text in reading.command_texts
    )


@pytest.mark.parametrize(
    ('line', 'started'),
    [
        ('rtk git push --force', 'git push --force'),
        ('rtk -u proxy git push', 'git push'),
        ('rtk err "git push -f"', 'git push -f'),
        ('rtk read .env', 'cat .env'),
        ('python -m pip install x', 'pip install x'),
        ('.venv/bin/python3.12 -I -W ignore -mpip install x', 'pip install x'),
        ('py -3.12 -m pip install x', 'pip install x'),
        ('uv run python -um pytest -m slow', 'pytest -m slow'),
        ('uv run -m pytest', 'pytest'),
        ('python -m coverage run --source x -m pytest', 'pytest'),
        ('npx prisma@6 migrate reset', 'prisma migrate reset'),
        ('npx -y @angular/cli@latest update', 'ng update'),
        ('npm exec -- prisma@^6.1 db push', 'prisma db push'),
        ('pnpm dlx prisma@6 db push', 'prisma db push'),
        ('pnpm --filter web prisma db push', 'prisma db push'),
        ('yarn workspace web run prisma db push', 'prisma db push'),
        ('bun x --bun prisma@6 db push', 'prisma db push'),
        ('bun prisma db push', 'prisma db push'),
        ('deno run -A npm:prisma@6 db push', 'prisma db push'),
        ('corepack pnpm@9 publish', 'pnpm publish'),
        ('uvx ruff@0.4 check', 'ruff check'),
        ('pipx run "black[d]>=24" .', 'black .'),
        ('go run github.com/pressly/goose/v3@latest down', 'github.com/pressly/goose down'),
        ('go tool goose down', 'goose down'),
        ('cargo +nightly publish', 'cargo publish'),
        ('rustup run nightly cargo publish', 'cargo publish'),
        ('aws-vault exec prod -- terraform destroy', 'terraform destroy'),
        ('chamber exec a b -- terraform destroy', 'terraform destroy'),
        ('tini -- gosu app npm install', 'npm install'),
        ('infisical run --env=prod -- npm install', 'npm install'),
    ],
)
def test_the_started_command_is_found(tmp_path, line, started):
    for reading in (read_line(line, str(tmp_path)), read_script(line)):
        assert ' '.join(reading.commands[-1].words) == started
        assert finds(f'^{re.escape(started)}$', reading)


@pytest.mark.parametrize(
    'line',
    [
        'python tool.py -m pip install',
        'python -c "print(1)" -m pip',
        'python -m json.tool a.json',
        'pnpm install prisma',
        'yarn add -D prettier',
        'npm run prisma',
        'bun add x',
        'go run ./cmd/rm x',
        'deno run main.ts',
        'cargo build',
    ],
)
def test_a_line_that_starts_nothing_else_stays_as_it_is(line):
    assert len(read_script(line).commands) == 1
    assert read_script(line).commands[0].words[0] == line.split()[0]


@pytest.mark.parametrize('pattern', ['^npx prisma migrate', '^npx prisma@6', '^prisma@6 migrate'])
def test_a_package_is_tried_with_and_without_its_version(pattern):
    assert finds(pattern, read_script('npx prisma@6 migrate reset'))


@pytest.mark.parametrize(
    ('line', 'runs'),
    [
        ('f() { npm install; }', False),
        ('f() { npm install; }; type f; declare -f f; echo f', False),
        ('status() { npm install; }; git status', False),
        ('f() { npm install; }; export -f f', False),
        ('f() { npm install; }; g() { f; }', False),
        ('f() { npm install; }; f', True),
        ('f() { npm install; }; trap f EXIT', True),
        ('f() { npm install; }; export -f f; hyperfine "f 1"', True),
    ],
)
def test_a_lines_function_counts_only_if_it_can_be_called(tmp_path, line, runs):
    assert finds('^npm install', read_line(line, str(tmp_path))) is runs
    assert finds('^npm install', read_script(line))


def test_each_wrapper_has_a_row():
    assert wrappers.TABLE.keys() == interpret.WRAPPERS
