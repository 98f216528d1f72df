"""Tell who started a hook id, from what git and pre-commit leave in its environment."""

from __future__ import annotations

import os

from fdd_hooks.gates.git import parent
from fdd_hooks.gates.git.review import ReviewScope
from fdd_hooks.repo import diff
from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.repo.span import Range, Span, Uncommitted


def gate() -> str:
    has_range = os.environ.get('PRE_COMMIT_FROM_REF') and os.environ.get('PRE_COMMIT_TO_REF')
    return 'commit' if os.environ.get('GIT_INDEX_FILE') and not has_range else 'ci'


def scope(checkout: Checkout, names: list[str], base: str | None) -> ReviewScope:
    start = os.environ.get('PRE_COMMIT_FROM_REF')
    end = os.environ.get('PRE_COMMIT_TO_REF')
    is_push = bool(os.environ.get('PRE_COMMIT_REMOTE_NAME'))
    if start and end:
        return ReviewScope('ci', Range(checkout, start, end, base, is_push=is_push), names)
    if gate() == 'commit':
        return ReviewScope('commit', Uncommitted(checkout, diff.INDEX, base), names, commits=True)
    span = Span(checkout, diff.TRACKED, base, may_fetch=not is_push)
    return ReviewScope('ci', span, names, is_whole=True)


def message_file(checkout: Checkout, names: list[str], is_for_messages: bool) -> str | None:
    """The message that is being committed, if this is the commit-msg stage."""
    if len(names) == 1:
        path = os.path.realpath(names[0])
        in_git = os.path.dirname(path) == os.path.realpath(checkout.git_dir)
        is_by_hand = is_for_messages and not os.environ.get('PRE_COMMIT')
        if in_git or is_by_hand or _parent_has_option('--commit-msg-filename'):
            return path
    # A top-level `files` or `exclude` in the config hides the message file from us.
    if not names and os.environ.get('GIT_INDEX_FILE') and os.environ.get('PRE_COMMIT'):
        arguments = parent.arguments()
        if '--hook-type=commit-msg' in arguments:
            return os.path.realpath(arguments[-1])
    return None


def _parent_has_option(name: str) -> bool:
    if not os.environ.get('PRE_COMMIT') or os.environ.get('GIT_INDEX_FILE'):
        return False
    return any(word.startswith(name) for word in parent.arguments())
