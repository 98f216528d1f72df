"""Commit messages, as git has stored them."""

from __future__ import annotations

import re

from fdd_hooks.repo import git
from fdd_hooks.support import text


class MergeMessage(str):
    """The message of a commit with several parents."""


def of_commits(root: str, commits: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each commit and its message, oldest first."""
    if not commits:
        return []
    options = ('-z', '--reverse', '--encoding=UTF-8', '--format=%H %P%n%B')
    found = []
    for entry in filter(None, git.run(root, 'log', *options, *commits).split(b'\0')):
        ids, _, message = text.decode(entry).partition('\n')
        commit, *parents = ids.split()
        found.append((commit, marked(message, is_merge=len(parents) > 1)))
    return found


def marked(message: str, *, is_merge: bool) -> str:
    return MergeMessage(message) if is_merge else message


def tidied(message: str) -> str:
    """Without the blank space that git may or may not have removed, and any byte order mark."""
    lines = message.replace('\ufeff', '').strip().split('\n')
    return re.sub(r'\n{3,}', '\n\n', '\n'.join(line.rstrip() for line in lines))
