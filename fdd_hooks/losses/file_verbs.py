"""The git verbs that change the index or the working tree, and no ref."""

from __future__ import annotations

import os
import posixpath

from fdd_hooks.losses import revisions
from fdd_hooks.losses.git_command import GitCommand, Refused, real_link
from fdd_hooks.losses.state import Commit, Worktree, differing, folders_of, is_within
from fdd_hooks.losses.stored import GITS_OWN, INDEX, CannotTell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.losses.stored import Tree

_CHOICES = 'what it does depends on the answers to its questions'
# No ref holds the commit of a shallow or pinned submodule, though its remote has it.
_FETCHED_BY_ID = 'refs/fetched-by-id'


def add(git: GitCommand) -> None:
    if git.has('patch', 'interactive', 'edit'):
        raise CannotTell(_CHOICES)
    if not git.operands and not git.has('all', 'update', 'pathspec-from-file'):
        return
    files = git.worktree.files()
    paths = git.select(git.operands, {*files.index, *files.work})
    if git.has('update'):
        paths.intersection_update(files.index)
    left_out = set() if git.has('force') else paths & files.ignored
    if any(path.endswith('/') for path in paths - left_out):  # a repository with no commit
        git.attempt.may_fail()
    paths = {path for path in paths - left_out if not path.endswith('/')}
    if git.has('intent-to-add'):
        git.worktree.stage(paths.difference(files.index), dict.fromkeys(paths, GITS_OWN))
        git.worktree.restage(paths.difference(files.work), {})
    else:
        git.worktree.restage(paths - files.hidden, files.work)
    if left_out and git.operands not in ([], ['.']):  # git objects to an ignored file by name
        git.attempt.may_fail()


def restore(git: GitCommand) -> None:
    source = git.value('source') or ('HEAD' if git.has('staged') else None)
    commit = git.commit(source) if source else None
    if not git.operands and not git.has('patch', 'pathspec-from-file'):
        raise Refused
    put_back(
        git,
        git.operands,
        commit,
        in_index=git.has('staged'),
        in_work=git.has('worktree'),
        deletes=not git.has('overlay'),
    )


def put_back(
    git: GitCommand,
    words: list[str],
    commit: Commit | None,
    *,
    in_index: bool = False,
    in_work: bool = True,
    deletes: bool = False,
) -> None:
    """Make paths as they are in a commit, or else in the index."""
    worktree, files = git.worktree, git.worktree.files()
    if commit:
        source = git.repository.tree(commit)
    else:
        source = files.index | dict.fromkeys(files.conflicted, GITS_OWN)
        if git.has('merge', 'conflict'):  # it also brings back a conflict that has been settled
            settled = differing(worktree.committed(), files.index).intersection(files.index)
            source.update(dict.fromkeys(settled, GITS_OWN))
            in_index = True
    paths = git.select(words, {*source, *files.index} if deletes else source)
    if not git.has('ignore-skip-worktree-bits'):
        paths -= worktree.spared(source)
    if in_work:
        worktree.write(paths, source)
        reset_submodules(git, words, commit or worktree.gitlinks_from)
    if in_index and in_work:
        worktree.stage(paths, source)
    elif in_index:
        worktree.restage(paths, source)
    if git.has('patch'):
        git.attempt.guess = _CHOICES


def reset_hard(worktree: Worktree, tree: Tree) -> None:
    worktree.check_out({*worktree.files().index, *tree} - worktree.spared(tree), tree)


def reset_submodules(git: GitCommand, words: list[str], source: Commit | None) -> None:
    if not git.worktree.files().submodules or git.is_negated('recurse-submodules'):
        return
    if git.has('recurse-submodules') or git.is_set('submodule.recurse', True):
        for inner in git.submodules(words):
            _discard_edits(inner)
            _move_submodule(inner, _recorded(git.worktree, inner, source))


def _discard_edits(inner: Worktree) -> None:
    if inner.files().submodules:
        raise CannotTell('it reaches into nested submodules')
    reset_hard(inner, inner.committed())


def _recorded(outer: Worktree, inner: Worktree, source: Commit | None) -> str | None:
    """The model's own commits have no submodules, so the index stands in for them."""
    revision = source if isinstance(source, str) else INDEX
    return outer.stored.gitlink(revision, inner.root.removeprefix(f'{outer.root}/'))


def _move_submodule(inner: Worktree, commit: str | None) -> None:
    """Its HEAD is detached there. A commit that it lacks, or None, has to be fetched."""
    old = inner.commit()
    if old is None or old == commit:
        return
    target = (commit and inner.stored.commit(commit)) or revisions.fetched(inner)
    if isinstance(old, str) and inner.stored.has_only_checked_out():
        inner.repository.set_ref(_FETCHED_BY_ID, old)
    inner.repository.set_head(inner.root, target)
    inner.gitlinks_from = target


def submodule_update(git: GitCommand) -> None:
    is_unknown = git.worktree.doubt or not git.worktree.stored.is_on_disk
    if is_unknown and not git.has('force'):
        git.attempt.is_safe = True
        return
    for inner in git.submodules(git.operands):
        _update_submodule(git, git.worktree, inner)


def _update_submodule(git: GitCommand, outer: Worktree, inner: Worktree) -> None:
    if git.has('force'):
        _discard_edits(inner)
    if _detaches(git, outer, inner):
        commit = None if git.has('remote') else _recorded(outer, inner, outer.gitlinks_from)
        _move_submodule(inner, commit)
    if git.has('recursive') and os.path.exists(f'{inner.root}/.gitmodules'):
        for nested in git.checked_out(inner, inner.files().submodules):
            _update_submodule(git, inner, nested)


def _detaches(git: GitCommand, outer: Worktree, inner: Worktree) -> bool:
    """A merge or a rebase keeps the submodule's own commits."""
    if git.has('checkout', 'merge', 'rebase'):
        return git.has('checkout')
    name = inner.root.removeprefix(f'{outer.root}/')
    return outer.stored.setting(f'submodule.{name}.update') not in ('merge', 'rebase', 'none')


def submodule_deinit(git: GitCommand) -> None:
    if git.has('force'):
        _empty_submodules(git, git.operands)


def _empty_submodules(git: GitCommand, words: list[str]) -> None:
    for inner in git.submodules(words):
        empty(inner)


def empty(worktree: Worktree) -> None:
    if worktree.files().submodules:
        raise CannotTell('it removes submodules too')
    worktree.check_out({*worktree.files().index, *worktree.files().work}, {})


def checkout_index(git: GitCommand) -> None:
    if git.value('prefix') or git.has('temp'):
        raise CannotTell('it writes copies of the files')
    if git.has('force') and (git.operands or git.has('all', 'stdin')):
        index = git.worktree.files().index
        git.worktree.write(git.select(git.operands or ['.'], index, must_match=False), index)


def read_tree(git: GitCommand) -> None:
    if len(git.operands) != 1 or not git.has('reset') or not git.has('u'):
        raise CannotTell('only its form with `--reset -u` is understood')
    commit = git.commit(*git.operands)
    reset_hard(git.worktree, git.repository.tree(commit))
    reset_submodules(git, [], commit)
    git.worktree.gitlinks_from = commit


def rm(git: GitCommand) -> None:
    worktree, files = git.worktree, git.worktree.files()
    if not git.operands and not git.has('pathspec-from-file'):
        raise Refused
    paths = git.select(git.operands, files.index, must_match=not git.has('ignore-unmatch'))
    staged = differing(worktree.committed(), files.index)
    unstaged = differing(files.index, files.work)
    at_stake = staged & unstaged if git.has('cached') else staged | unstaged
    if not git.has('force') and (paths & at_stake & files.work.keys()) - files.conflicted:
        raise Refused
    if not git.has('r') and len(paths) > len(git.operands):  # it may have named a folder
        git.attempt.may_fail()
    worktree.restage(paths, {})
    if not git.has('cached'):
        folders = {folder for path in paths for folder in folders_of(path)}
        if not folders.isdisjoint(files.work):
            raise CannotTell('it would follow a link in the place of a folder')
        worktree.write(paths, {})
        if git.has('force'):
            _empty_submodules(git, git.operands)


def mv(git: GitCommand) -> None:
    git.attempt.is_safe = not git.has('force')
    git.attempt.may_fail()
    worktree = git.worktree
    *sources, target = (real_link(git.cwd, word) for word in git.names() or git.refuse())
    if os.path.isdir(target):
        target = git.place(target)
    tracked = (f'{worktree.root}/{path}' for path in worktree.files().work)
    is_folder = os.path.isdir(target) or any(path.startswith(f'{target}/') for path in tracked)
    for source in sources:
        destination = f'{target}/{posixpath.basename(source)}' if is_folder else target
        old, new = (place.removeprefix(f'{worktree.root}/') for place in (source, destination))
        _move(git, old, new)


def _move(git: GitCommand, old: str, new: str) -> None:
    worktree, files = git.worktree, git.worktree.files()
    if any(is_within(path, old) for path in files.submodules):
        raise CannotTell('it moves a submodule')
    names = {path: new + path.removeprefix(old) for path in files.work if is_within(path, old)}
    if names.keys().isdisjoint(files.index) or (new in files.work and not git.has('force')):
        git.refuse()
    git.attempt.moved.update(names)
    paths = [*names, *names.values()]
    worktree.write(paths, {names[path]: files.work[path] for path in names})
    worktree.stage(paths, {names[path]: files.index[path] for path in names.keys() & files.index})


def clean(git: GitCommand) -> None:
    if not git.has('force', 'interactive') and not git.is_set('clean.requireForce', False):
        raise Refused
    worktree, files = git.worktree, git.worktree.files()
    paths = git.select(git.operands or ['.'], worktree.untracked(), must_match=False)
    if any(char in ''.join(git.operands) for char in '*?['):  # it may fit inside a folder
        paths.update(path for path in files.ignored if path.endswith('/'))
    ignored = _surely_ignored(worktree)
    if git.has('X'):
        paths = {path for path in paths if path in files.ignored or _may_be_ignored(git, path)}
    elif not git.has('x'):
        paths -= ignored
    if not git.has('X'):
        paths = {path for path in paths if not _is_excluded(git, path)}
    repositories = {path for path in paths if path.endswith('/')} - files.ignored
    if repositories and not _is_forced_twice(git):
        paths -= repositories
    if not git.has('d', 'X') and not git.operands:
        here = git.cwd.removeprefix(worktree.root).lstrip('/')
        entered = {folder for path in (*files.index, f'{here}/') for folder in folders_of(path)}
        paths = {path for path in paths if posixpath.dirname(path) in entered}
    worktree.write(paths, {})
    if git.has('interactive'):
        git.attempt.guess = _CHOICES


def _is_forced_twice(git: GitCommand) -> bool:
    """As another repository needs it. The setting counts for one `-f`."""
    has_typed_one = any(word.startswith('-') and 'f' in word for word in git.words)
    is_set = has_typed_one and git.is_set('clean.requireForce', False)
    return is_set or len(git.given.values('force')) > 1


def _surely_ignored(worktree: Worktree) -> frozenset[str]:
    return frozenset() if _has_other_ignore_rules(worktree) else worktree.files().ignored


def _may_be_ignored(git: GitCommand, path: str) -> bool:
    return git.has('exclude') or _has_other_ignore_rules(git.worktree)


def _has_other_ignore_rules(worktree: Worktree) -> bool:
    changed = differing(worktree.stored.files().work, worktree.files().work)
    return any(posixpath.basename(path) == '.gitignore' for path in changed)


def _is_excluded(git: GitCommand, path: str) -> bool:
    """By a plain name or glob, or by a path from the root."""
    patterns = git.given.values('exclude')
    if not patterns or any(pattern.startswith('!') for pattern in patterns):
        return False
    from fnmatch import fnmatchcase

    for pattern in patterns:
        names = path.split('/')[:-1] if pattern.endswith('/') else path.split('/')
        if any(fnmatchcase(name, pattern.rstrip('/')) for name in names):
            return True
        if '/' in pattern.rstrip('/') and is_within(path, pattern.lstrip('/')):
            return True
    return False
