"""Tell the commits that were made in a checkout from those that a pull or a switch brought."""

from __future__ import annotations

import os

from fdd_hooks.repo import git
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.support import files

_MAKES_A_COMMIT = ('commit', 'cherry-pick', 'revert', 'am:')
_SWITCH = 'checkout: moving from '


class Commit:
    def __init__(self, commit_id: str, starts: list[str | None]) -> None:
        self.id = commit_id
        self.starts = starts  # its work is what differs from each of these
        self.left: str | None = None  # the branch that it was made on, if that was left afterwards

    @property
    def parent(self) -> str | None:
        return self.starts[0]


def reflog_size(checkout: Checkout) -> int:
    try:
        return os.path.getsize(f'{checkout.git_dir}/logs/HEAD')
    except OSError:
        return 0


def is_midway(checkout: Checkout) -> bool:
    """Then git itself has left changes uncommitted, and an `--abort` takes them back."""
    marks = ('MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply')
    return any(os.path.exists(f'{checkout.git_dir}/{mark}') for mark in marks)


def stashes(checkout: Checkout) -> list[str]:
    """The latest few, each with the parent that holds its untracked files."""
    entries = (files.read(f'{checkout.common_dir}/logs/refs/stash') or b'').splitlines()[-5:]
    ids = [entry.split(b' ')[1].decode() for entry in entries if entry.count(b' ') > 2]
    return [revision for stash in ids for revision in (stash, f'{stash}^3')]


def being_squashed(checkout: Checkout) -> list[str]:
    """The tip of the branch, after `git merge --squash` and before the commit."""
    message = os.fsdecode(files.read(f'{checkout.git_dir}/SQUASH_MSG') or b'')
    for line in message.split('\n'):
        if line.startswith('commit '):
            return [line.removeprefix('commit ')]
    return []


def since(checkout: Checkout, head: str | None, offset: int) -> list[Commit]:
    """Oldest first."""
    log = (files.read(f'{checkout.git_dir}/logs/HEAD') or b'')[offset:]
    if not log:
        return _without_reflog(checkout, head)
    commits: list[Commit] = []
    placed = 0  # the commits before this one know their branch
    for line in os.fsdecode(log).split('\n'):
        ids, _, action = line.partition('\t')
        if action.startswith(_MAKES_A_COMMIT) and ids.count(' ') > 2:
            old, new = ids.split(' ')[:2]
            starts: list[str | None] = [old if old.strip('0') else None]
            if action.startswith('commit (merge)'):
                starts += git.run(checkout.root, 'rev-parse', f'{new}^@').decode().split()
            commits.append(Commit(new, starts))
        elif action.startswith(_SWITCH):
            branch = action.removeprefix(_SWITCH).partition(' ')[0]
            for commit in commits[placed:]:
                commit.left = branch
            placed = len(commits)
    return commits


def _without_reflog(checkout: Checkout, head: str | None) -> list[Commit]:
    if git.commit_id(checkout.root, 'HEAD') in (None, head):
        return []
    options = ('--reverse', '--first-parent', '--no-merges', '--parents', '--max-count=200')
    span = ['HEAD']
    if head:
        span.append(f'^{head}')
    rows = git.run(checkout.root, 'rev-list', *options, *span, '--not', '--remotes', '--')
    commits = []
    for row in rows.decode().splitlines():
        commit_id, *parents = row.split()
        commits.append(Commit(commit_id, [*parents] or [None]))
    return commits
