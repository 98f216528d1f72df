"""What an agent may do only with a person's consent, since it would weaken the rules."""

from __future__ import annotations

import posixpath

from fdd_hooks import clients
from fdd_hooks.clients.event import BEFORE_TOOL
from fdd_hooks.gates.agent.screen import ANYTHING, Watch, ending, exactly, starting
from fdd_hooks.support.errors import FddError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fdd_hooks.gates.agent.context import HookContext
    from fdd_hooks.gates.agent.predict.tool_call import ToolCall
    from fdd_hooks.pits.rulebook import Rulebook

# Where the files are that keep the rules in force, beside the clients' own.
_PREFIXES = (
    *('.fdd/', '.git/hooks/', '.git/config', '.git/fdd/'),
    *('.pre-commit-config.', 'prek.toml', '.husky/', '.githooks/', 'package.json'),
    *('lefthook', '.lefthook', '.config/lefthook'),
    *('simple-git-hooks.', '.simple-git-hooks.'),
)
_NAMES_IN_ANY_FOLDER = (
    *('pre-commit', 'pre-merge-commit', 'commit-msg'),  # for any core.hooksPath
    *('.pre-commit-config.yaml', '.pre-commit-config.yml', 'prek.toml'),
)
# How the paths end of the files that set a shell's variables, or those of husky's hooks.
PROFILES = (
    *('.bashrc', '.bash_profile', '.bash_login', '.bash_aliases', '.profile', '.envrc'),
    *('.zshrc', '.zshenv', '.zprofile', '.zlogin', 'config.fish', 'profile.ps1'),
    *('.huskyrc', 'husky/init.sh'),
)
_GIT_VERBS = ('commit', 'push', 'merge', 'rebase', 'pull', 'am', 'config', 'sparse-checkout')


def watches(book: Rulebook) -> Iterator[Watch]:
    vital = starting(_PREFIXES) + exactly([*clients.guarded_files(), *book.linked])
    vital += ending(f'/{name}' for name in _NAMES_IN_ANY_FOLDER)
    yield Watch(BEFORE_TOOL, ('written', vital), is_vital=True)
    yield Watch(BEFORE_TOOL, ('words', ('fdd',)))
    yield Watch(BEFORE_TOOL, ('program', tuple(clients.PROGRAMS)))
    if book.is_personal:  # where its files are depends on the environment and on links
        yield Watch(BEFORE_TOOL, ('written anywhere', ANYTHING))
        return
    yield Watch(BEFORE_TOOL, ('written anywhere', (*clients.SWITCH_FILES, clients.SWITCH_FOLDER)))
    if not _guards(book):
        return
    yield Watch(BEFORE_TOOL, ('program', ('git',)), ('words', exactly(_GIT_VERBS)))
    yield Watch(BEFORE_TOOL, ('words', ('uninstall',)))
    yield Watch(BEFORE_TOOL, ('written anywhere', clients.PLUGIN_PLACES))
    yield Watch(BEFORE_TOOL, ('program', ('rm', 'mv')), ('words', clients.PLUGIN_PLACES))
    yield Watch(BEFORE_TOOL, ('written', ANYTHING), ('given text', ('fdd:',)))
    yield Watch(BEFORE_TOOL, ('written anywhere', ending(PROFILES)))
    yield Watch(BEFORE_TOOL, ('written', ('pre-commit-config', '/fdd/pin/')))
    from fdd_hooks.gates.agent.self_guard import hook_configs

    in_scripts = [word for script in book.script_hooks for word in script['words'] + script['args']]
    paths = ['.fdd', *_NAMES_IN_ANY_FOLDER, *map(posixpath.normpath, in_scripts)]
    paths += hook_configs.named_configs(book.checkout)
    yield Watch(BEFORE_TOOL, ('written', exactly(paths)))


def before_call(hook: HookContext) -> None:
    for reason in reasons(hook.call):
        hook.decision.object('ask', reason)


def reasons(call: ToolCall) -> list[str]:
    if call.resolver.is_personal:
        from fdd_hooks.gates.agent.self_guard import personal

        found = personal.objections(call)
    else:
        found = _objections(call)
    written = call.written_anywhere()
    if not found and any(map(clients.may_hold_switches, written)):
        from fdd_hooks.gates.agent.self_guard import client_switches

        found += client_switches.of_writes(call)
    if any(path.endswith(PROFILES) for path in written):
        from fdd_hooks.gates.agent.self_guard import client_switches

        found += client_switches.of_profiles(call, PROFILES)
    if not found and _may_bear_on_plugin(call):
        from fdd_hooks.gates.agent.self_guard import plugin_switches

        found += plugin_switches.objections(call)
    if not found:
        return []
    from fdd_hooks.support import text

    found = list(dict.fromkeys(found))
    return [text.printable(f"fdd: {what}. That is a person's decision.") for what in found[:5]]


def _may_bear_on_plugin(call: ToolCall) -> bool:
    commands = call.reading.commands if call.reading else []
    if any(clients.started_by(command.words[0]) for command in commands):
        return True
    written = call.written_anywhere()
    named = '\n'.join([*written, *(word for command in commands for word in command.words)])
    if any(place in named for place in clients.PLUGIN_PLACES):
        return True
    return any(map(clients.may_hold_switches, written))


def _guards(book: Rulebook) -> bool:
    return book.guard_self and bool(book.kinds or book.has_errors)


def _objections(call: ToolCall) -> list[str]:
    """To what the call does to the team's rules."""
    found: list[str] = []
    for effects in call.effects():
        if not _guards(effects.book):
            continue
        try:
            if effects.commands:
                from fdd_hooks.gates.agent.self_guard import commands

                found += commands.objections(effects)
            if effects.writes:
                from fdd_hooks.gates.agent.self_guard import files

                found += files.objections(effects)
        except FddError as error:
            call.git_failures.append(str(error))
            found.append('this may weaken the rules')
    return found
