"""Judge a line, then run it, and see with git alone what is gone."""

from __future__ import annotations

import random
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from testing.losses import lines, states
from testing.repo import Repo

_WORK = re.compile(r'work-\w+')
_LOG_WRITES = 'echo() { builtin echo "$1" && builtin echo "$1" >&2; }; '


@dataclass
class Trial:
    seed: int
    line: str
    objections: list[str]
    lost: set[str]


def trials(template: Path, folder: Path, seed: int, count: int) -> Iterator[Trial]:
    """Several lines, each on a fresh copy of one state. `template` is as `folder` first was."""
    dice = random.Random(seed)
    repo = Repo(folder / 'repo')
    _restore(template, folder)
    states.Worker(repo, dice).work()
    state = folder.with_name('state')
    _restore(folder, state)
    work, commits = _work(repo), _commits(repo)
    chosen = [lines.random_line(dice) for _ in range(count)]
    verdicts = {line: _objections(repo, line) for line in chosen}
    for line, objections in verdicts.items():
        _restore(state, folder)
        repo.run('git', 'update-index', '-q', '--refresh')
        said = repo.run('bash', '-c', _LOG_WRITES + line, env={'GIT_EDITOR': 'true'}).err
        lost = work.union(re.findall(r'^work-\w+$', said, re.MULTILINE)) - _work(repo)
        lost |= commits - _commits(repo)
        yield Trial(seed, line, objections, lost)


def _restore(source: Path, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(source, folder, symlinks=True)


def _objections(repo: Repo, line: str) -> list[str]:
    said = repo.fdd('guard', line).said
    assert 'could not be judged' not in said, (line, said)
    return [row.strip() for row in said.splitlines() if re.search(': (would|may) lose', row)]


def _commits(repo: Repo) -> set[str]:
    return set(repo.git('rev-list', '--exclude=refs/stash', '--all').split())


def _work(repo: Repo) -> set[str]:
    """The marked lines in any file, index, stash or commit that a ref holds."""
    stashes = repo.git('stash', 'list', '--format=%H').split()
    history = repo.git('log', '-m', '-p', '--format=', '--all', *stashes)
    found = set(_WORK.findall(history))
    for root in (repo.path, repo.path.with_name('other')):
        if not root.exists():
            continue
        found.update(_WORK.findall(Repo(root).run('git', 'diff', '--cached', 'HEAD').out))
        found.update(_WORK.findall(Repo(root).run('git', 'grep', '--cached', 'work-').out))
        for path in (*root.rglob('*.txt'), *root.rglob('*.env')):
            found.update(_WORK.findall(path.read_text()))
    return found
