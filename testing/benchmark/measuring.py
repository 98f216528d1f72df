"""Install the product afresh, time commands in turn, and print ratios."""

from __future__ import annotations

import ctypes
import os
import platform
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
_SET_CHILD_SUBREAPER = 36
_NOT_SOURCE = ('.*', '*.egg-info', '__pycache__', 'build', 'node_modules')


@dataclass
class Job:
    argv: list[str]
    folder: Path
    stdin: bytes = b''
    env: dict[str, str] = field(default_factory=dict)
    prepare: Callable[[], object] = lambda: None
    # A fast wrong answer must not count.
    is_right: Callable[[int, str], bool] = lambda code, output: code == 0


class Bench:
    """One copy of the product, with a home and a Python of its own."""

    def __init__(self, scratch: Path, *, by_cpu: bool, has_targets: bool, is_quick: bool) -> None:
        self.scratch = scratch
        self.by_cpu = by_cpu
        self.has_targets = has_targets
        self.missed = False
        self.is_quick = is_quick
        self.python = str(scratch / 'venv/bin/python')
        self.env = {
            'PATH': f'{scratch}/venv/bin{os.pathsep}{os.environ["PATH"]}',
            'HOME': str(scratch),
            'LANG': 'C.UTF-8',
            'GIT_ALLOW_PROTOCOL': 'file',
            **{f'GIT_{who}_NAME': 'Bench' for who in ('AUTHOR', 'COMMITTER')},
            **{f'GIT_{who}_EMAIL': 'bench@example.com' for who in ('AUTHOR', 'COMMITTER')},
        }

    def install(self, commit: str | None = None) -> None:
        """Install a commit, or else the files as they are."""
        source = self.scratch / 'source'
        if commit:
            _export(commit, source)
        else:
            _copy_work_tree(source)
        subprocess.run([sys.executable, '-m', 'venv', self.scratch / 'venv'], check=True)
        pip = [self.python, '-m', 'pip', '--quiet', '--disable-pip-version-check']
        subprocess.run([*pip, 'install', f'{source}[syntax]', 'pre-commit-hooks'], check=True)
        # Its start-up file would slow the bare interpreter, and so flatter every ratio.
        subprocess.run([*pip, 'uninstall', '--yes', 'setuptools'], capture_output=True)

    def use_fdd_on_path(self) -> None:
        """Only the bare interpreter needs an environment then."""
        venv = [sys.executable, '-m', 'venv', '--without-pip', self.scratch / 'venv']
        subprocess.run(venv, check=True)

    def print_machine(self) -> None:
        clock = 'processor' if self.by_cpu else 'wall'
        print(f'Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores')
        print(f'Medians of {clock} time\n')

    def rounds(self, usual: int) -> int:
        return usual // 4 if self.is_quick else usual

    def run(self, folder: Path, *argv: str, stdin: bytes = b'') -> None:
        subprocess.run(argv, cwd=folder, env=self.env, input=stdin, check=True, capture_output=True)

    def medians(self, jobs: dict[str, Job], rounds: int) -> dict[str, float]:
        """In milliseconds, after one round that fills the caches."""
        samples: dict[str, list[float]] = {name: [] for name in jobs}
        for _ in range(rounds + 1):
            for name, job in jobs.items():
                samples[name].append(self.time(name, job))
        return {name: statistics.median(times[1:]) * 1000 for name, times in samples.items()}

    def peak_megabytes(self, job: Job) -> float:
        """A child inherits its parent's peak, so a small shell forks the job and we adopt it."""
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1)
        given = self.scratch / 'stdin'
        given.write_bytes(job.stdin)
        orphan = ['sh', '-c', '(sleep 0.1; exec "$@" <"$0") >/dev/null & echo $!', given, *job.argv]
        pid = subprocess.check_output(orphan, cwd=job.folder, env=self.env | job.env)
        return os.wait4(int(pid), 0)[2].ru_maxrss / 1024

    def row(
        self, work: str, ours: float, other: float, most: float | None, unit: str = 'ms'
    ) -> None:
        self.ratio(work, ours / other, most, f'{ours:.1f} / {other:.1f} {unit}')

    def ratio(self, work: str, ratio: float, most: float | None, figures: str = '') -> None:
        line = f'{work:<68} {figures:>20} = {ratio:5.2f}'
        if self.has_targets and most:
            self.missed |= ratio > most
            line += f'  at most {most:<4} {"met" if ratio <= most else "MISSED"}'
        print(line, flush=True)

    def time(self, name: str, job: Job) -> float:
        """In seconds."""
        job.prepare()
        cpu, start = _children_cpu(), time.perf_counter()
        done = subprocess.run(
            job.argv, cwd=job.folder, env=self.env | job.env, input=job.stdin, capture_output=True
        )
        seconds = _children_cpu() - cpu if self.by_cpu else time.perf_counter() - start
        output = (done.stdout + done.stderr).decode()
        if not job.is_right(done.returncode, output):
            sys.exit(f'{name}: wrong result, exit code {done.returncode}\n{output[:2000]}')
        return seconds


def _export(commit: str, folder: Path) -> None:
    archive = subprocess.run(['git', 'archive', commit], cwd=PROJECT, stdout=subprocess.PIPE)
    if archive.returncode:
        sys.exit(f'{commit} is not a commit of this clone. Fetch it first.')
    folder.mkdir(parents=True)
    subprocess.run(['tar', '-x'], cwd=folder, input=archive.stdout, check=True)


def _copy_work_tree(folder: Path) -> None:
    """Built in place, the package would take in the modules that an earlier build left."""
    shutil.copytree(PROJECT, folder, ignore=shutil.ignore_patterns(*_NOT_SOURCE))


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
