"""Read-only questions to git, and what its listing verbs print."""

from __future__ import annotations

import os

from fdd_hooks.repo import git
from fdd_hooks.shell.disk import child
from fdd_hooks.shell.interpret.calls import ProgramCall
from fdd_hooks.shell.model import UNKNOWN
from fdd_hooks.shell.options import Options
from fdd_hooks.shell.streams import NUL

# Only these flags of the line are ever handed to git: others can write files or run programs.
_LS_FILES = 'z cached|c others|o modified|m deleted|d ignored|i exclude-standard full-name'
_DIFF = 'z name-only cached|staged relative diff-filter='
_BRANCH_QUESTIONS = (
    'git-branch --show-current',
    'git-rev-parse --abbrev-ref HEAD',
    'git-symbolic-ref --short HEAD',
)
_NO_MONITOR = ('-c', 'core.fsmonitor=false')
_USAGE_ERROR = 129
# What git says of a word that it rejects, as opposed to a fault of its own.
_REJECTIONS = (
    *('ambiguous argument', 'bad revision', 'bad object', 'not a valid object name'),
    *('not a tree object', 'invalid object name', 'invalid revision', 'invalid symmetric'),
    *('no merge base', 'no such path', 'does not exist', 'but not in', 'outside repository'),
    *('pathspec', 'must be used with', 'needs some exclude pattern', 'unknown change class'),
    *('must be run in a work tree', 'no upstream configured', 'only has', 'log for'),
    'does not point to a branch',
)


def names(call: ProgramCall, *args: str, cwd: str | None = None) -> list[str] | None:
    """The fields that a `-z` call prints; None if the line's own command fails or is unknown.

    Where git fails for another reason, the line cannot be judged, and the reading says so.
    """
    folder = cwd or call.cwd
    if folder is None or any(UNKNOWN in arg or NUL in arg for arg in (folder, *args)):
        return None
    try:
        output = git.ask(folder, *_NO_MONITOR, *args)
    except git.GitError as error:
        if not _fails_too(call, folder, error):
            call.walker.reading.gave_up = str(error).splitlines()[0].rstrip('.')
        return None
    return None if output is None else git.fields(output)


def _fails_too(call: ProgramCall, folder: str, error: git.GitError) -> bool:
    """Whether the line is at fault: its folder is no repository, or git rejects its words."""
    if not os.path.isdir(folder) or top_level(call, folder) is None:
        return True
    said = str(error).lower()
    if error.exit_code != _USAGE_ERROR and not any(words in said for words in _REJECTIONS):
        return False
    try:  # this reads the config, the index and HEAD, and holds nothing from the line
        git.ask(folder, *_NO_MONITOR, 'diff', '--cached', '--name-only', '--no-renames')
    except git.GitError:
        return False
    return True


def changes(call: ProgramCall, *args: str) -> list[tuple[str, str]]:
    """The status letter and name of each file, from a `--name-status -z` call."""
    fields = names(call, *args) or []
    return list(zip(fields[::2], fields[1::2], strict=False))


def top_level(call: ProgramCall, start: str = '.') -> str | None:
    folder = call.files.resolve(start)
    while folder and not os.path.lexists(child(folder, '.git')):
        folder = folder.rpartition('/')[0]
    return folder or None


def is_revision(call: ProgramCall, word: str) -> bool:
    return bool(names(call, 'rev-parse', '-q', '--verify', '--end-of-options', f'{word}^{{tree}}'))


def stored(call: ProgramCall, name: str) -> bytes | None:
    """The content of `REVISION:path`."""
    if call.cwd is None or UNKNOWN in name or name.startswith('-') or ':' not in name:
        return None
    return git.run(call.cwd, 'cat-file', 'blob', name)


def current_branch(call: ProgramCall) -> str:
    """For each way to ask for its name."""
    question = [call.name, *(arg for arg in call.args if arg not in ('-q', '--quiet'))]
    if ' '.join(question) not in _BRANCH_QUESTIONS or call.cwd is None:
        return UNKNOWN
    earlier = call.walker.reading.commands[: call.position]
    branch = call.walker.surroundings.branch_in(call.cwd, earlier)
    return f'{branch}\n' if branch else UNKNOWN


def rev_parse(call: ProgramCall) -> str:
    if '--abbrev-ref' in call.args:
        return current_branch(call)
    top = top_level(call)
    if top and call.args == ['--show-toplevel']:
        return top + '\n'
    if top and call.args in (['--git-dir'], ['--absolute-git-dir'], ['--git-common-dir']):
        folder = child(top, '.git')
        if os.path.isdir(folder):
            return folder + '\n'
    return UNKNOWN


def ls_files(call: ProgramCall) -> str:
    options = Options(call.args, _LS_FILES)
    return _listing(call, options, _LS_FILES, ['ls-files'], ['--', *options.operands])


def diff(call: ProgramCall) -> str:
    options = Options(call.args, _DIFF)
    words = list(options.operands)
    if any(word.startswith('-') for word in words):
        return UNKNOWN
    if options.before_dashes is not None:
        words.insert(options.before_dashes, '--')
    verb = ['diff', '--no-ext-diff', '--no-textconv']
    if options.has('name-only'):
        return _listing(call, options, _DIFF, verb, words)
    if any(name not in ('cached', 'R', 'binary') for name, _, _ in options.given):
        return UNKNOWN
    if options.has('cached'):
        verb.append('--cached')
    if options.has('R'):
        verb.append('-R')
    return _headers(changes(call, *verb, '--name-status', '--no-renames', '-z', *words))


def show(call: ProgramCall) -> str:
    options = Options(call.args)
    revision, *paths = options.operands or ['HEAD']
    if options.given or ':' in revision or options.before_dashes not in (None, 1):
        return UNKNOWN
    question = ('diff-tree', '-r', '-z', '--name-status', '--no-commit-id', '--end-of-options')
    return _headers(changes(call, *question, revision, '--', *paths))


def _headers(changed: list[tuple[str, str]]) -> str:
    """As much of a diff as tells `patch` and `git apply` what becomes of each file."""
    text = ''
    for status, name in changed:
        old = '/dev/null' if status == 'A' else f'a/{name}'
        new = '/dev/null' if status == 'D' else f'b/{name}'
        text += f'diff --git a/{name} b/{name}\n--- {old}\n+++ {new}\n'
    return text + UNKNOWN


def ls_tree(call: ProgramCall) -> str:
    options = Options(call.args, 'name-only|name-status')
    given = {name for name, _, _ in options.given}
    if given - {'r', 'z'} != {'name-only'}:
        return UNKNOWN
    return _printed(tree_names(call, options.operands, options.has('r')), options)


def tree_names(call: ProgramCall, operands: list[str], recursive: bool) -> list[str] | None:
    """The names in a revision, which is the first operand, under the paths that follow it."""
    flags = ['-r'] if recursive else []
    return names(call, 'ls-tree', '-z', '--name-only', *flags, '--', *operands)


def _listing(
    call: ProgramCall, options: Options, spec: str, verb: list[str], words: list[str]
) -> str:
    allowed = spec.replace('|', ' ').replace('=', '').split()
    flags = []
    for name, value, _ in options.given:
        if name not in allowed:
            return UNKNOWN
        if name != 'z':
            flags.append(f'--{name}={value}' if value else f'--{name}')
    return _printed(names(call, *verb, '-z', *flags, *words), options)


def _printed(found: list[str] | None, options: Options) -> str:
    if found is None:
        return UNKNOWN
    end = NUL if options.has('z') else '\n'
    return ''.join(name + end for name in found)
