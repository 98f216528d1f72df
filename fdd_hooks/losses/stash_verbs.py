"""The verbs of `git stash`."""

from __future__ import annotations

from fdd_hooks.losses import revisions
from fdd_hooks.losses.git_command import GitCommand, Refused
from fdd_hooks.losses.state import Commit, NewCommit, Repository, differing, with_paths
from fdd_hooks.losses.stored import GITS_OWN, CannotTell, content_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.losses.stored import Tree

_EMPTY_BLOBS = ('e69de29bb2d1', '473a0f4c3be8')  # how they start, with SHA-1 and SHA-256


class Stash:
    """The trees of a stash's commits."""

    def __init__(self, repository: Repository, commit: Commit) -> None:
        base, index, *untracked = repository.parents(commit)
        self.base = repository.tree(base)
        self.index = repository.tree(index)
        self.work = repository.tree(commit)
        self.untracked: Tree = repository.tree(untracked[0]) if untracked else {}


def push(git: GitCommand) -> None:
    worktree, files = git.worktree, git.worktree.files()
    if git.has('patch', 'staged'):
        raise CannotTell('it stashes a part of the edits first')
    head, committed = worktree.commit(), worktree.committed()
    if head is None or files.conflicted:
        raise Refused
    if worktree.is_rough or any(
        map(_may_be_intent_to_add, files.index.items() - committed.items())
    ):
        git.attempt.may_fail()
    untracked = _untracked_to_stash(git)
    words = [] if 'save' in git.words else git.operands  # those of `save` are a message
    known = {*files.index, *untracked}
    named = git.select(words, known, must_match=not git.has('include-untracked'))
    if words:
        named |= git.select(words, committed, must_match=False)
        is_plain = named <= committed.keys() & files.index.keys() & files.work.keys()
        if git.has('include-untracked', 'keep-index') or not is_plain:
            git.attempt.may_fail()
    else:
        named.update(committed)
    edited, untracked = named & worktree.edited(), named & untracked
    if not edited and not untracked:
        return
    parents = [head, NewCommit([head], files.index, '')]
    if untracked:
        parents.append(NewCommit([], with_paths({}, untracked, files.work), ''))
    stash = NewCommit(parents, with_paths(files.index, edited, files.work), '')
    git.repository.changed_stashes = [stash, *git.repository.stashes()]
    # Its reset also takes what `git status` does not show, and what lies in the way.
    hidden = named & (files.hidden - files.skipped)
    unsaved = hidden.union(worktree.in_the_way(edited)) - untracked
    worktree.dropped |= {(path, files.work[path]) for path in unsaved if path in files.work}
    worktree.write(untracked, {})
    worktree.check_out(edited | hidden, files.index if git.has('keep-index') else committed)


def _may_be_intent_to_add(entry: tuple[str, str]) -> bool:
    _, version = entry
    return version == GITS_OWN or content_of(version).startswith(_EMPTY_BLOBS)


def _untracked_to_stash(git: GitCommand) -> set[str]:
    ignored = git.worktree.files().ignored
    if not git.has('include-untracked'):
        return set()
    paths = {path for path in git.worktree.untracked() if not path.endswith('/')}
    return paths | ignored if git.has('all') else paths - ignored


def apply(git: GitCommand) -> None:
    worktree, files = git.worktree, git.worktree.files()
    stash = Stash(git.repository, _named(git))
    changed = differing(stash.base, stash.work)
    paths = changed & differing(files.index, stash.work)
    staged = differing(worktree.committed(), files.index)
    merged = paths & differing(files.index, stash.base)
    occupied = differing(files.index, files.work) & files.work.keys()
    is_blocked = bool(paths & occupied) or not files.work.keys().isdisjoint(stash.untracked)
    if is_blocked and not stash.untracked and not merged:
        git.refuse()
    if worktree.is_rough or merged & staged or files.conflicted:
        raise CannotTell('it merges a stash into files that have changed')
    if is_blocked or merged or git.has('index') or paths & differing(files.index, files.work):
        failure = git.attempt.may_fail()
        failure.worktrees[worktree.root].doubt = 'the stash may not apply cleanly first'
    if git.has('index'):
        worktree.stage(differing(stash.base, stash.index), stash.index)
    else:
        worktree.stage(paths.difference(files.index), stash.work)  # a new file stays added
    worktree.write(paths, stash.work)
    worktree.write(stash.untracked, stash.untracked)


def pop(git: GitCommand) -> None:
    apply(git)
    if not git.has('index'):
        stash = Stash(git.repository, _named(git))
        staged = stash.index.items() - stash.base.items()
        git.worktree.dropped |= {(path, each) for path, each in staged if path not in stash.work}
    drop(git)


def drop(git: GitCommand) -> None:
    _named(git)
    stashes = list(git.repository.stashes())
    number = revisions.stash_number(_word(git))
    del stashes[number : None if git.attempt.may_repeat else number + 1]
    git.repository.changed_stashes = stashes


def clear(git: GitCommand) -> None:
    git.repository.stashes()
    git.repository.changed_stashes = []


def _named(git: GitCommand) -> Commit:
    return revisions.stash_named(git.worktree, _word(git)) or git.refuse_for_refs()


def _word(git: GitCommand) -> str:
    return next(iter(git.names()), '0')
