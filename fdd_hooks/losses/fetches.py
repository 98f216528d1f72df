"""What a fetch in the line brings. A remote on this disk is read, and any other is never asked."""

from __future__ import annotations

from fdd_hooks.losses import revisions
from fdd_hooks.losses.git_command import GitCommand
from fdd_hooks.losses.on_disk import LocalRemote
from fdd_hooks.losses.state import BRANCHES, REMOTES, Commit, NewCommit, Repository
from fdd_hooks.losses.stored import CannotTell
from fdd_hooks.shell.model import UNKNOWN

_MOST_CHANGED = 20  # branches whose new commit is read


def fetch(git: GitCommand) -> None:
    targets = _local_branches(git)
    forced = {ref for ref, source in targets.items() if git.has('force') or source.startswith('+')}
    git.attempt.is_safe = not forced or forced.isdisjoint(git.repository.refs())
    if any('*' in ref or UNKNOWN in ref for ref in targets):
        git.attempt.is_safe = not forced
        raise CannotTell('only running the line would show which branches it fetches into')
    git.attempt.may_fail()
    update_remote_branches(git)
    for ref, source in targets.items():
        _fetch_into(git, ref, _branch_name(source), is_forced=ref in forced)


def _local_branches(git: GitCommand) -> dict[str, str]:
    """Those that the refspecs write, each with its source."""
    targets = {}
    for refspec in git.operands[1:]:
        source, _, name = refspec.partition(':')
        ref = name if name.startswith('refs/') else BRANCHES + name
        if name and ref.startswith((BRANCHES, 'refs/*')):
            targets[ref] = source
    return targets


def _branch_name(refspec: str) -> str:
    source, _, _ = refspec.partition(':')
    return source.removeprefix('+').removeprefix(BRANCHES)


def _fetch_into(git: GitCommand, ref: str, source: str, *, is_forced: bool) -> None:
    repository, remote = git.repository, git.operands[0]
    if ref in repository.heads().values() and not git.has('update-head-ok'):
        git.refuse_for_refs()
    word = source if remote == '.' else f'{REMOTES}{remote}/{source}'
    commit = revisions.resolve(git.worktree, word) or revisions.fetched(git.worktree)
    old = repository.refs().get(ref)
    if old and old != commit and not is_forced:  # it only goes forward
        commit = NewCommit([old, commit], repository.tree(commit), '', is_rough=True)
    repository.set_ref(ref, commit)


def update_remote_branches(git: GitCommand) -> None:
    repository, stored = git.repository, git.worktree.stored
    branch = git.worktree.branch()
    upstream = (branch and stored.upstream(branch)) or ''
    usual = upstream.removeprefix(REMOTES).partition('/')[0] or 'origin'
    name, *refspecs = git.operands or [usual]
    branches = [_branch_name(refspec) for refspec in refspecs]
    first = f'{REMOTES}{name}/{branches[0]}' if branches else upstream
    repository.fetch_head = first or UNKNOWN
    prunes = git.has('prune') or 'prune' in git.given.path
    prunes = prunes or git.is_set('fetch.prune', True) or git.is_set(f'remote.{name}.prune', True)
    remote = stored.local_remote(name) if _asks_one_remote(git, name) else None
    if remote is None or not _copy_branches(repository, remote, name, branches, prunes=prunes):
        repository.has_fetched = True
        repository.may_be_pruned |= prunes and not _names_each_branch(git, branches)


def _names_each_branch(git: GitCommand, branches: list[str]) -> bool:
    """Then it prunes no other."""
    are_remotes = git.has('multiple') or git.given.path[0] == 'remote'
    return bool(branches) and not are_remotes and {'*', UNKNOWN}.isdisjoint(''.join(branches))


def _asks_one_remote(git: GitCommand, name: str) -> bool:
    if UNKNOWN in ''.join(git.operands) or git.has('multiple') or git.attempt.world.doubt:
        return False
    if git.has('all') or git.given.path[0] == 'remote':
        tracked = (ref for ref in git.repository.refs() if ref.startswith(REMOTES))
        return all(ref.startswith(f'{REMOTES}{name}/') for ref in tracked)
    return True


def _copy_branches(
    repository: Repository, remote: LocalRemote, name: str, wanted: list[str], *, prunes: bool
) -> bool:
    """False if they cannot be told."""
    start, refs = f'{REMOTES}{name}/', repository.refs()
    tips = {start + ref.removeprefix(BRANCHES): tip for ref, tip in remote.branches().items()}
    if prunes and not wanted:
        for ref in refs.keys() - tips.keys():
            if ref.startswith(start) and ref not in repository.changed_refs:
                repository.set_ref(ref, None)
    asked = [start + branch for branch in wanted] or list(tips)
    changed = [ref for ref in asked if tips.get(ref) != refs.get(ref)]
    if len(changed) > _MOST_CHANGED or not tips.keys() >= set(asked):
        return False
    for ref in changed:
        if ref not in repository.changed_refs:  # or else the line has pushed or fetched it
            repository.set_ref(ref, _brought(repository, remote, tips[ref]))
    return True


def _brought(repository: Repository, remote: LocalRemote, tip: str) -> Commit:
    if repository.stored.commit(tip):
        return tip
    shared = remote.shared(tip, repository.stored.refs().values())
    return NewCommit(shared, remote.tree(tip), '', is_rough=True)
