"""What people wait for: a commit of one line, and CI on a change to the README."""

from __future__ import annotations

import itertools
import json
import shutil
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from testing.benchmark import monorepo
from testing.benchmark.measuring import Bench, Job

FILES = 3000
GROWTH = 10
# A fresh clone parses every pit and runs its examples. That row is shown, and has no target.
MOST = {'commit': 1.9, 'warm': 2.2, 'cold': None}
_WORK = {
    'commit': 'git commit of one line',
    'warm': '--all-files, on a change to the README',
    'cold': '  the same in a fresh clone, with no cache',
}
_SETTINGS = {'language': 'system', 'always_run': True, 'require_serial': True, 'verbose': True}
_CONFIGS = {'ours': '.pre-commit-config.yaml', 'empty': 'empty-hook.yaml'}
_EDITED = 'packages/p0/src/part1/orders8.ts'  # it has old hits of both syntax pits
_MISTAKE = 'console.log("here");\n'


def measure(bench: Bench, scale: int) -> None:
    files, pits = FILES * scale, monorepo.OWN_PITS * scale
    sizes = {
        'usual': (files, pits),
        'files': (files * GROWTH, pits),
        'pits': (files, pits * GROWTH),
    }
    jobs = {}
    for size, (file_count, pit_count) in sizes.items():
        folder = monorepo.create(bench, f'waits-{size}', file_count, pit_count)
        for name, job in jobs_in(bench, folder, _EDITED).items():
            jobs[f'{size} {name}'] = job
    times = bench.medians(jobs, bench.rounds(8))
    for work, title in _WORK.items():
        ours, empty = times[f'usual {work} ours'], times[f'usual {work} empty']
        bench.row(f'{title} / an empty hook', ours, empty, MOST[work])
        for size in ('files', 'pits'):
            larger = times[f'{size} {work} ours']
            bench.row(f'    ten times the {size}', larger, times[f'{size} {work} empty'], None)
            bench.row('      / the usual size', larger, ours, GROWTH)


def jobs_in(bench: Bench, folder: Path, edited: str) -> dict[str, Job]:
    """CI has a clone of its own, so that its branch changes nothing but the README."""
    _configure(folder, 'ours', 'fdd-all', 'fdd-hooks hook fdd-all')
    _configure(folder, 'empty', 'empty', f'{bench.python} -c pass')
    bench.run(folder, 'git', 'add', '--all')
    bench.run(folder, 'git', 'commit', '--quiet', '--message', 'Add the pits')
    clone = folder.with_name(f'{folder.name}-ci')
    bench.run(folder, 'git', 'clone', '--quiet', '--config', 'gc.auto=0', '.', str(clone))
    time.sleep(1)  # git reads a file again and again if it is as young as the index
    for each in (folder, clone):
        bench.run(each, 'git', 'switch', '--create', 'work')
        _append(each / 'README.md', 'One more line.\n')
        bench.run(each, 'git', 'commit', '--quiet', '--all', '--message', 'Edit the README')
    jobs = {}
    for name in _CONFIGS:
        jobs[f'commit {name}'] = _commit(bench, folder, name, edited)
        run = ['pre-commit', 'run', '--all-files', '--config', _CONFIGS[name]]
        jobs[f'warm {name}'] = Job(run, clone, is_right=_has_passed)
    forget = partial(shutil.rmtree, clone / '.git/fdd', ignore_errors=True)
    jobs['cold ours'] = replace(jobs['warm ours'], prepare=forget)
    jobs['cold empty'] = jobs['warm empty']
    for work in _WORK:
        _must_stop_a_mistake(bench, jobs[f'{work} ours'], edited)
    return jobs


def _configure(folder: Path, name: str, hook_id: str, entry: str) -> None:
    hook = {'id': hook_id, 'name': hook_id, 'entry': entry, **_SETTINGS}
    config = {'repos': [{'repo': 'local', 'hooks': [hook]}]}
    (folder / _CONFIGS[name]).write_text(json.dumps(config))


def _commit(bench: Bench, folder: Path, name: str, edited: str) -> Job:
    bench.run(folder, 'pre-commit', 'install', '--config', _CONFIGS[name])
    hooks = (folder / '.git/hooks').rename(folder / f'.git/hooks-{name}')
    numbers = itertools.count()

    def stage() -> None:
        _append(folder / edited, f'export const {name}{next(numbers)} = 1;\n')
        bench.run(folder, 'git', 'add', edited)

    argv = ['git', '-c', f'core.hooksPath={hooks}', 'commit', '--message', 'Edit']
    return Job(argv, folder, prepare=stage, is_right=_has_passed)


def _has_passed(code: int, output: str) -> bool:
    return code == 0 and 'Passed' in output and 'warning' not in output


def _must_stop_a_mistake(bench: Bench, job: Job, edited: str) -> None:
    """Or a hook that judged nothing would win."""

    def prepare() -> None:
        job.prepare()
        _append(job.folder / edited, _MISTAKE)
        bench.run(job.folder, 'git', 'add', edited)

    def is_right(code: int, output: str) -> bool:
        return code == 1 and output.count(f'{edited}:') == 1

    bench.time('a mistake', replace(job, prepare=prepare, is_right=is_right))
    bench.run(job.folder, 'git', 'restore', '--staged', '--worktree', edited)


def _append(path: Path, line: str) -> None:
    with path.open('a') as file:
        file.write(line)
