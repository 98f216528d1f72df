"""The shell of Git for Windows. Its installer puts git on PATH, and neither `sh` nor `bash`."""

from __future__ import annotations

import functools
import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from fdd_hooks.support import spawning

_SHELLS = ('sh', 'bash')
# The shells in `bin` set up the PATH that those in `usr/bin` need. MinGit has only the latter.
_FOLDERS = ('bin', 'usr/bin')


def startable(argv: Sequence[str], env: Mapping[str, str]) -> tuple[list[str], dict[str, str]]:
    """The call with its program found, and with `sh` on PATH, as it is in a git hook."""
    program, *arguments = argv
    shells = _shell_folders()
    path = os.pathsep.join([env.get('PATH', ''), *shells])
    # Another `bash`, in Windows' own folder, starts Linux.
    searched = os.pathsep.join([*shells, path]) if program in _SHELLS else path
    return [shutil.which(program, path=searched) or program, *arguments], {**env, 'PATH': path}


@functools.cache
def _shell_folders() -> list[str]:
    try:
        _, output, _ = spawning.run(['git', '--exec-path'], os.environ)
    except OSError:
        return []
    for above in Path(os.fsdecode(output).strip()).parents:
        folders = [above / name for name in _FOLDERS if (above / name / 'sh.exe').is_file()]
        if folders:
            return list(map(str, folders))
    return []
