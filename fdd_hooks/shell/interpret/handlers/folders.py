"""Follow the shell's working folder."""

from __future__ import annotations

import os

from fdd_hooks.shell.disk import FOLDER
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.programs import SILENT
from fdd_hooks.support import paths

# Any other program may have made a folder that we cannot see.
_PREDICTABLE = SILENT | {'echo', 'printf', 'ls', 'cat', 'pwd', 'pushd', 'popd', 'rm'}
_MAX_EARLIER = 100  # commands that are looked through for one
_MAX_PUSHED = 100


def cd(call: ProgramCall) -> None:
    operands = [arg for arg in call.args if arg not in ('-L', '-P', '-e', '--')]
    target = operands[0] if operands else call.scope.text('HOME')
    if target == '-':
        target = call.scope.text('OLDPWD')
    _go(call, target)


def pushd(call: ProgramCall) -> None:
    scope = call.scope
    operands = [arg for arg in call.args if arg != '--']
    here = scope.cwd
    if operands and not operands[0].startswith(('+', '-')):
        _go(call, operands[0])
        if not scope.cwd_after_failure:
            scope.pushed = (*scope.pushed[-_MAX_PUSHED:], here)
    elif operands:
        _go(call, UNKNOWN)
    elif scope.pushed:
        _go(call, scope.pushed[-1] or UNKNOWN)
        scope.pushed = (*scope.pushed[:-1], here)


def popd(call: ProgramCall) -> None:
    scope = call.scope
    if scope.pushed:
        target = None if call.args else scope.pushed[-1]
        _go(call, target or UNKNOWN)
        scope.pushed = scope.pushed[:-1]


def _go(call: ProgramCall, target: str) -> None:
    scope, walker = call.scope, call.walker
    before = scope.cwd
    scope.assign('OLDPWD', [before or UNKNOWN])
    if not walker.sees_disk:
        scope.cwd = call.files.enter(target)
        return
    path = paths.slashed(target or '.', before)
    scope.cwd = None
    if path is None or UNKNOWN in path:
        return
    physical = '-P' in call.args
    scope.cwd = walker.disk.resolve(path, None) if physical else _tidy(path)
    if not scope.cwd or walker.disk.kind(walker.disk.resolve(scope.cwd, None)) == FOLDER:
        return
    if walker.surroundings.is_past:  # the folder has gone since
        return
    earlier = walker.reading.commands
    if len(earlier) < _MAX_EARLIER and all(each.words[0] in _PREDICTABLE for each in earlier):
        scope.cwd_after_failure = scope.cwd_after_failure or before


def _tidy(path: str) -> str:
    """Bash takes `..` off the path as spelled, before it follows any link."""
    return paths.with_slashes(paths.on_disk(os.path.normpath(path), {}))
