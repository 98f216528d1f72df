"""`fdd coverage` on many instruction files, when all is open and when all is decided."""

from __future__ import annotations

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from testing.benchmark.measuring import Bench, Job

FILES = 150
_RULES = (
    'Never edit a **merged** migration of `{name}`. Production has already run it, so add\n'
    '  a new one, as [the guide](docs/migrations.md) shows.',
    'Tests of `{name}` go next to the code that they cover, and use the shared fixtures.',
    'Keep the functions of `{name}` small, and name them for what they give back.',
    'Ask before you add a dependency to `{name}`: each one is shipped to every user.',
)
_SECTION = """\
## Part {name}

The part `{name}` turns an order into the lines of an invoice. Its callers depend on the order of
those lines, so read the notes below before you change it.

{rules}

Run its tests from this folder:

```sh
pnpm test --filter {name}
```

| Path | Holds |
|---|---|
| `src/{name}/` | the code |
| `tests/{name}/` | its tests, and the invoices that they expect |
"""
_PIT = """\
---
source: {{file: {folder}/AGENTS.md, quote: never edit a merged migration of {name}}}
trigger: [{{kind: protect, paths: [{folder}/migrations/**]}}]
---
Add a new migration.
"""


def measure(bench: Bench, scale: int) -> None:
    count = FILES * scale
    jobs = {'bare': Job([bench.python, '-c', 'pass'], bench.scratch)}
    for files in (count, count * 10):
        for state in ('open', 'decided'):
            folder = _repository(bench, files, is_decided=state == 'decided')
            jobs[f'{state} {files}'] = Job(['fdd', 'coverage'], folder, is_right=_expects(state))
    for state in ('open', 'decided'):
        warm = jobs[f'{state} {count}']
        forget = partial(shutil.rmtree, warm.folder / '.git/fdd/coverage')
        jobs[f'{state} first'] = replace(warm, prepare=forget)
    times = bench.medians(jobs, bench.rounds(4))
    for state in ('open', 'decided'):
        small, large = times[f'{state} {count}'], times[f'{state} {count * 10}']
        bench.row(
            f'coverage, {count} files, all {state} / python -c pass', small, times['bare'], 25
        )
        bench.row('  its first run in a clone', times[f'{state} first'], times['bare'], None)
        bench.row(f'coverage, all {state}: ten times the files', large, small, 10)


def _expects(state: str):
    return lambda code, output: code == 0 and ('open statements' in output) == (state == 'open')


def _repository(bench: Bench, count: int, *, is_decided: bool) -> Path:
    root = bench.scratch / f'coverage-{count}-{is_decided}'
    (root / '.fdd/pits').mkdir(parents=True)
    bench.run(root, 'git', 'init', '-q')
    marks = ['version: 1', 'marks:']
    for number in range(count):
        folder = f'packages/p{number}'
        names = [f'p{number}s{section}' for section in range(3)]
        (root / folder).mkdir(parents=True)
        (root / folder / 'AGENTS.md').write_text('\n'.join(map(_section, names)))
        if is_decided:
            (root / f'.fdd/pits/p{number}.md').write_text(_PIT.format(folder=folder, name=names[0]))
            marks += [_mark(folder, quote) for name in names for quote in _quotes(name)]
    if is_decided:
        (root / '.fdd/coverage.yaml').write_text('\n'.join(marks))
    bench.run(root, 'git', 'add', '-A')
    return root


def _section(name: str) -> str:
    rules = '\n'.join(f'- {rule.format(name=name)}' for rule in _RULES)
    return _SECTION.format(name=name, rules=rules)


def _quotes(name: str) -> list[str]:
    """One for each statement of the section."""
    starts = ('the part', 'migration of', 'tests of', 'functions of', 'dependency to', 'filter')
    return [*(f'{start} {name}' for start in starts), f'{name} the code', f'{name} its tests']


def _mark(folder: str, quote: str) -> str:
    return f'  - file: {folder}/AGENTS.md\n    quote: {quote}\n    status: prose'
