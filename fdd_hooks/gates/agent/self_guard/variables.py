"""The variables that switch our hooks off, and the lines of a shell's profile that set them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from fdd_hooks import clients
from fdd_hooks.clients.config import switch_table
from fdd_hooks.gates import switches

_OUR_OWN = ('FDD_BASE', 'FDD_HOOKED')
# These choose the programs that a hook starts, or the files that those read.
_STEERING = re.compile(
    r'PATH|HOME|SHELL|(BASH_)?ENV|FDD_\w+|XDG_\w+|LD_PRELOAD|PRE_COMMIT_\w+'
    rf'|GIT_(DIR|WORK_TREE|EXEC_PATH|CONFIG\w*)|{switch_table.STEERING_VARIABLES}'
)
# As sh, PowerShell, fish and csh write it.
_ASSIGNMENT = re.compile(
    r"""(?:\b(?P<name>[A-Z_]+) ?= ?|\bset(?:env)? +(?:-[-\w]+ +)*(?P<set>[A-Z_]+) +)"""
    r"""\\?["']?(?P<value>[^\s"';\\]*)"""
)
_COMMENT = re.compile(r'(?:^|\s)#.*')


def off_switches(env: Mapping[str, str]) -> list[str]:
    found = list(switches.hooks_off(env))
    for name in switches.SKIP_LISTS:
        if any(each.startswith('fdd-') for each in switches.skipped_ids(env, (name,))):
            found.append(name)
    found += filter(env.get, (*switches.REDIRECTS, *_OUR_OWN))
    for row in switch_table.ROWS:
        found += [name for name, off in row.variables.items() if env.get(name, '').lower() in off]
    return list(dict.fromkeys(found))


def steers_our_hook(name: str) -> bool:
    return _STEERING.fullmatch(name) is not None


def added_to_profile(old: str, new: str) -> list[str]:
    known = set(_in_profile(old))
    return [switch for switch in dict.fromkeys(_in_profile(new)) if switch not in known]


def _in_profile(source: str) -> Iterator[str]:
    """Each variable, and each option in an alias or a function."""
    for line in _COMMENT.sub('', source).splitlines():
        for found in _ASSIGNMENT.finditer(line):
            yield from off_switches({found['name'] or found['set']: found['value']})
        words = re.findall(r'[\w./@-]+', line)
        for client in filter(None, map(clients.started_by, words)):
            for row in switch_table.rows_of(client):
                yield from filter(words.__contains__, row.options)
