"""What a fetch in the line brings. A remote on this disk is read, and any other is never asked."""

from __future__ import annotations

from fdd_hooks.losses.git_command import GitCommand
from fdd_hooks.losses.on_disk import LocalRemote
from fdd_hooks.losses.state import BRANCHES, REMOTES, Commit, NewCommit, Repository
from fdd_hooks.losses.stored import CannotTell
from fdd_hooks.shell.model import UNKNOWN

_MOST_CHANGED = 20  # branches whose new commit is read


def fetch(git: GitCommand) -> None:
    if any(':' in word for word in git.operands[1:]):
        raise CannotTell('it fetches into a branch')
    git.attempt.is_safe = True
    git.attempt.may_fail()
    update_remote_branches(git)


def update_remote_branches(git: GitCommand) -> None:
    repository, stored = git.repository, git.worktree.stored
    branch = git.worktree.branch()
    upstream = (branch and stored.upstream(branch)) or ''
    usual = upstream.removeprefix(REMOTES).partition('/')[0] or 'origin'
    name, *branches = git.operands or [usual]
    first = f'{REMOTES}{name}/{branches[0]}' if branches else upstream
    repository.fetch_head = first or UNKNOWN
    prunes = git.has('prune') or 'prune' in git.given.path
    prunes = prunes or git.is_set('fetch.prune', True) or git.is_set(f'remote.{name}.prune', True)
    remote = stored.local_remote(name) if _asks_one_remote(git, name) else None
    if remote is None or not _copy_branches(repository, remote, name, branches, prunes=prunes):
        repository.has_fetched = True
        repository.may_be_pruned |= prunes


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
            repository.set_ref(ref, _brought(repository, remote, tips[ref], refs.get(ref)))
    return True


def _brought(repository: Repository, remote: LocalRemote, tip: str, old: Commit | None) -> Commit:
    if repository.stored.commit(tip):
        return tip
    shared = remote.merge_base(tip, old) if isinstance(old, str) else None
    return NewCommit([shared], remote.tree(tip), '', is_rough=True)
