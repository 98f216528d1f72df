"""Which commit a word names, once the line has moved refs and made commits."""

from __future__ import annotations

from fdd_hooks.losses.state import (
    BRANCHES,
    REMOTES,
    TAGS,
    Commit,
    NewCommit,
    UnseenCommit,
    Worktree,
)
from fdd_hooks.losses.stored import CannotTell
from fdd_hooks.shell.model import UNKNOWN

_PREFIXES = ('', 'refs/', TAGS, BRANCHES, REMOTES)  # in git's order


def resolve(worktree: Worktree, word: str) -> Commit | None:
    if UNKNOWN in word:
        raise CannotTell('only running the line would show which commit it names')
    name, *_ = word.replace('^', '~').split('~')
    commit = _named(worktree, name)
    steps = word.removeprefix(name)
    while steps and isinstance(commit, NewCommit):
        commit, steps = _go_back(commit, steps)
    if steps and commit:
        return worktree.stored.commit(f'{commit}{steps}')
    return commit


def _go_back(commit: NewCommit, steps: str) -> tuple[Commit | None, str]:
    """Take the first of steps such as `~2^`."""
    rest = steps[1:].lstrip('0123456789')
    count = int(steps[1:].removesuffix(rest)[:9] or 1)
    if count == 0:
        return commit, rest
    if commit.is_rough or rest.startswith('{') or (steps[0] == '^' and count > 1):
        raise CannotTell('it names a commit by way of one that the line makes')
    parent = commit.parents[0] if commit.parents else None
    return parent, f'~{count - 1}{rest}'


def _named(worktree: Worktree, name: str) -> Commit | None:
    repository = worktree.repository
    if name in ('HEAD', '@'):
        return worktree.commit()
    start, _, selector = name.partition('@{')
    if start in ('stash', 'refs/stash'):
        return stash_named(worktree, name)
    if selector in ('u}', 'upstream}'):
        name = _upstream(worktree, start)
    refs = repository.refs()
    if name == 'FETCH_HEAD' and repository.fetch_head in refs:
        name = repository.fetch_head
    for ref in (prefix + name for prefix in _PREFIXES):
        if ref in refs and repository.has_fetched and ref.startswith(REMOTES):
            return UnseenCommit(repository.tree(refs[ref]), ref, refs[ref])
        if ref in refs:
            return refs[ref]
    if repository.has_fetched and (name == 'FETCH_HEAD' or _is_on_a_remote(worktree, name)):
        return fetched(worktree)
    if any(prefix + name in repository.changed_refs for prefix in _PREFIXES):
        return None
    has_moved = repository.changed_refs or repository.changed_heads or repository.fetch_head
    if has_moved and ('@{' in name or name.endswith('_HEAD')):
        raise CannotTell(f'the line changes what {name} stands for')
    return worktree.stored.commit(name)


def fetched(worktree: Worktree) -> NewCommit:
    """A commit that the line's fetch may bring. It is not known to hold any other."""
    return UnseenCommit(worktree.committed())


def _is_on_a_remote(worktree: Worktree, name: str) -> bool:
    remote, slash, _ = name.partition('/')
    start = f'{REMOTES}{remote}/'
    is_remote = remote == 'origin' or any(r.startswith(start) for r in worktree.repository.refs())
    return bool(slash) and is_remote and not name.endswith('/HEAD')


def _upstream(worktree: Worktree, branch: str) -> str:
    if branch in ('', 'HEAD'):
        branch = (worktree.branch() or 'HEAD').removeprefix(BRANCHES)
    if upstream := worktree.stored.upstream(BRANCHES + branch):
        return upstream
    raise CannotTell(f'{branch} has no upstream yet')


def stash_named(worktree: Worktree, word: str) -> Commit | None:
    stashes = worktree.repository.stashes()
    number = stash_number(word)
    return stashes[number] if number < len(stashes) else None


def stash_number(word: str) -> int:
    digits = word.removeprefix('refs/').removeprefix('stash').strip('@{}') or '0'
    if not digits.isdecimal():
        raise CannotTell('it does not name the stash by its number')
    return int(digits[:9])
