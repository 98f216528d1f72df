"""The model: refs, stashes and files, as the line has left them so far."""

from __future__ import annotations

import os
from copy import copy

from fdd_hooks.losses.stored import INDEX, CannotTell, Files, Stored, content_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable

    from fdd_hooks.losses.stored import Tree
    from fdd_hooks.shell.model import Command

BRANCHES = 'refs/heads/'
REMOTES = 'refs/remotes/'
TAGS = 'refs/tags/'
_TRUNKS = ('/main', '/master', '/develop', '/trunk')  # taken never to be rewritten or deleted


class NewCommit:
    """One that the line makes or fetches. A commit that git already has is its id."""

    def __init__(
        self, parents: Iterable[Commit | None], tree: Tree, subject: str, *, is_rough: bool = False
    ) -> None:
        self.parents = [parent for parent in parents if parent]
        self.tree = tree
        self.subject = subject  # empty if it is not the line's own work
        self.is_rough = is_rough  # a merge or a fetch made it, so its tree and parents are a guess


class UnseenCommit(NewCommit):
    """What a fetch may bring from a remote that is not on this disk."""

    def __init__(self, tree: Tree, ref: str = '', old: Commit | None = None) -> None:
        is_kept = ref.endswith(_TRUNKS)
        super().__init__([old] if is_kept else [], tree, '', is_rough=True)
        self.may_rewrite = '' if is_kept else ref


Commit = str | NewCommit


class Repository:
    """What its worktrees share. Each part is read when first needed, and replaced on a change."""

    def __init__(self, stored: Stored) -> None:
        self.stored = stored
        self.doubt = ''  # why the refs are no longer known
        self.stash_doubt = ''  # or only the stashes
        self.has_fetched = False  # from a remote that cannot be read
        self.fetch_head = ''  # the ref that the line's FETCH_HEAD stands for
        self.may_be_pruned = False
        self.changed_refs: dict[str, Commit | None] = {}
        self.changed_heads: dict[str, Commit | None] = {}
        self.changed_stashes: list[Commit] | None = None
        # By each judged command, the commits that it left to other refs.
        self.entrusted: dict[Command, set[Commit]] = {}

    def _check(self) -> None:
        if self.doubt:
            raise CannotTell(self.doubt)

    def refs(self) -> dict[str, Commit]:
        self._check()
        refs = {**self.stored.refs(), **self.changed_refs}
        return {name: commit for name, commit in refs.items() if commit}

    def heads(self) -> dict[str, Commit]:
        """By each worktree's root, the full name of a branch, or a commit."""
        self._check()
        heads = {**self.stored.heads(), **self.changed_heads}
        return {root: head for root, head in heads.items() if head}

    def stashes(self) -> list[Commit]:
        self._check()
        if self.stash_doubt:
            raise CannotTell(self.stash_doubt)
        if self.changed_stashes is None:
            return list(self.stored.stashes())
        return self.changed_stashes

    def set_ref(self, name: str, commit: Commit | None) -> None:
        self.changed_refs = {**self.changed_refs, name: commit}

    def set_head(self, root: str, head: Commit | None) -> None:
        self.changed_heads = {**self.changed_heads, root: head}

    def tips(self, without: Collection[str] = ()) -> list[Commit]:
        """What keeps commits. A stash does not, as popping it would let go of them unasked."""
        refs = self.refs()
        kept = [refs[name] for name in refs if name not in without and not self._may_go(name)]
        return kept + [head for head in self.heads().values() if not is_branch(head)]

    def _may_go(self, name: str) -> bool:
        return self.may_be_pruned and name.startswith(REMOTES) and not name.endswith(_TRUNKS)

    def tree(self, commit: Commit | None) -> Tree:
        if commit is None:
            return {}
        return commit.tree if isinstance(commit, NewCommit) else self.stored.tree(commit)

    def parents(self, commit: Commit) -> list[Commit]:
        if isinstance(commit, NewCommit):
            return commit.parents
        return list(self.stored.parents(commit))

    def orphans(self, commits: Iterable[Commit], holders: Iterable[Commit]) -> list[str]:
        """The subjects of what the commits hold and the holders do not."""
        new, old = ancestry(commits)
        held_new, held_old = ancestry(holders)
        subjects = [each.subject for each in new if each.subject and each not in held_new]
        if unsure := set(old).difference(held_old):
            subjects += self.stored.subjects(unsure, held_old)
        return subjects


def ancestry(commits: Iterable[Commit]) -> tuple[list[NewCommit], list[str]]:
    """The new commits that these hold, and the stored ones where those end."""
    found = list(dict.fromkeys(commits))
    for commit in found:
        if isinstance(commit, NewCommit):
            found += [parent for parent in commit.parents if parent not in found]
    new = [commit for commit in found if isinstance(commit, NewCommit)]
    return new, [commit for commit in found if isinstance(commit, str)]


def is_branch(head: Commit) -> bool:
    return isinstance(head, str) and head.startswith('refs/')


class Worktree:
    def __init__(self, root: str, stored: Stored, repository: Repository) -> None:
        self.root = root
        self.stored = stored
        self.repository = repository
        self.doubt = ''  # why the files are no longer known
        self.is_rough = False  # a merge has changed tracked files, though git has all of them
        self.previous: Commit | None = None  # the head that the line switched from
        self.changed_files: Files | None = None
        self.gitlinks_from: Commit | None = INDEX  # or the commit that the line has checked out
        # Each path with a version that staging, unstaging or stashing has let go of.
        self.dropped: frozenset[tuple[str, str]] = frozenset()

    def files(self) -> Files:
        if self.doubt:
            raise CannotTell(self.doubt)
        return self.changed_files or self.stored.files()

    def head(self) -> Commit:
        heads = self.repository.heads()
        if self.root not in heads:
            raise CannotTell(f'git lists no worktree at {self.root}')
        return heads[self.root]

    def branch(self) -> str | None:
        head = self.head()
        return head if isinstance(head, str) and is_branch(head) else None

    def commit(self) -> Commit | None:
        """None before a branch's first commit."""
        branch = self.branch()
        return self.repository.refs().get(branch) if branch else self.head()

    def committed(self) -> Tree:
        return self.repository.tree(self.commit())

    def move_to(self, commit: Commit | None) -> None:
        if branch := self.branch():
            self.repository.set_ref(branch, commit)
        else:
            self.repository.set_head(self.root, commit)

    def untracked(self) -> list[str]:
        """With the ignored files."""
        files = self.files()
        return [path for path in files.work if path not in files.index]

    def edited(self) -> set[str]:
        """The tracked paths that git knows to differ from the commit, staged or not."""
        files = self.files()
        unstaged = differing(files.index, files.work).intersection(files.index) - files.hidden
        return unstaged | differing(self.committed(), files.index)

    def spared(self, source: Tree) -> set[str]:
        """The edits under --skip-worktree, where the index stays as it is."""
        files = self.files()
        return {path for path in files.skipped if files.index.get(path) == source.get(path)}

    def edit_files(self) -> Files:
        self.changed_files = copy(self.files())
        return self.changed_files

    def stage(self, paths: Iterable[str], source: Tree) -> None:
        """Make these paths in the index as they are in the source, which may lack them."""
        paths = set(paths)
        files = self.edit_files()
        files.index = with_paths(files.index, paths, source)
        files.conflicted -= paths
        files.ignored -= paths.intersection(source)

    def restage(self, paths: set[str], source: Tree) -> None:
        """As `stage`. A staged edit is dropped if its file is deleted, or back as committed."""
        files = self.files()
        if unlike := paths & differing(files.index, files.work) & files.index.keys():
            committed = self.committed()
            for path in (unlike - files.conflicted) & differing(committed, files.index):
                if path not in files.work or self._is_as_committed(path):
                    self.dropped |= {(path, files.index[path])}
        self.stage(paths, source)

    def _is_as_committed(self, path: str) -> bool:
        version = content_of(self.files().work[path])
        blob = self.stored.blobs([version]).get(version, version)
        return blob == content_of(self.committed().get(path, ''))

    def write(self, paths: Iterable[str], source: Tree) -> None:
        """The same for the working tree. A file takes the place of a folder, and the reverse."""
        paths = set(paths)
        files = self.edit_files()
        paths.update(self.in_the_way(paths.intersection(source)))
        files.work = with_paths(files.work, paths, source)

    def in_the_way(self, paths: set[str]) -> list[str]:
        """The untracked files that share a name with a folder of these paths, or lie below one."""
        new = paths.difference(self.files().work)
        if not new:
            return []
        folders = {folder for path in new for folder in folders_of(path)}
        return [
            path
            for path in self.untracked()
            if path in folders or not new.isdisjoint(folders_of(path)) or _hides(path, new, self)
        ]

    def check_out(self, paths: Iterable[str], source: Tree) -> None:
        paths = set(paths)
        self.write(paths, source)
        self.stage(paths, source)


def _hides(folder: str, paths: set[str], worktree: Worktree) -> bool:
    """Whether an ignored folder has a file at one of the paths."""
    if not folder.endswith('/'):
        return False
    inside = (path for path in paths if path.startswith(folder))
    return any(os.path.lexists(f'{worktree.root}/{path}') for path in inside)


def folders_of(path: str) -> list[str]:
    parts = path.split('/')
    return ['/'.join(parts[:end]) for end in range(1, len(parts))]


def differing(first: Tree, second: Tree) -> set[str]:
    return {path for path, _ in first.items() ^ second.items()}


def with_paths(tree: Tree, paths: Iterable[str], source: Tree) -> Tree:
    changed = dict(tree)
    for path in paths:
        if path in source:
            changed[path] = source[path]
        else:
            changed.pop(path, None)
    return changed


class World:
    """One way in which the line may have gone so far."""

    def __init__(self, find: Callable[[str], Stored | None]) -> None:
        self.find = find  # the checkout that a folder is in
        self.worktrees: dict[str, Worktree] = {}  # by root
        self.repositories: dict[str, Repository] = {}
        self.outcomes: dict[object, bool] = {}  # of commands and branches, where that is settled
        self.doubt = ''  # why the files of any worktree are no longer known
        self.new_repositories: tuple[str, ...] = ()  # in folders that did not exist
        self.made_folders: tuple[str, ...] = ()
        self.missed_folders: tuple[str, ...] = ()  # that a `cd` may not have reached
        self.removed: tuple[str, ...] = ()
        self.written_elsewhere: tuple[str, ...] = ()  # in no repository
        self.lost: tuple[str, ...] = ()  # what a command destroyed that the model does not hold

    def fork(self) -> World:
        other = copy(self)
        other.outcomes = dict(self.outcomes)
        other.repositories = {key: copy(each) for key, each in self.repositories.items()}
        other.worktrees = {root: copy(each) for root, each in self.worktrees.items()}
        for worktree in other.worktrees.values():
            worktree.repository = other.repositories[worktree.stored.repository]
        return other

    def worktree_at(self, path: str) -> Worktree | None:
        stored = self.find(path)
        roots = [root for root in self.worktrees if is_within(path, root)]
        if stored:
            roots.append(stored.root)
        root = max(roots, key=len, default=None)
        if stored and root == stored.root:
            return self.open(root, stored)
        return self.worktrees[root] if root else None

    def open(self, root: str, stored: Stored) -> Worktree:
        if root not in self.worktrees:
            repository = self.repositories.setdefault(stored.repository, Repository(stored))
            self.worktrees[root] = Worktree(root, stored, repository)
            self.worktrees[root].doubt = self.doubt
        return self.worktrees[root]

    def doubt_files(self, why: str) -> None:
        self.doubt = self.doubt or why
        for worktree in self.worktrees.values():
            worktree.doubt = worktree.doubt or why

    def is_new(self, path: str) -> bool:
        return any(is_within(path, root) for root in self.new_repositories)

    def exists(self, path: str) -> bool:
        """Whether it was there before the line, and still is."""
        return os.path.lexists(path) and not any(is_within(path, gone) for gone in self.removed)


def is_within(path: str, folder: str) -> bool:
    return f'{path}/'.startswith(f'{folder.rstrip("/")}/')
