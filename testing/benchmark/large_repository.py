"""A commit, a CI run and the end of a turn, in a repository of 50,000 files."""

from __future__ import annotations

import itertools
import json
import time
from pathlib import Path

from testing.benchmark import rules
from testing.benchmark.measuring import Bench, Job

PATTERNS = [rf'\bforbidden_{n}\(' for n in range(20)]
OURS = {'id': 'fdd-all', 'entry': 'fdd-hooks hook fdd-all', 'always_run': True}
OURS |= {'require_serial': True, 'verbose': True}
PEER = {'id': 'check-merge-conflict', 'entry': 'check-merge-conflict', 'types': ['text']}


def measure(bench: Bench, scale: int) -> None:
    count = 50_000 * scale
    folder = rules.new_repository(bench, 'large')
    for number in range(count):
        path = folder / f'pkg{number % 50}/part{number // 2500}/module_{number}.py'
        path.parent.mkdir(parents=True, exist_ok=True)
        body = (f'def step_{number}_{n}(value):\n    return value + {n}\n\n' for n in range(20))
        path.write_text(''.join(body))
    rules.write_pits(folder, rules.triggers(100))
    _configure(folder, 'ours', [OURS])
    _configure(folder, 'peer', [PEER])
    greps = [{'id': f'grep-{n}', 'entry': p, 'language': 'pygrep'} for n, p in enumerate(PATTERNS)]
    _configure(folder, 'pygrep', [{**hook, 'exclude': r'^\.|\.yaml$'} for hook in greps])
    bench.run(folder, 'fdd', 'generate')
    _save(bench, folder)
    bench.run(folder, 'git', 'switch', '--create', 'work')
    edits = itertools.count()

    def edit() -> None:
        for number in range(10):
            with open(folder / f'pkg{number}/part0/module_{number}.py', 'a') as file:
                file.write(f'value = {next(edits)}\n')

    def stage() -> None:
        edit()
        bench.run(folder, 'git', 'add', '--update')

    commits = {name: _commit(bench, folder, name) for name in ('ours', 'peer')}
    for job in commits.values():
        job.prepare = stage
    times = bench.medians(commits, 9)
    work = f'git commit of 10 files in {count} / check-merge-conflict'
    bench.row(work, times['ours'], times['peer'], 1.5)
    _measure_turn(bench, folder, edit)
    _measure_all_files(bench, folder)


def _measure_turn(bench: Bench, folder: Path, edit) -> None:
    bench.medians({'prompt': rules.hook_call(folder, 'UserPromptSubmit', lambda out: not out)}, 1)
    edit()
    stop = rules.hook_call(folder, 'Stop', lambda output: not output)
    times = bench.medians({'stop': stop, 'status': Job(['git', 'status'], folder)}, 15)
    bench.row('the end of a turn / git status', times['stop'], times['status'], 3)


def _measure_all_files(bench: Bench, folder: Path) -> None:
    for pit in folder.glob('.fdd/pits/*.md'):
        pit.unlink()
    content = [{'kind': 'content', 'pattern': p, 'exclude': '*.yaml'} for p in PATTERNS]
    rules.write_pits(folder, content)
    bench.run(folder, 'git', 'switch', '--force-create', 'main')
    _save(bench, folder)
    run = ['pre-commit', 'run', '--all-files', '--config']
    times = bench.medians({n: Job([*run, f'{n}.yaml'], folder) for n in ('ours', 'pygrep')}, 1)
    bench.row(
        '--all-files with 20 content pits / 20 pygrep hooks', times['ours'], times['pygrep'], 0.2
    )


def _configure(folder: Path, name: str, hooks: list[dict]) -> None:
    listed = [{'name': hook['id'], 'language': 'system', **hook} for hook in hooks]
    (folder / f'{name}.yaml').write_text(
        json.dumps({'repos': [{'repo': 'local', 'hooks': listed}]})
    )


def _commit(bench: Bench, folder: Path, name: str) -> Job:
    bench.run(folder, 'pre-commit', 'install', '--config', f'{name}.yaml')
    hooks = (folder / '.git/hooks').rename(folder / f'.git/hooks-{name}')
    return Job(
        ['git', '-c', f'core.hooksPath={hooks}', 'commit', '--message', 'Edit'],
        folder,
        is_right=lambda code, output: code == 0 and 'Passed' in output,
    )


def _save(bench: Bench, folder: Path) -> None:
    time.sleep(1)  # git reads a file again and again if it is as young as the index
    bench.run(folder, 'git', 'add', '--all')
    bench.run(folder, 'git', 'commit', '--quiet', '--message', 'Save')
