"""The files that a line removed. The shell reader looks at today's disk, which lacks them."""

from __future__ import annotations

import os
from collections.abc import Iterator

from fdd_hooks.evidence.replay.past import SessionHistory
from fdd_hooks.gates.agent.predict import git_calls
from fdd_hooks.gates.agent.predict.effects import PredictedEffects
from fdd_hooks.shell.model import UNKNOWN, Command
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs import name_of
from fdd_hooks.support import paths


def add(effects: PredictedEffects, past: SessionHistory) -> None:
    checkout = effects.book.checkout
    for command in effects.commands:
        for operand in _operands(command):
            named = checkout.relative(paths.real_link(operand, command.cwd))
            for path in past.files_at(named) if named else ():
                if path not in effects.writes and not os.path.lexists(checkout.path(path)):
                    effects.add_write(path, checkout.path(path), None)


def _operands(command: Command) -> Iterator[str]:
    program, *args = command.words
    call = git_calls.parse(command)
    if call and call.verb == 'rm' and {'--cached', '--dry-run', '-n'}.isdisjoint(call.args):
        args = call.args
    elif name_of(program) not in ('rm', 'unlink'):
        return
    if command.cwd:
        yield from (each for each in Options(args).operands if each and UNKNOWN not in each)
