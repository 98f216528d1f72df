"""The hook command is a git alias. Give the hook the environment that the client gave git."""

from __future__ import annotations

import os

_OUR_SETTING = "'alias.fd"  # `fd` or `fdd`


def restore_environment() -> None:
    """`HookContext` forgets the variables that name the repository."""
    settings, found, _ = os.environ.get('GIT_CONFIG_PARAMETERS', '').rpartition(_OUR_SETTING)
    if not found:
        return
    del os.environ['GIT_CONFIG_PARAMETERS']
    if settings:
        os.environ['GIT_CONFIG_PARAMETERS'] = settings.rstrip()
    first, _, rest = os.environ.get('PATH', '').partition(os.pathsep)
    if os.path.normpath(first) == os.path.normpath(os.environ.get('GIT_EXEC_PATH', '')):
        os.environ['PATH'] = rest
