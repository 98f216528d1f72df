"""Refs of every tool: their form, and what makes them dead."""

from __future__ import annotations

import json
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from fdd_hooks.linters import TOOLS, missing_setup, ref_fault, why_dead
from fdd_hooks.setup import git_hooks

Files = dict[str, object]

HOOK = '.husky/pre-push'
HOOKS = '.pre-commit-config.yaml'
MYPY = 'repos:\n- repo: local\n  hooks:\n  - id: mypy\n'
REFS = {
    'husky': HOOK,
    'biome': 'biome.json#no-console',
    'scripts': 'package.json#scripts.check',
    'ruff': 'pyproject.toml#T201',
    'pre-commit': f'{HOOKS}#mypy',
}


def rules(**groups: object) -> dict[str, object]:
    return {'linter': {'rules': groups}}


def console(level: object) -> dict[str, object]:
    return rules(suspicious={'noConsole': level})


def lint(*lines: str) -> Files:
    return {'pyproject.toml': '\n'.join(['[tool.ruff.lint]', *lines, ''])}


def husky(version: str) -> Files:
    return {'package.json': {'devDependencies': {'husky': version}}}


def ignoring(*globs: str, rule: str = 'T') -> Files:
    lines = [f'per-file-ignores."{glob}" = ["{rule}"]' for glob in globs]
    return lint(f'select = ["{rule}"]', *lines)


def off_in(*globs: str) -> Files:
    return {'biome.json': {**console('on'), 'overrides': [{'includes': globs, **console('off')}]}}


def check(script: str) -> Files:
    return {'package.json': {'scripts': {'check': script}}}


HUSKY_8 = '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n'
OUR_LINE = f'{git_hooks.OUR_LINE_START} exec sh .fdd/launch.sh pre-commit'
VERSION_1 = {'$schema': 'https://biomejs.dev/schemas/1.9.4/schema.json'}
PACKAGE = {'node_modules/@a/b/package.json': {'exports': {'./biome': './c.json'}}}

# The name after `#`, or a whole ref; the files; what the reason holds, or None while alive.
CASES: dict[str, list[tuple[str, Files, str | None]]] = {
    'husky': [
        ('', {HOOK: 'npm test'}, None),
        ('', {HOOK: '#!/bin/sh\nset -e; npm test\nexit 0\n'}, None),
        ('./.husky/', {HOOK: 'npm test'}, None),
        ('./.husky/', {HOOK: ''}, 'holds no hook'),
        ('', {'.husky/pre-commit': 'npm test'}, f'{HOOK} does not exist'),
        ('./pre-push', {HOOK: 'npm test'}, f'did you mean `{HOOK}`'),
        ('', {HOOK: ''}, 'runs no command'),
        ('', {HOOK: '#!/bin/sh\n\n  # npm test\n'}, 'runs no command'),
        ('', {HOOK: 'set -eu\n. "$(dirname -- "$0")/_/husky.sh"\n'}, 'runs no command'),
        ('', {HOOK: '# for now\nexit 0\nnpm test\n'}, f'{HOOK}:2: '),
        ('', {HOOK: 'echo "skipped for now"; exit 0\nnpm test\n'}, f'{HOOK}:1: '),
        ('', {HOOK: 'echo Update the changelog\nexit 0\n'}, None),
        ('', {HOOK: 'echo "No pushes"\nexit 1\n'}, None),
        ('', {HOOK: 'echo "$(npm test)"\n'}, None),
        ('', {HOOK: '[ -n "$CI" ] && exit 0\nnpm test\n'}, None),
        ('', {HOOK: f'{OUR_LINE}\n# npm test\n'}, 'runs no command'),
        ('', {HOOK: f'{OUR_LINE}\nexit 0\nnpm test\n'}, f'{HOOK}:2: '),
        ('', {HOOK: 'npm test', **husky('^8.0.3')}, 'not executable'),
        ('', {HOOK: f'{HUSKY_8}npm test'}, 'not executable'),
        ('', {HOOK: f'{HUSKY_8}npm test', **husky('^9.1.7')}, None),
        ('', {HOOK: f'{HUSKY_8}npm test', **husky('latest'), '.husky/_/h': ''}, None),
        ('./.husky/', {HOOK: 'npm test', **husky('7.0.4')}, 'holds no hook'),
        ('./.husky/lint.sh', {'.husky/lint.sh': 'npm test', **husky('^8.0.3')}, None),
    ],
    'scripts': [
        ('', {'package.json': {'scripts': {'check': 'tsc'}}}, None),
        ('scripts.a.b:c', {'package.json': {'scripts': {'a.b:c': 'tsc'}}}, None),
        ('./web/package.json#scripts.a', {'web/package.json': {'scripts': {'a': 'b'}}}, None),
        ('', {'package.json': {'scripts': {'checks': 'tsc'}}}, 'did you mean `checks`'),
        ('', {'package.json': {'check': 'tsc'}}, 'no script `check`'),
        ('', {'package.json': {'scripts': {'check': ' '}}}, 'package.json:3: '),
        ('', check('exit 0 && tsc'), 'runs nothing'),
        ('', check('true || tsc'), 'runs nothing'),
        ('', check('echo "skipped"; exit 0; tsc'), 'runs nothing'),
        ('', check('echo "Step #1" && tsc'), None),
        ('', check('echo a | tsc'), None),
        ('', check('echo-lint src'), None),
        ('', {'package.json': '{\n"scripts": {,}}'}, 'package.json:2: '),
    ],
    'pre-commit': [
        ('', {HOOKS: MYPY}, None),
        ('types', {HOOKS: MYPY + '    alias: types\n'}, None),
        ('', {HOOKS: MYPY + '    stages: [manual, pre-push]\n'}, None),
        ('', {HOOKS: MYPY + '    stages: [manual]\n  - id: mypy\n'}, None),
        ('', {HOOKS: MYPY + '    stages: [commit]\ndefault_stages: [manual]\n'}, None),
        ('', {HOOKS: MYPY + '    stages: [manual]\n'}, f'{HOOKS}:5: '),
        ('', {HOOKS: 'default_stages: [manual]\n' + MYPY}, f'{HOOKS}:1: '),
        ('', {HOOKS: 'x: &x {stages: [manual]}\n' + MYPY + '    <<: *x\n'}, '`manual`'),
        ('', {HOOKS: MYPY + '    exclude: .*\n'}, 'no file to check'),
        ('', {HOOKS: MYPY + '    exclude: .*\n    always_run: true\n'}, None),
        ('', {HOOKS: MYPY + "    exclude: ''\n"}, 'no file to check'),
        ('', {HOOKS: MYPY + '    exclude: (?x)^( .* )$\n'}, 'no file to check'),
        ('', {HOOKS: MYPY + '    exclude: \\.pyi?$\n    types: [python]\n'}, f'{HOOKS}:5: '),
        ('', {HOOKS: MYPY + '    files: \\.py$\nexclude: py$\n'}, f'{HOOKS}:6: '),
        ('', {HOOKS: MYPY + '    exclude: ^tests/\n    types: [python]\n'}, None),
        ('', {HOOKS: MYPY + '    exclude: {glob: "a/**"}\n'}, None),
        ('', {HOOKS: MYPY + '    files: ^src/\n    exclude: ^src/old/\n'}, None),
        ('', {HOOKS: MYPY.replace('- id', '# - id')}, 'lists no hook `mypy`'),
        ('', {HOOKS: ''}, 'lists no hook `mypy`'),
        ('', {HOOKS: MYPY + '   a: b: c\n'}, f'{HOOKS}:5: this is not valid YAML'),
    ],
    'ruff': [
        ('', lint('select = ["T"]'), None),
        ('print', lint('select = ["T20"]'), None),
        ('t201', lint('select = ["T2"]'), None),
        ('T20', lint('select = ["T201"]'), None),
        ('F401', {'pyproject.toml': '[dependency-groups]\ndev = ["ruff"]'}, None),
        ('F401', {'pyproject.toml': '[project]'}, 'no `[tool.ruff]`'),
        ('', lint('select = ["TD"]'), 'pyproject.toml:2: `T201` is not selected'),
        ('ERA001', lint('select = ["E"]'), 'not selected'),
        ('', lint('select = ["ALL"]', 'ignore = [ # "T20"', '"D",', '"T20"]'), 'toml:5: `T20`'),
        ('', {**lint('select = ["T"]'), 'ruff.toml': ''}, 'reads ruff.toml, not pyproject.toml'),
        ('', {'ruff.toml': '', '.ruff.toml': 'select = ["T"]'}, None),
        ('./a/ruff.toml#T201', {'a/ruff.toml': 'extend = "../b"', 'b': 'select = ["T"]'}, None),
        ('', {'ruff.toml': '\nextend = "a.toml"'}, 'ruff.toml:2: `extend` names a.toml'),
        ('', {'ruff.toml': 'extend = "ruff.toml"'}, 'circle'),
        ('', lint('select = ["T"]', 'per-file-ignores."tests/*" = ["T"]'), None),
        ('', lint('select = ["T"]', 'per-file-ignores."*.py" = ["T"]'), 'toml:3: '),
        ('', ignoring('*.{py,pyi}'), 'toml:3: '),
        ('', ignoring('./**/*.py*'), 'every file'),
        ('', ignoring('src/**', '!src/**'), 'every file'),
        ('', ignoring('!src/**'), None),
        ('', ignoring('*.pyi', '{docs,tests}/**/*.py', '__init__.py'), None),
        ('PYI021', ignoring('*.py', rule='PYI'), None),
        ('', lint('select = ["T"]', 'exclude = ["*.py"]'), 'toml:3: `exclude`'),
        ('', {'ruff.toml': 'select = ["T"]\ninclude = ["*.ipynb"]'}, 'toml:2: `include`'),
        ('', {'ruff.toml': 'select = ["T"]\ninclude = ["src/**/*.py"]'}, None),
        ('E301', lint('select = ["E301"]'), 'preview'),
        ('ANN101', lint('select = ["ANN"]'), 'removed'),
        ('ANN101', {**lint('select = ["ANN"]'), 'requirements.txt': 'ruff==0.6.0'}, None),
        ('B006', lint(), None),
        ('B006', {**lint(), 'uv.lock': 'name = "ruff"\nversion = "0.14.0"'}, 'not selected'),
        ('E731', {**lint(), HOOKS: '- repo: a/ruff-pre-commit\n  # b\n  rev: v0.9.1'}, None),
        ('T2011', lint('select = ["T"]'), 'did you mean `T201`'),
        ('RUF899', lint('select = ["RUF899"]'), None),
        ('RUF899', {'ruff.toml': 'required-version = "==9.0"\nselect = ["RUF"]'}, None),
        ('', lint('select = "T"'), 'pyproject.toml:2: `select` must be a list'),
        ('', {'ruff.toml': 'lint = {\n  select = ["T"],  # TOML 1.1\n}'}, None),
        ('', {'ruff.toml': 'lint = {\n  select = ["T"],\n  ignore = ["T201"],\n}'}, 'toml:3: '),
        ('', lint('select = [T]'), 'pyproject.toml:2: this is not valid TOML'),
    ],
    'biome': [
        ('', {'biome.json': console('error')}, None),
        ('noConsole', {'biome.json': console({'level': 'warn'})}, None),
        ('suspicious/noConsole', {'biome.json': console('on')}, None),
        ('lint/suspicious/noConsole', {'biome.json': console('info')}, None),
        ('', {'biome.json': rules(style={'no-console': 'error'})}, None),
        ('noConsoleLog', {'biome.json': rules(suspicious={'noConsoleLog': 'error'})}, None),
        ('', {'biome.jsonc': f'// a\n{json.dumps(console("error"))[:-1]},}}'}, None),
        ('style/noConsole', {'biome.json': console('error')}, 'the group `suspicious`'),
        ('', {'biome.json': console('off')}, 'biome.json:5: `noConsole` is set to "off"'),
        ('', {'biome.json': console({'level': 'off'})}, 'biome.json:6: '),
        ('', {'biome.json': {}}, 'off by default'),
        ('noConsol', {'biome.json': {}}, 'did you mean `noConsole`'),
        ('no-debugger', {'biome.json': {}}, None),
        ('noDebugger', {'biome.json': rules(recommended=False)}, 'biome.json:4: '),
        ('noDebugger', {'biome.json': rules(suspicious='off')}, 'the group `suspicious`'),
        ('noDebugger', {'biome.json': {'linter': {'enabled': False}}}, 'biome.json:3: '),
        ('noDebugger', {'biome.json': {'css': {'linter': {'enabled': False}}}}, None),
        ('noVar', {'biome.json': VERSION_1}, None),
        ('noVar', {'biome.json': {}}, 'off by default'),
        ('', {'biome.json': rules(all=True)}, None),
        ('', {'biome.json': {'overrides': [{'includes': ['a/**'], **console('on')}]}}, None),
        ('', {'biome.json': {'extends': ['./a.json']}, 'a.json': console('on')}, None),
        ('', {'biome.json': {'extends': ['a.json']}, 'a.json': console('off')}, 'a.json:5: '),
        ('', {'biome.json': {'extends': ['./a.json']}}, 'biome.json:3: `extends` names a.json'),
        ('', {'biome.json': {'extends': ['./biome.json']}}, 'circle'),
        ('', {'biome.json': {'extends': ['@a/b/biome']}}, None),
        ('', {'biome.json': {'extends': ['@a/b/biome'], **console('off')}}, '"off"'),
        (
            '',
            {'biome.json': {'extends': ['@a/b/biome']}, **PACKAGE, 'node_modules/@a/b/c.json': {}},
            'off by default',
        ),
        (
            './a/biome.json#noConsole',
            {'a/biome.json': {'extends': '//'}, 'biome.json': console('on')},
            None,
        ),
        ('', off_in('**/*.{js,jsx,ts,tsx}'), '"off"'),
        ('', off_in('**/*.test.{js,jsx,ts,tsx}', 'scripts/**'), None),
        ('', off_in('**', '!src/**'), None),
        ('', {'biome.json': {'overrides': [{'includes': ['**/*.vue'], **console('on')}]}}, None),
        ('noDebugger', {'biome.json': {'files': {'includes': ['**/*.css']}}}, '`files.includes`'),
        ('noDebugger', {'biome.json': {'linter': {'includes': ['!a']}}}, '`linter.includes`'),
        ('noDebugger', {'biome.json': {'files': {'includes': ['!a']}, 'extends': ['b']}}, None),
        ('noDebugger', {'biome.json': {'linter': {'ignore': ['**']}}}, '`linter.ignore`'),
        ('useHookAtTopLevel', {'biome.json': {}}, 'off by default'),
        ('useHookAtTopLevel', {'biome.json': {}, 'package.json': {'workspaces': []}}, None),
        ('', {'biome.json': '{\n"linter": }'}, 'biome.json:2: '),
    ],
}
ROWS = [(tool, *case) for tool, cases in CASES.items() for case in cases]


def spelt(content: object) -> str:
    return content if isinstance(content, str) else json.dumps(content, indent=2)


def write(root: Path, files: Files, encoding: str = 'utf-8', newline: str = '\n') -> None:
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(spelt(content), encoding=encoding, newline=newline)


def full_ref(tool: str, name: str) -> str:
    if name.startswith('./'):
        return name
    return f'{REFS[tool].partition("#")[0]}#{name}' if name else REFS[tool]


@pytest.mark.parametrize('saved_as', [('utf-8', '\n'), ('utf-16', '\r\n')])
@pytest.mark.parametrize(('tool', 'name', 'files', 'expected'), ROWS)
def test_dead_or_alive(
    tmp_path: Path, tool: str, name: str, files: Files, expected: str | None, saved_as: tuple
) -> None:
    write(tmp_path, files, *saved_as)
    reason = why_dead(tool, full_ref(tool, name), str(tmp_path))
    assert reason is None if expected is None else expected in (reason or '')


@pytest.mark.parametrize('tool', TOOLS)
def test_a_tool_is_set_up_once_its_file_exists(tmp_path: Path, tool: str) -> None:
    ref, root = REFS[tool], str(tmp_path)
    path = ref.partition('#')[0]
    assert ref_fault(tool, ref) is None
    assert path in (missing_setup(tool, ref, root) or '')
    assert why_dead(tool, ref, root) == missing_setup(tool, ref, root)
    write(tmp_path, {path: '[tool.ruff]'})
    assert missing_setup(tool, ref, root) is None


@pytest.mark.parametrize(
    ('tool', 'ref', 'shown'),
    [
        ('husky', '', HOOK),
        ('husky', f'{HOOK}#npm', HOOK),
        ('biome', 'noConsole', 'biome.json#noConsole'),
        ('biome', 'biome.json#', 'biome.json#noConsole'),
        ('scripts', 'package.json#check', 'package.json#scripts.check'),
        ('ruff', 'setup.cfg#T201', 'pyproject.toml#T201'),
        ('pre-commit', 'mypy', f'{HOOKS}#mypy'),
        ('boime', 'a', 'did you mean `biome`'),
    ],
)
def test_a_wrong_form_is_shown_the_right_one(tool: str, ref: str, shown: str) -> None:
    assert shown in (ref_fault(tool, ref) or '')
    assert why_dead(tool, ref, '.') == ref_fault(tool, ref)


@pytest.mark.parametrize(
    ('tool', 'files', 'is_alive'),
    [
        ('biome', {**off_in('**/*.ts'), 'a.ts': ''}, False),
        ('biome', {**off_in('**/*.ts'), 'a.ts': '', 'b.mjs': ''}, True),
        ('pre-commit', {HOOKS: MYPY + '    files: ^a/\n    exclude: ^a\n', 'a/b.py': ''}, False),
        ('pre-commit', {HOOKS: MYPY + '    exclude: ^(?!a/)\n', 'a/b.py': ''}, True),
        ('pre-commit', {HOOKS: MYPY + '    files: rej$\n    exclude: ^a\n', 'a/b.rej': ''}, True),
    ],
)
def test_the_repositorys_own_files_settle_what_a_pattern_leaves(repo, tool, files, is_alive):
    write(repo.path, files)
    assert (why_dead(tool, REFS[tool], str(repo.path)) is None) is is_alive


@pytest.mark.parametrize('has_mode_bits', ['true', 'false'])
def test_a_husky_8_hook_is_alive_only_with_the_mode_that_git_records(repo, has_mode_bits):
    repo.git('config', 'core.fileMode', has_mode_bits)
    write(repo.path, husky('^8.0.3'))
    repo.write(HOOK, f'{HUSKY_8}npm test\n', executable=has_mode_bits == 'false')
    repo.rule(kind='external', tool='husky', ref=HOOK)
    refused = repo.at_commit()
    assert refused.code == 1
    for command in re.findall(r'`((?:chmod|git add) [^`]+)`', refused.said):
        repo.run(*command.split())
    assert repo.at_commit().code == 0


def test_damaged_configs_give_a_reason_or_none(tmp_path: Path) -> None:
    chance = random.Random(1)
    values = ['null', '[]', '{}', '1', 'true', '"\\u0000"', '[[1]]', '[{}]', '""', '[' * 2000, '\0']
    dead = 0
    for number in range(1500):
        tool, name, files, _ = chance.choice(ROWS)
        path = chance.choice(list(files))
        lines = spelt(files[path]).split('\n')
        at = chance.randrange(len(lines))
        key = lines[at].partition(':' if ':' in lines[at] else '=')
        lines[at] = key[0] + key[1] + chance.choice(values) + ',' * lines[at].endswith(',')
        write(tmp_path / str(number), {**files, path: '\n'.join(lines)})
        dead += bool(why_dead(tool, full_ref(tool, name), str(tmp_path / str(number))))
    assert 0 < dead < 1500


def test_importing_the_package_loads_no_tool() -> None:
    code = 'import sys, fdd_hooks.linters; print(*sys.modules)'
    root = Path(__file__).parents[2]
    loaded = subprocess.check_output([sys.executable, '-S', '-c', code], cwd=root, text=True)
    assert 'external.' not in loaded
    assert {'re', 'typing', 'yaml', 'json'}.isdisjoint(loaded.split())
