"""The file that `gh` takes a text from. Later in the line it may be gone, so it is kept now."""

from __future__ import annotations

from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.options import Options

_SPEC = 'F|body-file= b|body= t|title= l= B= H= R= T= a= m= p= r='


def read_body(call: ProgramCall) -> None:
    if 'pr' not in call.args:
        return
    path = Options(call.args, _SPEC).value('F')
    if path is not None:
        path = path.removeprefix('=')
        call.files.read(path)
        call.walker.reading.commands[call.position].body = call.input_text(path)
