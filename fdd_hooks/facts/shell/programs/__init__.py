"""What is known about each program, by name. A module is imported when a line needs it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from fdd_hooks.facts.shell.calls import Call


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _by_name(table: dict[str, str]) -> dict[str, str]:
    return {name: function for function, text in table.items() for name in text.split()}


_SHELLS = 'sh bash zsh dash ksh ash mksh'
_GREPS = 'grep egrep fgrep ggrep zgrep'
SHELLS = _SHELLS.split()

# These run the command that follows their options. `wrappers.py` describes each.
WRAPPERS = names(
    'sudo doas env time timeout gtimeout nice ionice nohup stdbuf setsid flock command builtin '
    'exec chronic unbuffer caffeinate taskset chrt strace ltrace busybox watch su runuser script '
    'fakeroot xvfb-run noglob nocorrect uv uvx poetry pipenv pdm hatch rye pixi pipx conda mamba '
    'micromamba mise rtx asdf direnv bundle rbenv pyenv nodenv volta fnm nvm corepack dotenv '
    'dotenvx cross-env doppler op npx bunx pnpx npm pnpm yarn nix nix-shell devbox'
)

# These change the shell's state or run other commands: `function(call) -> Outcome | None`.
RUNNERS = _by_name(
    {
        'builtins.declare': 'export local declare typeset readonly',
        'builtins.unset': 'unset',
        'builtins.set_options': 'set',
        'builtins.shopt': 'shopt',
        'builtins.shift': 'shift',
        'builtins.read': 'read',
        'builtins.mapfile': 'mapfile readarray',
        'builtins.printf': 'printf',
        'builtins.leave': 'exit return',
        'folders.cd': 'cd',
        'folders.pushd': 'pushd',
        'folders.popd': 'popd',
        'shells.shell': _SHELLS,
        'shells.evaluate': 'eval',
        'shells.source': 'source .',
        'shells.trap': 'trap',
        'xargs.xargs': 'xargs gxargs',
        'xargs.parallel': 'parallel',
        'find.find': 'find gfind',
    }
)

# These write or read files: `function(call) -> None`. Git's verbs are named `git-VERB`.
EFFECTS = _by_name(
    {
        'coreutils.rm': 'rm unlink',
        'coreutils.trash': 'rimraf trash trash-put',
        'coreutils.shred': 'shred',
        'coreutils.mkdir': 'mkdir',
        'coreutils.rmdir': 'rmdir',
        'coreutils.touch': 'touch',
        'coreutils.truncate': 'truncate',
        'coreutils.tee': 'tee sponge',
        'coreutils.dd': 'dd',
        'coreutils.chmod': 'chmod',
        'coreutils.split': 'split csplit',
        'coreutils.mktemp': 'mktemp',
        'copying.cp': 'cp gcp',
        'copying.mv': 'mv gmv',
        'copying.ln': 'ln link',
        'copying.install': 'install',
        'sed.sed': 'sed gsed',
    }
)

# What these print can be worked out: `function(call) -> str`.
OUTPUTS = _by_name(
    {
        'printers.echo': 'echo',
        'printers.printf': 'printf',
        'printers.cat': 'cat',
        'printers.pwd': 'pwd',
        'printers.which': 'which command type',
        'printers.basename': 'basename',
        'printers.dirname': 'dirname',
        'printers.realpath': 'realpath readlink',
        'printers.seq': 'seq',
        'printers.mktemp': 'mktemp',
        'printers.ls': 'ls',
    }
)
SILENT = names(
    ': true false cd export local declare typeset readonly unset set shopt shift read test [ '
    'mkdir touch sleep trap'
)


def name_of(program: str) -> str:
    """A program's name without its folder, or the `.exe` that it has on Windows."""
    return program.rpartition('/')[2].removesuffix('.exe') or program


def may_wrap(name: str, args: list[str]) -> bool:
    if name in ('npm', 'pnpm', 'yarn'):  # too common to pay for a look at the wrappers each time
        return 'exec' in args or 'dlx' in args or 'x' in args
    return name in WRAPPERS


def handler(table: dict[str, str], name: str) -> Callable[[Call], Any] | None:
    entry = table.get('python' if name.rstrip('0123456789.') == 'python' else name)
    if entry is None:
        return None
    module, _, function = entry.partition('.')
    found: Callable[[Call], Any] = getattr(
        __import__(f'{__name__}.{module}', fromlist=[function]), function
    )
    return found
