"""The git verbs that change refs, or add and remove worktrees."""

from __future__ import annotations

import posixpath

from fdd_hooks.losses import file_verbs, revisions
from fdd_hooks.losses.git_command import GitCommand, Refused
from fdd_hooks.losses.state import BRANCHES, REMOTES, TAGS, Commit, World
from fdd_hooks.losses.stored import CannotTell, Files

_LISTS = ('list', 'contains', 'no-contains', 'merged', 'no-merged', 'points-at')
_SETS_CONFIG = ('set-upstream-to', 'unset-upstream', 'edit-description')


def branch(git: GitCommand) -> None:
    if not git.operands or git.has(*_LISTS, *_SETS_CONFIG):
        return
    git.attempt.is_safe = not git.has('force', 'remotes')
    if git.has('delete'):
        _delete_branches(git)
    elif git.has('move', 'copy'):
        _rename_branch(git)
    else:
        name, *start = git.names()
        if BRANCHES + name in git.repository.heads().values():
            git.refuse_for_refs()
        _create(git, BRANCHES + name, git.commit(start[0] if start else 'HEAD'))


def _create(git: GitCommand, ref: str, commit: Commit) -> None:
    refs = git.repository.refs()
    if ref in refs and not git.has('force'):
        raise Refused
    clashes = any(f'{ref}/'.startswith(f'{other}/') for other in refs if other != ref)
    clashes |= any(other.startswith(f'{ref}/') for other in refs)
    if clashes or '..' in ref or ref.endswith('.lock') or not set(ref).isdisjoint(' ~^:?*[\\'):
        git.attempt.may_fail()
    git.repository.set_ref(ref, commit)


def _delete_branches(git: GitCommand) -> None:
    repository = git.repository
    is_complete = True
    for name in git.names():
        if name == '-' or '@{' in name:
            raise CannotTell(f'it names a branch as {name}')
        ref = (REMOTES if git.has('remotes') else BRANCHES) + name
        tip = repository.refs().get(ref)
        if tip is None or ref in repository.heads().values():
            is_complete = False
            continue
        if not git.has('force', 'remotes'):
            git.attempt.may_fail()  # it is not merged
        repository.set_ref(ref, None)
    if not is_complete:
        git.refuse_for_refs()


def _rename_branch(git: GitCommand) -> None:
    repository = git.repository
    *named, new = (BRANCHES + name for name in git.names())
    old = named[0] if named else git.worktree.branch()
    if old == new:
        return
    if old is None or old not in repository.refs():
        git.refuse_for_refs()
    if new in repository.heads().values():
        git.refuse_for_refs()
    _create(git, new, repository.refs()[old])
    if git.has('move'):
        repository.set_ref(old, None)
        for root, head in repository.heads().items():
            if head == old:
                repository.set_head(root, new)


def tag(git: GitCommand) -> None:
    if not git.operands or git.has(*_LISTS, 'verify', 'n'):
        return
    git.attempt.is_safe = not git.has('force', 'delete')
    name, *others = git.names()
    if git.has('annotate', 'sign'):  # it may need an editor or a key
        git.attempt.may_fail()
    if not git.has('delete'):
        _create(git, TAGS + name, git.commit(others[0] if others else 'HEAD'))
        return
    if any(TAGS + each not in git.repository.refs() for each in git.names()):
        git.attempt.may_fail()
    for each in git.names():
        git.repository.set_ref(TAGS + each, None)


def update_ref(git: GitCommand) -> None:
    name, *values = git.names() or git.refuse_for_refs()
    if name == 'refs/stash':
        git.repository.changed_stashes = []
        git.attempt.leaves_doubt = 'it replaces the stash first'
        return
    if git.is_negated('deref') or not (git.has('d') or values):
        raise CannotTell('this form of it is not understood')
    commit = None if git.has('d') else git.commit(values[0])
    git.attempt.may_fail()
    if name == 'HEAD':
        git.worktree.move_to(commit)
    else:
        git.repository.set_ref(name, commit)


def push(git: GitCommand) -> None:
    """The remote's branch then holds what was pushed."""
    remote, *refspecs = git.operands or ['origin']
    replaces = git.has('force', 'force-with-lease', 'mirror', 'prune')
    replaces |= any(refspec.startswith('+') for refspec in refspecs)
    if replaces:
        git.attempt.guess = 'what the remote holds is not known'
    if replaces or git.has('delete'):
        git.attempt.is_unsure = True
        git.attempt.world.lost += ('commits on the remote',)
    else:
        git.attempt.is_safe = True
    git.attempt.may_fail()
    if git.has('mirror', 'prune'):
        git.repository.may_be_pruned = True
    if git.has('tags', 'all') and not refspecs:
        return
    deletes_each = git.has('delete') and ':' not in ''.join(refspecs)  # `:old` implies the flag
    for refspec in git.names()[1:] or ['HEAD']:
        source, _, destination = refspec.lstrip('+').partition(':')
        name = destination or source
        if name == 'HEAD':
            name = git.worktree.branch() or name
        commit = None
        if source and not deletes_each:
            commit = revisions.resolve(git.worktree, source)
        git.repository.set_ref(f'{REMOTES}{remote}/{name.removeprefix(BRANCHES)}', commit)


def worktree_add(git: GitCommand) -> None:
    git.attempt.is_safe = not git.has('B')
    folder, *start = git.names() or git.refuse_for_refs()
    root, refs = git.place(folder), git.repository.refs()
    created = git.value('b', 'B')
    name = BRANCHES + (created or (start[0] if start else posixpath.basename(root)))
    commit = refs.get(name) if not created else None
    commit = commit or git.commit(start[0] if start else 'HEAD')
    is_detached = git.has('detach') or bool(start and not created and name not in refs)
    git.attempt.may_fail()
    if not is_detached:
        git.repository.set_ref(name, commit)
    git.repository.set_head(root, commit if is_detached else name)
    if git.attempt.world.exists(root):
        return
    tree = git.repository.tree(commit)
    git.attempt.world.worktrees.pop(root, None)
    git.attempt.world.open(root, git.worktree.stored).changed_files = Files(tree, tree)


def worktree_remove(git: GitCommand) -> None:
    world = git.attempt.world
    for word in git.names():
        root = _worktree_named(git, word)
        worktree = world.worktree_at(root)
        if worktree and _is_there(world, root):
            unsaved = set(worktree.untracked()) - worktree.files().ignored
            if (unsaved or worktree.edited()) and not git.has('force'):
                raise Refused
            file_verbs.empty(worktree)
        git.repository.set_head(root, None)
        world.removed += (root,)


def worktree_prune(git: GitCommand) -> None:
    for root in git.repository.heads():
        if not _is_there(git.attempt.world, root):
            git.repository.set_head(root, None)


def _is_there(world: World, root: str) -> bool:
    return world.exists(root) or (root in world.worktrees and root not in world.removed)


def _worktree_named(git: GitCommand, word: str) -> str:
    """By its path, or by the end of that."""
    roots = git.repository.heads()
    endings = [root for root in roots if root.endswith(f'/{word}')]
    root = endings[0] if len(endings) == 1 else git.place(word)
    return root if root in roots else git.refuse_for_refs()
