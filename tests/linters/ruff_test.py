"""A rule is alive exactly when the real ruff enables it."""

from __future__ import annotations

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from fdd_hooks.linters import ruff_rules, why_dead

CONFIGS = int(os.environ.get('FDD_TEST_CONFIGS', '60'))
SAMPLE = (
    'T201 T203 T100 TD001 TC001 E501 E711 E301 ERA001 EM101 F401 FIX001 FURB101 PLC0414 PLR0913 '
    'PLW1514 C400 C901 COM812 D203 D211 D212 D213 D400 D417 S101 SIM110 B006 ASYNC100 RUF100 UP006'
)
RULES = [ruff_rules.named_by(code)[0] for code in SAMPLE.split()]
STABLE_SELECTORS = 'ALL ALL T T2 T20 T1 TD TCH E E5 E3 ERA F PL PLC PLR09 C C4 C9 D D2 S SIM111 U'


def enabled(folder: Path) -> set[str]:
    (folder / 'a.py').touch()
    command = [sys.executable, '-m', 'ruff', 'check', '--show-settings', 'a.py']
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    listed = done.stdout.partition('linter.rules.enabled = [')[2].partition(']')[0]
    return set(re.findall(r'^\t([\w-]+)', listed, re.MULTILINE))


def random_settings(
    chance: random.Random, focus: list[ruff_rules.RuffRule], preview: bool
) -> list[str]:
    selectors = STABLE_SELECTORS.split() + [rule.code for rule in focus] * 3
    selectors += [rule.code[:-1] for rule in focus]
    if preview:  # only then does ruff take names and categories
        selectors += [each for rule in focus for each in (rule.name, rule.category)]
    lines = [
        f'{section}{key} = {json.dumps(chance.sample(selectors, chance.choice([0, 1, 3, 8])))}'
        for key in ('select', 'extend-select', 'ignore', 'extend-ignore')
        for section, odds in (('lint.', 0.45), ('', 0.15))
        if chance.random() < odds
    ]
    if chance.random() < 0.2:
        lines.append(f'lint.explicit-preview-rules = {chance.choice(["true", "false"])}')
    if chance.random() < 0.2:
        lines.append(f'lint.pydocstyle.convention = "{chance.choice(["google", "numpy"])}"')
    return lines


@pytest.mark.parametrize('seed', range(CONFIGS))
def test_generated_configs(tmp_path: Path, seed: int) -> None:
    chance = random.Random(seed)
    focus = chance.sample(RULES, 5)
    preview = chance.random() < 0.4
    name = chance.choice(['pyproject.toml', 'ruff.toml', '.ruff.toml'])
    chain = [name, 'base.toml', 'deeper.toml'][: chance.randint(1, 3)]
    previewing = chance.choice(chain)
    for index, path in enumerate(chain):
        lines = ['[tool.ruff]'] if path == 'pyproject.toml' else []
        lines += [f'extend = "{base}"' for base in chain[index + 1 : index + 2]]
        if preview and path == previewing:
            lines.append(chance.choice(['preview = true', 'lint.preview = true']))
        (tmp_path / path).write_text('\n'.join(lines + random_settings(chance, focus, preview)))
    truth = enabled(tmp_path)
    for rule in RULES + chance.sample(ruff_rules.ALL, 10):
        reason = why_dead('ruff', f'{name}#{rule.name}', str(tmp_path))
        assert (reason is None) == (rule.name in truth), (rule, reason)


def test_the_table_has_the_real_defaults(tmp_path: Path) -> None:
    (tmp_path / 'ruff.toml').touch()
    defaults = {rule.name for rule in ruff_rules.ALL if 'default' in rule.flags}
    assert defaults == enabled(tmp_path)


@pytest.mark.parametrize('old', [*ruff_rules.REDIRECTS, *ruff_rules.RENAMED_LINTERS])
def test_redirects(tmp_path: Path, old: str) -> None:
    (tmp_path / 'ruff.toml').write_text(f'preview = true\nlint.select = ["{old}"]')
    named = {rule.name for rule in ruff_rules.named_by(old) if not rule.removed_in}
    assert named == enabled(tmp_path)


GLOBS = (
    *('*', '**', '*.py', '*.pyi', '*.{py,pyi}', '**/*.{py,ipynb}', '*.py*', '*.py?', '*.p[xy]'),
    *('./*.py', '*/*.py', 'src', 'src/', 'src/**', 'src/*.py', '{src,tests}/**', 'test_*'),
)
NEGATED = ('!src/**', '!*.pyi', '!test_*.py', '!*.py')


@pytest.mark.parametrize('seed', range(CONFIGS))
def test_generated_globs(tmp_path: Path, seed: int) -> None:
    chance = random.Random(seed)
    lines = ['lint.select = ["T201"]']
    for key in ('exclude', 'extend-exclude', 'lint.exclude', 'include', 'extend-include'):
        if chance.random() < 0.2:
            lines.append(f'{key} = {json.dumps(chance.sample(GLOBS, chance.randint(0, 2)))}')
    for glob in chance.sample(GLOBS + NEGATED, chance.randint(0, 2)):
        lines.append(f'lint.per-file-ignores."{glob}" = ["T"]')
    (tmp_path / 'ruff.toml').write_text('\n'.join(lines))
    for folder in ('.', 'src', 'src/a', 'tests', 'lib', 'test_data'):
        (tmp_path / folder).mkdir(exist_ok=True)
        for name in ('a.py', 'test_a.py'):
            (tmp_path / folder / name).write_text('print(1)\n')
    command = [sys.executable, '-m', 'ruff', 'check', '--no-cache', '--output-format=concise']
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    reason = why_dead('ruff', 'ruff.toml#T201', str(tmp_path))
    assert (reason is None) == ('T201' in done.stdout), (lines, reason)
