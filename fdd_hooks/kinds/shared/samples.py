"""Made-up paths that a rule is about, for an example that names none."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fdd_hooks.kinds.kind import Kind
from fdd_hooks.kinds.shared import WhenChanged
from fdd_hooks.kinds.shared.example_case import Edit
from fdd_hooks.support import globs

_WILDCARD = re.compile(r'\*+|<[\w-]+>')


def supposed_edits(rule: WhenChanged) -> list[Edit]:
    """An example that is plain text takes `when_changed` as met."""
    if rule.when_changed and (path := sample_path(rule)):
        return [Edit('update', path)]
    return []


def sample_path(rule: Kind) -> str | None:
    """One that `exclude` does not leave out."""
    return next(filter(rule.covers, sample_paths(rule)), None)


def sample_paths(rule: Kind) -> Iterator[str]:
    """The rule's globs, with their wildcards filled in."""
    for glob in rule.path_globs():
        for spelling in globs.expand_braces(globs.readable(globs.normalise(glob))):
            for folders in ('', 'folder/'):
                yield _WILDCARD.sub('example', spelling.replace('**/', folders)).replace('?', 'x')
