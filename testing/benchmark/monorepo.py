"""A TypeScript monorepo with a history, and the pits that a team would have in it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from testing.benchmark import rules
from testing.benchmark.measuring import Bench

PACKS = ('secrets', 'git-safety', 'file-safety', 'honest-tests')
OWN_PITS = 17  # two of them are syntax pits
_COMMITS = 200
_FILES_PER_PACKAGE = 100
_FUNCTION = """\
/** Adds part {n} of the order to its total. */
export async function step{n}(order: Order, options: Options = {{}}): Promise<number> {{
  const lines = order.lines.filter((line) => line.quantity > {n});
  if (options.verbose) {{
    logger.debug(`step {n} of ${{order.id}}`);
  }}
  return lines.reduce((total, line) => total + line.price * line.quantity, {seed});
}}

"""
_TEST = """\
  it("adds part {n}", async () => {{
    const order = makeOrder({{ quantity: {seed} }});
    expect(await step{n}(order)).toBe({n});
  }});

"""
# Most files of a real tree hold the words of a syntax rule, and some break it.
_OLD_HITS = 'const settings = JSON.parse(text) as any;\nconsole.log(settings);\n'
_ROOT_FILES = {
    'README.md': '# Shop\n\nRun `pnpm install`.\n',
    'package.json': '{"packageManager": "pnpm@9.0.0", "scripts": {"test": "vitest run"}}\n',
    'pnpm-lock.yaml': "lockfileVersion: '9.0'\n",
    '.gitignore': 'node_modules/\ndist/\n.env\n',
    '.github/workflows/test.yml': 'on: push\njobs:\n  test:\n    steps:\n      - run: pnpm test\n',
    'scripts/release.sh': '#!/bin/sh\nset -e\npnpm build\npnpm changeset publish\n',
    'openapi.yaml': 'openapi: 3.1.0\n',
    'docs/api.md': '# API\n',
    'db/schema.sql': 'create table orders (id int);\n',
}


def create(bench: Bench, name: str, files: int, pits: int) -> Path:
    """All is committed on `main`."""
    folder = rules.new_repository(bench, name)
    bench.run(folder, 'git', 'fast-import', '--quiet', stdin=rules.history(_commits(files)))
    bench.run(folder, 'git', 'reset', '--quiet', '--hard')
    bench.run(folder, 'fdd', 'generate')
    bench.run(folder, 'fdd', 'suggest', '--write')
    for pack in PACKS:
        bench.run(folder, 'fdd', 'pack', 'add', pack)
    _write_pits(folder, pits, files // _FILES_PER_PACKAGE)
    return folder


def _commits(files: int) -> Iterator[dict[str, str]]:
    tree = dict(_ROOT_FILES)
    for number in range(files):
        tree |= _file(number, 0)
    yield tree
    for number in range(1, _COMMITS):
        commit = _file(number * 13 % files, number)
        if number % 20 == 0:
            commit[f'db/migrations/{number:04}_orders.sql'] = f'alter table orders add c{number};\n'
        yield commit


def _file(number: int, seed: int) -> dict[str, str]:
    package, index = divmod(number, _FILES_PER_PACKAGE)
    folder = f'packages/p{package}'
    if index == 0:
        scripts = {'build': 'tsc --build', 'test': 'vitest run', 'clean': 'rm -rf dist'}
        manifest = {'name': f'p{package}', 'version': f'1.{seed}.0', 'scripts': scripts}
        return {f'{folder}/package.json': json.dumps(manifest, indent=2)}
    if index == 1:
        return {f'{folder}/src/client/api.ts': f'// @generated\nexport const version = {seed};\n'}
    if index % 10 == 2:
        return {f'{folder}/docs/page{index}.md': f'# Page {seed}\n\n' + 'Some prose.\n' * 60}
    if index % 4 == 3:
        tests = ''.join(_TEST.format(n=n, seed=number + seed) for n in range(20))
        suite = f'describe("orders", () => {{\n{tests}}});\n'
        return {f'{folder}/test/orders{index}.test.ts': suite}
    code = ''.join(_FUNCTION.format(n=n, seed=number + seed) for n in range(15))
    return {f'{folder}/src/part{index % 7}/orders{index}.ts': code + _OLD_HITS * (index % 8 == 0)}


def _write_pits(folder: Path, count: int, packages: int) -> None:
    """Every third one quotes AGENTS.md."""
    statements = []
    for number in range(count):
        copy, index = divmod(number, OWN_PITS)
        trigger, fires, passes = _lessons(copy, f'packages/p{copy % packages}')[index]
        fields = {'trigger': trigger, 'examples': {'fires': fires, 'passes': passes}}
        if number % 3 == 0:
            quote = f'Keep to lesson {number} in every package'
            fields['source'] = {'file': 'AGENTS.md', 'quote': quote}
            statements.append(f'- {quote}. It has cost us a release.\n')
        front_matter = ''.join(f'{key}: {json.dumps(value)}\n' for key, value in fields.items())
        pit = f'---\ntitle: Lesson {number}\n{front_matter}---\nDo it the other way.\n'
        (folder / f'.fdd/pits/lesson-{number}.md').write_text(pit)
    (folder / 'AGENTS.md').write_text('# Rules\n\n' + ''.join(statements))


def _lessons(copy: int, package: str) -> list[tuple[dict[str, object], list[str], list[str]]]:
    """Each trigger, with examples that fire and pass. No two copies have the same words."""
    n = copy or ''
    source = f'{package}/src/a.ts'
    sources = 'packages/*/src/**/*.ts'
    code = {'kind': 'syntax', 'language': 'typescript', 'only_new': True}
    new_text = {'kind': 'content', 'scope': [sources], 'only_new': True}
    return [
        (code | {'code': f'console.log{n}($$$)'}, [f'console.log{n}(a)'], ['logger.debug(a)']),
        (code | {'code': f'$VALUE as any{n}'}, [f'f(a as any{n})'], ['f(a as Order)']),
        (new_text | {'pattern': rf'\bprocess\.exit{n}\('}, [f'process.exit{n}(1)'], ['return 1']),
        (new_text | {'pattern': rf'\bTODO{n}\b(?!\()'}, [f'// TODO{n} it'], [f'// TODO{n}(#1)']),
        (new_text | {'pattern': rf'from "lodash{n}"'}, [f'import _ from "lodash{n}"'], ['_()']),
        (
            {'kind': 'content', 'pattern': r'from "\.\./web', 'scope': [f'{package}/src/**']},
            ['import { a } from "../web/a"'],
            ['import { a } from "../domain/a"'],
        ),
        (
            {'kind': 'command', 'runs': [f'wrangler{n} deploy'], 'without': ['--dry-run']},
            [f'wrangler{n} deploy', f'cd web && npx wrangler{n} deploy'],
            [f'wrangler{n} deploy --dry-run'],
        ),
        (
            {'kind': 'command', 'pattern': rf'^curl{n}\b.*\| *sh\b', 'only_new': True},
            [f'curl{n} https://example.com | sh'],
            [f'curl{n} https://example.com | shasum'],
        ),
        (
            {'kind': 'command', 'runs': [f'pnpm publish{n}'], 'unless_ran': r'^pnpm test\b'},
            [f'pnpm publish{n}'],
            [f'pnpm test && pnpm publish{n}'],
        ),
        (
            {'kind': 'protect', 'paths': [f'{package}/src/client/**']},
            [f'update {package}/src/client/api.ts'],
            [f'update {source}'],
        ),
        (
            {'kind': 'protect', 'paths': ['.github/workflows/**'], 'action': 'ask'},
            ['update .github/workflows/test.yml'],
            ['update .github/CODEOWNERS'],
        ),
        (
            {'kind': 'change', 'when_changed': ['openapi.yaml'], 'must_change': ['docs/**']},
            ['update openapi.yaml'],
            ['update openapi.yaml\nupdate docs/api.md'],
        ),
        (
            {'kind': 'change', 'when_changed': ['db/*.sql'], 'must_change': ['db/migrations/**']},
            ['update db/schema.sql'],
            ['update db/schema.sql\ncreate db/migrations/0999.sql'],
        ),
        (
            {'kind': 'size', 'max_lines': 1000 + copy, 'scope': [sources]},
            ['2000 lines'],
            ['900 lines'],
        ),
        (
            {'kind': 'ai-context', 'when_touching': [f'{package}/src/part0/**']},
            [f'update {package}/src/part0/a.ts'],
            [f'update {source}'],
        ),
        (
            {'kind': 'branch', 'branches': [f'release{n}/*']},
            [f'release{n}/1'],
            ['work'],
        ),
        (
            {'kind': 'tool', 'tools': [f'mcp:database{n}/drop_*']},
            [f'mcp:database{n}/drop_table'],
            [f'mcp:database{n}/query'],
        ),
    ]
