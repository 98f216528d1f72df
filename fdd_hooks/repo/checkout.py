"""Find the checkout that a path lies in, without starting git."""

from __future__ import annotations

import os
import sys

from fdd_hooks.support import files, folding, paths
from fdd_hooks.support.errors import FddError

_HEADS = 'refs/heads/'
# Git sets these for its hooks. They tie every git command to the hook's own repository.
REPOSITORY_VARIABLES = (
    *('GIT_DIR', 'GIT_COMMON_DIR', 'GIT_WORK_TREE', 'GIT_IMPLICIT_WORK_TREE', 'GIT_PREFIX'),
    *('GIT_INDEX_FILE', 'GIT_OBJECT_DIRECTORY', 'GIT_ALTERNATE_OBJECT_DIRECTORIES'),
    *('GIT_GRAFT_FILE', 'GIT_NAMESPACE', 'GIT_SHALLOW_FILE'),
)


class Checkout:
    """One working tree of a repository."""

    __slots__ = ('common_dir', 'git_dir', 'root')
    has_git = True

    def __init__(self, root: str, git_dir: str) -> None:
        self.root = paths.native(root)
        self.git_dir = paths.native(git_dir)
        shared = _first_line(f'{git_dir}/commondir')
        self.common_dir = os.path.normpath(os.path.join(git_dir, shared))

    def path(self, relative: str) -> str:
        return os.path.join(self.root, paths.native(relative))

    def relative(self, path: str) -> str | None:
        """An absolute path as git would spell it; '' for the root, None for one outside."""
        return paths.below(self.root, path)

    def resolve(self, relative: str) -> str | None:
        """Where a path leads through any links; None if that is not in the working tree."""
        real = self.relative(os.path.realpath(self.path(relative)))
        if real is None or folding.key(real).partition('/')[0] == '.git':
            return None
        return real

    def path_to_write(self, relative: str) -> str:
        """As `path`. Anyone can commit a link, so none may lead a write out of the working tree."""
        path = self.path(relative)
        if self.resolve(relative) is None:
            target = os.path.realpath(path)
            raise FddError(
                f'{relative}: a link leads it out of the working tree, to {target}, so nothing '
                'was written. Remove the link, or put a copy in its place.'
            )
        return path

    def typed_path(self, path: str) -> str | None:
        """As `relative`, for a path that a person typed.

        It starts at the current folder, unless it exists only from the root, as findings spell it.
        """
        typed, from_root = paths.absolute(path), paths.absolute(path, self.root)
        if not os.path.lexists(typed) and os.path.lexists(from_root):
            typed = from_root
        return self.relative(paths.real_link(os.path.normpath(typed)))

    def state(self, name: str) -> str:
        """Where to keep something of this working tree that is not meant for the team."""
        return os.path.join(self.git_dir, 'fdd', name)

    def shared_state(self, name: str) -> str:
        """The same, for what all the repository's working trees have in common."""
        return os.path.join(self.common_dir, 'fdd', name)

    def uses_fdd(self) -> bool:
        return os.path.isdir(self.path('.fdd'))

    def is_submodule(self) -> bool:
        return self.git_dir == self.common_dir and f'{os.sep}modules{os.sep}' in self.git_dir

    def is_sparse(self) -> bool:
        """Then the pits may be in git without being on disk."""
        return os.path.exists(f'{self.git_dir}/info/sparse-checkout')

    def surely_tracks(self, path: str) -> bool:
        """Whether the index plainly lists this absolute path. If not, only git can tell."""
        name = os.fsencode(self.relative(path) or '')
        entry = bytes([len(name) % 256]) + name + b'\0'  # its length comes just before it
        return bool(name) and entry in (files.read(f'{self.git_dir}/index') or b'')

    def ignores_case(self) -> bool:
        """Whether the disk does. Git notes that in `core.ignorecase`, but people turn it off."""
        if paths.IS_WINDOWS:
            return True
        config = (files.read(f'{self.common_dir}/config') or b'').lower()
        _, key, rest = config.rpartition(b'ignorecase')
        value = rest.partition(b'\n')[0].strip(b' \t\r="')
        if key and not value.startswith((b'f', b'n', b'of', b'0')):
            return True
        return os.access(self.path('.GIT'), os.F_OK)

    def shallow_commits(self) -> list[str]:
        """The commits whose parents a shallow clone lacks."""
        return (files.read(f'{self.common_dir}/shallow') or b'').decode().split()

    def branch(self) -> str | None:
        """The branch that is checked out or being rebased."""
        head = _first_line(f'{self.git_dir}/HEAD').removeprefix('ref: ')
        if head == f'{_HEADS}.invalid':  # a reftable keeps the real HEAD out of plain sight
            from fdd_hooks.repo import git

            head = git.line(self.root, 'symbolic-ref', '-q', 'HEAD') or ''
        if head.startswith(_HEADS):
            return head.removeprefix(_HEADS)
        for folder in ('rebase-merge', 'rebase-apply'):
            head = _first_line(f'{self.git_dir}/{folder}/head-name')
            if head.startswith(_HEADS):
                return head.removeprefix(_HEADS)
        return None

    def is_rebasing(self) -> bool:
        marks = ('rebase-merge', 'rebase-apply/rebasing')
        return any(os.path.exists(f'{self.git_dir}/{mark}') for mark in marks)


class PlainFolder(Checkout):
    """A folder in no repository. It has no branch and no history, so git is not to be asked."""

    has_git = False

    def __init__(self, root: str) -> None:
        super().__init__(root, os.devnull)

    def ignores_case(self) -> bool:
        return sys.platform in ('win32', 'darwin')


def find(path: str) -> Checkout | None:
    """The nearest checkout at or above an absolute path, which need not exist."""
    while True:
        dot_git = os.path.join(path, '.git')
        if os.path.exists(f'{dot_git}/HEAD'):
            return Checkout(path, dot_git)
        link = _first_line(dot_git)
        if link.startswith('gitdir: '):
            git_dir = os.path.join(path, link.removeprefix('gitdir: '))
            return Checkout(path, os.path.normpath(git_dir))
        parent = os.path.dirname(path)
        if parent == path:
            return None
        path = parent


def here() -> Checkout:
    """The checkout that a verb was started in. From now on, names compare as on its disk."""
    checkout = _current()
    folding.follow(checkout.ignores_case())
    return checkout


def _current() -> Checkout:
    try:
        folder = os.getcwd()
    except OSError as error:
        raise FddError('the current folder is gone. Change to the repository first.') from error
    root, git_dir = os.environ.get('GIT_WORK_TREE'), os.environ.get('GIT_DIR')
    if root and git_dir:
        return Checkout(paths.real(root), paths.real(git_dir))
    checkout = find(os.path.realpath(folder))  # Windows keeps the spelling that `cd` was given
    if checkout is None:
        raise FddError(f'{folder} is not in a git repository. Change to one, or run `git init`.')
    return checkout


def forget_repository_variables() -> None:
    """For callers that name each checkout themselves."""
    for name in REPOSITORY_VARIABLES:
        os.environ.pop(name, None)


def _first_line(path: str) -> str:
    return os.fsdecode(files.read(path) or b'').partition('\n')[0].rstrip('\r')
