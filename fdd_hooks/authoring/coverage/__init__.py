"""Account for each statement of the instruction files: which are enforced, and which stay prose."""

from __future__ import annotations

import posixpath

MARKS = '.fdd/coverage.yaml'

_PROSE_ENDINGS = ('', '.md', '.mdc', '.mdx', '.markdown', '.txt', '.rst')


def is_prose(path: str) -> bool:
    """Whether it may hold statements. Code and configs that a file imports are only context."""
    _, ending = posixpath.splitext(path.lower())
    return ending in _PROSE_ENDINGS
