"""Shell code that a CI job runs, with what is known of the way there."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.support import files, text

STRICT = 'set -eo pipefail'
TOO_LATE = 'no change is checked before it merges'


@dataclass(frozen=True)
class Step:
    file: str  # the CI service's own file
    service: str
    code: str = ''
    folder: str = ''  # from the root
    env: Mapping[str, str] = field(default_factory=dict)
    flaw: str = ''  # why it is no gate, whatever it runs
    doubt: str = ''  # why it may be none
    elsewhere: str = ''  # what it runs in place of code, from outside the repository
    misses_edits: bool = False  # a pull request's new title or labels do not start it
    options: str = STRICT  # what its shell starts with

    def flawed(self, flaw: str) -> Step:
        return replace(self, flaw=self.flaw or flaw)

    def doubted(self, doubt: str) -> Step:
        return replace(self, doubt=self.doubt or doubt)

    def running(self, code: str, options: str = STRICT) -> Step:
        return replace(self, code=code, options=options)

    def setting(self, variables: Mapping[str, str]) -> Step:
        return replace(self, env={**self.env, **variables})

    def inside(self, folder: str) -> Step:
        return replace(self, folder=self.path(folder))

    def path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.folder, name))


def read(checkout: Checkout, path: str) -> str:
    """Empty where the repository has no such file."""
    if UNKNOWN in path or not os.path.isfile(checkout.path(path)) or not checkout.resolve(path):
        return ''
    return text.unix_lines(text.decode(files.read(checkout.path(path)) or b''))
