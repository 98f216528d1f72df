"""What a program makes of its arguments that no table can say."""

from __future__ import annotations

import os

from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.support import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.command_match.invocation import Invocation

IMPLIED_WITHOUT_FLAGS = (('restore', 'worktree'), ('push', 'delete'))  # see `_add_implied_by_git`
_RESET_MODES = ('soft', 'mixed', 'hard', 'merge', 'keep')
GIT_FALSE = ('false', 'no', 'off', '0')
_RESOURCES = {
    'namespace': 'ns',
    'pod': 'po',
    'node': 'no',
    'service': 'svc',
    'deployment': 'deploy',
    'statefulset': 'sts',
    'daemonset': 'ds',
    'configmap': 'cm',
    'secret': 'secret',
    'job': 'job',
    'cronjob': 'cj',
    'persistentvolume': 'pv',
    'persistentvolumeclaim': 'pvc',
    'customresourcedefinition': 'crd',
}


def respell(found: Invocation) -> None:
    """Give one spelling to what has several, in an entry and in a command alike."""
    if found.program == 'kubectl' and found.operands and found.path[:1] not in (['cp'], ['exec']):
        kinds, _, name = found.operands[0].partition('/')
        resources = [_resource(kind) for kind in kinds.split(',')]
        if all(resource in _RESOURCES for resource in resources):
            found.operands[:1] = [*resources, name] if name else resources
    if found.program == 'npm' and 'global' in found.values('location'):
        del found.flags['location']
        found.turn_on('global')


def _resource(word: str) -> str:
    plain = word.lower().removesuffix('.apps')
    meant = (name for name, short in _RESOURCES.items() if plain in (name, f'{name}s', short))
    return next(meant, word)


def add_implied(found: Invocation) -> None:
    """Add the flags that a command acts on without naming them."""
    for name in list(filter(found.has, found.flags)):
        for implied in found.table.row('implies', *found.path, f'--{name}'):
            found.turn_on(implied.lstrip('-'))
    if found.program == 'git':
        _add_implied_by_git(found)


def _add_implied_by_git(found: Invocation) -> None:
    if found.path == ['reset']:
        for overruled in [name for name in found.flags if name in _RESET_MODES][:-1]:
            del found.flags[overruled]
    elif found.path == ['restore'] and not found.has('staged') and 'worktree' not in found.flags:
        found.turn_on('worktree')
    elif found.path == ['push']:
        if any(ref.lstrip('+').startswith(':') and ref.strip('+:') for ref in found.operands):
            found.turn_on('delete')
        for key, value in _git_settings(found).items():
            if key.startswith('remote.') and key.endswith('.mirror') and value not in GIT_FALSE:
                found.turn_on('mirror')
            elif key.startswith('remote.') and key.endswith('.push') and value.startswith('+'):
                found.turn_on('force')
    elif found.path == ['clean']:
        needs_force = _git_settings(found).get('clean.requireforce')
        if needs_force in GIT_FALSE:
            found.turn_on('force')


def _git_settings(found: Invocation) -> dict[str, str]:
    settings = (each.lower().partition('=') for each in found.values('c'))
    return {key: value for key, _, value in settings}


def subcommands(found: Invocation) -> list[list[str]]:
    """Its own, and any that it stands for."""
    if found.program in ('terraform', 'tofu') and found.path == ['apply'] and found.has('destroy'):
        return [found.path, ['destroy']]
    return [found.path]


def names_pushed_branch(wanted: Invocation) -> bool:
    """Whether an entry asks where a push goes. `+*` is about how it is typed."""
    is_push = wanted.program == 'git' and wanted.path == ['push']
    return is_push and any(not word.startswith(('+', ':')) for word in wanted.operands)


def takes_commit_or_paths(found: Invocation) -> bool:
    """Only there does `--` tell two kinds of operand apart."""
    return found.program == 'git' and found.path in (['checkout'], ['reset'])


def git_paths(found: Invocation, cwd: str | None) -> list[str]:
    """The operands that git takes for paths, with or without a `--` before them."""
    operands = found.operands
    if found.has('pathspec-from-file'):
        return [UNKNOWN]
    if found.before_dashes is not None:
        return operands[found.before_dashes :]
    if not operands or operands[0] == UNKNOWN or any(map(found.has, ('b', 'B', 'orphan'))):
        return []
    if found.has('ours') or found.has('theirs') or _is_path(operands[0], cwd):
        return operands
    return operands[1:]


def _is_path(word: str, cwd: str | None) -> bool:
    """A name that is both a file's and a branch's means the branch."""
    if word.startswith(('.', '/', ':')) or word.endswith(('/', '.lock')):
        return True  # no ref is named so
    if UNKNOWN in word:
        return False
    if '*' in word:
        return True
    if not cwd or not os.path.lexists(paths.real_link(word, cwd)):
        return False
    from fdd_hooks.repo import git

    return git.commit_id(cwd, word) is None
