"""A rule is alive exactly when the real Biome reports it in some file.

FDD_TEST_BIN names the folder that holds `biome`, which may be version 1 or 2.
"""

from __future__ import annotations

import json
import os
import random
import re
import subprocess
from pathlib import Path

import pytest

from fdd_hooks.linters import biome_rules, configs, why_dead

pytestmark = pytest.mark.clients

CONFIGS = int(os.environ.get('FDD_TEST_CONFIGS', '60'))
# It breaks every rule below.
SOURCE = """\
import { useEffect } from "react";
console.log(eval("1"));
debugger;
let a = b ? 1 : 2;
export default function C() { if (a == 1) { useEffect(() => {}); } }
test.only("a", () => {});
"""
RULES = 'noConsole noDebugger noDoubleEquals noGlobalEval useConst noDefaultExport'
DOMAIN_RULES = 'useHookAtTopLevel noFocusedTests'


@pytest.fixture(scope='module')
def biome() -> str:
    return os.path.abspath(os.path.join(os.environ['FDD_TEST_BIN'], 'biome'))


@pytest.fixture(scope='module')
def version(biome: str) -> str:
    return subprocess.check_output([biome, '--version'], text=True).split()[-1]


def reported(biome: str, folder: Path) -> set[str]:
    for name in ('a.js', 'src/a.js', 'tests/a.js'):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(SOURCE)
    command = [biome, 'lint', '--reporter=github', '--max-diagnostics=1000', '.']
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert 'configuration resulted in errors' not in done.stderr, done.stderr
    return set(re.findall(r'title=lint/\w+/(\w+)', done.stdout))


class Generator:
    def __init__(self, seed: int, version: str) -> None:
        self.chance = random.Random(seed)
        self.is_old = version.startswith('1.')
        self.has_presets = configs.version(version) >= (2, 6)
        known = biome_rules.by_key(self.is_old)
        self.rules = [known[name.lower()] for name in f'{RULES} {DOMAIN_RULES}'.split()]

    def maybe(self, odds: float, key: str, *values: object) -> dict:
        return {key: self.chance.choice(values)} if self.chance.random() < odds else {}

    def presets(self) -> dict:
        if self.is_old:
            return self.maybe(0.4, self.chance.choice(['all', 'recommended']), True, False)
        preset = self.maybe(0.25 * self.has_presets, 'preset', 'all', 'none', 'recommended')
        return preset | self.maybe(0.3, 'recommended', True, False)

    def group(self, name: str) -> object:
        if not self.is_old and self.chance.random() < 0.25:
            return self.chance.choice(['on', 'off', 'warn'])
        group = self.presets()
        for rule in self.rules:
            levels = 'off', 'off', 'warn', 'error', {'level': 'off'}, {'level': 'error'}
            group |= self.maybe(0.3 * (rule.group == name), rule.name, *levels)
        return group

    def linter(self) -> dict:
        rules = self.presets()
        for name in sorted({rule.group for rule in self.rules}):
            rules |= self.maybe(0.45, name, self.group(name))
        domains = {}
        for name in ('react', 'test'):
            domains |= self.maybe(0.6, name, 'all', 'none', 'recommended')
        return (
            self.maybe(0.85, 'rules', rules)
            | self.maybe(0.2, 'enabled', True, False)
            | self.maybe(0 if self.is_old else 0.2, 'domains', domains)
        )

    def config(self) -> dict:
        key = 'include' if self.is_old else 'includes'
        overrides = [
            {key: [self.chance.choice(['**', 'src/**', 'tests/**'])], 'linter': self.linter()}
            for _ in range(self.chance.randint(1, 2))
        ]
        return (
            self.maybe(0.9, 'linter', self.linter())
            | self.maybe(0.3, 'overrides', overrides)
            | self.maybe(0.04, 'javascript', {'linter': {'enabled': False}})
        )


@pytest.mark.parametrize('seed', range(CONFIGS))
def test_generated_configs(tmp_path: Path, biome: str, version: str, seed: int) -> None:
    generator = Generator(seed, version)
    name = generator.chance.choice(['biome.json', 'biome.jsonc'])
    libraries = generator.maybe(0.5, 'react', '18.0.0') | generator.maybe(0.5, 'jest', '29.0.0')
    extends = generator.maybe(0.4, 'extends', ['./a.json'], ['./a.json', './b.json'])
    files = {
        name: generator.config() | extends,
        'a.json': generator.config(),
        'b.json': generator.config(),
        'package.json': {'devDependencies': {'@biomejs/biome': version, **libraries}},
    }
    for path, content in files.items():
        (tmp_path / path).write_text(json.dumps(content))
    truth = reported(biome, tmp_path)
    for rule in generator.rules:
        reason = why_dead('biome', f'{name}#{rule.name}', str(tmp_path))
        # Releases differ on a domain's rules; there it is enough never to call a live one dead.
        if rule.name in truth or not rule.domains:
            assert (reason is None) == (rule.name in truth), (rule, reason, files)


GLOBS = ('**', '**/*.js', '**/*.{js,ts}', '**/*.css', '*.js', 'src', 'src/**', 'tests/**')


@pytest.mark.parametrize('seed', range(CONFIGS))
def test_generated_globs(repo, biome: str, version: str, seed: int) -> None:
    chance = random.Random(seed)

    def scope() -> dict:
        globs = chance.sample(GLOBS, chance.randint(1, 2))
        if version.startswith('1.'):
            return {chance.choice(['include', 'ignore']): globs}
        return {'includes': globs + [f'!{each}' for each in chance.sample(GLOBS, seed % 2)]}

    config = {key: scope() for key in ('files', 'linter') if chance.random() < 0.4}
    config['overrides'] = [
        scope() | {'linter': {'rules': {'suspicious': {'noDebugger': level}}}}
        for level in chance.sample(['off', 'off', 'error'], chance.randint(0, 2))
    ]
    repo.write('biome.json', json.dumps(config))
    repo.write('package.json', json.dumps({'devDependencies': {'@biomejs/biome': version}}))
    repo.write('lib/a.js', SOURCE)
    is_reported = 'noDebugger' in reported(biome, repo.path)
    reason = why_dead('biome', 'biome.json#noDebugger', str(repo.path))
    assert (reason is None) == is_reported, f'{reason} {json.dumps(config)}'
