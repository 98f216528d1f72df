"""When each pit's file came into the repository."""

from __future__ import annotations

from datetime import datetime

from fdd_hooks.evidence.stats import excuses
from fdd_hooks.pits import layout
from fdd_hooks.repo import git


def of_pits(root: str, head: str | None) -> dict[str, datetime]:
    """By path, on any branch. A pit that has been deleted is among them."""
    tips = ['--branches', '--remotes', *filter(None, [head])]
    options = ('--format=%at', '--name-only', '--diff-filter=A', '--no-renames', '--no-follow')
    found: dict[str, datetime] = {}
    when = None
    for field in git.fields(git.run(root, 'log', '-z', *options, *tips, '--', '.fdd')):
        word = field.strip('\n')
        if word.isdecimal():
            when = excuses.date(word)
        elif when and layout.is_pit(word):
            found[word] = min(when, found.get(word, when))
    return found
