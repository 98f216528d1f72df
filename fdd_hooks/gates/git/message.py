"""The message that git will keep of the file that it hands to a commit-msg hook.

Git cleans the message only after the hook, by its config and by its own command line.
"""

from __future__ import annotations

import os

from fdd_hooks.gates.git import parent
from fdd_hooks.repo import git, messages
from fdd_hooks.shell.options import Options
from fdd_hooks.support import files, text
from fdd_hooks.support.errors import FddError

_SCISSORS = ' ------------------------ >8 ------------------------'
_AUTOMATIC_SIGNS = frozenset('#;@!$%^&|:')
_GIT_OPTIONS = 'C= c= git-dir= work-tree= namespace= config-env= attr-source='
_SHARED_OPTIONS = 'cleanup= no-cleanup e|edit no-edit m|message= F|file= S|gpg-sign?'
_OPTIONS = {
    'commit': (
        f'{_SHARED_OPTIONS} v|verbose no-verbose C|reuse-message= c|reedit-message= fixup= squash= '
        't|template= author= date= trailer= pathspec-from-file= u|untracked-files?'
    ),
    'merge': f'{_SHARED_OPTIONS} s|strategy= X|strategy-option= into-name= continue',
}


def being_written(root: str, path: str, *, is_merge: bool) -> str:
    data = files.read(path)
    if data is None:
        raise FddError(f'{path}: cannot read the commit message. Check the path.')
    lines = _decode(root, data).split('\n')
    command = _Command(root)
    cleanup = command.cleanup()
    is_cut = cleanup == 'scissors' or command.is_verbose()
    if (is_cut or cleanup == 'strip') and (sign := _comment_sign(root, lines, command)):
        if is_cut and sign + _SCISSORS in lines:
            lines = lines[: lines.index(sign + _SCISSORS)]
        if cleanup == 'strip':
            lines = [line for line in lines if not line.startswith(sign)]
    return messages.marked('\n'.join(lines), is_merge=is_merge)


class _Command:
    """The `git commit` or `git merge` that runs the hook, as far as the system shows it."""

    def __init__(self, root: str) -> None:
        self._root = root
        words = Options(parent.git_arguments()[1:], _GIT_OPTIONS, stop=True).operands
        self._verb, *arguments = words or ['']
        if self._verb not in _OPTIONS:
            self._verb, arguments = '', []
        self._options = Options(arguments, _OPTIONS.get(self._verb, ''), abbreviates=True)
        if self._options.has('continue'):
            self._verb = 'commit'

    def uses_editor(self) -> bool:
        """Git sets the variable to `:` where it starts no editor, but so may a person."""
        options = self._options
        if os.environ.get('GIT_EDITOR') != ':':
            return True
        if flag := options.last_of('e', 'no-edit'):
            return flag == 'e'
        if self._verb != 'commit' or options.has('m', 'F', 'C'):
            return False
        fixup = options.value('fixup')
        return fixup is None or fixup.startswith(('amend:', 'reword:'))

    def cleanup(self) -> str:
        mode = self._options.value('cleanup', 'no-cleanup')
        if mode is None:
            mode = git.line(self._root, 'config', 'commit.cleanup')
        if mode in (None, '', 'default'):
            return 'strip' if self.uses_editor() else 'whitespace'
        if mode == 'scissors' and not self.uses_editor():
            return 'whitespace'
        return str(mode)

    def is_verbose(self) -> bool:
        """Git then drops all below the scissors line, where it shows the diff."""
        if self._verb == 'merge':
            return False
        if flag := self._options.last_of('v', 'no-verbose'):
            return flag == 'v'
        if not self._verb and self.uses_editor():  # a `-v` would not be seen
            return True
        return git.line(self._root, 'config', '--type=bool', 'commit.verbose') == 'true'


def _decode(root: str, data: bytes) -> str:
    """As `git log` will. A byte order mark stays: to git, a line with one is no comment."""
    try:
        encoding = git.line(root, 'config', 'i18n.commitEncoding') or 'utf-8'
        return text.unix_lines(data.decode(encoding))
    except (LookupError, UnicodeError):
        return text.decode(data)


def _comment_sign(root: str, lines: list[str], command: _Command) -> str | None:
    """Git is asked, since its version decides which of the two settings it knows."""
    commented = git.run(root, 'stripspace', '--comment-lines', stdin=b'\n')
    sign = os.fsdecode(commented).removesuffix('\n')
    keys = r'^core\.comment(char|string)$'
    settings = git.fields(git.ask(root, 'config', '-z', '--get-regexp', keys))
    values = [setting.partition('\n')[2] for setting in settings]
    if 'auto' not in map(str.lower, values) or values[-1] == sign:
        return sign
    # Git picked one that starts no line of the message, and its template has it alone on a line.
    if not command.uses_editor():
        return None
    return next((line for line in reversed(lines) if line in _AUTOMATIC_SIGNS), '#')
