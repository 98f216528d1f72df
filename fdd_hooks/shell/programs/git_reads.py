from __future__ import annotations

from fdd_hooks.shell.model import GitDiff


class Diff(GitDiff):
    @property
    def call(self) -> Diff:
        return self

    @property
    def shows_input(self) -> bool:
        return self.is_shown()
