"""Tell who started a hook id, from what git and pre-commit leave in its environment."""

from __future__ import annotations

import os
import time

from fdd_hooks import files
from fdd_hooks.facts import diff
from fdd_hooks.facts.checkout import Checkout
from fdd_hooks.facts.span import Range, Span, Uncommitted
from fdd_hooks.gates.git.review import Scope

_MESSAGE_FILES = ('COMMIT_EDITMSG', 'MERGE_MSG', 'SQUASH_MSG')
# pre-commit splits a list of names only where a command line would pass 4 kB at the least.
_SPLITS_ABOVE = 2048
_SPLIT_SECONDS = 600


def scope(checkout: Checkout, names: list[str], base: str | None) -> Scope:
    start, end = (os.environ.get(f'PRE_COMMIT_{which}_REF') for which in ('FROM', 'TO'))
    is_push = bool(os.environ.get('PRE_COMMIT_REMOTE_NAME'))
    if start and end:
        return Scope('ci', Range(checkout, start, end, base, is_push=is_push), names)
    if os.environ.get('GIT_INDEX_FILE'):
        return Scope('commit', Uncommitted(checkout, diff.INDEX, base), names, commits=True)
    span = Span(checkout, diff.TRACKED, base, may_fetch=not is_push)
    return Scope('ci', span, names, is_whole=True)


def message_file(checkout: Checkout, names: list[str], hook_id: str) -> str | None:
    """The message that is being committed, if this is the commit-msg stage."""
    if len(names) == 1:
        path = os.path.realpath(names[0])
        in_git = os.path.dirname(path) == os.path.realpath(checkout.git_dir)
        is_by_hand = hook_id == 'fdd-commit-message' and not os.environ.get('PRE_COMMIT')
        is_named = _parent_option('--commit-msg-filename') if not in_git else None
        if in_git or is_by_hand or is_named or os.path.basename(path) in _MESSAGE_FILES:
            return path
    # A top-level `files` or `exclude` in the config hides the message file from us.
    if not names and os.environ.get('GIT_INDEX_FILE') and os.environ.get('PRE_COMMIT'):
        arguments = _parent_arguments()
        if '--hook-type=commit-msg' in arguments:
            return os.path.realpath(arguments[-1])
    return None


def is_later_part(checkout: Checkout, hook_id: str, names: list[str]) -> bool:
    """Whether an earlier call got the first names of this list, and so judged the change."""
    if not os.environ.get('PRE_COMMIT') or not names:
        return False
    marker = checkout.state(f'split-{hook_id}')
    earlier = (files.read(marker) or b'').split(b'\0')
    run, first, last = f'{os.getppid()}'.encode(), os.fsencode(names[0]), os.fsencode(names[-1])
    is_later = (
        len(earlier) == 3
        and earlier[0] == run
        and earlier[1].isdigit()
        and time.time() - int(earlier[1]) < _SPLIT_SECONDS
        and earlier[2] < first
    )
    if sum(len(name) + 1 for name in names) > _SPLITS_ABOVE:
        files.write_state(marker, b'\0'.join((run, b'%d' % time.time(), last)))
    elif len(earlier) > 1:
        files.remove(marker)
    return is_later


def _parent_option(name: str) -> bool:
    is_possible = os.environ.get('PRE_COMMIT') and not os.environ.get('GIT_INDEX_FILE')
    return bool(is_possible) and any(word.startswith(name) for word in _parent_arguments())


def _parent_arguments() -> list[str]:
    listed = files.read(f'/proc/{os.getppid()}/cmdline')
    if listed is not None:
        return os.fsdecode(listed).rstrip('\0').split('\0')
    import subprocess

    try:
        shown = subprocess.run(['ps', '-o', 'args=', '-p', str(os.getppid())], capture_output=True)
    except OSError:
        return []
    before, dashes, last = os.fsdecode(shown.stdout).strip().partition(' -- ')
    return [*before.split(), last] if dashes else before.split()
