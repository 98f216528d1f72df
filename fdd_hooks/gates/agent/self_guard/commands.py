"""The commands that would weaken the rules."""

from __future__ import annotations

import os

from fdd_hooks import clients
from fdd_hooks.gates import switches
from fdd_hooks.gates.agent.predict import git_calls, our_calls
from fdd_hooks.repo import checkout as checkouts
from fdd_hooks.repo import git
from fdd_hooks.shell.model import UNKNOWN, Command
from fdd_hooks.support import masking, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.gates.agent.predict.effects import PredictedEffects
    from fdd_hooks.repo.checkout import Checkout

_OUR_VERBS = {'ack': 'records an exception to a pit', 'archive': 'retires a pit'}
_PACK_ACTIONS = {'remove': 'removes a pack of pits', 'update': 'replaces the pits of a pack'}


def objections(effects: PredictedEffects) -> list[str]:
    found = []
    for command in effects.commands:
        what = _of_git(command, effects.book.checkout) or _of_other_program(command)
        if what and not _is_at_user_level(command):  # which the personal pits' guard sees to
            found.append(_quoted(command, what))
        found += hookless_start(command, effects.line, effects.book.checkout.root)
    return found


def at_user_level(command: Command) -> list[str]:
    what = _is_at_user_level(command) and _of_other_program(command)
    return [_quoted(command, what)] if what else []


def hookless_start(
    command: Command, line: str | None, root: str, *, is_user_level: bool = False
) -> list[str]:
    if not clients.started_by(command.words[0]):
        return []
    from fdd_hooks.gates.agent.self_guard import client_switches

    what = client_switches.of_command(command, line or '', root, is_user_level=is_user_level)
    return [_quoted(command, what)] if what else []


def _is_at_user_level(command: Command) -> bool:
    has_flag = any(word.startswith('--u') and '--user'.startswith(word) for word in command.words)
    return has_flag and our_calls.verb(command) in ('generate', 'pack')


def _quoted(command: Command, what: str) -> str:
    shown = ' '.join(command.words).replace(UNKNOWN, '...')
    return f'`{masking.quote(shown, 200)}` {what}'


def _of_git(command: Command, checkout: Checkout) -> str | None:
    call = git_calls.parse(command)
    if call is None:
        return None
    if call.has_no_verify():
        return 'skips the git hooks'
    if call.leaves_out('.fdd') and _runs_in(command, checkout):
        return "takes .fdd off the disk, which switches the agents' hooks off"
    for path in (call.one_off_hooks_path(command.env), call.saved_hooks_path()):
        if path is not None and not _holds_the_hooks(path, checkout):
            return 'moves core.hooksPath away from the hooks'
    if not call.runs_hooks():
        return None
    for variable in switches.hooks_off(command.env):
        return f'runs with {variable}={command.env[variable]}, which skips the git hooks'
    for variable in switches.SKIP_LISTS:
        if any(name.startswith('fdd-') for name in switches.skipped_ids(command.env, (variable,))):
            return f'skips our hook through {variable}'
    for variable in filter(command.env.get, switches.REDIRECTS):
        return f'changes what the git hooks run, through {variable}'
    if command.env.get('FDD_BASE') or command.env.get('FDD_HOOKED'):
        return 'changes what the git hooks judge'
    return None


def _runs_in(command: Command, checkout: Checkout) -> bool:
    """A folder that is not there yet is likely a clone that the same line makes."""
    if not command.cwd or not os.path.isdir(command.cwd):
        return False
    found = checkouts.find(command.cwd)
    return found is not None and paths.is_same(found.root, checkout.root)


def _holds_the_hooks(path: str, checkout: Checkout) -> bool:
    """Naming the folder that is in use switches hooks on, as an agent may want."""
    in_use = git.line(checkout.root, 'config', '--local', '--type=path', 'core.hooksPath')
    present = checkout.path(in_use or os.path.join(checkout.common_dir, 'hooks'))
    wanted = paths.real(path.partition(UNKNOWN)[0], checkout.root)
    return bool(path) and paths.is_same(wanted, paths.real(present))


def _of_other_program(command: Command) -> str | None:
    names = [our_calls.program_name(word) for word in command.words]
    if names[0] == 'git' and 'config' in names[:-1] and names[-2].lower().endswith('.fddbase'):
        return None if names[-1].startswith('-') else 'changes what the git hooks judge'
    program, words = our_calls.program_and_words(command)
    if not words:
        return None
    if program in our_calls.MANAGERS:
        return 'removes the git hooks' if 'uninstall' in words[:3] else None
    if program not in our_calls.OUR_NAMES:
        return None
    if words[0] == 'generate' and any(map(_abbreviates_remove, words)):
        return "removes the agents' hooks"
    if words[0] == 'pack':
        return _of_pack(words[1:])
    return _OUR_VERBS.get(words[0])


def _of_pack(words: list[str]) -> str | None:
    action = next((word for word in words if not word.startswith('-')), '')
    if action == 'add' and any(word.startswith('--a') for word in words):
        return "lets a pack's commands run"
    if action == 'add' and any(word.startswith('--t') for word in words):
        return 'has a pack only warn'  # it may be one that is there already
    return _PACK_ACTIONS.get(action)


def _abbreviates_remove(word: str) -> bool:
    return word.startswith('--r') and '--remove'.startswith(word)
