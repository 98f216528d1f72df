"""What a git command means for the guard: a commit, a new worktree, or hooks that are skipped."""

from __future__ import annotations

import os

from fdd_hooks.shell.model import UNKNOWN, Command
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.programs.specs import GIT

# The verbs that run hooks, each with those of its options that take a value.
_HOOKED = {
    'commit': 'n|no-verify verify m|message= F|file= C|reuse-message= c|reedit-message= '
    't|template= author= date= fixup= squash= trailer= cleanup= pathspec-from-file= dry-run',
    'merge': 'no-verify verify m|message= F|file= s|strategy= X|strategy-option=',
    'pull': 'no-verify verify s|strategy= X|strategy-option=',
    'push': 'no-verify verify o|push-option= repo=',
    'rebase': 'no-verify verify x|exec= onto= s|strategy= X|strategy-option=',
    'am': 'n|no-verify verify',
}
PUSH_OPTIONS = (
    'n|dry-run h|help d|delete all|branches mirror tags repo= o|push-option= receive-pack|exec= '
    'recurse-submodules='
)
_HOOKS_PATH = 'core.hookspath'


def parse(command: Command) -> GitCall | None:
    words = command.words
    if os.path.basename(words[0]) not in ('git', 'git.exe'):
        return None
    options = Options(words[1:], GIT, stop=True)
    if not options.operands:
        return None
    verb, *args = options.operands
    return GitCall(verb, args, options.values('c', 'config-env'))


class GitCall:
    def __init__(self, verb: str, args: list[str], settings: list[str]) -> None:
        self.verb = verb
        self.args = args
        self.settings = settings  # from `-c`

    def runs_hooks(self) -> bool:
        return self.verb in _HOOKED

    def commits(self) -> bool:
        return self.verb == 'commit' and not self._options(self.args).has('dry-run', 'help', 'h')

    def has_no_verify(self) -> bool:
        if not self.runs_hooks():
            return False
        # `-S` and `-u` take the rest of their word as a value, as in `-uno`.
        options = self._options([word for word in self.args if not word.startswith(('-u', '-S'))])
        if self.verb in ('commit', 'am'):
            return options.has('n')
        return options.has('no-verify')

    def one_off_hooks_path(self, env: dict[str, str]) -> str | None:
        """The `core.hooksPath` that holds for this one call."""
        if not self.runs_hooks():
            return None
        if _HOOKS_PATH in env.get('GIT_CONFIG_PARAMETERS', '').lower():
            return ''
        path = None
        for setting in self.settings:
            key, _, value = setting.partition('=')
            if key.lower() == _HOOKS_PATH:
                path = value
        for name, key in env.items():
            if name.startswith('GIT_CONFIG_KEY_') and key.lower() == _HOOKS_PATH:
                path = env.get(name.replace('_KEY_', '_VALUE_'), '')
        return path

    def saved_hooks_path(self) -> str | None:
        """What `git config` sets `core.hooksPath` to; `.git/hooks` if it unsets it."""
        if self.verb != 'config':
            return None
        options = Options(self.args, 'f|file= t|type= default= comment= value=')
        operands = list(options.operands)
        mode = ''
        if operands and operands[0] in ('set', 'unset', 'get'):
            mode = operands.pop(0)
        key, *values = operands or ['']
        if key.lower() != _HOOKS_PATH or mode == 'get' or options.has('get', 'get-all'):
            return None
        if mode == 'unset' or options.has('unset', 'unset-all'):
            return '.git/hooks'
        return values[0] if values else None

    def leaves_out(self, folder: str) -> bool:
        """Whether it makes the checkout sparse, and does not name this top-level folder."""
        if self.verb != 'sparse-checkout' or self.args[:1] not in (['set'], ['init']):
            return False
        return folder not in (os.path.normpath(word).strip('/') for word in self.args)

    def added_worktree(self) -> str | None:
        if self.verb != 'worktree':
            return None
        operands = Options(self.args, 'b= B= reason=').operands
        if len(operands) < 2 or operands[0] != 'add' or UNKNOWN in operands[1]:
            return None
        return operands[1]

    def _options(self, args: list[str]) -> Options:
        return Options(args, _HOOKED[self.verb], abbreviates=True)
