"""Keep git from starting any program, for a hook that meets strangers' repositories.

An unpacked archive brings its own `.git/config` and hooks. Even a clone's `.gitattributes` picks
which of the user's own filters run, and those run in its folder.
"""

from __future__ import annotations

import os

from fdd_hooks.support import spawning

VARIABLE = 'FDD_INERT_GIT'  # git.py looks for it

# By the first and last part of a key that names a program: a harmless value for it.
_HARMLESS = {
    ('filter', 'clean'): '',
    ('filter', 'smudge'): '',
    ('filter', 'process'): '',
    ('filter', 'required'): 'false',
    ('diff', 'textconv'): 'cat',
    ('diff', 'command'): 'true',
    ('diff', 'external'): 'true',
    ('merge', 'driver'): 'false',
    ('gpg', 'program'): 'false',
    ('hook', 'command'): 'true',
    ('core', 'alternaterefscommand'): 'true',
}
_ASK_ABOUT_SETTINGS = ('config', 'rev-parse')  # their answers must stay the repository's own
_READ_NO_FILES = ('check-ignore', 'ls-tree', 'merge-base', 'symbolic-ref')
_ENTER_NO_SUBMODULES = ('cat-file', 'for-each-ref', 'hash-object', 'ls-files', 'rev-list')
_SUBMODULE_MODE = '160000 '

_answers: dict[tuple[str, ...], list[str]] = {}


def turn_on() -> None:
    """For the rest of this process."""
    os.environ[VARIABLE] = '1'
    os.environ['GIT_ALLOW_PROTOCOL'] = ''  # a partial clone fetches by a program that it names
    _answers.clear()


def options(folder: str, subcommand: str) -> list[str]:
    """Git hands them on to submodules. Raises ValueError for a config that cannot be made safe."""
    settings = ['core.fsmonitor=']
    if subcommand not in _ASK_ABOUT_SETTINGS:
        settings.append(f'core.hooksPath={os.devnull}')
    if subcommand not in _ASK_ABOUT_SETTINGS + _READ_NO_FILES:
        folders = [folder]
        if subcommand not in _ENTER_NO_SUBMODULES:
            folders = _with_submodules(folder)
        for each in folders:
            settings += _overrides(each)
    return [word for setting in dict.fromkeys(settings) for word in ('-c', setting)]


def _overrides(folder: str) -> list[str]:
    settings = []
    for key in _ask(folder, 'config', '-z', '--list', '--name-only'):
        section, *_, name = key.split('.')
        if (section, name) not in _HARMLESS:
            continue
        if '=' in key:  # `-c` would set another key
            raise ValueError('its config has a driver with `=` in the name. Rename that driver.')
        settings.append(f'{key}={_HARMLESS[section, name]}')
    return settings


def _with_submodules(folder: str) -> list[str]:
    """Git enters whatever the index lists as one, with or without a `.gitmodules`."""
    found = [os.path.realpath(folder)]
    for parent in found:
        for entry in _ask(parent, 'ls-files', '-z', '--stage', '--', ':/'):
            if entry.startswith(_SUBMODULE_MODE):
                _, _, path = entry.partition('\t')
                inner = os.path.realpath(os.path.join(parent, path))
                if inner not in found and os.path.lexists(os.path.join(inner, '.git')):
                    found.append(inner)
    return found


def _ask(folder: str, *args: str) -> list[str]:
    question = (folder, *args)
    if question not in _answers:
        argv = ['git', '-C', folder, '--no-literal-pathspecs', '-c', 'core.fsmonitor=', *args]
        code, output, errors = spawning.run(argv, os.environ)
        if code != 0:
            raise ValueError(errors.decode(errors='replace').strip())
        _answers[question] = os.fsdecode(output).split('\0')[:-1]
    return _answers[question]
