"""Tell what a command may do to a checkout's files, beyond the writes that a reading lists."""

from __future__ import annotations

import os

from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs import formatters, names
from fdd_hooks.shell.programs.specs import GIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.model import Command

# These write nothing, or the reading lists what they write.
_PREDICTABLE = names(
    'cd pushd popd pwd export set unset source . exit return true false : test [ [[ echo printf '
    'sleep date which ls cat head tail grep egrep rg sed awk sort uniq cut tr wc diff jq tee '
    'touch mkdir rm mv cp ln git mypy pyright flake8 pylint shellcheck '
    'set-location write-host write-output select-object select-string out-string'
)
_MOVING_VERBS = names('pull merge rebase cherry-pick revert am bisect read-tree sparse-checkout')
_FIXING_OPTIONS = names(
    '--fix --write --in-place --autocorrect --snapshot-update --updateSnapshot --update-snapshots'
)
_CHECKING_OPTIONS = names('--check --check-only --diff --dry-run -check --verify-no-changes')
_FIXING_VERBS = names('fmt format fix')
_GENERATING_WORDS = names('gen generate codegen tidy pre-commit prek')


def is_predictable(command: Command) -> bool:
    if moves_files(command):
        return False
    return _program(command) in _PREDICTABLE or _formatter_spec(command) is not None


def moves_files(command: Command) -> bool:
    """Whether it is known to change files that the reading cannot name."""
    return is_git_move(command) or _is_fixer(command)


def rewrites_code(command: Command) -> bool:
    """Whether changing source files is its job."""
    words = [_program(command), *command.words[1:3]]
    return moves_files(command) or not _GENERATING_WORDS.isdisjoint(words)


def is_git_move(command: Command) -> bool:
    """Whether git may put another version of the files in place."""
    verb, *args = git_words(command) or ['']
    if verb in ('switch', 'checkout'):
        return _may_switch(args)
    if verb == 'stash':
        return args[:1] not in (['list'], ['show'], ['drop'], ['clear'], ['create'], ['store'])
    if verb == 'reset':
        options = Options(args)
        is_to_head = options.operands in ([], ['HEAD'], ['@'])
        return options.has('merge', 'keep') or (options.has('hard') and not is_to_head)
    if verb == 'apply':
        return not Options(args).has('check', 'cached', 'stat', 'numstat', 'summary')
    if verb == 'submodule':
        return 'update' in args
    return verb in _MOVING_VERBS or command.words[1:3] in (['pr', 'checkout'], ['mr', 'checkout'])


def moves_untracked_files(command: Command) -> bool:
    verb, *args = git_words(command) or ['']
    wide = Options(args, 'm|message= u|include-untracked a|all').has('u', 'a')
    return verb == 'stash' and (wide or args[:1] in (['pop'], ['apply'], ['branch']))


def git_words(command: Command) -> list[str]:
    """From the verb on. Empty for another program."""
    if _program(command) != 'git':
        return []
    return Options(command.words[1:], GIT, stop=True).operands


def git_dir(command: Command) -> str | None:
    """The repository that a git command names, in place of the one around its folder."""
    if _program(command) != 'git':
        return None
    named = Options(command.words[1:], GIT, stop=True).value('git-dir')
    return named or command.env.get('GIT_DIR')


def _may_switch(args: list[str]) -> bool:
    """A new branch at HEAD keeps the files, and the reading lists the paths that are put back."""
    options = Options(args, 'b= B= c|create= C|force-create= orphan=')
    if options.before_dashes is not None and options.operands[options.before_dashes :]:
        return False
    if options.has('orphan', 'discard-changes', 'f', 'force'):
        return True
    return options.operands not in ([], ['HEAD'], ['@'], ['.'])


def _is_fixer(command: Command) -> bool:
    program, words = _program(command), command.words[1:]
    if program in _PREDICTABLE or not _CHECKING_OPTIONS.isdisjoint(words):
        return False
    if not _FIXING_OPTIONS.isdisjoint(words) or program == 'patch':
        return True
    spec = _formatter_spec(command)
    if spec is None:  # as in `make fmt` and `npm run lint:fix`
        return any(word.rpartition(':')[2] in _FIXING_VERBS for word in words[:2])
    options = Options(words, spec)
    return not options.has('check') and (options.has('write') or not spec.startswith('write'))


def _formatter_spec(command: Command) -> str | None:
    program = _program(command)
    with_verb = ' '.join([program, *command.words[1:2]])
    return formatters.SPECS.get(program, formatters.SPECS.get(with_verb))


def _program(command: Command) -> str:
    return os.path.basename(command.words[0]).lower().removesuffix('.exe')
