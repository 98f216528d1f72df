"""Random states. Each edit adds a line that no other has, so its fate can be traced."""

from __future__ import annotations

import itertools
import random
from pathlib import Path

from testing.repo import Repo

TRACKED = ('a.txt', 'b.txt', 'src/c.txt', 'src/d.txt')
UNTRACKED = ('new.txt', 'src/new.txt', 'notes/idea.txt')
IGNORED = ('secret.env', 'private/key.txt')
BRANCHES = ('main', 'topic', 'spare')


def first_commits(folder: Path) -> Repo:
    """`folder` holds the repository, its remote, and perhaps a second worktree."""
    repo = Repo.create(folder / 'repo')
    repo.write('.gitignore', '*.env\nprivate/\n')
    for path in TRACKED:
        repo.write(path, 'top\n' + 'middle\n' * 8 + 'end\n')
    assert repo.fdd('pack', 'add', 'git-safety').code == 0
    runs = ['rm', 'git reset', 'git restore --staged', 'git merge --abort']
    repo.rule(kind='command', runs=runs, only_if='loses-work')
    repo.save('First')
    for number, path in enumerate(TRACKED[:3]):
        repo.write(path, f'{repo.read(path)}work-old{number}\n')
        repo.save(f'Old {number}')
    repo.git('repack', '-adq')  # so that a copy is quick
    repo.git('clone', '-q', '--bare', '.', '../remote.git')
    repo.git('remote', 'add', 'origin', (folder / 'remote.git').as_uri())
    repo.git('fetch', '-q')
    repo.git('branch', '-q', '-u', 'origin/main')
    repo.git('config', 'alias.wipe', 'reset --hard')
    repo.git('config', 'pull.rebase', 'false')
    return repo


class Worker:
    """Does random things to a repository. Git may refuse any of them."""

    def __init__(self, repo: Repo, dice: random.Random) -> None:
        self.repo = repo
        self.dice = dice
        self._numbers = itertools.count()

    def work(self) -> None:
        history = (self.commit, self.branch, self.branch, self.push, self.stash, self.stash)
        rarely = (self.detach, self.worktree, self.tag, self.conflict, self.conflict)
        files = (self.edit, self.stage, self.create, self.ignore, self.delete, self.unstash)
        for steps, most in ((history, 5), (rarely, 1), (files, 3)):
            for step in self.dice.choices(steps, k=self.dice.randint(0, most)):
                step()

    def _git(self, *args: str) -> None:
        self.repo.run('git', *args)

    def _add_line(self, path: str) -> str:
        old = self.repo.read(path) if self.repo.exists(path) else ''
        line = f'work-{next(self._numbers)}\n'
        self.repo.write(path, self.dice.choice([old + line, line + old]))
        return path

    def edit(self) -> str:
        return self._add_line(self.dice.choice(TRACKED))

    def create(self) -> str:
        return self._add_line(self.dice.choice(UNTRACKED))

    def ignore(self) -> None:
        self._add_line(self.dice.choice(IGNORED))

    def delete(self) -> None:
        (self.repo.path / self.dice.choice(TRACKED)).unlink(missing_ok=True)

    def stage(self) -> None:
        self._git('add', self.dice.choice([self.edit, self.edit, self.create])())

    def commit(self) -> None:
        self.stage()
        self._git('commit', '-qm', f'Commit {next(self._numbers)}')

    def branch(self) -> None:
        name = self.dice.choice(BRANCHES)
        self._git('branch', name)
        self._git('switch', name)
        if self.dice.random() < 0.6:
            self.commit()
        if self.dice.random() < 0.6:
            self._git('switch', 'main')

    def push(self) -> None:
        self._git('push', '-u', 'origin', 'HEAD')

    def tag(self) -> None:
        self._git('tag', '-am', 'Release', 'v1')

    def stash(self) -> None:
        self.dice.choice([self.edit, self.stage, self.create])()
        self._git('stash', '-u')

    def unstash(self) -> None:
        self._git('stash', self.dice.choice(['apply', 'apply', 'pop']))

    def detach(self) -> None:
        self._git('switch', '--detach')
        self.commit()

    def worktree(self) -> None:
        self._git('worktree', 'add', '../other')
        other = Worker(Repo(self.repo.path.parent / 'other'), self.dice)
        other._numbers = self._numbers
        for step in self.dice.sample([other.edit, other.create, other.commit, other.delete], 1):
            step()

    def conflict(self) -> None:
        for switch in (('-c', 'rival'), ('-',)):
            self._git('switch', *switch)
            self.repo.write('a.txt', f'work-{next(self._numbers)}\n{self.repo.read("a.txt")}')
            self._add_line(self.dice.choice(TRACKED))
            self._git('commit', '-qam', f'Side {next(self._numbers)}')
        self._git(self.dice.choice(['merge', 'rebase', 'cherry-pick']), 'rival')
