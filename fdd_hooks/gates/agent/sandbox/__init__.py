"""Let an agent commit inside its client's sandbox, where the hook runner's cache is read-only.

The runner writes there whenever an edit is unstaged. So the sandboxed commands, and only they, get
a cache in the git directory. Nothing that they put there is run outside the sandbox.
"""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Iterator

from fdd_hooks.clients import sandbox
from fdd_hooks.clients.event import SESSION_START
from fdd_hooks.gates.agent.context import HookContext
from fdd_hooks.gates.agent.screen import Watch
from fdd_hooks.pits.rulebook import Rulebook
from fdd_hooks.support import files

# The variable that names each one's cache, and what changes in there when it installs a hook.
_RUNNERS = {'pre-commit': ('PRE_COMMIT_HOME', 'db.db'), 'prek': ('PREK_HOME', 'hooks')}
_CONFIGS = ('.pre-commit-config.yaml', '.pre-commit-config.yml', 'prek.toml')
# For sh, bash and zsh, before each command.
_SCRIPT = """\
# fdd-hooks: a cache for {runner} that the sandbox may write to.
fdd_cache=${{{variable}:-${{XDG_CACHE_HOME:-$HOME/.cache}}/{runner}}}
if [ -n "${{{in_sandbox}-}}" ] && [ ! -w "$fdd_cache" ]; then
    export {variable}={own}
    if [ ! -e {ready} ] || [ "$fdd_cache/{index}" -nt {ready} ]; then
        {fill} "$fdd_cache" {own} {configs} </dev/null >/dev/null 2>&1
    fi
fi
unset fdd_cache
"""


def watches(book: Rulebook) -> Iterator[Watch]:
    yield Watch(SESSION_START)


def between_calls(hook: HookContext) -> None:
    home, path = hook.resolver.home, os.environ.get(sandbox.SHELL_SETUP)
    if hook.event.name != SESSION_START or hook.resolver.is_personal or not (home and path):
        return
    configs = list(filter(os.path.exists, map(home.path, _CONFIGS)))
    present = files.read(path) or b''
    for runner, (variable, index) in _RUNNERS.items():
        own = home.shared_state(f'sandbox/{runner}')
        ready = os.path.join(own, 'ready')
        files.remove(ready)  # so that each session catches up with the person's cache
        filler = os.path.join(os.path.dirname(__file__), 'fill_cache.py')
        script = _SCRIPT.format(
            runner=runner,
            variable=variable,
            index=index,
            in_sandbox=sandbox.INSIDE,
            own=shlex.quote(own),
            ready=shlex.quote(ready),
            fill=shlex.join([sys.executable, '-I', filler]),
            configs=shlex.join(configs),
        )
        if os.fsencode(script) not in present:
            with open(path, 'ab') as file:
                file.write(b'\n' + os.fsencode(script))
