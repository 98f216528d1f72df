"""`pack add` and `pack update` with a backtest, in histories of several sizes."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from testing.benchmark import rules
from testing.benchmark.measuring import Bench, Job

COMMITS = 200
HUGE_FILES = 5000
MOST = 3
WITH_BACKTEST = 'honest-tests'
WITHOUT_BACKTEST = 'file-safety'  # the quickest to add
_MODULES = 40

Commit = dict[str, str]  # the new text of each file


def measure(bench: Bench, scale: int) -> None:
    count = COMMITS * scale
    histories = {
        f'{count} commits': _ordinary(count),
        f'{count * 10} commits': _ordinary(count * 10),
        f'commits of {HUGE_FILES * scale} files or 4 MB': _with_huge_commits(HUGE_FILES * scale),
    }
    for number, (size, commits) in enumerate(histories.items()):
        folder = rules.new_repository(bench, f'packs-{number}')
        bench.run(folder, 'git', 'fast-import', '--quiet', stdin=rules.history(commits))
        bench.run(folder, 'git', 'reset', '--quiet', '--hard')
        for verb, job in (('add', _add), ('update', _update)):
            jobs = {name: job(bench, folder, name) for name in (WITH_BACKTEST, WITHOUT_BACKTEST)}
            times = bench.medians(jobs, bench.rounds(8))
            work = f'pack {verb}, {size} / no backtest'
            bench.row(work, times[WITH_BACKTEST], times[WITHOUT_BACKTEST], MOST)


def _add(bench: Bench, folder: Path, name: str) -> Job:
    return _job(folder, 'add', name, lambda: shutil.rmtree(folder / '.fdd', ignore_errors=True))


def _update(bench: Bench, folder: Path, name: str) -> Job:
    """The pack's files are gone, so each pit is new again."""
    shutil.rmtree(folder / '.fdd', ignore_errors=True)
    bench.run(folder, 'fdd', 'pack', 'add', name)
    lock = (folder / '.fdd/packs.lock').read_bytes()

    def prepare() -> None:
        shutil.rmtree(folder / '.fdd/packs')
        (folder / '.fdd/packs.lock').write_bytes(lock)

    return _job(folder, 'update', name, prepare)


def _job(folder: Path, verb: str, name: str, prepare) -> Job:
    def is_right(code: int, output: str) -> bool:
        has_judged = bool(re.search(r'would have stopped .* commit', output))
        return code == 0 and has_judged == (name == WITH_BACKTEST)

    return Job(['fdd', 'pack', verb, name], folder, prepare=prepare, is_right=is_right)


def _ordinary(count: int) -> Iterator[Commit]:
    """Each edits a module and its tests. One in ten skips a test, and later takes that back."""
    for number in range(count):
        name = f'module_{number % _MODULES}'
        skip = '@pytest.mark.skip\n' * (number % 10 == 0 and number // _MODULES % 2)
        tests = ''.join(f'def test_{n}():\n    assert step_{n}({number})\n\n' for n in range(60))
        yield {f'src/{name}.py': _module(number, 200), f'tests/{name}_test.py': skip + tests}


def _with_huge_commits(files: int) -> Iterator[Commit]:
    for number, commit in enumerate(_ordinary(60)):
        if number % 10 == 9:
            yield {f'lib/part{n % 50}/file_{n}.py': f'value = {number}\n' for n in range(files)}
        if number % 10 == 5:
            yield {'src/tables.py': _module(number, 100_000)}
        yield commit


def _module(number: int, steps: int) -> str:
    return ''.join(f'def step_{n}(value):\n    return value + {number}\n\n' for n in range(steps))
