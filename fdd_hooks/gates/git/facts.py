"""The facts of a span of history: the staged change, a branch, or one past commit."""

from __future__ import annotations

import os
from collections.abc import Collection

from fdd_hooks.facts import NOT_GATHERED, Facts, files_of, gathered
from fdd_hooks.repo import pull_requests
from fdd_hooks.repo.change import FileContent
from fdd_hooks.repo.pull_requests import PullRequest
from fdd_hooks.repo.span import Work


def of_span(
    gate: str,
    span: Work,
    needs: Collection[str],
    *,
    names: list[str] | None = None,
    is_whole: bool = False,
    commits: bool = False,
) -> Facts:
    """Facts cost calls to git, so only those in `needs` are gathered.

    `names` are the files to scan; None is for all that the span changes.
    """
    changes = files = branch = messages = requests = NOT_GATHERED
    if 'changes' in needs or 'files' in needs:
        changes = span.changes
    if 'files' in needs:
        files = gathered(lambda: _files(span, names, is_whole))
    if 'branch' in needs:
        branch = span.branch()
    if 'messages' in needs:
        messages = gathered(span.messages)
    if 'requests' in needs:
        requests = gathered(lambda: _requests(span))
    return Facts(
        gate,
        span.history,
        changes=changes,
        change_of=span.change_of,
        files=files,
        is_whole=is_whole,
        branch=branch,
        commits=commits,
        messages=messages,
        requests=requests,
        call=None,
        tree=span.root,
    )


def _files(span: Work, names: list[str] | None, is_whole: bool) -> dict[str, FileContent]:
    if names is None:
        return files_of(span.changes)
    if is_whole:
        return {name: FileContent.on_disk(os.path.join(span.root, name)) for name in names}
    wanted = set(names)
    return files_of(change for change in span.changes if change.path in wanted)


def _requests(span: Work) -> list[PullRequest]:
    request = pull_requests.of_ci_run()
    if request is None:
        return []
    request.changed_paths = lambda: [change.path for change in span.changes]
    return [request]
