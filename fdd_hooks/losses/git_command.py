"""One git command, about to act on the model."""

from __future__ import annotations

import os

from fdd_hooks.losses import pathspecs, revisions
from fdd_hooks.losses.pathspecs import Pathspec
from fdd_hooks.losses.stored import CannotTell
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.support import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator
    from typing import NoReturn

    from fdd_hooks.losses.state import Commit, Worktree, World
    from fdd_hooks.shell.command_match.invocation import Invocation


class Refused(Exception):
    """The command surely fails. What it has done to the model by then stays."""


class Attempt:
    """What acting a command out shows, beyond its changes to the model."""

    def __init__(self, world: World, *, is_last: bool) -> None:
        self.world = world
        self.is_last = is_last  # nothing after it is judged
        self.worktree: Worktree | None = None  # where a git command runs, or `rm` takes `.git`
        self.may_repeat = False  # it is in a loop whose rounds cannot be counted
        self.is_safe = False  # it loses nothing, whatever the state
        self.keeps_commits = False  # it leaves commits only for copies of them
        self.moved: set[str] = set()  # paths whose content lives on under another name
        self.in_the_way_of_fetch: set[str] = set()  # if it brings files of these names
        self.guess = ''  # why the worst had to be assumed
        self.is_unsure = False  # what it loses is not known, though the state after it is
        self.leaves_doubt = ''  # why the state after it is not known
        self.failures: list[World] = []

    def may_fail(self) -> World:
        """The world in which it fails at this point."""
        self.failures.append(self.world.fork())
        return self.failures[-1]


class GitCommand:
    def __init__(
        self, attempt: Attempt, words: list[str], given: Invocation, worktree: Worktree, cwd: str
    ) -> None:
        self.attempt = attempt
        self.words = words
        self.given = given
        self.operands = given.operands
        self.worktree = worktree
        self.repository = worktree.repository
        self.cwd = cwd

    def has(self, *flags: str) -> bool:
        return any(map(self.given.has, flags))

    def is_negated(self, flag: str) -> bool:
        return flag in self.given.flags and not self.has(flag)

    def value(self, *flags: str) -> str | None:
        return next((value for flag in flags for value in reversed(self.given.values(flag))), None)

    def is_set(self, setting: str, value: bool) -> bool:
        """A `-c` that names the setting is taken to give it that value."""
        on_line = (each.lower().partition('=')[0] for each in self.given.values('c'))
        return setting.lower() in on_line or self.worktree.stored.is_set(setting, value)

    def refuse(self) -> NoReturn:
        """For the state of the files, which only an exact model can be sure of."""
        if self.worktree.is_rough:
            raise CannotTell('it depends on what a merge in the line brings')
        self.refuse_for_refs()

    def refuse_for_refs(self) -> NoReturn:
        """For the state of the refs, which a program that came before may have changed."""
        if self.attempt.world.doubt:
            raise CannotTell(self.attempt.world.doubt)
        raise Refused

    def commit(self, word: str) -> Commit:
        commit = revisions.resolve(self.worktree, word)
        if commit is None and self.repository.has_fetched:
            return revisions.fetched(self.worktree)
        return commit or self.refuse_for_refs()

    def names(self) -> list[str]:
        if any(UNKNOWN in word for word in self.operands) or self.has('stdin'):
            raise CannotTell('only running the line would show what it names')
        return self.operands

    def place(self, word: str) -> str:
        return real_path(self.cwd, word)

    def select(
        self, words: list[str], among: Collection[str], *, must_match: bool = True
    ) -> set[str]:
        """What the pathspecs name. Git does nothing if one of them names no file."""
        if self.has('pathspec-from-file', 'stdin') or any(UNKNOWN in word for word in words):
            self.attempt.guess = 'only running the line would show its paths'
            return set(among)
        try:
            specs = self._pathspecs(words)
        except CannotTell as error:
            self.attempt.guess = str(error)
            return set(among)
        known = [*among, *self.worktree.files().submodules]
        if must_match and not pathspecs.all_match(specs, known):
            if not ''.join(words).isascii():  # a disk may spell an accent in another way
                self.attempt.guess = 'git may know its paths by another spelling'
                return set(among)
            self.refuse()
        return pathspecs.select(specs, among)

    def _pathspecs(self, words: list[str]) -> list[Pathspec]:
        if words and self.has('icase-pathspecs', 'glob-pathspecs'):
            raise CannotTell('an option changes what its paths stand for')
        return [Pathspec(word, self.worktree.root, self.cwd) for word in words]

    def submodules(self, words: list[str]) -> Iterator[Worktree]:
        """Those among the pathspecs that are checked out."""
        named = self.select(words, self.worktree.files().submodules, must_match=False)
        return self.checked_out(self.worktree, named)

    def checked_out(self, outer: Worktree, submodules: Collection[str]) -> Iterator[Worktree]:
        for path in submodules:
            root = f'{outer.root}/{path}'
            inner = self.attempt.world.worktree_at(root)
            if inner and inner.root == root:
                yield inner


def real_path(cwd: str, word: str) -> str:
    return paths.real(word, cwd).replace(os.sep, '/')


def real_link(cwd: str | None, word: str) -> str:
    """As `real_path`, but a symbolic link at the end stands for itself."""
    return paths.real_link(word, cwd).replace(os.sep, '/')
