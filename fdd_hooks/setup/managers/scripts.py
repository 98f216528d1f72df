"""Add our line to a hook that is a shell script, and find the way through one."""

from __future__ import annotations

import os
import re

from fdd_hooks.repo.checkout import Checkout
from fdd_hooks.setup import git_hooks, plan
from fdd_hooks.setup.generated import launcher
from fdd_hooks.setup.git_hooks import Hook
from fdd_hooks.setup.managers import calls, unknown
from fdd_hooks.setup.managers.results import Route, Unreached, Wiring
from fdd_hooks.support import files

SHEBANG = '#!/usr/bin/env sh\n'

_SHELL = re.compile(r'(?!#!)|#![^\n]*\b(?:ba|da|k|z)?sh\b')
# A file that it sources may look at the name too.
_READS_OWN_NAME = re.compile(r'\$\{?0|BASH_SOURCE|(?:^|[;&|])\s*(?:\.|source) ', re.MULTILINE)


def is_shell(hook: Hook) -> bool:
    return bool(_SHELL.match(hook.text)) and '\0' not in hook.text


def calls_us(checkout: Checkout, hook: Hook) -> bool:
    return bool(calls.find(checkout, hook.text, hook.name) or unknown.find(checkout, hook))


def can_step_aside(checkout: Checkout, hook: Hook) -> bool:
    """Whether the script of pre-commit or prek may take its place, and run it as NAME.legacy."""
    # The message is checked by a line of ours, which spares each commit a second start of those.
    if hook.name == git_hooks.MESSAGE or not git_hooks.is_private(checkout, hook):
        return False
    if not os.path.lexists(hook.script):
        return True
    if os.path.lexists(legacy(hook)) or calls_us(checkout, hook) or is_shared(hook):
        return False
    return is_shell(hook) and not _READS_OWN_NAME.search(hook.text)


def legacy(hook: Hook) -> str:
    return f'{hook.script}.legacy'


def is_shared(hook: Hook) -> bool:
    """Whether a hook of another name is the same file, through a link."""
    folder = os.path.dirname(hook.script)
    if not os.path.isdir(folder):
        return False
    others = [os.path.join(folder, name) for name in os.listdir(folder) if name != hook.name]
    return os.path.realpath(hook.script) in map(os.path.realpath, others)


def is_handwritten(checkout: Checkout, stage: str) -> bool:
    """Whether a manager that took this stage over would displace a hook that nothing else runs."""
    hook = Hook(git_hooks.folder(checkout), stage)
    if hook.is_husky or not hook.is_live() or hook.runner():
        return False
    if re.search('LEFTHOOK|SIMPLE_GIT_HOOKS', hook.text):
        return False
    lines = [line for line in hook.text.splitlines() if line.strip() and line[0] != '#']
    return any(launcher.PATH not in line for line in lines)


def line(hook: Hook, *, is_committed: bool) -> str:
    """The launcher runs the rest of the script first, so nothing in it can hide a failure."""
    # The script may serve another branch or worktree, which has no launcher.
    is_unused = launcher.NEVER_CAME if is_committed else launcher.IS_ABSENT
    guards = [git_hooks.OUR_LINE_START, f'{is_unused} ||']
    command = calls.command(hook.name, start=launcher.START)
    if os.path.islink(hook.script) or is_shared(hook):
        guards.append(f'[ "${{0##*/}}" != {hook.name} ] ||')
    itself = 'sh -e "$0" "$@"' if hook.is_husky else '"$0" "$@"'
    return (
        f'{" ".join(guards)} exec {command} {itself} '
        '# fdd-hooks: run the rest of this file, then check the pits\n'
    )


def with_line(source: str, added: str) -> bytes:
    preamble = git_hooks.PREAMBLE.match(source)
    assert preamble
    gap = '\n' if preamble[0] and not preamble[0].endswith('\n') else ''
    return plan.encode(preamble[0] + gap + added + source[preamble.end() :])


def plan_line(checkout: Checkout, hook: Hook, wiring: Wiring, fresh: str = SHEBANG) -> None:
    """For a committed script. `fresh` starts one that is missing."""
    path = git_hooks.shown(checkout, os.path.realpath(hook.script))
    data = wiring.changes.get(path) or plan.read(checkout, path)
    source = data.decode('utf-8', 'surrogateescape') if data else fresh
    wiring.changes[path] = with_line(source, line(hook, is_committed=True))
    if not data:
        wiring.executables.append(path)


def renew_line(checkout: Checkout, hook: Hook, wiring: Wiring) -> None:
    """In a committed script, have our line find the launcher in a sparse checkout too."""
    path = checkout.resolve(hook.script)
    if not wiring.renews or path is None or not hook.starts_with_our_line():
        return
    data = wiring.changes.get(path) or plan.read(checkout, path) or b''
    call = re.escape(f' exec {launcher.START_FROM_DISK} {hook.name} ')
    old = re.search(f'{re.escape(git_hooks.OUR_LINE_START)}.*{call}.*\n'.encode(), data)
    if old:
        wiring.changes[path] = data.replace(old[0], line(hook, is_committed=True).encode())


def make_executable(hook: Hook, wiring: Wiring) -> None:
    if not hook.is_live():
        files.write(hook.script, files.read(hook.script) or b'', executable=True)
        wiring.hooks.append(hook.script)


def put_in_place(hook: Hook, script: bytes, keep_as: str | None, wiring: Wiring) -> None:
    is_kept = keep_as is not None and os.path.lexists(hook.script)
    if keep_as and is_kept:
        os.rename(hook.script, keep_as)
    try:
        files.write(hook.script, script, executable=True)
    except BaseException:
        if keep_as and is_kept:
            os.rename(keep_as, hook.script)
        raise
    wiring.hooks.append(hook.script)


def route(checkout: Checkout, hook: Hook, owner: str = '') -> Route:
    """`owner` opens the finding, for a hook that does not call us."""
    shown = git_hooks.shown(checkout, hook.script)
    call = calls.find(checkout, hook.text, hook.name, errexit=hook.is_husky)
    call = call or unknown.find(checkout, hook) or unknown.find_runner(checkout, hook)
    if call is None:
        raise Unreached(f'{owner}{shown} does not check the pits', 'Run `fdd init`.')
    if hook.starts_with_our_line():  # under a probe, the launcher leaves the rest out
        return Route([hook.started], shown)
    return calls.route(call, hook.name, shown)
