"""Ask before a call takes away the subfolder that the client started in.

Where its hook command starts git there, no hook would run for the rest of the session.
"""

from __future__ import annotations

from collections.abc import Iterator

from fdd_hooks.clients.event import BEFORE_TOOL
from fdd_hooks.gates.agent.context import HookContext, when
from fdd_hooks.gates.agent.predict import git_calls
from fdd_hooks.gates.agent.screen import Watch, exactly
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.shell.model import UNKNOWN, Command
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs import name_of
from fdd_hooks.support import paths

_REMOVERS = ('mv', 'rm', 'rmdir', 'rimraf', 'trash')
_REASON = (
    'fdd: this takes away the folder that {client} started in, which switches the hooks off '
    "for the rest of the session. That is a person's decision. A session that starts in the "
    "repository's root can do it safely."
)


def watches(book: Rulebook) -> Iterator[Watch]:
    if _guards(book):
        in_subfolder = when('started in a subfolder')
        yield Watch(BEFORE_TOOL, ('program', _REMOVERS), in_subfolder)
        yield Watch(BEFORE_TOOL, ('words', exactly(('mv', 'rm'))), in_subfolder)


def before_call(hook: HookContext) -> None:
    start, home, reading = hook.start_subfolder(), hook.resolver.home, hook.call.reading
    if not (start and home and reading and _guards(hook.resolver.book(home))):
        return
    taken = (path for command in reading.commands for path in _taken_away(command))
    if any(paths.holds(path, start) for path in taken):
        hook.decision.object('ask', _REASON.format(client=hook.client.TITLE))


def _guards(book: Rulebook) -> bool:
    return book.guard_self and bool(book.kinds) and not book.is_personal


def _taken_away(command: Command) -> list[str]:
    call = git_calls.parse(command)
    name = call.verb if call else name_of(command.words[0])
    if name not in _REMOVERS or command.cwd is None:
        return []
    options = Options(call.args if call else command.words[1:], 't|target-directory= cached')
    if options.has('cached'):
        return []
    operands = options.operands
    if name == 'mv' and not options.has('t'):
        operands = operands[:-1]
    return [paths.real_link(each, command.cwd) for each in operands if each and UNKNOWN not in each]
