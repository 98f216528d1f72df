"""What a turn committed on a branch that is no longer checked out."""

from __future__ import annotations

from functools import cached_property

from fdd_hooks.gates.agent.snapshots import Snapshot, file_states
from fdd_hooks.gates.agent.snapshots.own_commits import Commit
from fdd_hooks.repo import diff, git
from fdd_hooks.repo.change import Change, link_renames
from fdd_hooks.support import files


class LeftBranch:
    def __init__(self, root: str, name: str, tip: str, commits: list[Commit]) -> None:
        self.name = name
        self.tip = tip
        self.commits = commits
        self.is_in_head = git.is_ancestor(root, tip, 'HEAD')
        self.differ = diff.Differ(root, tip)

    @cached_property
    def touched(self) -> set[str]:
        paths: set[str] = set()
        for commit in self.commits:
            differ = diff.Differ(self.differ.root, commit.id, self.differ.objects)
            paths.update(change.path for change in differ.changes(*commit.starts))
        return paths

    def changes(self, snapshot: Snapshot) -> list[Change]:
        """As they stand at the tip, less the uncommitted work that the turn started with."""
        changes = []
        for change in self.differ.changes(self.commits[0].parent):
            if change.path in self.touched and not _was_there(change, snapshot):
                then = snapshot.files.get(change.path)
                if then and change.after:
                    change = change.with_earlier(file_states.earlier_content(then, change.after))
                changes.append(change)
        return link_renames(changes)


def find(root: str, commits: list[Commit], current: str | None) -> list[LeftBranch]:
    """A branch that was deleted holds nothing any more."""
    found = []
    for name in dict.fromkeys(commit.left for commit in commits):
        if name and name != current and (tip := git.commit_id(root, f'refs/heads/{name}')):
            own = [commit for commit in commits if commit.left == name]
            found.append(LeftBranch(root, name, tip, own))
    return found


def _was_there(change: Change, snapshot: Snapshot) -> bool:
    if change.path not in snapshot.files:
        return False
    then = snapshot.files[change.path]
    if then is None or change.after is None:
        return then is None and change.after is None
    data = change.after.data or b''
    # Git may have stored it with other line ends.
    return then.digest in (None, files.digest(data), files.digest(data.replace(b'\n', b'\r\n')))
