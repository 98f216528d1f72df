"""The git verbs that move HEAD."""

from __future__ import annotations

import os

from fdd_hooks.losses import fetches, file_verbs, ignored, revisions
from fdd_hooks.losses.git_command import GitCommand, Refused
from fdd_hooks.losses.state import (
    BRANCHES,
    REMOTES,
    Commit,
    NewCommit,
    UnseenCommit,
    Worktree,
    differing,
    with_paths,
)
from fdd_hooks.losses.stored import CannotTell
from fdd_hooks.shell.command_match import quirks
from fdd_hooks.shell.model import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.losses.stored import Tree

_CREATES = ('b', 'create', 'orphan')
_RESETS = ('B', 'force-create')


def commit(git: GitCommand) -> None:
    git.attempt.may_fail()  # a hook may refuse it
    if git.has('patch', 'interactive'):
        raise CannotTell('what it commits depends on the answers to its questions')
    worktree = git.worktree
    head = worktree.commit()
    parents = git.repository.parents(head) if head and git.has('amend') else [head]
    subject = (git.value('message') or '').partition('\n')[0].replace(UNKNOWN, '...')
    subject = subject or 'a new commit'
    if worktree.doubt:  # the refs can still be followed
        worktree.move_to(NewCommit(parents, worktree.committed(), subject, is_rough=True))
        return
    files = worktree.files()
    paths = set(files.index) if git.has('all') else set()
    names_paths = git.operands or git.has('pathspec-from-file')
    if names_paths:
        paths = git.select(git.operands, {*files.index, *worktree.committed()})
    paths -= files.hidden
    is_partial = git.has('only') or (names_paths and not git.has('include'))
    tree = with_paths(worktree.committed() if is_partial else files.index, paths, files.work)
    may_be_empty = git.has('amend', 'allow-empty') or worktree.stored.is_merging()
    if tree == worktree.committed() and not (may_be_empty or files.submodules):
        git.refuse()
    worktree.restage(paths, files.work)
    worktree.move_to(NewCommit(parents, tree, subject))


def reset(git: GitCommand) -> None:
    worktree = git.worktree
    revision = next(iter(git.operands), None)
    words: list[str] = []
    if not git.has('hard', 'merge', 'keep', 'soft'):
        revision, words = _revision_and_paths(git)
    is_unborn = revision in (None, 'HEAD') and worktree.commit() is None
    target = None if is_unborn else git.commit(revision or 'HEAD')
    if git.attempt.may_repeat and target != worktree.commit() and not words:
        raise CannotTell('only running the line would show how often it moves the branch')
    tree = git.repository.tree(target)
    if words or git.has('pathspec-from-file', 'patch'):
        known = {*tree, *worktree.files().index}
        worktree.restage(git.select(words, known, must_match=False), tree)
        return
    if git.has('hard'):
        _discard(git, target, tree)
    elif git.has('merge'):
        _reset_merge(worktree, tree)
    elif git.has('keep'):
        _carry_edits(git, tree)
    if not git.has('soft'):
        worktree.restage({*tree, *worktree.files().index}, tree)
        worktree.gitlinks_from = target
    elif worktree.stored.is_merging():
        git.attempt.may_fail()
    worktree.move_to(target)
    worktree.is_rough |= isinstance(target, NewCommit) and target.is_rough


def _discard(git: GitCommand, target: Commit | None, tree: Tree) -> None:
    worktree = git.worktree
    file_verbs.reset_hard(worktree, tree)
    file_verbs.reset_submodules(git, [], target)
    worktree.gitlinks_from = target
    if isinstance(target, UnseenCommit):
        git.attempt.in_the_way_of_fetch = set(worktree.untracked()) - worktree.files().ignored


def _reset_merge(worktree: Worktree, tree: Tree) -> None:
    """It drops what is staged, and keeps what is not."""
    files = worktree.files()
    paths = differing(files.index, tree) | files.conflicted
    if paths.intersection(_unstaged(worktree)) - files.conflicted:
        raise Refused
    worktree.check_out(paths, tree)


def _unstaged(worktree: Worktree) -> set[str]:
    """What git takes care not to overwrite, untracked files included."""
    files = worktree.files()
    return (differing(files.index, files.work) & files.work.keys()) - files.ignored


def _carry_edits(git: GitCommand, tree: Tree) -> None:
    """Go to another tree as a switch of branches does."""
    worktree, files = git.worktree, git.worktree.files()
    committed = worktree.committed()
    paths = differing(committed, tree) & differing(files.index, tree)
    staged = differing(committed, files.index)
    unsaved = _unstaged(worktree) | staged.intersection(files.index)
    if unsaved.intersection([*paths, *worktree.in_the_way(paths)]):
        git.refuse()
    if files.conflicted or worktree.stored.is_merging() or paths & staged:
        git.attempt.may_fail()
    worktree.check_out(paths, tree)


def _revision_and_paths(git: GitCommand) -> tuple[str | None, list[str]]:
    """For the verbs whose first operand may be either."""
    operands = git.operands
    if not operands or git.given.before_dashes == 0:
        return None, operands
    if git.given.before_dashes or _is_revision(git, operands[0]):
        return operands[0], operands[1:]
    return None, operands


def _is_revision(git: GitCommand, word: str) -> bool:
    if UNKNOWN in word or git.has('ours', 'theirs'):
        return False
    if word == '-' or word.startswith('@{-'):
        return True
    try:
        if revisions.resolve(git.worktree, word) or _remote_branch(git, word):
            return True
        if not (git.attempt.world.doubt or git.repository.has_fetched):
            return False
    except CannotTell:
        pass
    return not _looks_like_a_path(git, word)


def _looks_like_a_path(git: GitCommand, word: str) -> bool:
    _, extension = os.path.splitext(word)
    if extension[1:].isalpha() or os.path.lexists(git.place(word)):
        return True
    return word in quirks.git_paths(git.given, None)


def _remote_branch(git: GitCommand, name: str) -> Commit | None:
    """What a branch that is only on a remote starts from."""
    for ref, tip in git.repository.refs().items():
        if ref.startswith(REMOTES) and ref.removeprefix(REMOTES).partition('/')[2] == name:
            return tip
    return None


def checkout(git: GitCommand) -> None:
    if git.has(*_CREATES, *_RESETS, 'detach', 'track'):
        switch(git)
        return
    if _may_name_a_commit(git):
        raise CannotTell('only running the line would show whether it names a commit')
    revision, words = _revision_and_paths(git)
    if not words and not git.has('patch', 'pathspec-from-file'):
        switch(git)
        return
    source = git.commit(revision) if revision else None
    deletes = git.is_negated('overlay') or git.has('patch')
    file_verbs.put_back(git, words, source, in_index=source is not None, deletes=deletes)


def _may_name_a_commit(git: GitCommand) -> bool:
    """Where that would lose more than a path in its place."""
    if not git.operands or UNKNOWN not in git.operands[0] or git.given.before_dashes is not None:
        return False
    if git.has('ours', 'theirs'):
        return False
    return git.has('force') or len(git.operands) > 1 or _is_known_to_be_detached(git.worktree)


def switch(git: GitCommand) -> None:
    worktree = git.worktree
    discards = git.has('force', 'discard-changes')
    may_lose = discards or git.has('merge', *_RESETS) or _is_known_to_be_detached(worktree)
    git.attempt.is_safe = not (may_lose or _meets_ignored_files(git))
    if git.attempt.is_safe and git.attempt.is_last:
        return  # the usual case, which need not read the files
    branch, target = _destination(git)
    is_empty = git.has('orphan') and git.given.path == ['switch']
    tree = {} if is_empty else git.repository.tree(target)
    if discards:
        _discard(git, target, tree)
    elif git.has('merge') and worktree.edited() & differing(worktree.committed(), tree):
        raise CannotTell('it merges uncommitted edits, and keeps no copy of them')
    elif target != worktree.commit() or is_empty:
        worktree.gitlinks_from = target
        try:
            _carry_edits(git, tree)
        except CannotTell as error:  # the refs can still be followed
            if _meets_ignored_files(git):
                raise
            git.attempt.may_fail()
            worktree.doubt = str(error)
    elif worktree.stored.is_merging():
        git.attempt.may_fail()
    worktree.previous = worktree.head()
    worktree.is_rough |= isinstance(target, NewCommit) and target.is_rough
    if branch:
        git.repository.set_ref(branch, None if git.has('orphan') else target)
    git.repository.set_head(worktree.root, branch or target)


def _meets_ignored_files(git: GitCommand) -> bool:
    try:
        _, target = _destination(git)
    except (CannotTell, Refused):
        return False
    return bool(ignored.overwritten_by(git, target))


def _is_known_to_be_detached(worktree: Worktree) -> bool:
    try:
        return worktree.branch() is None
    except CannotTell:
        return False


def _destination(git: GitCommand) -> tuple[str | None, Commit | None]:
    """The branch, unless HEAD is to be detached, and its commit."""
    worktree, refs = git.worktree, git.repository.refs()
    word = next(iter(git.names()), None)
    if word in ('-', '@{-1}'):
        previous = worktree.previous or worktree.stored.previous_branch()
        if isinstance(previous, NewCommit):
            return None, previous
        word = (previous or '@{-1}').removeprefix(BRANCHES)
    created = git.value(*_CREATES, *_RESETS)
    if created is None and word and git.has('track'):
        created = word.partition('/')[2]
    if created is not None:
        if UNKNOWN in created:
            raise CannotTell('only running the line would show the name of the branch')
        if BRANCHES + created in refs and not git.has(*_RESETS):
            raise Refused
        return BRANCHES + created, git.commit(word) if word else worktree.commit()
    if git.has('detach'):
        return None, git.commit(word or 'HEAD')
    if word in (None, 'HEAD', '@'):
        return worktree.branch(), worktree.commit()
    branch = f'{BRANCHES}{word}'
    if branch in refs:
        if branch != worktree.head() and branch in git.repository.heads().values():
            git.attempt.may_fail()  # another worktree has it
        return branch, refs[branch]
    if target := revisions.resolve(worktree, word):
        if git.given.path == ['switch']:
            raise Refused
        return None, target
    if git.repository.has_fetched:
        return branch, _remote_branch(git, word) or revisions.fetched(worktree)
    return branch, _remote_branch(git, word) or git.refuse_for_refs()


def merge(git: GitCommand) -> None:
    """And the other verbs that bring commits. Git has all that they write, and spares edits."""
    worktree, verb = git.worktree, git.given.path[0]
    if git.has('abort', 'skip'):
        _give_up(git)
        return
    git.attempt.is_safe = True
    if git.has('continue', 'quit') or (verb == 'rebase' and len(git.operands) > 1):
        raise CannotTell(f'`git {verb}` moves the branch first')
    if verb == 'pull':
        fetches.update_remote_branches(git)
    worktree.is_rough = True
    git.attempt.may_fail()
    if verb in ('merge', 'rebase', 'cherry-pick'):
        _overwrite_ignored_files(git)
    if git.has('squash', 'no-commit') or git.is_negated('commit'):
        return
    is_rebase = verb == 'rebase' or git.has('rebase')
    parents = [] if is_rebase else [worktree.commit()]
    if verb == 'merge':
        parents += [git.commit(word) for word in git.operands]
    subject = f'what `git {verb}` commits' if is_rebase or verb == 'am' else ''
    worktree.move_to(NewCommit(parents, worktree.committed(), subject, is_rough=True))


def _overwrite_ignored_files(git: GitCommand) -> None:
    for word in git.operands:
        try:
            target = revisions.resolve(git.worktree, word)
        except CannotTell:
            continue
        if paths := ignored.overwritten_by(git, target):
            git.attempt.is_safe = False
            git.attempt.keeps_commits = True
            git.worktree.write(paths, {})


def _abort_rebase(git: GitCommand, branch: str, commit: Commit) -> None:
    git.attempt.keeps_commits = True
    git.attempt.may_fail()
    file_verbs.reset_hard(git.worktree, git.repository.tree(commit))
    git.repository.set_ref(branch, commit)
    git.repository.set_head(git.worktree.root, branch)


def _give_up(git: GitCommand) -> None:
    """The commits that it drops are copies, but a conflict that was settled by hand is work."""
    worktree = git.worktree
    if worktree.stored.is_on_disk and not (worktree.stored.is_merging() or worktree.is_rough):
        git.refuse_for_refs()
    is_rebase = git.given.path == ['rebase']
    has_moved = worktree.is_rough or git.repository.changed_heads
    start = worktree.stored.start_of_rebase()
    if is_rebase and git.has('abort') and start and not has_moved:
        _abort_rebase(git, *start)
        return
    git.attempt.may_fail()
    if is_rebase:
        file_verbs.reset_hard(worktree, worktree.committed())
    else:
        _reset_merge(worktree, worktree.committed())
    if git.given.path != ['merge']:
        git.attempt.leaves_doubt = f'`git {git.given.path[0]}` moves the branch first'
