"""The git verbs that run a command given on the line."""

from __future__ import annotations

from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.streams import Stream


def rebase(call: ProgramCall) -> None:
    for script in Options(call.args, 'x|exec= s= X= onto=').values('x'):
        call.run_shell(Stream(script))


def bisect(call: ProgramCall) -> None:
    if call.args[:1] == ['run'] and call.args[1:]:
        call.run_program(call.args[1:], call.cwd)


def submodule(call: ProgramCall) -> None:
    if 'foreach' not in call.args[:2]:
        return
    start = call.args.index('foreach') + 1
    words = Options(call.args[start:], stop=True).operands
    if len(words) == 1:
        words = ['sh', '-c', *words]
    if words:
        call.run_program(words, None)  # in folders that the line does not name
