"""Walk a line as a shell would run it.

These tables name the function that acts out each program. Its module is imported only when a line
needs it, and may call back into the interpreter, as `xargs` does.
"""

from __future__ import annotations

import sys

from fdd_hooks.shell.programs import NODE_PROGRAMS, SEARCHES, SHELLS, family_of, names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from fdd_hooks.shell.interpret.calls import ProgramCall


def _by_name(table: dict[str, str]) -> dict[str, str]:
    return {name: function for function, text in table.items() for name in text.split()}


# These run the command that follows their options. `handlers/wrappers.py` describes each.
WRAPPERS = names(
    'sudo doas env time timeout gtimeout nice ionice nohup stdbuf setsid flock command builtin '
    'exec chronic unbuffer caffeinate taskset chrt strace ltrace busybox watch su runuser script '
    'fakeroot xvfb-run noglob nocorrect uv uvx poetry pipenv pdm hatch rye pixi pipx conda mamba '
    'micromamba mise rtx asdf direnv bundle rbenv pyenv nodenv volta fnm nvm corepack dotenv '
    'dotenvx cross-env doppler op npx bunx pnpx npm pnpm yarn nix nix-shell devbox '
    'prlimit setpriv setarch unshare python coverage bun deno go cargo rustup rtk pkgx composer '
    'stack cabal opam lerna gosu su-exec pkexec run0 tini dumb-init systemd-run eatmydata faketime '
    'proxychains proxychains4 torsocks valgrind ccache sccache xcrun arch winpty envdir env-cmd '
    'aws-vault chamber infisical railway foreman honcho watchexec entr'
)
# These are too common to pay for a look at the wrappers, unless one of these words follows.
_WRAPS_WITH = {
    'npm': names('exec x'),
    'pnpm': names('exec dlx') | NODE_PROGRAMS,
    'yarn': names('exec dlx') | NODE_PROGRAMS,
    'bun': names('x') | NODE_PROGRAMS,
}

# These change the shell's state or run other commands: `function(call) -> RunResult | None`.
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
        'builtins.wait': 'wait',
        'builtins.leave': 'exit return',
        'folders.cd': 'cd',
        'folders.pushd': 'pushd',
        'folders.popd': 'popd',
        'shells.shell': ' '.join([*SHELLS, 'csh', 'tcsh']),
        'shells.fish': 'fish',
        'powershell.host.run': 'pwsh powershell PowerShell',
        'powershell.cmd.run': 'cmd',
        'shells.evaluate': 'eval',
        'shells.source': 'source .',
        'shells.trap': 'trap',
        'shells.alias': 'alias',
        'git_runs.rebase': 'git-rebase',
        'git_runs.bisect': 'git-bisect',
        'git_runs.submodule': 'git-submodule',
        'xargs.xargs': 'xargs gxargs',
        'xargs.parallel': 'parallel',
        'find.find': 'find gfind',
        'awk.awk': 'awk gawk mawk nawk',
        'inline.interpreters.python': 'python',
        'inline.interpreters.node': 'node nodejs bun deno tsx ts-node',
        'inline.interpreters.perl': 'perl ruby',
    }
)

# `programs/formatters.py` describes each. These write unless told to check.
_FORMATTERS = names(
    'black isort pyupgrade mdformat nixfmt rustfmt oxfmt stylua yamlfmt sqlfmt swiftformat phpcbf'
)
# These write only under one of `_FIX_WORDS`, or under a short flag with one of `_FIX_LETTERS`.
_FIXERS = names(
    'gofmt goimports gofumpt golines go eslint oxlint stylelint standard xo biome rubocop '
    'standardrb terraform tofu ruff autopep8 yapf autoflake docformatter zig deno dprint taplo '
    'sqlfluff cargo prettier markdownlint markdownlint-cli2 clang-format clang-tidy shfmt '
    'pg_format buf dart mix swiftlint ktlint google-java-format php-cs-fixer codespell typos'
)
_FIX_WORDS = ('fix', 'fmt', 'format', 'write', 'apply', 'auto', 'in-place', 'inplace', 'replace')
_FIX_LETTERS = frozenset('wiaAxfFr')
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
        'coreutils.fallocate': 'fallocate',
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
        'editors.ed': 'ed red',
        'editors.vim': 'ex vi vim nvim view nano emacs',
        'editors.convert_line_ends': 'dos2unix unix2dos',
        'editors.replace_text': 'sd',
        'readers.read_operands': (
            'cat tac nl head tail less more bat batcat sort shuf uniq cut paste join comm column '
            'fold fmt pr expand unexpand rev od xxd hexdump strings base64 base32 iconv zcat '
            'bzcat xzcat diff sdiff diff3 cmp'
        ),
        'formatting.rewrite': ' '.join(_FORMATTERS | _FIXERS),
        'gh.read_body': 'gh',
        'readers.jq': 'jq yq gojq',
        'readers.openssl': 'openssl',
        'searching.search': SEARCHES,
        'archives.tar': 'tar gtar bsdtar',
        'archives.zip_files': 'zip',
        'archives.unzip': 'unzip',
        'compressors.compress': (
            'gzip gunzip pigz unpigz bzip2 bunzip2 xz unxz lzma unlzma zstd unzstd brotli'
        ),
        'transfers.curl': 'curl',
        'transfers.wget': 'wget',
        'transfers.scp': 'scp',
        'rsync.rsync': 'rsync',
        'patches.patch': 'patch',
        'patches.apply': 'git-apply git-am',
        'git_writes.rm': 'git-rm',
        'git_writes.mv': 'git-mv',
        'git_writes.checkout': 'git-checkout',
        'git_writes.restore': 'git-restore',
        'git_writes.reset': 'git-reset',
        'git_writes.clean': 'git-clean',
        'git_writes.config': 'git-config',
        'git_writes.export': 'git-archive git-bundle git-merge-file',
        'git_writes.new_checkout': 'git-clone git-worktree',
        'git_writes.checkout_index': 'git-checkout-index',
        'git_reads.format_patch': 'git-format-patch',
        'git_reads.show_stash': 'git-stash',
        'git_reads.show': 'git-show git-diff git-log git-blame git-cat-file',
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
        'filters.head_or_tail': 'head tail',
        'filters.sort': 'sort',
        'filters.uniq': 'uniq',
        'filters.tac': 'tac',
        'filters.cut': 'cut',
        'filters.tr': 'tr',
        'search_output.printed': SEARCHES,
        'archives.tar_output': 'tar gtar bsdtar',
        'git_queries.rev_parse': 'git-rev-parse',
        'git_queries.current_branch': 'git-branch git-symbolic-ref',
        'git_queries.ls_files': 'git-ls-files',
        'git_queries.ls_tree': 'git-ls-tree',
        'git_queries.show': 'git-show',
        'git_queries.diff': 'git-diff',
        'archives.git_archive': 'git-archive',
    }
)


def handler_of(table: dict[str, str], name: str) -> Callable[[ProgramCall], Any] | None:
    """The function that a table names for a program."""
    name = family_of(name)
    if name not in table:
        return None
    module, _, function = table[name].rpartition('.')
    if not module.startswith(('inline.', 'powershell.')):
        module = f'handlers.{module}'
    module = f'fdd_hooks.shell.interpret.{module}'
    __import__(module)  # importing importlib would add 0.4 ms to a line as plain as `cat x`
    handler: Callable[[ProgramCall], Any] = getattr(sys.modules[module], function)
    return handler


def may_wrap(name: str, args: list[str]) -> bool:
    name = family_of(name)
    if name in _WRAPS_WITH:
        return not _WRAPS_WITH[name].isdisjoint(args)
    if name == 'python':
        return any(arg.startswith('-') and 'm' in arg for arg in args)
    if name in ('go', 'deno'):
        return args[:1] in (['tool'], ['x']) or any('@' in arg or 'npm:' in arg for arg in args)
    if name == 'cargo':
        return bool(args) and args[0].startswith('+')
    return name in WRAPPERS


def may_touch_files(name: str, args: list[str]) -> bool:
    """False for a filter such as `| tail -20`, which is too common to pay for an import."""
    if name in _FORMATTERS or name in _FIXERS:
        operands = [arg for arg in args if arg not in (*_FIX_WORDS, 'check')]
        names_a_file = any(arg.strip('./') and not arg.startswith('-') for arg in operands)
        return names_a_file and (name in _FORMATTERS or any(map(_may_ask_to_fix, args)))
    if name == 'git-stash':
        return args[:1] == ['show']
    if name == 'gh':
        return any(a.startswith('--body-file') or (a[:1] == '-' and 'F' in a) for a in args)
    if EFFECTS.get(name) != 'readers.read_operands':
        return True
    return not all(arg.startswith('-') and arg.removeprefix('-').isdecimal() for arg in args)


def _may_ask_to_fix(arg: str) -> bool:
    if arg.lstrip('-').startswith(_FIX_WORDS):
        return True
    return arg.startswith('-') and len(arg) <= len('-ri') and not _FIX_LETTERS.isdisjoint(arg)
