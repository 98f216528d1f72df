"""The facts of a made-up case, for the verbs that ask "what if"."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from fdd_hooks.facts import NOT_GATHERED, Call, Facts, files_of
from fdd_hooks.repo.change import Change, FileContent
from fdd_hooks.repo.history import History, WithoutGit
from fdd_hooks.repo.pull_requests import PullRequest


def of_case(
    gate: str,
    changes: Sequence[Change] = (),
    *,
    old_files: Mapping[str, FileContent] | None = None,
    branch: str | None = None,
    commits: bool = False,
    message: str | None = None,
    requests: Sequence[PullRequest] = (),
    call: Call | None = None,
    tree: str = NOT_GATHERED,
    history: History | None = None,
) -> Facts:
    """A case is all that there is: what it does not name did not happen.

    `old_files` are scanned whole, as CI scans the tree.
    """
    return Facts(
        gate,
        history or WithoutGit(),
        changes=changes,
        change_of={change.path: change for change in changes}.get,
        files={**(old_files or {}), **files_of(changes)},
        is_whole=old_files is not None,
        branch=branch,
        commits=commits,
        messages=[('', message)] if message else [],
        requests=requests,
        call=call,
        tree=tree,
    )
