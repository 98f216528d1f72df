"""Lend a repository's git config to the scratch repository that a pack is fetched into."""

from __future__ import annotations

import os
from collections import Counter

from fdd_hooks.repo import git

Setting = tuple[str, str]

# These describe the repository itself. The files that it includes are listed by their content.
_OWN_SECTIONS = ('core', 'extensions', 'include', 'includeif', 'remote', 'branch', 'safe')
_FOR_CONNECTING = ('core.sshcommand', 'core.askpass', 'core.gitproxy')


def environment(root: str, scratch: str) -> dict[str, str]:
    """In variables, so that no credential is written to a file or shown among the arguments."""
    count = int(os.environ.get('GIT_CONFIG_COUNT') or 0)
    variables = {}
    for key, value in _lacking(_settings(root), _settings(scratch, f'--git-dir={scratch}')):
        variables[f'GIT_CONFIG_KEY_{count}'] = key
        variables[f'GIT_CONFIG_VALUE_{count}'] = value
        count += 1
    return {**variables, 'GIT_CONFIG_COUNT': str(count)}


def _settings(folder: str, *options: str) -> list[Setting]:
    settings = []
    for entry in git.fields(git.run(folder, *options, 'config', '-z', '--list')):
        key, has_value, value = entry.partition('\n')
        section, _, _ = key.partition('.')
        if key in _FOR_CONNECTING or section not in _OWN_SECTIONS:
            settings.append((key, value if has_value else 'true'))
    return settings


def _lacking(wanted: list[Setting], present: list[Setting]) -> list[Setting]:
    """A key's later values come along too, since the last one wins."""
    unused = Counter(present)
    differing: set[str] = set()
    lacking = []
    for key, value in wanted:
        if key not in differing and unused[key, value]:
            unused[key, value] -= 1
        else:
            differing.add(key)
            lacking.append((key, value))
    return lacking
