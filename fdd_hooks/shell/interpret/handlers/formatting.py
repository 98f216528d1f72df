"""Formatters and fixers edit the files that they are given."""

from __future__ import annotations

from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.programs import formatters


def rewrite(call: ProgramCall) -> None:
    for path in formatters.rewritten_files(call.name, call.args):
        call.files.edit(path)
